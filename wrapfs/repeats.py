"""Rows that belong together, because they have equal features or a group in common."""

import hashlib
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from wrapfs.arrays import Array, Matrix
from wrapfs.errors import InputError


def fit_groups(X: Matrix, groups: ArrayLike | None) -> Array | None:
    """Number from 0 the groups that a fit must hold out whole; None if every row is alone.

    They are the given groups, or else the copies of each row. A single group cannot be held out,
    so its rows count as alone.
    """
    codes = group_codes(X, groups)
    return None if codes.max() + 1 == len(codes) else codes


def group_codes(X: Matrix, groups: ArrayLike | None) -> Array:
    """Return the numbers of `fit_groups`, which are the rows' own if every row is alone."""
    codes = _copy_codes(X) if groups is None else given_codes(groups, X.shape[0])
    return codes if codes.any() else np.arange(len(codes))


def given_codes(groups: ArrayLike, n_rows: int) -> Array:
    """Number the given groups from 0, and refuse them unless each row has one."""
    # As objects, the values keep their types: NaN in a list of strings would become "nan".
    names = np.asarray(groups, dtype=object)
    if names.shape not in ((n_rows,), (n_rows, 1)):
        raise InputError(
            f"expected 'groups' to be a value for each of the {n_rows:,} rows, found shape "
            f"{names.shape}"
        )
    codes = pd.factorize(names.ravel())[0]
    if codes.min() < 0:
        raise InputError(
            f"expected 'groups' to be a value for each row, found none at index {codes.argmin()}"
        )
    return codes


def row_codes(X: Matrix) -> Array:
    """Number the distinct rows from 0, in the order in which they first occur.

    Missing values count as equal, and sparse rows get the numbers that dense ones would.
    """
    codes: dict[bytes, int] = {}
    digests = (hashlib.blake2b(row, digest_size=16).digest() for row in _row_bytes(X))
    return np.array([codes.setdefault(digest, len(codes)) for digest in digests], dtype=np.intp)


def merged(one: Array, other: Array) -> Array:
    """Give one number to the rows that share a code of either kind, directly or through others."""
    n_rows = len(one)
    # The graph has a node for each code of either kind, and each row links its two codes.
    size = 2 * n_rows
    links = sparse.coo_matrix((np.ones(n_rows), (one, other + n_rows)), shape=(size, size))
    _, component_of_code = connected_components(links, directed=False)
    return component_of_code[one]


def _copy_codes(X: Matrix) -> Array:
    """Give equal rows one number, unless they are a common value, which new rows will take too.

    They are if the table has its repeats by chance, as a few binary features do, or if they number
    more than the root of the row count, as empty documents may.
    """
    codes = row_codes(X)
    n_rows = len(codes)
    alone = np.arange(n_rows)
    n_repeats = _n_repeats(codes)
    if n_repeats == 0 or _n_repeats(row_codes(_with_columns_rotated(X))) > n_repeats / 2:
        return alone
    is_common = np.bincount(codes)[codes] ** 2 > n_rows
    return pd.factorize(np.where(is_common, n_rows + alone, codes))[0]


def _n_repeats(codes: Array) -> int:
    return len(codes) - int(codes.max()) - 1


def _with_columns_rotated(X: Matrix) -> Matrix:
    """Move each column down by its own distance, which parts copies but leaves chance repeats."""
    n_rows, n_columns = X.shape
    distances = np.random.RandomState(0).randint(n_rows, size=n_columns)
    if not sparse.issparse(X):
        return np.column_stack(list(map(np.roll, X.T, distances)))
    entries = X.tocoo()
    rows = (entries.row + distances[entries.col]) % n_rows
    return sparse.csr_matrix((entries.data, (rows, entries.col)), X.shape)


def _row_bytes(X: Matrix) -> Iterator[bytes]:
    if not sparse.issparse(X):
        yield from map(_value_bytes, X)
        return
    X = sparse.csr_matrix(X, copy=True)
    X.sum_duplicates()
    X.eliminate_zeros()
    for span in map(slice, X.indptr[:-1], X.indptr[1:]):
        yield X.indices[span].tobytes() + _value_bytes(X.data[span])


def _value_bytes(values: Array) -> bytes:
    """Spell equal numbers alike: NaN has many bit patterns, and adding 0 turns -0 into 0."""
    return np.where(np.isnan(values), np.nan, values + 0.0).tobytes()
