"""Sweeps: a curve for one parameter, and a heat map for more."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from wrapfs.errors import InputError
from wrapfs.report.figures.canvas import PAGE, SMALL, line_style, panels, text_width, wrapped
from wrapfs.report.names import Names
from wrapfs.results.manifest import Manifest
from wrapfs.results.metric_table import MetricTable, find_method
from wrapfs.results.pool import Pool
from wrapfs.stats.analysis import Analysis, analyse
from wrapfs.stats.pooled import Choices
from wrapfs.stats.ranks import rank_scores

_MOST_TICKS = 12  # on an axis; a heat map with more settings has no room for its numbers


@dataclass(frozen=True, eq=False)
class Sweep:
    base: str  # the name that its points share
    points: pd.DataFrame  # a row per point, by its name, and a column per parameter that moves

    @property
    def parameters(self) -> list[str]:
        return list(self.points.columns)

    def shown(self, names: Names) -> "Sweep":
        return Sweep(names.method(self.base), self.points.rename(index=names.method))


def sweeps_of(manifest: Manifest, protocol: str) -> list[Sweep]:
    alike: dict[tuple[str, ...], dict[str, dict[str, str]]] = {}
    for name, record in manifest.methods.items():
        if record.sweep and record.protocol == protocol:
            base = name.rpartition(f"[{next(iter(record.sweep))}=")[0]
            settings = {parameter: str(value) for parameter, value in record.sweep.items()}
            alike.setdefault((base, *settings), {})[name] = settings
    sweeps = []
    for (base, *_), named in alike.items():
        points = pd.DataFrame.from_dict(named, orient="index")
        moving = points.loc[:, points.nunique() > 1]
        sweeps.append(Sweep(base, points.iloc[:, :1] if moving.empty else moving))
    return sweeps


def sweep_points(pool: Pool, choices: Choices) -> set[str]:
    """The names that are no rivals in a report. A point that the user names is one."""
    points = [
        name
        for run in pool.runs.values()
        for name, record in run.manifest.methods.items()
        if record.sweep
    ]
    named = set()
    for name in (*choices.methods, *choices.controls):
        with suppress(InputError):  # it may be no point
            named.add(find_method(name, points))
    return set(points) - named


def without_points(analysis: Analysis, points: Collection[str], choices: Choices) -> Analysis:
    """With the `points` out of the ranks and tests, if that leaves two rivals."""
    table = analysis.table
    own = [name for name in table.rivals if name in points]
    if not own or len(table.rivals) - len(own) < 2:
        return analysis
    table = replace(table, references=[*table.references, *own])
    control = analysis.control if choices.controls and analysis.control not in own else None
    return analyse(table, control, choices.alpha, choices.missing)


def sensitivity(sweeps: Sequence[Sweep], tables: Sequence[MetricTable], dataset: str) -> Figure:
    """For sweeps of one parameter: a column per sweep and a row per metric."""
    columns = len(sweeps) if len(sweeps) > 1 else 2
    width = max(1.75, min(2.6, PAGE / columns))
    figure, all_axes = panels(len(sweeps) * len(tables), columns, (width, 2.1))
    for row, table in enumerate(tables):
        own = all_axes[row * len(sweeps) : (row + 1) * len(sweeps)]
        for axes, sweep in zip(own, sweeps, strict=True):
            (parameter,) = sweep.parameters
            means = table.means[dataset].reindex(sweep.points.index)
            stds = table.stds[dataset].reindex(sweep.points.index)
            axes.errorbar(np.arange(len(means)), means, stds, capsize=2, **line_style(0))
            _name_ticks(axes.xaxis, list(sweep.points[parameter]), room=width - 0.55)
            axes.set_xlabel(wrapped(f"{parameter} of {sweep.base}"))
            if axes is not own[0]:
                axes.sharey(own[0])
                axes.tick_params(labelleft=False)
        own[0].set_ylabel(wrapped(table.metric.heading))
        own[0].autoscale(axis="y")
    return figure


def mean_grid(sweep: Sweep, table: MetricTable, dataset: str) -> pd.DataFrame:
    """A column per setting of the last parameter, and a row per setting of the others."""
    *down, across = sweep.parameters
    cells = pd.DataFrame(
        {
            "row": sweep.points[down].agg(", ".join, axis=1),
            "column": sweep.points[across],
            "mean": table.means[dataset].reindex(sweep.points.index),
        }
    )
    grid = cells.pivot(index="row", columns="column", values="mean")
    return grid.reindex(index=cells["row"].unique(), columns=cells["column"].unique())


def heat_map(sweep: Sweep, tables: Sequence[MetricTable], dataset: str) -> Figure:
    """For a sweep of several parameters: a panel per metric."""
    grids = [mean_grid(sweep, table, dataset) for table in tables]
    n_rows, n_columns = np.minimum(grids[0].shape, _MOST_TICKS).tolist()
    room = max(1.5, 0.42 * n_columns)
    width = room + 0.6 + max(text_width(wrapped(name, 14)) for name in grids[0].index)
    size = width, 1.1 + 0.27 * n_rows
    figure, all_axes = panels(len(tables), max(1, int(PAGE // width)), size)
    *down, across = sweep.parameters
    for axes, table, grid in zip(all_axes, tables, grids, strict=True):
        _draw_cells(axes, grid, table.metric.higher_is_better)
        _name_ticks(axes.xaxis, list(grid.columns), room)
        _name_ticks(axes.yaxis, list(grid.index), room=np.inf)
        axes.set(xlabel=wrapped(across), ylabel=wrapped(", ".join(down), 20))
        axes.set_title(wrapped(table.metric.heading))
    return figure


def _draw_cells(axes: Axes, grid: pd.DataFrame, higher_is_better: bool) -> None:
    """Darker is better, and the best have a frame."""
    values = grid.to_numpy()
    colours = "Blues" if higher_is_better else "Blues_r"
    x, y = (np.arange(count + 1) - 0.5 for count in grid.shape[::-1])
    mesh = axes.pcolormesh(x, y, np.ma.masked_invalid(values), cmap=colours)
    axes.spines[:].set_visible(False)
    means = pd.Series(values.ravel()).dropna()
    ranks = rank_scores(means, higher_is_better)
    numbered = max(grid.shape) <= _MOST_TICKS
    largest = means.abs().max()
    decimals = 4 if largest < 0.1 else max(0, 4 - len(f"{largest:.0f}"))  # to fit a cell
    if not numbered:
        axes.figure.colorbar(mesh, ax=axes)
    for place, mean in means.items():
        row, column = divmod(place, grid.shape[1])
        if ranks[place] == ranks.min():
            corner = column - 0.5, row - 0.5
            axes.add_patch(Rectangle(corner, 1, 1, fill=False, linewidth=1.5, clip_on=False))
        if numbered:
            is_dark = np.mean(mesh.to_rgba(mean)[:3]) < 0.55
            text = f"{mean:.{decimals}f}"
            colour = "white" if is_dark else "black"
            axes.text(column, row, text, ha="center", va="center", size=SMALL, color=colour)


def _name_ticks(axis: Axis, settings: list[str], room: float) -> None:
    """The names stand upright if they do not fit side by side in `room` inches."""
    step = -(-len(settings) // _MOST_TICKS)
    names = [wrapped(setting, 14) for setting in settings[::step]]
    spacing = max(((a + b) / 2 for a, b in pairwise(map(text_width, names))), default=0)
    needed = len(names) * (spacing + 0.03)
    rotation = 90 if needed > room else 0
    axis.set_ticks(range(0, len(settings), step), names, rotation=rotation, size=SMALL)
