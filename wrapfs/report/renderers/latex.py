"""Blocks as LaTeX that pdflatex compiles. It needs the packages booktabs and graphicx."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from wrapfs.report.document import Block, Cell, Heading, Picture, Table
from wrapfs.report.renderers.typesetting import Box, Typesetter

# The room in a two-column article, in points, and in lines below a caption and a header.
_COLUMN = 229.0
_PAGE = 469.0
_LINES = 40
_GAP = 8.0  # between columns
_WIDEST_HEADER = 80.0
_WIDEST_CELL = 130.0
_MOST_FLOATS = 20  # LaTeX stops when some fifty are waiting for a page
_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\begin{document}
\raggedright"""
_FONT = rf"\fontsize{{8}}{{10}}\selectfont\setlength{{\tabcolsep}}{{{_GAP / 2:g}pt}}"
_SHRINK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
# For a narrower page than ours: a table shrinks to fit it, but to no less than 7 pt.
_SHRINK_A_LITTLE = (
    r"\resizebox{\ifdim\width<\linewidth\width\else"
    r"\ifdim.875\width<\linewidth\linewidth\else.875\width\fi\fi}{!}{%"
)


class _Row(NamedTuple):
    first: Cell
    boxes: list[Box]  # a heading has one

    @property
    def lines(self) -> int:
        return max(box.lines for box in self.boxes) + int(self.first.is_heading)


def as_latex(
    blocks: Iterable[Block],
    standalone: bool = False,
    label: str = "",
    typeset: Mapping[str, str] | None = None,
) -> str:
    """Render a fragment with tables as floats, or a whole document that keeps them in place.

    The first table can be referred to as tab:`label`. `typeset` has a user's LaTeX for some names.
    """
    setter = Typesetter(typeset or {})
    parts = [_PREAMBLE if standalone else r"% Needs \usepackage{booktabs,graphicx}"]
    floats = 0
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(rf"\section*{{{setter.sentence(block.text)}}}")
        elif isinstance(block, Table):
            for number, (tabular, width) in enumerate(_tabulars(block, setter)):
                caption = setter.sentence(block.caption(continued=number > 0))
                if standalone:
                    parts.append(_in_place(f"{_FONT}\n{_SHRINK_A_LITTLE}\n{tabular}}}", caption))
                    continue
                if floats and floats % _MOST_FLOATS == 0:
                    parts.append(r"\clearpage")
                parts.append(_float(tabular, width, caption, "" if floats else label))
                floats += 1
        elif isinstance(block, Picture):
            picture = f"{_SHRINK}\n\\includegraphics{{figures/{block.name}.pdf}}}}"
            parts.append(_in_place(picture, setter.sentence(block.caption)))
        else:
            parts.append(setter.sentence(block))
    return "\n\n".join([*parts, r"\end{document}"] if standalone else parts)


def _in_place(content: str, caption: str) -> str:
    start = rf"\begin{{minipage}}{{\linewidth}}\centering {caption}\par\smallskip"
    return "\n".join([start, content, r"\end{minipage}\bigskip"])


def _float(tabular: str, width: float, caption: str, label: str) -> str:
    environment = "table"
    content = f"{_SHRINK_A_LITTLE}\n{tabular}}}"
    if width > _COLUMN:
        environment = "table*"
        content = rf"\makebox[\linewidth]{{{content}}}"  # what still sticks out does so evenly
    reference = rf"\label{{tab:{label}}}" if label else ""
    lines = [
        rf"\begin{{{environment}}}[tp]\centering\setlength{{\emergencystretch}}{{\linewidth}}",
        rf"\caption{{{caption}}}{reference}\medskip",
        _FONT,
        content,
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines)


def _tabulars(table: Table, setter: Typesetter) -> Iterator[tuple[str, float]]:
    """The parts of a table that each fit a page, with their widths. All repeat the first column."""
    header = [setter.cell(text, _WIDEST_HEADER) for text in table.header]
    rows = [_row(cells, setter) for cells in table.rows]
    full_rows = [header, *(row.boxes for row in rows if not row.first.is_heading)]
    widths = [max(box.width for box in column) + _GAP for column in zip(*full_rows, strict=True)]
    heading_width = max(
        (row.boxes[0].width + _GAP for row in rows if row.first.is_heading), default=0
    )
    room = _LINES + 1 - max(box.lines for box in header)
    for page in _pages(rows, room):
        for columns in _column_groups(widths):
            width = max(heading_width, _width(widths, columns))
            yield _tabular(header, page, columns), width


def _row(cells: Sequence[Cell], setter: Typesetter) -> _Row:
    first = cells[0]
    if first.is_heading:
        return _Row(first, [setter.cell(first.text, _COLUMN - _GAP)])
    return _Row(first, [setter.cell(cell.text, _WIDEST_CELL, cell.best) for cell in cells])


def _column_groups(widths: Sequence[float]) -> list[list[int]]:
    """The fewest that fit the page, as even as can be."""
    fullest = [[0]]
    for column in range(1, len(widths)):
        if len(fullest[-1]) > 1 and _width(widths, [*fullest[-1], column]) > _PAGE:
            fullest.append([0])
        fullest[-1].append(column)
    parts = len(fullest)
    edges = [1 + math.ceil((len(widths) - 1) * part / parts) for part in range(parts + 1)]
    even = [[0, *range(start, end)] for start, end in pairwise(edges)]
    return even if all(_width(widths, group) <= _PAGE for group in even) else fullest


def _width(widths: Sequence[float], columns: Iterable[int]) -> float:
    return sum(widths[column] for column in columns)


def _pages(rows: Sequence[_Row], room: int) -> list[list[_Row]]:
    """A block stays whole if a page can hold it; otherwise each page repeats its heading."""
    starts = [0, *(number for number, row in enumerate(rows) if number and row.first.is_heading)]
    pages: list[list[_Row]] = [[]]
    for start, end in pairwise([*starts, len(rows)]):
        block = rows[start:end]
        if pages[-1] and _height([*pages[-1], *block]) > room:
            pages.append([])
        heading = [row for row in block if row.first.is_heading]
        for row in block:
            if len(pages[-1]) > len(heading) and _height([*pages[-1], row]) > room:
                pages.append([*heading])
            pages[-1].append(row)
    return pages


def _height(rows: Iterable[_Row]) -> float:
    return sum(row.lines + (0.5 if row.first.starts_totals else 0) for row in rows)


def _tabular(header: Sequence[Box], rows: Sequence[_Row], columns: Sequence[int]) -> str:
    def line(boxes: Sequence[Box]) -> str:
        return " & ".join(boxes[column].latex for column in columns) + r" \\"

    def side(column: int) -> str:
        cells = (row.boxes[column].latex for row in rows if not row.first.is_heading)
        return "r" if all(re.fullmatch(r"[-\d.]+", cell) for cell in cells) else "l"

    lines = [rf"\begin{{tabular}}{{{''.join(map(side, columns))}}}", r"\toprule", line(header)]
    for number, row in enumerate(rows):
        if number == 0 or row.first.is_heading:
            lines.append(r"\midrule")
        elif row.first.starts_totals:
            lines.append(r"\addlinespace")
        if row.first.is_heading:
            heading = rf"\textit{{{row.boxes[0].latex}}}"
            lines.append(rf"\multicolumn{{{len(columns)}}}{{c}}{{{heading}}} \\[2pt]")
        else:
            lines.append(line(row.boxes))
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])
