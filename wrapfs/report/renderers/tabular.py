"""A table's rows as LaTeX: with a line to each score or, if that is too wide, with two."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from wrapfs.report.document import Cell, Table
from wrapfs.report.renderers.typesetting import CHARACTER, Typesetter, length, longest_word


class Tabular(NamedTuple):
    font: str
    columns: str
    head: list[str]
    body: list[str]
    width: float  # in points, guessed from the numbers of characters
    lines: int


class _Layout(NamedTuple):
    size: int  # of the font, in points
    leading: float
    padding: float  # on each side of a column
    two_lines: bool  # whether a score has its std or rank beneath it
    longest_name: int  # in characters; a longer one wraps
    longest_word: int  # of a header; a longer one may break anywhere
    widest: float  # beyond this many points, the next layout is tried


_MOST_LINES_UNBROKEN = 30  # a page does not end within so many lines of a heading
_LAYOUTS = (
    _Layout(8, 10, 4, False, 30, 20, widest=460),
    _Layout(7, 7.5, 2, True, 22, 15, widest=540),
    _Layout(7, 7.5, 1.5, True, 16, 10, widest=float("inf")),
)


def tabular_of(table: Table, setter: Typesetter) -> Tabular:
    """Set the table in the first layout that is narrow enough."""
    tabulars = ((_tabular(table, setter, layout), layout) for layout in _LAYOUTS)
    return next(tabular for tabular, layout in tabulars if tabular.width <= layout.widest)


def _tabular(table: Table, setter: Typesetter, layout: _Layout) -> Tabular:
    rows = [row for row in table.rows if not row[0].is_heading]
    columns = [[row[number] for row in rows] for number in range(len(table.header))]
    widths = [_width(*pair, layout) for pair in zip(table.header, columns, strict=True)]
    header, lines = _row([Cell(text) for text in table.header], widths, setter, layout)
    body = []
    in_block = _MOST_LINES_UNBROKEN  # lines since the last heading
    for number, row in enumerate(table.rows):
        if row[0].is_heading:
            heading = setter.cell(row[0].text, sum(widths))
            body += [r"\midrule"] if number else []
            body.append(rf"\multicolumn{{{len(row)}}}{{c}}{{\textit{{{heading}}}}} \\*[2pt]")
            lines += 2
            in_block = 0
            continue
        latex, height = _row(row, widths, setter, layout)
        if row[0].starts_totals:
            body.append(r"\addlinespace")
        elif number and layout.two_lines:
            body.append(r"\addlinespace[2pt]")
        in_block += height
        ends_block = number + 1 == len(table.rows) or table.rows[number + 1][0].is_heading
        may_break = ends_block or in_block >= _MOST_LINES_UNBROKEN
        body.append(latex if may_break else f"{latex}*")
        lines += height
    font = rf"\fontsize{{{layout.size}}}{{{layout.leading:g}}}\selectfont"
    return Tabular(
        rf"{font}\setlength{{\tabcolsep}}{{{layout.padding:g}pt}}",
        "".join(map(_side, columns)),
        [r"\toprule", header, r"\midrule"],
        body,
        sum(width * CHARACTER * layout.size + 2 * layout.padding for width in widths),
        lines,
    )


def _texts(cell: Cell, layout: _Layout) -> Sequence[str]:
    texts = cell.lines if layout.two_lines and cell.lines else [cell.text]
    return [re.sub(" (?=[•◦]$)", "", text) for text in texts]  # or it seems the next cell's mark


def _width(header: str, cells: Sequence[Cell], layout: _Layout) -> float:
    """Return a column's width in characters. A header wraps rather than widen it much."""
    widest = max((length(text) for cell in cells for text in _texts(cell, layout)), default=1)
    named = longest_word(header) if layout.two_lines else length(header)
    return max(min(widest, layout.longest_name), min(named, layout.longest_word))


def _row(
    cells: Sequence[Cell], widths: Sequence[float], setter: Typesetter, layout: _Layout
) -> tuple[str, int]:
    """Return a row's LaTeX, and the number of lines that it takes."""
    parts = []
    height = 1
    for cell, width in zip(cells, widths, strict=True):
        texts = _texts(cell, layout)
        lines = [setter.cell(text, width) for text in texts]
        if cell.best:
            lines = [rf"\textbf{{{line}}}" for line in lines]
        boxes = "".join(rf"\hbox{{\strut {line}}}" for line in lines).replace(" (", r"\,(")
        parts.append(rf"\vtop{{{boxes}}}" if len(lines) > 1 else lines[0])
        height = max(height, len(lines), 1 + int((length(texts[0]) - 1) // width))
    return " & ".join(parts) + r" \\", height


def _side(cells: Sequence[Cell]) -> str:
    return "r" if all(re.fullmatch(r"[-\d.]+", cell.text) for cell in cells) else "l"
