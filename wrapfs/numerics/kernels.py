"""Distances and kernels."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.linalg import (
    column_means,
    dense,
    inner_products,
    offsets,
    shifted,
    squared_norms,
    too_large_to_densify,
)

_BLOCK = 2**24  # entries in one block of a matrix that is computed piece by piece


def row_blocks(n_rows: int, n_columns: int) -> Iterator[slice]:
    """Yield slices of the rows, each small enough to hold densely with `n_columns` columns."""
    step = max(1, _BLOCK // max(1, n_columns))
    return (slice(start, start + step) for start in range(0, n_rows, step))


def squared_distances(A: Matrix, B: Matrix | None = None) -> Array:
    """Return |a - b|^2 for each row a of A and each row b of B, which defaults to A."""
    reference = A if B is None else B
    origin = offsets(reference)
    if not sparse.issparse(reference) and not too_large_to_densify(A):
        # A whole-numbered shift removes smaller offsets too, and keeps distances of counts exact.
        origin = np.where(origin, origin, np.round(column_means(reference)))
        A = dense(A)
    A = shifted(A, origin)
    B = None if B is None else shifted(B, origin)
    # |a - b|^2 = |a|^2 - 2 a . b + |b|^2
    D = inner_products(A, B)
    D *= -2
    D += squared_norms(A)[:, None]
    D += squared_norms(A if B is None else B)
    if B is None:
        np.fill_diagonal(D, 0)
    return np.maximum(D, 0, out=D)


class Distances:
    """Euclidean distances from the same rows, which lie near `origin`, to many sets of points."""

    def __init__(self, X: Matrix, origin: Array) -> None:
        self._origin = origin
        self._X = shifted(X, origin)
        self._norms = squared_norms(self._X)[:, None]

    def to(self, points: Array) -> Array:
        points = points - self._origin
        D = self._X @ (-2 * points.T)
        D += self._norms
        D += squared_norms(points)
        return np.sqrt(np.maximum(D, 0, out=D), out=D)


def gaussian(distances: Array, gamma: float) -> Array:
    """Return exp(-gamma d) for each of the distances d."""
    K = distances * -gamma
    return np.exp(K, out=K)


def gaussian_kernel(A: Matrix, B: Matrix | None, gamma: float) -> Array:
    """Return exp(-gamma |a - b|^2) for each row a of A and each row b of B, or of A if None."""
    return gaussian(squared_distances(A, B), gamma)


def kernel_times(X: Matrix, rows: Matrix, gamma: float, coef: Array) -> Array:
    """Return K(X, rows) @ coef for the Gaussian kernel, without holding all of K."""
    blocks = row_blocks(X.shape[0], rows.shape[0])
    return np.concatenate([gaussian_kernel(X[b], rows, gamma) @ coef for b in blocks])
