"""The features in a table: numbers, categories, and the columns that are neither."""

import re
from collections.abc import Sequence

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.columns import (
    MISSING_CATEGORY,
    Column,
    Role,
    categories,
)
from wrapfs.data.features import Features, make_features
from wrapfs.data.formats.table.delimited import Sheet
from wrapfs.data.notes import listed, note_listing, text_as_categories
from wrapfs.data.numerals import is_missing, looks_numeric
from wrapfs.data.options import Nominal
from wrapfs.errors import InputError
from wrapfs.notes import Note

# pandas and R write the index as a first column with no name; pandas reads that as "Unnamed: 0".
_INDEX_NAME = re.compile(r"column 1|Unnamed: 0(\.\d+)*")


def cells_of(sheets: Sequence[Sheet], name: str) -> list[str]:
    return [cell for sheet in sheets for cell in sheet.column(name)]


def table_features(
    sheets: Sequence[Sheet],
    roles: dict[int, Role],
    nominal: Nominal,
    keep: Sequence[str],
    case_sensitive: bool,
) -> Features:
    """Return the table's features and columns. A column with no role yet may be a feature."""
    first = sheets[0]
    kept = set(map(first.index, keep))
    columns: list[Column] = []
    values = np.zeros((sum(len(sheet.lines) for sheet in sheets), len(first.header)))
    notes = []
    empty = []
    for index, name in enumerate(first.header):
        if index in roles:
            columns.append(Column(name, "text", role=roles[index]))
            continue
        column, numbers, missing_words = _read_column(sheets, name, case_sensitive)
        if first.has_header and index not in kept and _is_row_index(column, numbers, len(sheets)):
            notes += note_listing("row-index", "left out, as the index of the rows", [name])
            columns.append(Column(name, "text" if column.values else "number", role="id"))
            continue
        if missing_words:
            text = (
                f"in {name!r}, the missing values are the category {MISSING_CATEGORY!r}, which "
                f"includes {listed(missing_words)}"
            )
            notes.append(Note("missing-category", text, name))
        if np.isnan(numbers).all():
            empty.append(name)
        values[:, index] = numbers
        columns.append(column)
    try:
        found = make_features(values, columns, nominal, keep, case_sensitive)
    except InputError as error:
        raise InputError(f"{first.path}: {error}") from None
    names = {column.name for column in found.columns if column.features}
    notes = [note for note in notes if note.code == "row-index" or note.subject in names]
    notes += found.notes
    notes += text_as_categories([column.name for column in found.columns if column.values])
    notes += note_listing("empty-column", "columns with no values", empty)
    return found._replace(notes=notes)


def _is_row_index(column: Column, numbers: Array, n_parts: int) -> bool:
    """Return whether a nameless first column has whole numbers, or a name for each row."""
    if not _INDEX_NAME.fullmatch(column.name) or (numbers % 1 != 0).any():
        return False
    return not column.values or n_parts * len(column.values) >= len(numbers)


def _read_column(
    sheets: Sequence[Sheet], name: str, case_sensitive: bool
) -> tuple[Column, Array, list[str]]:
    """Read a column as numbers if at least half of its cells are, and otherwise as categories.

    Also return the words that may be categories, but were taken for missing values.
    """
    missing = sheets[0].missing
    try:
        numbers = np.concatenate([sheet.numbers(name) for sheet in sheets])
        return Column(name, "number"), numbers, []
    except InputError:
        cells = cells_of(sheets, name)
        known = [cell for cell in cells if not is_missing(cell, missing)]
        if 2 * sum(map(looks_numeric, known)) >= len(known):
            raise
    lost = set(cells).difference(known, ("", "?"), missing or ())
    column, codes = categories(
        name, [None if is_missing(c, missing) else c for c in cells], case_sensitive
    )
    return column, codes, sorted(lost)
