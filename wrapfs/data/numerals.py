"""Numbers as tables spell them: with a decimal point or comma, and never guessed."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from wrapfs.arrays import Array

MISSING = frozenset(("", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"))
_NUMBER = re.compile(r"[-+\u2212]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+\u2212]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+\u2212]?[1-9]\d{0,2}[.,]\d{3}")
_FORMATTED_NUMBER = re.compile(r"[-+\u2212(<>'$€£¥\s]*\d[\d.,'\u2019_\s]*[-%$€£¥)]?")
_TO_PYTHON_FLOAT = str.maketrans(",\u2212", ".-")


class BadNumber(ValueError):
    """The cell at `position` cannot be read."""

    def __init__(self, position: int, cell: str, advice: str = "") -> None:
        self.position = position
        self.cell = cell
        self.advice = f"; {advice}" if advice else ""


def is_missing(cell: str, missing: Collection[str] | None = None) -> bool:
    """Return whether a cell is empty or in `missing`: by default NA and the like, in any case."""
    return cell.lower() in MISSING if missing is None else not cell or cell in missing


def number(cell: str) -> float:
    """Return the number that a cell spells, or NaN."""
    return float(cell.translate(_TO_PYTHON_FLOAT)) if _NUMBER.fullmatch(cell) else math.nan


def looks_numeric(cell: str) -> bool:
    """Return whether a person would call it a number, as they would 12% or 1,234.5."""
    return bool(_NUMBER.fullmatch(cell) or _FORMATTED_NUMBER.fullmatch(cell))


def whole(cell: str) -> int | None:
    """Return the integer that 7, 7.0 or 7.0e+00 spells, and None for 007 or 7,000."""
    if match := re.fullmatch(r"(0|-?[1-9][0-9]{0,17})(?:[.,](?!000$)0+)?", cell):
        return int(match[1])
    if re.fullmatch(r"-?\d(?:\.\d+)?[eE]\+0\d", cell) and float(cell).is_integer():
        return int(float(cell))
    return None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Return the marks that some number uses where they cannot be separating thousands."""
    cells = set(cells)
    return {mark for mark in ".," if any(_is_plain(cell) for cell in cells if mark in cell)}


def _is_plain(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) and not _MAYBE_THOUSANDS.fullmatch(cell)


def parse(
    cells: Sequence[str],
    marks_elsewhere: Callable[[], set[str]],
    missing: Collection[str] | None = None,
) -> Array:
    """Read a column. If it does not settle what 1,234 means, the rest of the file may.

    >>> parse(["1,5", "1,234", "?"], set).tolist()
    [1.5, 1.234, nan]
    """
    values = np.full(len(cells), np.nan)
    ambiguous: dict[str, int] = {}
    for position, cell in enumerate(cells):
        value = number(cell)
        if math.isfinite(value):
            values[position] = value
            if _MAYBE_THOUSANDS.fullmatch(cell):
                ambiguous.setdefault(cell[-4], position)
        elif not is_missing(cell, missing):
            if looks_numeric(cell):
                advice = "write it in plain digits, finite, without a unit or thousands separators"
            else:
                advice = "leave the cell empty if it is unknown"
            raise BadNumber(position, cell, advice)
    if ambiguous:
        marks = decimal_marks(cells) or marks_elsewhere()
        for mark, position in ambiguous.items():
            if marks != {mark}:
                advice = (
                    f"it is ambiguous, as {mark!r} may mark decimals or thousands: save the file "
                    "with commas between values, decimal points and no thousands separators"
                )
                raise BadNumber(position, cells[position], advice)
    return values
