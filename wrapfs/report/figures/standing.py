"""The figure that opens a report: the methods in order of rank."""

import math

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wrapfs.report.figures.canvas import (
    COLUMN,
    Rows,
    draw_dots,
    panels,
    wrapped,
)
from wrapfs.stats.analysis import Analysis


def standing(analysis: Analysis, behind: list[str]) -> Figure:
    """Draw a row per method, best first, with its mean rank or, on one data set, its score."""
    names = list(analysis.ranks)
    rows = Rows(names, bold=range(len(analysis.leaders)))
    figure, (axes,) = panels(1, 1, (COLUMN, 0.55 + rows.height))
    filled = [name not in behind for name in names]
    if len(analysis.datasets) > 1:
        draw_dots(axes, list(analysis.ranks.values()), rows.y, None, filled)
        margin = 0.04 * len(names)
        axes.set(xlim=(1 - margin, len(names) + margin), xlabel="Mean rank ↓")
        axes.set_xticks(range(1, len(names) + 1, math.ceil(len(names) / 6)))
    else:
        cells = names, analysis.datasets[0]
        table = analysis.table
        draw_dots(axes, table.means.loc[cells], rows.y, table.stds.loc[cells], filled)
        axes.xaxis.set_major_locator(MaxNLocator(3))
        axes.set_xlabel(wrapped(table.metric.heading))
    rows.draw(axes)
    return figure
