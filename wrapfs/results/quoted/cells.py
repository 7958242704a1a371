"""The mean and deviation in a cell as a paper prints it, such as `17.9 ± 1.0% (2) •`."""

import re

import pandas as pd

from wrapfs.data import numerals
from wrapfs.data.formats.table.sheet import Sheet
from wrapfs.errors import InputError
from wrapfs.results.files import unshield

_LATEX_SYMBOLS = {r"\pm": "±", r"\%": "%", r"\_": "_", r"\uparrow": "↑", r"\downarrow": "↓"}
_LATEX_LAYOUT = re.compile(
    r"\\(?:(?:cell|text)?color|cite[pt]?|[hv]?phantom)(?:\[[^]]*\])?\{[^{}]*\}"
    r"|\\(?:text[a-z]{2}|math[a-z]{2}|text|emph|underline|uline|bm|boldsymbol)(?=\{)"
    r"|\\(?:bf|it|bfseries|tiny|scriptsize|footnotesize|small|hline|(?:mid|bottom)rule)\b"
    r"|\\(?:bullet|circ|d?dag(?:ger)?|ast|star|approx)\b"
    r"|\\[\\,;! ]|~"
)
_MARKS = re.compile(r"[•◦●○∘⊙*∗★⋆†‡§↑↓▲▼△▽✓≈^_]|\([-+=≈~−]\)")  # noqa: RUF001
_DASHES = re.compile(r"[-\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]{1,3}|/")
_NUMBER = r"[-+\u2212]?[\d.,]+(?:[eE][-+\u2212]?\d+)?"
_SCORE = re.compile(
    rf"(?P<mean>{_NUMBER}) ?%? ?"
    rf"(?:(?:±|\+/?-) ?(?P<std>{_NUMBER}|(?i:nan|n/?a))? ?%? ?)?"
    rf"(?:[(\[] ?±? ?(?P<bracket>{_NUMBER}) ?%? ?[)\]] ?)?"
    rf"(?:[(\[]{_NUMBER}[)\]])?"
)
_PERCENT = re.compile(r"(?:[^(\[]|\[[a-zA-Z]+\])*%")  # not in brackets, where it may be a gain
_GAIN = re.compile(r"[(\[][-+\u2212][\d.,]+ ?%?[)\]]")
_RANK = re.compile(r"[1-9]\d*(?:[.,][05]0?)?")


def plain_text(text: str) -> str:
    r"""Return the text that LaTeX or a spreadsheet would show.

    >>> plain_text(r"\textbf{0.179}$\pm$0.010")
    '0.179±0.010'
    """
    if "\\" in text or text.count("$") > 1:
        for command, symbol in _LATEX_SYMBOLS.items():
            text = text.replace(command, symbol)
        text = re.sub(r"[${}]", "", _LATEX_LAYOUT.sub(" ", text))
    return unshield(" ".join(text.split()))


def read_cells(sheet: Sheet, columns: list[str], rows: pd.Index) -> pd.DataFrame:
    """Return each cell's `row`, `column`, `value` and `std`, and whether it says `percent`."""
    if rows.empty:
        raise InputError(f"{sheet.path}: expected scores, found only headings and summaries")
    cells = pd.DataFrame(
        (row, column, bool(_PERCENT.match(cell)), *_parts(cell))
        for column in columns
        for row, cell in enumerate(sheet.column(column))
        if row in rows
    )
    cells.columns = ["row", "column", "percent", "value", "std", "bracket"]
    brackets = cells["bracket"][(cells["std"] == "") & (cells["bracket"] != "")]
    if not all(map(_RANK.fullmatch, brackets)):
        cells.loc[brackets.index, "std"] = brackets
    try:
        numbers = numerals.parse([*cells["value"], *cells["std"]], lambda: _point(sheet, columns))
    except numerals.BadNumber as bad:
        row, column = cells[["row", "column"]].iloc[bad.position % len(cells)]
        found = sheet.column(column)[row][:40]
        message = f"expected a number for {column!r}, found {found!r}{bad.advice}"
        raise sheet.error(row, message) from None
    cells["value"], cells["std"] = numbers.reshape(2, -1)
    return cells.drop(columns="bracket")


def is_score(cell: str) -> bool:
    return numerals.looks_numeric(_parts(cell)[0])


def is_text(cells: pd.Series) -> bool:
    """Return whether a column has words, and nothing that starts like a score."""
    found = [mean for mean, _, _ in map(_parts, cells) if not numerals.is_missing(mean)]
    return bool(found) and not any(is_score(m) or re.match(r"\d*[.,]\d", m) for m in found)


def _parts(cell: str) -> tuple[str, str, str]:
    """Return the mean, what follows ±, and what is in brackets. Other text is passed on whole."""
    unmarked = _MARKS.sub(" ", plain_text(cell))
    bare = " ".join(_GAIN.sub(" ", unmarked).split())
    if _GAIN.match(unmarked.strip()):
        return cell, "", ""
    if _DASHES.fullmatch(bare):
        return "", "", ""
    if score := _SCORE.fullmatch(bare):
        return score["mean"], score["std"] or "", score["bracket"] or ""
    return bare, "", ""


def _point(sheet: Sheet, columns: list[str]) -> set[str]:
    """Return the point as the decimal mark, unless the sheet finds its plain numbers ambiguous."""
    for column in columns:
        if all(_parts(cell)[0] == cell for cell in sheet.column(column)):
            sheet.numbers(column)
    return {"."}
