"""The features in a table: numbers, categories, and the columns that are neither."""

import re
from collections.abc import Sequence

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.data.columns import (
    MAX_CATEGORIES,
    Column,
    Role,
    categories,
    encode_features,
    place_features,
)
from wrapfs.data.formats.table.delimited import Sheet
from wrapfs.data.notes import is_id, kept_ids, listed, look_alikes, note_listing, text_as_categories
from wrapfs.data.numerals import is_missing, looks_numeric
from wrapfs.data.options import Nominal
from wrapfs.errors import InputError
from wrapfs.notes import Note

# pandas and R write the index as a first column with no name; pandas reads that as "Unnamed: 0".
_INDEX_NAME = re.compile(r"column 1|Unnamed: 0(\.\d+)*")


def cells_of(sheets: Sequence[Sheet], name: str) -> list[str]:
    return [cell for sheet in sheets for cell in sheet.column(name)]


def table_features(
    sheets: Sequence[Sheet], roles: dict[int, Role], nominal: Nominal
) -> tuple[Matrix, tuple[Column, ...], list[Note]]:
    """Return X, the table's columns and any notes. A column with no role yet may be a feature."""
    path = sheets[0].path
    header = sheets[0].header
    columns: list[Column] = []
    values = np.empty((sum(len(sheet.lines) for sheet in sheets), len(header) - len(roles)))
    n_features = 0
    ids = []
    left_out = []
    notes = []
    for index, name in enumerate(header):
        if index in roles:
            columns.append(Column(name, "text", role=roles[index]))
            continue
        column, numbers, lost = _read_column(sheets, name)
        unique = is_id(numbers)
        if sheets[0].has_header and _is_row_index(column, numbers, len(sheets)):
            notes += note_listing("row-index", "left out, as the index of the rows", [name])
            columns.append(Column(name, "text" if column.values else "number", role="id"))
            continue
        if unique and column.values:
            left_out.append(name)
            columns.append(Column(name, "text", role="id"))
            continue
        if nominal == "onehot" and len(column.values) > MAX_CATEGORIES:
            raise InputError(
                f"{path}: {name!r} has {len(column.values):,} different values, and one-hot "
                f"encoding allows {MAX_CATEGORIES:,}; 'ignore' it, or set nominal to 'codes'"
            )
        if unique:
            ids.append(name)
        if lost:
            text = (
                f"read as missing in the text column {name!r}: {listed(lost)}; to keep a value, "
                "give the option 'missing' without it"
            )
            notes.append(Note("category-as-missing", text, name))
        values[:, n_features] = numbers
        n_features += 1
        columns.append(column)
    if left_out and not n_features:
        raise InputError(
            f"{path}: expected a column of features, found only free text or IDs, which differ in "
            f"nearly every row: {listed(left_out)}; first turn text into columns of numbers, "
            "for example with scikit-learn's TfidfVectorizer"
        )
    if not n_features:
        raise InputError(f"{path}: expected a column of features, found none")
    placed = place_features(columns, nominal)
    features = [column for column in placed if column.features]
    notes += kept_ids(ids)
    text = "left out, as nearly every row has its own value"
    notes += note_listing("id-left-out", text, left_out)
    notes += text_as_categories([column.name for column in features if column.values])
    for column in features:
        notes += look_alikes(f"values of {column.name!r}", column.values, column.name)
    kept = zip(features, values.T, strict=False)
    empty = [column.name for column, numbers in kept if np.isnan(numbers).all()]
    notes += note_listing("empty-column", "columns with no values", empty)
    return encode_features(values, features), placed, notes


def _is_row_index(column: Column, numbers: Array, n_parts: int) -> bool:
    """Return whether a nameless first column has whole numbers, or a name for each row."""
    if not _INDEX_NAME.fullmatch(column.name) or (numbers % 1 != 0).any():
        return False
    return not column.values or n_parts * len(column.values) >= len(numbers)


def _read_column(sheets: Sequence[Sheet], name: str) -> tuple[Column, Array, list[str]]:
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
    column, codes = categories(name, [None if is_missing(c, missing) else c for c in cells])
    return column, codes, sorted(lost)
