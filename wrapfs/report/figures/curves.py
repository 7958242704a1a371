"""Figures of scores against a budget, a level of damage or a round."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wrapfs.metrics import Metric
from wrapfs.report.figures.canvas import PAGE, legend_beside, line_style, panels, wrapped
from wrapfs.results.levels import Level

_REFERENCE: dict[str, Any] = {"color": "0.55", "linewidth": 2.2, "zorder": 0}
_MOST_MARKERS = 10
_MOST_TICKS = 6
_DAMAGE_AXES = {
    "missing": "Share of labels missing",
    "extra": "False labels per row",
    "candidates": "Candidate labels per row",
}


def budget_curves(rows: pd.DataFrame, references: Sequence[str], metric: Metric) -> Figure:
    """Draw a data set's scores by number of features. A reference with one budget is level."""
    figure, (axes,) = panels(1, 1, (4.2, 2.9))
    lines = {}
    for index, (method, some) in enumerate(rows.groupby("method", sort=False)):
        means = some.groupby("n_features")["value"].mean()
        budgets = means.index.astype(int)
        if method in references and len(means) == 1:
            lines[method] = axes.axhline(means.iloc[0], **_REFERENCE)
        elif method in references:
            (lines[method],) = axes.plot(budgets, means, linestyle=(0, (1, 1)), **_REFERENCE)
        else:
            every = math.ceil(len(means) / _MOST_MARKERS)
            (lines[method],) = axes.plot(budgets, means, markevery=every, **line_style(index))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(
        xlabel="Selected features", ylabel=metric.title, title=wrapped(rows["dataset"].iloc[0], 55)
    )
    legend_beside(figure, list(lines.values()), list(lines))
    return figure


def damage_curves(
    means: pd.DataFrame, levels: Sequence[Level], metric: Metric, dataset: str
) -> Figure:
    """Draw a data set's scores by level, with a panel for each kind of damage.

    `means` has a row for each method. The undamaged set is level 0 in every panel.
    """
    kinds = list(dict.fromkeys(level.kind for level in levels if level.kind))
    figure, all_axes = panels(len(kinds), len(kinds), (min(3.4, 5.6 / len(kinds)), 2.6))
    lines = {}
    for axes, kind in zip(all_axes, kinds, strict=True):
        names = {level.amount: level.name for level in levels if level.kind in ("", kind)}
        amounts = sorted(names)
        for index, (method, row) in enumerate(means.iterrows()):
            scores = row[[names[amount] for amount in amounts]]
            if scores.notna().any():
                (lines[method],) = axes.plot(amounts, scores, **line_style(index))
        ticks = amounts[:: math.ceil(len(amounts) / _MOST_TICKS)]
        axes.set_xticks(ticks, [f"{amount:g}" for amount in ticks])
        axes.set_xlabel(_DAMAGE_AXES[kind])
        if axes is not all_axes[0]:
            axes.sharey(all_axes[0])
            axes.tick_params(labelleft=False)
    all_axes[0].set_ylabel(wrapped(metric.heading))
    all_axes[0].autoscale(axis="y")
    figure.suptitle(wrapped(dataset, 55), size="medium")
    legend_beside(figure, list(lines.values()), list(lines))
    return figure


def convergence(traces: pd.DataFrame) -> Figure:
    """Draw the objective by round in the first fold, with a panel per method and data set."""
    first = traces[(traces["repeat"] == 0) & (traces["fold"] == 0)]
    curves = [
        (f"{wrapped(method, 22)}\n{wrapped(dataset, 22)}", rows)
        for method, own in first.groupby("method", sort=False)
        for dataset, rows in own.groupby("dataset", sort=False)
    ]
    figure, all_axes = panels(len(curves), 4, (PAGE / 4, 1.8))
    for axes, (title, rows) in zip(all_axes, curves, strict=True):
        axes.plot(rows["round"], rows["objective"], color="black", linewidth=1.1)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        axes.set(title=title, xlabel="Round", ylabel="Objective")
    return figure
