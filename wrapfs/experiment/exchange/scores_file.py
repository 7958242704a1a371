"""One fold's scores from another program: a row per test row, and a column per label."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.formats.matlab.variables import read_variables
from wrapfs.data.formats.table import layout
from wrapfs.data.formats.table.sheet import Sheet, read_delimited
from wrapfs.data.notes import listed
from wrapfs.data.numerals import is_missing, looks_numeric
from wrapfs.errors import InputError, unknown
from wrapfs.numerics.linalg import dense
from wrapfs.text import read_text, unpacked

_INDEX = "column 1"  # what a Sheet calls the unnamed row names of R and pandas


class Scores(NamedTuple):
    matrix: Array
    names_its_rows: bool  # the file says which rows of the data they are for


def read_scores(path: Path, rows: Array, labels: Sequence[str]) -> Scores:
    """Read the scores of the data's `rows`, with the columns in the order of `labels`."""
    read = _from_matlab if unpacked(path).suffix.lower() == ".mat" else _from_table
    return read(path, rows, labels)


def _from_matlab(path: Path, rows: Array, labels: Sequence[str]) -> Scores:
    variables = read_variables(path, ".*")
    matrices = {
        name: dense(value).astype(float)
        for name, value in variables.items()
        if value is not None and value.dtype.kind != "U"
    }
    stated_rows = matrices.pop("test_rows", None)
    if "scores" not in matrices and len(matrices) != 1:
        found = listed(list(variables)) or "none"
        raise InputError(f"{path}: expected one matrix, or one called 'scores', found {found}")
    scores = matrices["scores"] if "scores" in matrices else matrices.popitem()[1]
    _check_shape(path, scores.shape, rows, labels)
    if stated_rows is not None:
        _check_rows(path, "test_rows", stated_rows.ravel(), rows)
    if np.isnan(scores).any():
        row, column = np.argwhere(np.isnan(scores))[0]
        raise InputError(f"{path}, row {row + 1}: the score of {labels[column]!r} is NaN")
    return Scores(scores, stated_rows is not None)


def _from_table(path: Path, rows: Array, labels: Sequence[str]) -> Scores:
    sheet = read_delimited(path, header=_has_header(path, len(rows), labels))
    extras = {_INDEX, "row"}.difference(labels) if sheet.has_header else set()
    columns = [name for name in sheet.header if name not in extras]
    _check_shape(path, (len(sheet.lines), len(columns)), rows, labels)
    names_its_rows = "row" in extras.intersection(sheet.header)
    if names_its_rows:
        _check_rows(path, "row", sheet.numbers("row"), rows)
    elif _INDEX in extras.intersection(sheet.header):
        _check_rising(sheet)
        names_its_rows = _are_the_rows(list(sheet.column(_INDEX)), rows)
    if sheet.has_header:
        columns = _in_order(path, columns, labels)
    scores = np.column_stack([sheet.numbers(name) for name in columns])
    if np.isnan(scores).any():
        row, column = np.argwhere(np.isnan(scores))[0]
        raise sheet.error(row, f"the score of {labels[column]!r} is NaN or missing")
    return Scores(scores, names_its_rows)


def _has_header(path: Path, n_rows: int, labels: Sequence[str]) -> bool:
    """Tell whether the first line holds names. If they are numbers, there is a line too many."""
    lines = [line for line in read_text(path).splitlines(keepends=True) if line.strip()]
    _, titles, head = layout.find_header(path, lambda: iter(lines), set())
    first = [cell for cell in head[titles] if not is_missing(cell)] if head else []
    if not all(looks_numeric(cell) or cell.lower().lstrip("+-") == "inf" for cell in first):
        return True
    return len(lines) == n_rows + 1 and (set(first) == set(labels) or _are_counted(first))


def _in_order(path: Path, columns: list[str], labels: Sequence[str]) -> list[str]:
    """Return each label's column. R and MATLAB turn a name such as a-b into a.b or a_b."""
    for spelling in (str, layout.folded, _letters_and_digits):
        by_spelling = {spelling(column): column for column in columns}
        wanted = [spelling(label) for label in labels]
        if sorted(wanted) == sorted(by_spelling):
            return [by_spelling[name] for name in wanted]
    if _are_counted(columns):
        return columns
    strangers = [column for column in columns if column not in labels] or columns
    raise InputError(
        f"{path}: expected a header of the labels' names, or none: "
        f"{unknown('label', strangers[0], labels)}"
    )


def _letters_and_digits(name: str) -> str:
    return re.sub(r"[\W_]", "", layout.folded(name))


def _are_counted(names: list[str]) -> bool:
    """Tell whether the names only number the columns, as V1, V2, V3 or 0, 1, 2 do."""
    stem = names[0][:-1] if names else ""
    counts = ([f"{stem}{start + i}" for i in range(len(names))] for start in (0, 1))
    return bool(names) and not looks_numeric(stem) and names in counts


def _check_shape(path: Path, shape: tuple[int, ...], rows: Array, labels: Sequence[str]) -> None:
    expected = len(rows), len(labels)
    if shape == expected:
        return
    hint = ""
    if shape == expected[::-1]:
        hint = "; it looks transposed"
    elif shape[1:] == expected[1:]:
        hint = "; was it made for other folds?"
    raise InputError(
        f"{path}: expected {len(rows)} test rows by {len(labels)} labels, found "
        f"{' by '.join(map(str, shape))}{hint}"
    )


def _check_rows(path: Path, name: str, stated: Array, rows: Array) -> None:
    if not np.array_equal(stated, rows):
        raise InputError(
            f"{path}: expected {name!r} to be this fold's test rows, counted from 0 and rising "
            f"({', '.join(map(str, rows[:3]))}, ...); was it made for other folds?"
        )


def _are_the_rows(names: list[str], rows: Array) -> bool:
    """Tell whether row names are the data's row numbers, from 0 as in pandas or 1 as in R."""
    return any(names == [str(row + first) for row in rows] for first in (0, 1))


def _check_rising(sheet: Sheet) -> None:
    """Refuse row numbers that do not rise, whether they count the fold's rows or the data's."""
    cells = sheet.column(_INDEX)
    if all(map(str.isdecimal, cells)):
        falls = np.flatnonzero(np.diff(sheet.numbers(_INDEX)) < 0)
        if len(falls):
            raise sheet.error(falls[0] + 1, "expected the rows in rising order; sort them")
