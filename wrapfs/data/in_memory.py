"""From the arrays, sparse matrices and data frames that users hold to those of a Dataset."""

from collections.abc import Iterable, Sequence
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
    MAX_CATEGORIES,
    TRUTH,
    Column,
    NumberColumns,
    categories,
    encode_features,
    names_of_features,
    place_features,
)
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.data.notes import is_id, kept_ids, like_an_id, text_as_categories
from wrapfs.data.numerals import looks_numeric
from wrapfs.data.target import Classes, LabelSets, Target
from wrapfs.errors import InputError
from wrapfs.notes import Note

_NUMBERS = ("integer", "floating", "mixed-integer-float", "boolean", "decimal", "empty")


class Features(NamedTuple):
    X: Matrix
    names: tuple[str, ...]
    columns: Sequence[Column]
    notes: list[Note]


def features(X: Any, names: Iterable[Any] | None, columns: Sequence[Column] = ()) -> Features:
    """Return X as a float64 array or canonical CSR matrix, without a copy if it is one already.

    A matrix keeps the given `columns` if they spell its names.
    """
    if not isinstance(X, pd.DataFrame) and hasattr(X, "to_pandas"):
        X = X.to_pandas()
    if isinstance(X, pd.DataFrame):
        found = _frame_features(X.set_axis(_names(names, X.columns, "feature"), axis=1))
    else:
        X = _matrix(X)
        numbered = [f"f{column + 1}" for column in range(X.shape[1])]
        names = _names(names, numbered, "feature")
        if isinstance(columns, NumberColumns) or tuple(names_of_features(columns)) != names:
            columns = NumberColumns(names)
        found = Features(X, names, columns, [])
    if 0 in found.X.shape:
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


def _frame_features(frame: pd.DataFrame) -> Features:
    names = tuple(frame.columns)
    if not names or all(isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes):
        zero_filled = names and all(dtype.fill_value == 0 for dtype in frame.dtypes)
        X = _matrix(frame.sparse.to_coo() if zero_filled else frame)
        return Features(X, names, NumberColumns(names), [])
    columns, values = zip(*(_column(*item) for item in frame.items()), strict=True)
    columns = place_features(columns, "onehot")
    X = np.ascontiguousarray(encode_features(np.column_stack(values), columns))
    notes = kept_ids([name for name, each in zip(names, values, strict=True) if is_id(each)])
    notes += text_as_categories([column.name for column in columns if column.values])
    return Features(X, tuple(names_of_features(columns)), columns, notes)


def _column(name: str, column: pd.Series) -> tuple[Column, Array]:
    kind = infer_dtype(column)
    if kind in _NUMBERS:
        return Column(name, "number"), column.to_numpy(float, na_value=np.nan)
    known = [str(value) for value in column.dropna()]
    if kind != "categorical" and 2 * sum(map(looks_numeric, known)) >= len(known):
        raise InputError(
            f"the column {name!r} of X holds numbers as text; convert it with pandas.to_numeric, "
            "or with astype('category') if they are codes"
        )
    if kind not in ("string", "categorical"):
        raise InputError(f"expected numbers or text in the column {name!r} of X, found {kind}")
    n_values = len(set(known))
    if n_values > MAX_CATEGORIES or like_an_id(n_values, len(column)):
        raise InputError(
            f"the column {name!r} of X has {n_values:,} different values in {len(column):,} rows, "
            "too many for categories; drop it, or turn it into numbers"
        )
    return categories(name, [None if pd.isna(value) else str(value) for value in column])


def target(
    y: Any, names: Iterable[Any] | None, hierarchy: Hierarchy | None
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
    if y.ndim == 1 or (one_column and (hierarchy or _holds_classes(y))):
        return _classes(y.ravel(), hierarchy)
    if hierarchy:
        raise InputError("a class tree needs one class per row, but y is a matrix of labels")
    numbered = [f"label{column + 1}" for column in range(y.shape[1])]
    label_names = _names(names, numbered if columns is None else columns, "label")
    return LabelSets(label_matrix(y, "y"), label_names), []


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


def _classes(y: Array, hierarchy: Hierarchy | None) -> tuple[Target, list[Note]]:
    missing = np.flatnonzero(pd.isna(y))
    if len(missing):
        raise InputError(f"the class of row {missing[0]} is missing; every row's must be known")
    if y.dtype.kind == "f" and (y % 1).any():
        raise InputError(f"expected y to hold classes, found {y[y % 1 != 0][0]}")
    notes: list[Note] = []
    if not (hierarchy and y.dtype.kind in "iU" and set(y.tolist()) <= set(hierarchy.nodes)):
        labels = [str(label) for label in y.tolist()]
        y, hierarchy, notes = place_in_tree(labels, hierarchy, lambda row: f"row {row} of y")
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
            raise InputError(f"X holds the column {given.name!r} of 'groups'; drop it from X")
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
