"""From the numbers or codes of each column to features. Every format and data frames share it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.data.columns import (
    MAX_CATEGORIES,
    MISSING_CATEGORY,
    Column,
    ColumnType,
    Role,
    encode_features,
    names_of_features,
    place_features,
    stack,
)
from wrapfs.data.ids import find_ids, id_notes
from wrapfs.data.notes import listed
from wrapfs.data.options import Nominal
from wrapfs.data.spelling import respelling_notes, spelling_key, usual_spellings
from wrapfs.errors import InputError, unknown
from wrapfs.notes import Note


class Features(NamedTuple):
    X: Matrix
    names: tuple[str, ...]
    columns: Sequence[Column]
    notes: list[Note]


def make_features(
    values: Matrix,
    columns: Sequence[Column],
    nominal: Nominal,
    keep: Iterable[str],
    case_sensitive: bool,
    most_categories: float = MAX_CATEGORIES,
) -> Features:
    """Leave out the IDs, and encode the other features.

    `values` has a column for each of `columns`, and may be overwritten.
    """
    ids = find_ids(values, columns, named_columns(keep, columns, "keep"))
    id_names = [columns[index].name for index in ids]
    notes = id_notes(id_names)
    if sparse.issparse(values):
        values = values.tocsc()
    settled = list(columns)
    for index in ids:
        kind: ColumnType = "text" if columns[index].values else "number"
        settled[index] = Column(columns[index].name, kind, role="id")
    for index, column in enumerate(settled):
        if column.role != "feature" or not column.values:
            continue
        column, spellings = _settle_categories(column, _stored(values, index), case_sensitive)
        settled[index] = column
        notes += respelling_notes(spellings, column.name)
        if nominal == "onehot" and len(column.values) > most_categories:
            raise InputError(
                f"{column.name!r} has {len(column.values):,} different values, and one-hot "
                f"encoding allows {most_categories:,}; give it as 'groups' if it names patients "
                "or the like, or 'ignore' it, or set nominal to 'codes' for a file"
            )
    placed = place_features(settled, nominal)
    _require_features(placed, id_names)
    X = stack([encode_features(values, placed)])
    return Features(X, tuple(names_of_features(placed)), placed, notes)


def _stored(values: Matrix, index: int) -> Array:
    """Return a view of the values that a column stores. A sparse one omits its zeros."""
    if sparse.issparse(values):
        return values.data[values.indptr[index] : values.indptr[index + 1]]
    return values[:, index]


def _settle_categories(
    column: Column, codes: Array, case_sensitive: bool
) -> tuple[Column, dict[str, str]]:
    """Merge the spellings of each category, and make one of the missing values.

    The codes are changed in place, and 0 stays 0. Each value's usual spelling is returned too.
    """
    missing = np.isnan(codes)
    keys = {spelling_key(value, case_sensitive) for value in column.values}
    if len(keys) == len(column.values) and not missing.any():
        return column, {}
    known = codes[~missing].astype(int)
    counts = np.bincount(known, minlength=len(column.values)).tolist()
    spellings = usual_spellings(dict(zip(column.values, counts, strict=True)), case_sensitive)
    added = [MISSING_CATEGORY] if missing.any() else []
    values = tuple(dict.fromkeys([*spellings.values(), *added]))
    position = {value: code for code, value in enumerate(values)}
    codes[~missing] = np.array([position[usual] for usual in spellings.values()])[known]
    codes[missing] = position.get(MISSING_CATEGORY, np.nan)
    return column._replace(values=values), spellings


def _require_features(columns: Sequence[Column], ids: Sequence[str]) -> None:
    if any(column.features for column in columns):
        return
    if not ids:
        raise InputError("expected a column of features, found none")
    raise InputError(
        "expected a column of features, found only free text or IDs, which differ in nearly every "
        f"row: {listed(ids)}; first turn text into columns of numbers, for example with "
        "scikit-learn's TfidfVectorizer"
    )


def with_roles(features: Features, roles: Mapping[str, Role]) -> Features:
    """Give other roles to the named columns, and so take them out of X."""
    if not roles:
        return features
    columns = []
    picked: list[int] = []
    for column in features.columns:
        if column.name in roles:
            columns.append(column._replace(role=roles[column.name], features=range(0)))
            continue
        start = len(picked)
        picked += column.features
        columns.append(column._replace(features=range(start, len(picked))))
    _require_features(columns, [name for name, role in roles.items() if role == "id"])
    X = features.X if len(picked) == len(features.names) else stack([features.X[:, picked]])
    return Features(X, tuple(names_of_features(columns)), tuple(columns), features.notes)


def named_columns(
    names: Iterable[str], columns: Iterable[Column], option: str, gone: Collection[str] = ()
) -> dict[str, Column]:
    """Return the columns that an option names, passing over those that are `gone`.

    Case matters only between names that differ in nothing else.
    """
    names = list(names)
    by_name = {column.name: column for column in columns} if names else {}
    found = {}
    for name in names:
        if name in by_name:
            found[name] = by_name[name]
        elif name not in gone:
            alike = [own for own in by_name if spelling_key(own) == spelling_key(name)]
            if len(alike) != 1:
                raise InputError(f"in {option!r}, {unknown('column', name, by_name)}")
            found[alike[0]] = by_name[alike[0]]
    return found
