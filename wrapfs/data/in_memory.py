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
from wrapfs.data.features import Features, make_features, named_columns, with_roles
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.data.ids import find_ids, has_id_name, id_notes
from wrapfs.data.notes import text_as_categories
from wrapfs.data.numerals import looks_numeric
from wrapfs.data.target import Classes, LabelSets, Target
from wrapfs.errors import InputError
from wrapfs.notes import Note

_NUMBERS = ("integer", "floating", "mixed-integer-float", "boolean", "decimal", "empty")


class Choices(NamedTuple):
    """The options of a Dataset that say what its columns are for."""

    keep: Sequence[str] = ()
    ignore: Sequence[str] = ()
    groups: str | None = None
    case_sensitive: bool = False


def features(
    X: Any, names: Iterable[Any] | None, columns: Sequence[Column], choices: Choices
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
            return _frame_features(X, choices, columns)
        if len(names) and all(dtype.fill_value == 0 for dtype in X.dtypes):
            X = X.sparse.to_coo()
    return _matrix_features(matrix(X, names), choices, columns)


def matrix(X: Any, names: Iterable[Any] | None) -> Features:
    """Return every column of a matrix as a feature."""
    X = _matrix(X)
    numbered = [f"f{column + 1}" for column in range(X.shape[1])]
    names = _names(names, numbered, "feature")
    return _checked(Features(X, names, NumberColumns(names), []))


def _matrix_features(
    found: Features, choices: Choices, earlier: Sequence[Column]
) -> tuple[Features, Any]:
    if isinstance(earlier, NumberColumns):
        is_settled = earlier.names == found.names
    else:
        is_settled = tuple(names_of_features(earlier)) == found.names
    if is_settled:
        found = found._replace(columns=earlier)
    roles = _chosen_roles(found.columns, choices, earlier)
    cells = None
    if choices.groups is not None:
        (column,) = named_columns([choices.groups], found.columns, "groups").values()
        cells = _cells(found.X, column)
    if not is_settled:
        kept = named_columns(choices.keep, found.columns, "keep", _names_of(earlier))
        ids = [found.names[index] for index in find_ids(found.X, found.columns, {*kept, *roles})]
        roles |= dict.fromkeys(ids, "id")
        found = found._replace(notes=id_notes(ids))
    return with_roles(found, roles), cells


def _chosen_roles(
    columns: Sequence[Column], choices: Choices, earlier: Sequence[Column]
) -> dict[str, Role]:
    """Return the new role of each column that `ignore` or `groups` names."""
    gone = _names_of(earlier) if choices.ignore else ()
    ignored = named_columns(choices.ignore, columns, "ignore", gone)
    roles: dict[str, Role] = {
        name: "ignored" for name, column in ignored.items() if column.role != "ignored"
    }
    if choices.groups is not None:
        roles |= dict.fromkeys(named_columns([choices.groups], columns, "groups"), "group")
    return roles


def _names_of(columns: Iterable[Column]) -> set[str]:
    return {column.name for column in columns}


def _cells(X: Matrix, column: Column) -> list[str | None]:
    """Return a feature's values as text, with None where one is missing."""
    if not column.features:
        raise InputError(f"expected 'groups' to name a feature, but {column.name!r} is left out")
    codes = dense_column(codes_matrix(X, [column]), 0)
    if not column.values:
        return as_text(codes)
    values = [None if value == MISSING_CATEGORY else value for value in column.values]
    return [None if np.isnan(code) else values[int(code)] for code in codes.tolist()]


def _checked(found: Features) -> Features:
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


def _frame_features(
    frame: pd.DataFrame, choices: Choices, earlier: Sequence[Column]
) -> tuple[Features, Any]:
    roles = _chosen_roles([Column(name, "text") for name in frame.columns], choices, earlier)
    columns = []
    values = np.zeros(frame.shape, order="F")
    cells = None
    for index, (name, series) in enumerate(frame.items()):
        if name in roles:
            columns.append(Column(name, "text", role=roles[name]))
            cells = series.to_numpy() if roles[name] == "group" else cells
            continue
        column, values[:, index] = _column(name, series, choices.case_sensitive)
        columns.append(column)
    keep = named_columns(choices.keep, columns, "keep", _names_of(earlier))
    found = make_features(values, columns, "onehot", keep, choices.case_sensitive)
    found.notes.extend(text_as_categories([each.name for each in found.columns if each.values]))
    return _checked(found), cells


def _column(name: str, column: pd.Series, case_sensitive: bool) -> tuple[Column, Array]:
    kind = infer_dtype(column)
    if kind in _NUMBERS:
        return Column(name, "number"), column.to_numpy(float, na_value=np.nan)
    known = [str(value) for value in column.dropna()]
    are_codes = kind == "categorical" or has_id_name(name)
    if not are_codes and 2 * sum(map(looks_numeric, known)) >= len(known):
        raise InputError(
            f"the column {name!r} of X holds numbers as text; convert it with pandas.to_numeric, "
            "or with astype('category') if they are codes"
        )
    if kind not in ("string", "categorical"):
        raise InputError(f"expected numbers or text in the column {name!r} of X, found {kind}")
    cells = [None if pd.isna(value) else str(value) for value in column]
    return categories(name, cells, case_sensitive)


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
    if y.ndim == 1 or (one_column and (hierarchy or _holds_classes(y))):
        return _classes(y.ravel(), hierarchy, case_sensitive)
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
