"""Ablations: each variant of a method as its difference from the full method."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy import stats

from wrapfs.report.document import Cell, Table, digits_for, spread
from wrapfs.report.figures.canvas import NAME_WIDTH, SMALL, Rows, draw_dots, panels, wrapped
from wrapfs.results.manifest import Manifest
from wrapfs.results.metric_table import MetricTable
from wrapfs.results.run import PAIR
from wrapfs.stats.paired import paired_tests

_REDUCED_FROM = {"wrap-degenerate": "wrap"}  # built-in methods that are another, less a part
_MOST_ROWS = 40  # of a panel; beyond it the data sets of a variant share one
_MARKS = {-1: " •", 0: "", 1: " ◦"}


def families(manifest: Manifest) -> list[list[str]]:
    """The run's sets of variants. In each, the full method comes first."""
    methods = {
        name: record
        for name, record in manifest.methods.items()
        if not (record.sweep or record.reference or record.as_published)
    }
    is_convergence_study = all(entry.get("trace") for entry in manifest.config.methods or [{}])
    all_are_variants = manifest.role == "analysis" and not is_convergence_study
    alike: dict[tuple[str, str], list[str]] = {}
    for name in sorted(methods, key=lambda name: methods[name].method in _REDUCED_FROM):
        record = methods[name]
        source = record.method or record.class_ or name
        family = "" if all_are_variants else _REDUCED_FROM.get(source, source)
        alike.setdefault((record.protocol, family), []).append(name)
    return [names for names in alike.values() if len(names) > 1]


@dataclass(frozen=True, eq=False)
class Ablation:
    """One metric. `table` holds the full method and its variants, and no other."""

    table: MetricTable
    full: str
    alpha: float

    @cached_property
    def differences(self) -> pd.DataFrame:
        """By data set and variant: the variant less the full method, and what the tests say.

        `margin` is half of the paired test's interval. `paired` and `corrected` are 1 where that
        test finds the variant better, -1 worse, 0 neither, and NaN with a single fold.
        """
        per_fold = self.table.per_fold
        full = per_fold[per_fold["method"] == self.full]
        others = per_fold[per_fold["method"] != self.full]
        pairs = others.merge(full, on=["dataset", "repeat", "fold"], suffixes=("", "_full"))
        pairs["difference"] = pairs["value"] - pairs["value_full"]
        cells = pairs.groupby(PAIR, sort=False)["difference"].agg(["mean", "sem", "count"])
        cells["margin"] = cells["sem"] * stats.t.isf(self.alpha / 2, cells["count"] - 1)
        tests = paired_tests(per_fold, self.full, self.table.metric.higher_is_better)
        outcomes = {
            (t.dataset, t.method): [self._outcome(t.gain, p) for p in (t.p, t.corrected_p)]
            for t in tests
        }
        rows = [outcomes.get(cell, [math.nan, math.nan]) for cell in cells.index]
        return cells.join(pd.DataFrame(rows, cells.index, ["paired", "corrected"], float))

    def _outcome(self, gain_of_full: float, p: float) -> int:
        if p >= self.alpha:
            return 0
        return -1 if gain_of_full > 0 else 1


def difference_tables(ablations: Sequence[Ablation], digits: int | None = None) -> Iterator[Table]:
    """Variants by data sets for each metric; for one data set, variants by metrics."""
    first = ablations[0]
    methods = [first.full, *_variants(ablations)]
    datasets = _datasets(ablations)
    legend = (
        f"mean ± std of {first.full}, and each variant's mean with its difference from that. "
        f"•/◦: {first.full} is better/worse by a paired t-test at {first.alpha:g}"
    )
    if len(datasets) == 1:
        columns = {
            a.table.metric.heading: _column(a, datasets[0], methods, digits) for a in ablations
        }
        yield Table.of_columns(f"{datasets[0]}: {legend}", methods, columns)
        return
    for ablation in ablations:
        columns = {name: _column(ablation, name, methods, digits) for name in datasets}
        yield Table.of_columns(f"{ablation.table.metric.heading}: {legend}", methods, columns)


def _column(ablation: Ablation, dataset: str, methods: list[str], digits: int | None) -> list[Cell]:
    means = ablation.table.means.reindex(index=methods, columns=[dataset])[dataset]
    stds = ablation.table.stds.reindex(index=methods, columns=[dataset])[dataset]
    if digits is None:
        digits = digits_for(means.abs().max())
    cells = [Cell(spread(means[ablation.full], stds[ablation.full], digits))]
    for variant in methods[1:]:
        text = spread(means[variant], math.nan, digits)
        if (dataset, variant) in ablation.differences.index:
            row = ablation.differences.loc[(dataset, variant)]
            text += f" ({row['mean']:+.{digits}f}){_MARKS.get(row['paired'], '')}"
        cells.append(Cell(text))
    return cells


def record_table(ablations: Sequence[Ablation], test: str = "paired") -> Table:
    """Each variant's wins, ties and losses, by the `paired` or the `corrected` test."""
    first = ablations[0]
    outcomes = pd.concat(a.differences[test] for a in ablations).dropna()
    rows = []
    for variant, own in outcomes.groupby("method", sort=False):
        counts = [int((own == outcome).sum()) for outcome in (1, 0, -1)]
        rows.append([variant, *counts, f"{(own >= 0).mean():.1%}"])
    title = f"Against {first.full} on each data set and metric, by {test} t-test at {first.alpha:g}"
    return Table.of_rows(title, ["Method", "Wins", "Ties", "Losses", "No worse"], rows)


def difference_figure(ablations: Sequence[Ablation]) -> tuple[Figure, str]:
    """A panel per metric, with a row per variant and data set; and its caption."""
    variants = _variants(ablations)
    datasets = _datasets(ablations)
    crowded = len(datasets) > 1 and len(variants) * (len(datasets) + 1) > _MOST_ROWS
    grouped = len(datasets) > 1 and not crowded
    labels: list[str] = []
    headings = []
    places = {}
    for variant in variants:
        headings.append(len(labels))
        labels.append(variant)
        for dataset in datasets:
            if grouped:
                labels.append(dataset)
            places[dataset, variant] = len(labels) - 1
    rows = Rows(labels, bold=headings if grouped else ())
    heights = {cell: rows.y[place] for cell, place in places.items()}
    columns = min(len(ablations), 2 if len(ablations) == 4 else 3)
    size = NAME_WIDTH / columns + 1.85, 0.75 + rows.height
    figure, all_axes = panels(len(ablations), columns, size)
    for place, (axes, ablation) in enumerate(zip(all_axes, ablations, strict=True)):
        _draw_differences(axes, ablation, heights, intervals=not crowded)
        rows.draw(axes, named=place % columns == 0)
    first = ablations[0]
    figure.supxlabel(wrapped(f"Difference from {first.full}", 50), size=SMALL + 1)
    caption = f"Each variant less {first.full}, in the mean over the folds"
    if crowded:
        caption += ", with a dot per data set"
    elif any(a.differences["margin"].notna().any() for a in ablations):
        caption += f", with {100 * (1 - first.alpha):g}% intervals"
    return figure, f"{caption}. A filled dot differs by a paired t-test at {first.alpha:g}."


def _draw_differences(
    axes: Axes, ablation: Ablation, heights: dict[tuple[str, str], float], intervals: bool
) -> None:
    cells = ablation.differences
    y = [heights[cell] for cell in cells.index]
    axes.axvline(0, color="0.55", linewidth=0.8, zorder=1)
    margins = cells["margin"] if intervals else None
    draw_dots(axes, cells["mean"], y, margins, filled=cells["paired"].abs() == 1)
    axes.xaxis.set_major_locator(MaxNLocator(3))
    axes.set_title(wrapped(ablation.table.metric.heading))


def _variants(ablations: Sequence[Ablation]) -> list[str]:
    names = dict.fromkeys(name for a in ablations for name in a.table.means.index)
    return [name for name in names if name != ablations[0].full]


def _datasets(ablations: Sequence[Ablation]) -> list[str]:
    return list(dict.fromkeys(name for a in ablations for name in a.table.means.columns))
