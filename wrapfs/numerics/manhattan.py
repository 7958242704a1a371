"""Manhattan distances, compiled, for dense and sparse rows."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.compiled import compiled
from wrapfs.numerics.kernels import row_blocks

_compiled = compiled(fastmath={"reassoc"})


def distance_blocks(X: Matrix) -> Iterator[tuple[slice, Array]]:
    """Yield blocks of rows, each with its distances to all the rows."""
    n = X.shape[0]
    if not sparse.issparse(X):
        for rows in row_blocks(n, n):
            yield rows, dense_distances(X[rows], X)
        return
    by_column = X.tocsc()
    norms = np.asarray(abs(X).sum(axis=1)).ravel()
    for rows in row_blocks(n, n):
        # |a - b|_1 = |a|_1 + |b|_1, if a and b share no column
        D = norms[rows, None] + norms
        _subtract_overlaps(D, *_sparse_arrays(X[rows]), *_sparse_arrays(by_column))
        yield rows, D


def weighted_differences(X: Matrix, first: Array, second: Array, weight: Array) -> Array:
    """Return the sum of weight * |X[first] - X[second]| over the pairs, for each column."""
    if not sparse.issparse(X):
        return _differences(X, first, second, weight)
    total = np.zeros(X.shape[1])
    for pairs in row_blocks(len(weight), 2 * X.nnz // X.shape[0]):
        total += abs(X[first[pairs]] - X[second[pairs]]).T @ weight[pairs]
    return total


def _sparse_arrays(X: Matrix) -> tuple[Array, Array, Array]:
    return X.indptr, X.indices, X.data


@_compiled
def dense_distances(A: Array, B: Array) -> Array:
    """Return the distance from each row of A to each row of B.

    Four rows of A are taken at a time, so that each row of B is loaded a quarter as often.
    """
    D = np.empty((len(A) + 3, len(B)))
    last = len(A) - 1
    for i in range(0, len(A), 4):
        a0 = A[i]
        a1 = A[min(i + 1, last)]
        a2 = A[min(i + 2, last)]
        a3 = A[min(i + 3, last)]
        for j in range(len(B)):
            b = B[j]
            # d = sum_f |a_f - b_f|
            d0 = d1 = d2 = d3 = 0.0
            for f in range(len(b)):
                d0 += abs(a0[f] - b[f])
                d1 += abs(a1[f] - b[f])
                d2 += abs(a2[f] - b[f])
                d3 += abs(a3[f] - b[f])
            D[i, j] = d0
            D[i + 1, j] = d1
            D[i + 2, j] = d2
            D[i + 3, j] = d3
    return D[: len(A)]


@_compiled
def _subtract_overlaps(
    D: Array,
    row_start: Array,
    columns: Array,
    row_values: Array,
    column_start: Array,
    rows: Array,
    column_values: Array,
) -> None:
    """Correct D from |a| + |b| to |a - b|, in the columns where both rows are non-zero."""
    for i in range(len(D)):
        for p in range(row_start[i], row_start[i + 1]):
            for q in range(column_start[columns[p]], column_start[columns[p] + 1]):
                a = row_values[p]
                b = column_values[q]
                D[i, rows[q]] += abs(a - b) - abs(a) - abs(b)


@_compiled
def _differences(X: Array, first: Array, second: Array, weight: Array) -> Array:
    total = np.zeros(X.shape[1])
    for p in range(len(weight)):
        a = X[first[p]]
        b = X[second[p]]
        w = weight[p]
        for f in range(len(total)):
            total[f] += w * abs(a[f] - b[f])
    return total
