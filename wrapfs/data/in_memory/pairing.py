"""Check that a user's X, y and groups describe the same rows."""

from typing import Any

import numpy as np
import pandas as pd

from wrapfs.arrays import Array
from wrapfs.data.in_memory.arguments import as_array
from wrapfs.errors import InputError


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
    values = as_array(given, "'groups'", expected)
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
