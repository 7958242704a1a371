"""From the arrays, sparse matrices and data frames that users hold to those of a Dataset."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from scipy import sparse

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.data.classes import class_names, place_in_tree
from wrapfs.data.columns import (
    BOTH_NEGATIVES,
    MISSING_CATEGORY,
    TRUTH,
    Column,
    NumberColumns,
    Role,
    as_text,
    categories,
    codes_matrix,
    dense_column,
    names_of_features,
)
from wrapfs.data.features import (
    Cells,
    Choices,
    Features,
    is_mostly_numbers,
    make_features,
    named_columns,
)
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.data.ids import find_ids, has_id_name, id_notes, is_repeated_id
from wrapfs.data.label_hierarchy import under_hierarchy
from wrapfs.data.notes import note_listing
from wrapfs.data.recoding import with_roles, with_types
from wrapfs.data.target import Classes, LabelSets, Target
from wrapfs.data.words import Documents
from wrapfs.errors import InputError, unknown
from wrapfs.notes import Note

_NUMBERS = ("integer", "floating", "mixed-integer-float", "boolean", "decimal", "empty")
_DATES = ("datetime64", "datetime", "date", "period")


class LeftOut(NamedTuple):
    """The options of a Dataset that name columns which are no features."""

    ignore: Sequence[str] = ()
    groups: str | None = None


def features(
    X: Any,
    names: Iterable[Any] | None,
    columns: Sequence[Column],
    documents: Documents,
    choices: Choices,
    left_out: LeftOut,
) -> tuple[Features, Any]:
    """Return the features, and the cells of the column of groups if one is named.

    A matrix keeps the given `columns` if they spell its names, and is then not searched for IDs
    again. It is not copied if it is a float64 array or a canonical CSR matrix, and all of it stays.
    """
    if not isinstance(X, pd.DataFrame) and hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if isinstance(X, pd.DataFrame):
        X = X.set_axis(_names(names, X.columns, "feature"), axis=1)
        names = X.columns
        if not all(isinstance(dtype, pd.SparseDtype) for dtype in X.dtypes):
            return _frame_features(X, choices, left_out, columns)
        if len(names) and all(dtype.fill_value == 0 for dtype in X.dtypes):
            X = X.sparse.to_coo()
    return _matrix_features(matrix(X, names, documents), choices, left_out, columns)


def matrix(X: Any, names: Iterable[Any] | None, documents: Documents | None = None) -> Features:
    """Return every column of a matrix as a feature. Beside `documents`, it needs none."""
    X = _matrix(X)
    numbered = [f"f{column + 1}" for column in range(X.shape[1])]
    names = _names(names, numbered, "feature")
    return _checked(Features(X, names, NumberColumns(names), [], documents or {}))


def _matrix_features(
    found: Features, choices: Choices, left_out: LeftOut, earlier: Sequence[Column]
) -> tuple[Features, Any]:
    if isinstance(earlier, NumberColumns):
        is_settled = earlier.names == found.names
    else:
        is_settled = tuple(names_of_features(earlier)) == found.names
    if is_settled:
        found = found._replace(columns=earlier)
    _check_documents(found)
    roles = _chosen_roles(found.columns, left_out, earlier)
    cells = None
    if left_out.groups is not None:
        (column,) = named_columns([left_out.groups], found.columns, "groups").values()
        cells = _cells(found.X, column)
    if not is_settled:
        coded = named_columns(choices.categories, found.columns, "categories")
        kept = named_columns(choices.keep, found.columns, "keep", _names_of(earlier))
        exempt = {*kept, *coded, *roles}
        ids = [found.names[index] for index in find_ids(found.X, found.columns, exempt)]
        roles |= dict.fromkeys(ids, "id")
        found = found._replace(columns=_with_repeats_marked(found, ids), notes=id_notes(ids))
    return with_roles(with_types(found, choices), roles), cells


def _with_repeats_marked(found: Features, ids: Sequence[str]) -> Sequence[Column]:
    if not ids:
        return found.columns
    others = found.X[:, ~np.isin(found.names, ids)]
    columns = list(found.columns)
    for index, column in enumerate(columns):
        if column.name in ids:
            repeats = is_repeated_id(column, dense_column(found.X, index), others)
            columns[index] = column._replace(has_repeats=repeats)
    return tuple(columns)


def _check_documents(found: Features) -> None:
    """Refuse texts that do not belong to these rows and columns."""
    columns = () if isinstance(found.columns, NumberColumns) else found.columns
    texts = (each for each in columns if each.is_text_feature or each.role == "undecided")
    n_rows = found.X.shape[0]
    expected = {column.name: n_rows for column in texts}
    if {name: len(cells) for name, cells in found.documents.items()} != expected:
        raise InputError(
            f"expected 'documents' to hold {n_rows:,} texts for each text column of 'columns'; "
            "to give text, put it in a data frame and name it under 'text'"
        )


def _chosen_roles(
    columns: Sequence[Column], left_out: LeftOut, earlier: Sequence[Column]
) -> dict[str, Role]:
    """Return the new role of each column that `ignore` or `groups` names."""
    gone = _names_of(earlier) if left_out.ignore else ()
    ignored = named_columns(left_out.ignore, columns, "ignore", gone)
    roles: dict[str, Role] = {
        name: "ignored" for name, column in ignored.items() if column.role != "ignored"
    }
    if left_out.groups is not None:
        roles |= dict.fromkeys(named_columns([left_out.groups], columns, "groups"), "group")
    return roles


def _names_of(columns: Iterable[Column]) -> set[str]:
    return {column.name for column in columns}


def _cells(X: Matrix, column: Column) -> list[str | None]:
    """Return a feature's values as text, with None where one is missing."""
    if not column.features:
        raise InputError(
            f"expected 'groups' to name a feature, but {column.name!r} is left out; "
            "give 'groups' along with the file or the data frame"
        )
    codes = dense_column(codes_matrix(X, [column]), 0)
    if not column.values:
        return as_text(codes)
    values = [None if value == MISSING_CATEGORY else value for value in column.values]
    return [None if np.isnan(code) else values[int(code)] for code in codes.tolist()]


def _checked(found: Features) -> Features:
    if not found.X.shape[0] or not (found.X.shape[1] or found.documents):
        raise InputError(f"expected X to have rows and features, found shape {found.X.shape}")
    if np.isinf(found.X.data if sparse.issparse(found.X) else found.X).any():
        rows, places = (abs(found.X) == np.inf).nonzero()
        raise InputError(
            f"X is infinite in row {rows[0]} of {found.names[places[0]]!r}; a missing value is NaN"
        )
    return found


def _matrix(X: Any) -> Matrix:
    if not sparse.issparse(X):
        X = _array(X, "X", "rows of equal length")
    if X.ndim != 2:
        raise InputError(f"expected X of shape (n_rows, n_features), found shape {X.shape}")
    if X.dtype.kind == "O" and infer_dtype(X.ravel()) in _NUMBERS:
        X = np.where(pd.isna(X), np.nan, X).astype(float)
    if X.dtype.kind not in "biuf":
        raise InputError(
            f"expected X to hold numbers, found {X.dtype}; columns of text need a data frame"
        )
    if not sparse.issparse(X):
        return np.ascontiguousarray(X, dtype=np.float64)
    X = sparse.csr_matrix(X, dtype=np.float64)
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def _frame_features(
    frame: pd.DataFrame, choices: Choices, left_out: LeftOut, earlier: Sequence[Column]
) -> tuple[Features, Any]:
    columns = [Column(name, "text") for name in frame.columns]
    roles = _chosen_roles(columns, left_out, earlier)
    stated = named_columns(choices.text, columns, "text")
    stated |= named_columns(choices.categories, columns, "categories")
    values = np.zeros(frame.shape, order="F")
    groups = None
    for index, (name, series) in enumerate(frame.items()):
        if name in roles:
            columns[index] = Column(name, "text", role=roles[name])
            groups = series.to_numpy() if roles[name] == "group" else groups
        elif name not in stated:
            columns[index], values[:, index] = _column(name, series, choices.case_sensitive)
    keep = list(named_columns(choices.keep, columns, "keep", _names_of(earlier)))
    found = make_features(
        values, columns, lambda name: _written(frame[name]), choices._replace(keep=keep)
    )
    return _checked(found), groups


def _column(name: str, series: pd.Series, case_sensitive: bool) -> tuple[Column, Array | float]:
    """Return a column with its numbers or codes. Text and dates are read later."""
    kind = infer_dtype(series)
    if kind in _NUMBERS:
        return Column(name, "number"), series.to_numpy(float, na_value=np.nan)
    if kind == "categorical":
        return categories(name, _written(series), case_sensitive)
    if kind in _DATES:
        return Column(name, "date"), np.nan
    if not has_id_name(name) and is_mostly_numbers([str(value) for value in series.dropna()]):
        raise InputError(
            f"the column {name!r} of X holds numbers as text; convert it with pandas.to_numeric, "
            "or name it under 'categories' if they are codes"
        )
    if kind != "string":
        raise InputError(
            f"expected numbers, text or dates in the column {name!r} of X, found {kind}"
        )
    return Column(name, "text"), np.nan


def _written(column: pd.Series | pd.DataFrame) -> Cells:
    if isinstance(column, pd.DataFrame):
        raise InputError(f"expected one column of X called {column.columns[0]!r}, found several")
    pairs = zip(column, column.isna(), strict=True)
    return [None if is_missing else str(value) for value, is_missing in pairs]


def target(
    y: Any, names: Iterable[Any] | None, hierarchy: Hierarchy | None, case_sensitive: bool
) -> tuple[Target, list[Note]]:
    """Return label sets for a matrix, and classes for a vector.

    A matrix of one column holds classes too, unless its values are no and yes.
    """
    if hierarchy is not None and not isinstance(hierarchy, Hierarchy):
        raise InputError(f"expected 'hierarchy' to be a Hierarchy, not {type(hierarchy).__name__}")
    columns = getattr(y, "columns", None)
    expected = "a 0/1 matrix or a class per row; MultiLabelBinarizer converts lists of labels"
    if sparse.issparse(y) and y.shape[0] * y.shape[-1] * y.dtype.itemsize > memory.available():
        raise InputError(f"the labels, of shape {y.shape}, do not fit in memory; keep fewer")
    y = y.toarray() if sparse.issparse(y) else _array(y, "y", expected)
    if y.ndim not in (1, 2) or not y.size or not np.isscalar(_first_known(y)):
        raise InputError(f"expected y to be {expected}")
    one_column = y.ndim == 2 and y.shape[1] == 1
    if y.ndim == 1 or (one_column and _holds_classes(y)):
        return _classes(y.ravel(), hierarchy, case_sensitive)
    if hierarchy and isinstance(columns, pd.RangeIndex):
        columns = columns if set(columns) <= set(hierarchy._below_root) else None
    numbered = [f"label{column + 1}" for column in range(y.shape[1])]
    label_names = _names(names, numbered if columns is None else columns, "label")
    y = label_matrix(y, "y")
    if hierarchy:
        return under_hierarchy(y, label_names, hierarchy, case_sensitive)
    return LabelSets(y, label_names), []


def with_scored(target: Target, also_score: Sequence[str]) -> tuple[Target, list[Note]]:
    """Mark the labels that are scored although every row has them, and name those that are not."""
    if not isinstance(target, LabelSets):
        if also_score:
            raise InputError("'also_score' is for label sets, and this has one class per row")
        return target, []
    for name in also_score:
        if name not in target.names:
            raise InputError(f"in 'also_score': {unknown('label', name, target.names)}")
    target = replace(target, also_score=tuple(also_score))
    text = "labels that every row has are not scored, unless 'also_score' names them"
    return target, note_listing("label-not-scored", text, target.unscored())


def without_rare_labels(target: Target, fewest_rows: int) -> tuple[Target, list[Note]]:
    """Leave out the labels that fewer rows have, and say which."""
    if not isinstance(target, LabelSets):
        raise InputError("'min_label_rows' is for multi-label data, and this has one class per row")
    counts = target.y.sum(axis=0)
    stays = counts >= fewest_rows
    if stays.all():
        return target, []
    if not stays.any():
        raise InputError(
            f"'min_label_rows' is {fewest_rows:,}, but no label has more than {counts.max():,} rows"
        )
    y = np.ascontiguousarray(target.y[:, stays])
    text = f"labels with fewer than {fewest_rows:,} rows are left out"
    notes = note_listing("rare-label-left-out", text, list(compress(target.names, ~stays)))
    names = tuple(compress(target.names, stays))
    hierarchy = target.hierarchy
    if hierarchy:  # An ancestor has all the rows of its descendants, so it stays if they do.
        hierarchy = hierarchy._over(list(compress(hierarchy._below_root, stays)))
    also_score = tuple(name for name in target.also_score if name in names)
    return LabelSets(y, names, hierarchy, also_score), notes


def _first_known(y: Array) -> Any:
    return next((value for value in y.flat if value is not None and value is not pd.NA), 0)


def _holds_classes(column: Array) -> bool:
    known = pd.unique(column[~pd.isna(column)])
    return any(str(value).lower() not in TRUTH | {"-1.0": 0} for value in known)


def label_matrix(Y: Array, what: str) -> Array:
    """Return an int8 matrix of 0 and 1, from 0/1, -1/+1 or booleans."""
    if Y.dtype.kind == "O":
        Y = np.where(pd.isna(Y), np.nan, Y)
    valid = (Y == 0) | (Y == 1) | (Y == -1)
    if not valid.all():
        row, column = np.argwhere(~valid)[0]
        found = Y[row].tolist()[column]
        raise InputError(
            f"expected {what} to hold 0 and 1, found {found!r} in row {row}, column {column}"
        )
    if (Y == -1).any() and (Y == 0).any():
        raise InputError(f"in {what}, {BOTH_NEGATIVES}")
    return np.ascontiguousarray(Y == 1).view(np.int8)


def _classes(
    y: Array, hierarchy: Hierarchy | None, case_sensitive: bool
) -> tuple[Target, list[Note]]:
    missing = np.flatnonzero(pd.isna(y))
    if len(missing):
        raise InputError(f"the class of row {missing[0]} is missing; every row's must be known")
    if y.dtype.kind == "f" and (y % 1).any():
        raise InputError(f"expected y to hold classes, found {y[y % 1 != 0][0]}")
    notes: list[Note] = []
    if not (hierarchy and y.dtype.kind in "iU" and set(y.tolist()) <= set(hierarchy.nodes)):
        labels = [str(label) for label in y.tolist()]
        y, hierarchy, notes = place_in_tree(
            labels, hierarchy, lambda row: f"row {row} of y", None, case_sensitive
        )
    return Classes(y, class_names(hierarchy, y), hierarchy), notes


def check_pairing(X: Any, y: Any, n_rows: int, n_targets: int) -> None:
    """Refuse X and y unless their rows can be paired by position."""
    if n_rows != n_targets:
        raise InputError(f"X has {n_rows:,} rows, and y has {n_targets:,}")
    if not (isinstance(X, pd.DataFrame) and isinstance(y, pd.DataFrame | pd.Series)):
        return
    if _indexes_disagree(X.index, y.index):
        raise InputError(
            "X and y have their index in different orders; give y.loc[X.index] to pair the "
            "rows by index, or y.to_numpy() to pair them by position"
        )
    for name, column in pd.DataFrame(y).items():
        if isinstance(name, str) and name in X and X[name].equals(column):
            raise InputError(f"X holds the column {name!r} of y; drop it from X")


def groups(given: Any, X: Any, n_rows: int) -> Array | None:
    """Return each row's group, as text."""
    if given is None:
        return None
    expected = f"a value for each of the {n_rows:,} rows"
    values = _array(given, "'groups'", expected)
    if values.shape not in ((n_rows,), (n_rows, 1)):
        raise InputError(f"expected 'groups' to be {expected}, found shape {values.shape}")
    missing = np.flatnonzero(pd.isna(np.asarray(given, object)) | pd.isna(values))
    if len(missing):
        raise InputError(f"the group of row {missing[0]} is missing; every row's must be known")
    if isinstance(X, pd.DataFrame) and isinstance(given, pd.Series):
        if _indexes_disagree(X.index, given.index):
            raise InputError("X and 'groups' have their index in different orders")
        if isinstance(given.name, str) and given.name in X and X[given.name].equals(given):
            raise InputError(
                f"X holds the column {given.name!r} of 'groups'; drop it from X, "
                f"or give groups={given.name!r}"
            )
    return values.ravel().astype(str)


def _indexes_disagree(one: pd.Index, other: pd.Index) -> bool:
    """Return whether two indexes would pair the rows otherwise than by position.

    A frame made from an array counts its rows from 0. Such an index disagrees only with the same
    numbers in another order.
    """
    if one.equals(other):
        return False
    if any(index.equals(pd.RangeIndex(len(one))) for index in (one, other)):
        return set(one) == set(other)
    return not set(one).isdisjoint(other)


def _array(values: Any, what: str, expected: str) -> Array:
    if np.ma.isMaskedArray(values):
        return np.ma.filled(values.astype(object), np.nan)
    try:
        return np.asarray(values)
    except (TypeError, ValueError):
        raise InputError(f"expected {what} to be {expected}") from None


def _names(given: Iterable[Any] | None, default: Iterable[Any], what: str) -> tuple[str, ...]:
    defaults = tuple(map(str, default))
    if given is not None and (isinstance(given, str) or not isinstance(given, Iterable)):
        raise InputError(f"expected a list of {what} names, not {given!r}")
    names = () if given is None else tuple(map(str, given))
    if names and len(names) != len(defaults):
        raise InputError(f"expected {len(defaults):,} {what} names, found {len(names):,}")
    return names or defaults
