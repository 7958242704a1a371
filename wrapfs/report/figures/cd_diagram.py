"""Critical-difference diagrams, drawn at the width of a journal's column. Lengths are in inches."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wrapfs.report.figures.canvas import COLUMN, SMALL, fitted, text_height, text_width

_ABOVE = 0.46  # room above the axis for its numbers and the critical difference
_BAR = 0.065
_GAP = 0.045
_MARGIN = 0.07
_SHORTEST_AXIS = 1.4  # names are wrapped to leave this much for the axis


@dataclass(frozen=True)
class _Label:
    text: str
    rank: float
    weight: str

    @property
    def width(self) -> float:
        return text_width(self.text, self.weight)

    @property
    def height(self) -> float:
        return text_height(self.text) + _GAP


def all_pairs(ranks: Mapping[str, float], groups: Sequence[Sequence[str]], cd: float) -> Figure:
    """Draw the ranks, with a bar for each group of methods that do not differ significantly."""
    bars = [(ranks[group[0]], ranks[group[-1]]) for group in groups if len(group) > 1]
    return _diagram(ranks, bars, cd, None)


def against_control(ranks: Mapping[str, float], control: str, cd: float) -> Figure:
    """Draw the ranks, with a bar of one critical difference to each side of the control."""
    bar = max(1, ranks[control] - cd), min(len(ranks), ranks[control] + cd)
    return _diagram(ranks, [bar], cd, control)


def _diagram(
    ranks: Mapping[str, float], bars: list[tuple[float, float]], cd: float, control: str | None
) -> Figure:
    k = len(ranks)
    ordered = sorted(ranks, key=ranks.__getitem__)
    half = (k + 1) // 2
    left = [_label(name, ranks, control, end=1) for name in ordered[:half]]
    right = [_label(name, ranks, control, end=k) for name in reversed(ordered[half:])]
    start, length = _place_axis(left, right, k)
    per_inch = (k - 1) / length
    low = 1 - start * per_inch
    high = low + COLUMN * per_inch
    top = 0.1 + _BAR * len(bars)
    depth = top + max(sum(label.height for label in side) for side in (left, right))
    figure = Figure((COLUMN, depth + _ABOVE))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(low, high), ylim=(depth, -_ABOVE))
    axes.set_axis_off()
    _draw_scale(axes, k, cd, step=math.ceil(0.17 * per_inch))
    _draw_labels(axes, left, top, edge=low, inward=per_inch)
    _draw_labels(axes, right, top, edge=high, inward=-per_inch)
    for level, ends in enumerate(bars):
        y = 0.08 + _BAR * level
        _line(axes, ends, [y, y], linewidth=2.4, solid_capstyle="round", gid="group")
    return figure


def _label(name: str, ranks: Mapping[str, float], control: str | None, end: int) -> _Label:
    """Wrap a method's name to fit beside that `end` of the axis and under it, up to its line."""
    rank = ranks[name]
    beside = (COLUMN - _SHORTEST_AXIS) / 2 - _MARGIN - _GAP
    under = _SHORTEST_AXIS * abs(rank - end) / (len(ranks) - 1)
    weight = "bold" if name == control else "normal"
    return _Label(fitted(f"{name} ({rank:.2f})", beside + under, weight), rank, weight)


def _place_axis(left: list[_Label], right: list[_Label], k: int) -> tuple[float, float]:
    """Return the start and length of the longest axis that leaves room for the labels."""
    for length in np.arange(COLUMN - 2 * _MARGIN, 0.4, -0.05).tolist():
        per_rank = length / (k - 1)
        before = max(0, *(label.width + _GAP - (label.rank - 1) * per_rank for label in left))
        after = max(0, *(label.width + _GAP - (k - label.rank) * per_rank for label in right))
        unused = COLUMN - before - length - after
        if unused >= 2 * _MARGIN:
            break
    return before + unused / 2, length


def _draw_scale(axes: Axes, k: int, cd: float, step: int) -> None:
    _line(axes, [1, k], [0, 0])
    axes.vlines(range(1, k + 1), 0, -0.04, color="black", linewidth=0.7)
    for tick in range(1, k + 1, step):
        axes.text(tick, -0.06, str(tick), ha="center", va="bottom", size=SMALL)
    if cd <= k - 1:
        _line(axes, [1, 1 + cd], [-0.26, -0.26], marker="|", markersize=4)
        axes.text(1, -0.31, f"CD = {cd:.2f}", va="bottom", size=SMALL)
    else:
        text = f"CD = {cd:.2f}, longer than the axis"
        axes.text((1 + k) / 2, -0.26, text, ha="center", va="bottom", size=SMALL)


def _draw_labels(axes: Axes, labels: list[_Label], top: float, edge: float, inward: float) -> None:
    """Draw one side's labels. `inward` is one inch from `edge` towards the middle, in ranks."""
    align = "left" if inward > 0 else "right"
    x = edge + 0.02 * inward
    for label in labels:
        y = top + label.height / 2
        axes.text(x, y, label.text, ha=align, va="center", size=SMALL, weight=label.weight)
        end = x + (label.width + _GAP) * inward
        _line(axes, [label.rank, label.rank, end], [0, y, y], linewidth=0.5)
        top += label.height


def _line(axes: Axes, x: Sequence[float], y: Sequence[float], **style: object) -> None:
    axes.plot(x, y, **{"color": "black", "linewidth": 0.8} | style)  # type: ignore[arg-type]
