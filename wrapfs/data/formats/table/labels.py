"""The labels in a table: a no/yes column for each, or one column that lists them."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain, pairwise

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.classes import Where
from wrapfs.data.columns import BOTH_NEGATIVES, TRUTH
from wrapfs.data.formats.assemble import indicators
from wrapfs.data.formats.table.delimited import Sheet
from wrapfs.data.formats.table.features import cells_of
from wrapfs.data.notes import listed, note_listing
from wrapfs.data.numerals import is_missing, looks_numeric, whole
from wrapfs.data.spelling import respelling_notes, usual_spellings
from wrapfs.errors import InputError
from wrapfs.notes import Note

_SEPARATORS = "|;,"  # The first that occurs is the one; the space serves if none does.
_COLLECTION = re.compile(r"""\[.*\]|\{.*\}|\(((['"\d-]|True|False).*)?\)""", re.DOTALL)
_QUOTED = re.compile(r"""[\[{(].*['"]""")
_NUMPY_SCALAR = re.compile(r"\bnp\.(?:\w+\(('[^']*'|\"[^\"]*\"|[^()]*)\)|(True|False)_)")
_CALL = re.compile(  # as NumPy, PyTorch and R print a vector
    r"(?:array|tensor)\((\[.*\])(?:,\s*\w+=.*)?\)|(?:c|list)\((.*)\)|(?:character|integer)\(0\)",
    re.DOTALL,
)
_DICT = re.compile(r"""\{\s*('[^']*'|"[^"]*"|\d+)\s*:\s.*\}|\{"[^"]*":.*\}""", re.DOTALL)
_FRACTION = re.compile(r"0\.\d+|\d\.\d*e-\d+")


def table_labels(
    sheets: Sequence[Sheet],
    columns: list[str],
    separator: str | None,
    where: Where,
    case_sensitive: bool,
) -> tuple[Array, list[str], list[Note]]:
    """The label matrix, the labels' names and any notes."""
    if separator is None:
        numbers = [numeric_truths(sheets, name) for name in columns]
        if len(columns) > 1 or not _are_lists(sheets, columns[0], numbers[0] is not None):
            truths = [
                _truths(name, cells_of(sheets, name), where) if column is None else column
                for name, column in zip(columns, numbers, strict=True)
            ]
            return _matrix(truths, where), columns, []
    elif len(columns) > 1 or not separator:
        raise InputError(
            f"{sheets[0].path}: expected 'tag_separator' to be a mark that parts the labels in "
            f"one column, found {separator!r} for {listed(columns)}"
        )
    _check_converted(sheets[0], columns[0])
    return _from_lists(
        columns[0],
        cells_of(sheets, columns[0]),
        separator,
        where,
        sheets[0].missing,
        case_sensitive,
    )


def numeric_truths(sheets: Sequence[Sheet], name: str) -> Array | None:
    """A column as int8, if it holds only the numbers -1, 0 and 1."""
    with suppress(InputError):
        numbers = np.concatenate([sheet.numbers(name) for sheet in sheets])
        if np.isin(numbers, (-1, 0, 1)).all():
            return numbers.astype(np.int8)
    return None


def truth(cell: str) -> int | None:
    """1 for yes, 0 for no, and -1 as itself. NumPy prints 1.0 as "1."."""
    number = whole(cell.removesuffix("."))
    return number if number in (-1, 0, 1) else TRUTH.get(cell.lower())


def _truths(name: str, cells: Sequence[str], where: Where) -> Array:
    meanings = {cell: truth(cell) for cell in dict.fromkeys(cells)}
    for cell, meaning in meanings.items():
        if meaning is not None:
            continue
        place = where(cells.index(cell))
        if is_missing(cell):
            raise InputError(f"{place}: the label {name!r} is missing; every label must be known")
        raise InputError(
            f"{place}: expected 0/1, no/yes or false/true for the label {name!r}, found "
            f"{cell[:40]!r}; for a column with one class per row, use the option 'target', and "
            "for one that lists labels, 'tag_separator'"
        )
    return np.fromiter(map(meanings.get, cells), np.int8)


def _matrix(truths: list[Array], where: Where) -> Array:
    y = np.column_stack(truths)
    if (y == 0).any() and (y == -1).any():
        rarer = min((0, -1), key=lambda value: (y == value).sum())
        raise InputError(f"{where(np.argwhere(y == rarer)[0, 0])}: {BOTH_NEGATIVES}")
    return (y == 1).astype(np.int8)


def _are_lists(sheets: Sequence[Sheet], name: str, are_truths: bool) -> bool:
    cells = set(cells_of(sheets, name))
    if cells - {"", "0"} == {"1", "1,0"}:  # No program spells the number 1 both ways.
        return True
    has_decimal_commas = all(re.fullmatch(r"-?[01],0+", cell) for cell in cells - {""})
    if are_truths or has_decimal_commas:
        return False
    return any(mark in cell for cell in cells for mark in _SEPARATORS + " \n[{")


def _check_converted(sheet: Sheet, name: str) -> None:
    """Where the comma marks decimals, a spreadsheet stores the list 1,2 as the number 1.2."""
    cells = sheet.column(name)
    decimals = [cell for cell in cells if re.fullmatch(r"\d+\.\d+", cell)]
    others = set(cells).difference(decimals)
    are_lists = all(re.fullmatch(r"[\d, ]*", cell) for cell in others) and "," in "".join(others)
    if decimals and are_lists and sheet.unit == "row":
        raise sheet.error(
            cells.index(decimals[0]),
            f"expected labels, found the number {decimals[0]}; format {name!r} as text",
        )


def _from_lists(
    name: str,
    cells: list[str],
    given: str | None,
    where: Where,
    missing: Collection[str] | None,
    case_sensitive: bool,
) -> tuple[Array, list[str], list[Note]]:
    cells = list(map(_without_call, cells))
    separator = given or _separator(set(cells))
    if given == "\n" and not any(given in cell for cell in cells):
        raise InputError(
            f"{where(0)} and below: no cell of {name!r} has a line break; in a workbook or a "
            "Parquet file they count as spaces, so part the labels by another mark"
        )
    items = {cell: _items(cell, separator) for cell in dict.fromkeys(cells)}
    for cell, row in items.items():
        if cell and is_missing(cell, missing):
            raise InputError(
                f"{where(cells.index(cell))}: the labels are missing ({cell!r}); every label must "
                "be known, and a row that has none has an empty cell"
            )
        if "..." in row and _COLLECTION.fullmatch(cell):
            raise InputError(
                f"{where(cells.index(cell))}: the labels are cut short with '...', as NumPy "
                "prints a long array; save each row's with tolist(), or a column per label"
            )
        if _DICT.fullmatch(cell):
            raise InputError(
                f"{where(cells.index(cell))}: expected a list of labels, found a dictionary; "
                "save the labels that apply, or a column per label"
            )
        if not given and _is_balanced(cell) and not all(map(_is_balanced, row)):
            raise InputError(
                f"{where(cells.index(cell))}: {separator!r} would split {cell[:40]!r} inside its "
                "brackets; remove them, or give the option 'tag_separator'"
            )
    rows = [items[cell] for cell in cells]
    if _are_vectors(list(items.values())):
        return _from_vectors(name, rows, where)
    spellings = usual_spellings(chain.from_iterable(rows), case_sensitive)
    rows = [[spellings[tag] for tag in row] for row in rows]
    labels = sorted(set(spellings.values()), key=lambda label: (whole(label) or 0, label))
    if not labels:
        raise InputError(f"{where(0)} and below: expected labels in {name!r}, found none")
    if not given and separator == " " and (phrase := _phrase(rows, cells)):
        raise InputError(
            f"{where(0)} and below: {phrase!r} in {name!r} may be one label or two; give the "
            "option 'tag_separator': ' ' if spaces part the labels, else the mark that does, or "
            "';' if no row has several"
        )
    text = f"{name!r} is split at {separator!r} into {len(labels)} labels"
    notes = note_listing("tags-split", text, labels, name)
    mixed = [label for label in labels if any(mark in label for mark in _SEPARATORS)]
    if mixed and not (given and any(given in cell for cell in items)):
        text = "read as one label each, though they may be several"
        notes += note_listing("tags-not-split", text, mixed, name)
    return indicators(rows, labels, where), labels, notes + respelling_notes(spellings, name)


def _without_call(cell: str) -> str:
    call = _CALL.fullmatch(cell)
    if not call:
        return cell
    return call[1] or f"[{call[2] or ''}]"


def _separator(cells: set[str]) -> str:
    """A line break parts labels too, unless NumPy has wrapped an array."""
    text = "".join(cells)
    has_lines = any("\n" in cell and not _COLLECTION.fullmatch(cell) for cell in cells)
    return next((mark for mark in _SEPARATORS if mark in text), "\n" if has_lines else " ")


def _is_balanced(text: str) -> bool:
    return text.count("(") == text.count(")")


def _items(cell: str, separator: str) -> list[str]:
    """pandas saves a list, tuple or set as Python prints it, and NumPy's arrays have no commas."""
    cell = _NUMPY_SCALAR.sub(r"\1\2", "" if cell == "set()" else cell)
    parts = cell.split(separator)
    if _COLLECTION.fullmatch(cell):
        inner = cell[2:-2] if cell.startswith("[[") else cell[1:-1]  # a matrix of one row
        parts = inner.split(None if separator == " " else separator)
        parts = [part.strip().strip('"') for part in parts]  # PostgreSQL quotes only some
        with_commas = re.sub(r"""(['"]|\.\.\.)\s+(?=['"]|\.\.\.)""", r"\1, ", inner)
        with suppress(SyntaxError, ValueError, TypeError, RecursionError):
            if re.search("[,'\"]", inner):
                values = ast.literal_eval(f"[{with_commas}]")
                parts = ["..." if value is ... else str(value) for value in values]
    return [" ".join(part.split()) for part in parts if part.strip()]


def _are_vectors(rows: list[list[str]]) -> bool:
    """Whether the rows hold a value for each label, even a faulty one, and not names."""
    items = set().union(*rows)
    others = {item for item in items if truth(item) is None and not is_missing(item)}
    n_repeating = sum(len(set(row)) < len(row) for row in rows)
    one_length = len(set(map(len, rows))) == 1 and len(rows[0]) > 1
    if not others:
        return one_length or n_repeating > 0
    are_scores = one_length and all(map(_FRACTION.fullmatch, others))
    return are_scores or (2 * n_repeating > len(rows) and all(map(looks_numeric, others)))


def _from_vectors(
    name: str, rows: list[list[str]], where: Where
) -> tuple[Array, list[str], list[Note]]:
    ((length, _),) = Counter(map(len, rows)).most_common(1)
    for row, vector in enumerate(rows):
        if len(vector) != length:
            raise InputError(
                f"{where(row)}: expected {length} values in {name!r}, as in other rows, "
                f"found {len(vector)}"
            )
    names = [f"{name}{number}" for number in range(1, length + 1)]
    columns = zip(names, zip(*rows, strict=True), strict=True)
    y = _matrix([_truths(label, cells, where) for label, cells in columns], where)
    return y, names, [Note("label-vectors", f"{name!r} is read as a 0 or 1 for each label", name)]


def _phrase(rows: list[list[str]], cells: list[str]) -> str:
    """Two words that may be one label, if most neighbours never show that they come apart."""
    unquoted = [row for row, cell in zip(rows, cells, strict=True) if not _QUOTED.match(cell)]
    pairs = Counter(pair for row in unquoted for pair in pairwise(row))
    counts = Counter(word for row in unquoted for word in row)
    free = {row[0] for row in unquoted if len(row) == 1}
    bound = Counter[str]()
    for (left, right), count in pairs.items():
        are_labels = left in free or right in free or (left + right).isdigit()
        if count in (counts[left], counts[right]) and not are_labels:
            bound[f"{left} {right}"] = count
    return bound.most_common(1)[0][0] if 2 * bound.total() > pairs.total() else ""
