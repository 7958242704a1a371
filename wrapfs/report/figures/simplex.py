"""The posterior of the Bayesian signed-rank test, as a triangle for each rival."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wrapfs.report.figures.canvas import COLUMN, PAGE, SMALL, fitted, text_height
from wrapfs.stats.bayesian import Bayesian

_HEIGHT = math.sqrt(3) / 2
_CORNERS = np.array([[0, 0], [0.5, _HEIGHT], [1, 0]])  # in the order of the shares
_MOST_ACROSS = 4
_SIDE = 0.8  # of a triangle, as a share of its panel's width


def simplexes(tests: list[Bayesian], control: str) -> Figure:
    """Draw a panel for each rival. One or two fit a journal's column, and more fit its page."""
    rows = math.ceil(len(tests) / _MOST_ACROSS)
    columns = math.ceil(len(tests) / rows)
    width = min((COLUMN if columns <= 2 else PAGE) / columns, 2.2)
    names = [fitted(name, 0.44 * width) for name in (control, *(test.method for test in tests))]
    side = _SIDE * width
    above = 0.12 + text_height("\n")
    below = 0.08 + max(text_height(f"{name}\n") for name in names)
    height = above + _HEIGHT * side + below
    figure = Figure((columns * width, rows * height))
    for number, (test, rival) in enumerate(zip(tests, names[1:], strict=True)):
        row, column = divmod(number, columns)
        axes = figure.add_axes((column / columns, 1 - (row + 1) / rows, 1 / columns, 1 / rows))
        margin = (1 / _SIDE - 1) / 2
        axes.set(xlim=(-margin, 1 + margin), ylim=(-below / side, _HEIGHT + above / side))
        _draw(axes, test, names[0], rival)
    return figure


def _draw(axes: Axes, test: Bayesian, control: str, rival: str) -> None:
    axes.set_axis_off()
    axes.plot(*_CORNERS[[0, 1, 2, 0]].T, color="black", linewidth=0.6)
    centre = _CORNERS.mean(axis=0)
    for corner in _CORNERS:
        opposite = (3 * centre - corner) / 2
        axes.plot(*np.array([centre, opposite]).T, color="black", linewidth=0.5, linestyle="--")
    x, y = (test.shares @ _CORNERS).T
    axes.scatter(x, y, 3, "#0072b2", alpha=0.25, linewidths=0, zorder=3)
    axes.scatter(x.mean(), y.mean(), 14, "white", edgecolors="black", linewidths=0.8, zorder=4)
    top = f"Equivalent\n{test.equivalent:.3f}"
    axes.text(0.5, _HEIGHT + 0.03, top, size=SMALL, ha="center", va="bottom")
    left = f"{test.control_better:.3f}\n{control}"
    axes.text(-0.06, -0.04, left, size=SMALL, ha="left", va="top")
    axes.text(1.06, -0.04, f"{test.rival_better:.3f}\n{rival}", size=SMALL, ha="right", va="top")
