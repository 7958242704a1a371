"""Manhattan distances, compiled, for dense and sparse rows."""

from collections.abc import Iterator

import numpy as np
from numba import njit
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.kernels import row_blocks

_compiled = njit(cache=True, nogil=True, fastmath={"reassoc"})


def distance_blocks(X: Matrix) -> Iterator[tuple[slice, Array]]:
    """Yield blocks of rows, each with its distances to all the rows."""
    n = X.shape[0]
    if not sparse.issparse(X):
        yield from ((rows, dense_distances(X[rows], X)) for rows in row_blocks(n, n))
        return
    columns, lengths = X.tocsc(), np.asarray(abs(X).sum(axis=1)).ravel()
    for rows in row_blocks(n, n):
        D, block = lengths[rows, None] + lengths, X[rows]
        _subtract_overlaps(D, *_parts(block), *_parts(columns))
        yield rows, D


def weighted_differences(X: Matrix, first: Array, second: Array, weight: Array) -> Array:
    """The sum of weight * |X[first] - X[second]| over the pairs, for each column."""
    if not sparse.issparse(X):
        return _differences(X, first, second, weight)
    total = np.zeros(X.shape[1])
    for pairs in row_blocks(len(weight), 2 * X.nnz // X.shape[0]):
        total += abs(X[first[pairs]] - X[second[pairs]]).T @ weight[pairs]
    return total


def _parts(X: Matrix) -> tuple[Array, Array, Array]:
    return X.indptr, X.indices, X.data


@_compiled
def dense_distances(A: Array, B: Array) -> Array:
    """Four rows of A at a time, so that each row of B is loaded a quarter as often."""
    D, last = np.empty((len(A) + 3, len(B))), len(A) - 1
    for i in range(0, len(A), 4):
        a0, a1, a2, a3 = A[i], A[min(i + 1, last)], A[min(i + 2, last)], A[min(i + 3, last)]
        for j in range(len(B)):
            b, d0, d1, d2, d3 = B[j], 0.0, 0.0, 0.0, 0.0
            for f in range(len(b)):
                d0 += abs(a0[f] - b[f])
                d1 += abs(a1[f] - b[f])
                d2 += abs(a2[f] - b[f])
                d3 += abs(a3[f] - b[f])
            D[i, j], D[i + 1, j], D[i + 2, j], D[i + 3, j] = d0, d1, d2, d3
    return D[: len(A)]


@_compiled
def _subtract_overlaps(
    D: Array, start: Array, column: Array, value: Array, top: Array, row: Array, other: Array
) -> None:
    """|a - b| is |a| + |b| except in the columns where both rows are non-zero."""
    for i in range(len(D)):
        for p in range(start[i], start[i + 1]):
            for q in range(top[column[p]], top[column[p] + 1]):
                D[i, row[q]] += abs(value[p] - other[q]) - abs(value[p]) - abs(other[q])


@_compiled
def _differences(X: Array, first: Array, second: Array, weight: Array) -> Array:
    total = np.zeros(X.shape[1])
    for p in range(len(weight)):
        a, b, w = X[first[p]], X[second[p]], weight[p]
        for f in range(len(total)):
            total[f] += w * abs(a[f] - b[f])
    return total
