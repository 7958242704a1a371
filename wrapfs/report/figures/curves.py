"""Figures of scores against a budget or a round."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wrapfs.metrics import Metric
from wrapfs.report.figures.canvas import PAGE, legend_beside, line_style, panels, wrapped

_REFERENCE: dict[str, Any] = {"color": "0.55", "linewidth": 2.2, "zorder": 0}
_MOST_MARKERS = 10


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
