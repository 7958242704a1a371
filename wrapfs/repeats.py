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

    They are the given groups, or else the sets of rows with equal features.
    """
    codes = row_codes(X) if groups is None else _group_codes(groups, X.shape[0])
    return None if codes.max() + 1 == len(codes) else codes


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


def _group_codes(groups: ArrayLike, n_rows: int) -> Array:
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
