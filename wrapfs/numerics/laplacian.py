"""The Laplacian of a graph of neighbouring rows, and linear systems in it."""

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.neighbours import nearest

_TOLERANCE = 1e-11  # of the residual, relative to the right-hand side


def neighbour_laplacian(X: Matrix, k: int) -> Matrix:
    """The Laplacian of (A + A') / 2, where A marks each row's k nearest other rows."""
    n = X.shape[0]
    if k == 0:
        return sparse.csr_matrix((n, n))
    neighbours = nearest(X, None, k).ravel()
    half = sparse.csr_matrix((np.full(n * k, 0.5), neighbours, k * np.arange(n + 1)), (n, n))
    weights = half + half.T
    return (sparse.diags(weights @ np.ones(n)) - weights).tocsr()


def solve_shifted(L: Matrix, shift: float, B: Array, start: Array) -> Array:
    """(L + shift I)^-1 B, by conjugate gradients on all columns as one, scaled by the diagonal."""
    A = L + shift * sparse.identity(len(B), format="csr")
    diagonal = A.diagonal()[:, None]
    solution = start.copy()
    residual = B - A @ solution
    direction = residual / diagonal
    size = np.vdot(residual, direction)
    small_enough = _TOLERANCE**2 * max(size, np.vdot(B, B / diagonal))
    while size > small_enough:
        image = A @ direction
        step = size / np.vdot(direction, image)
        solution += step * direction
        residual -= step * image
        scaled_residual = residual / diagonal
        last_size = size
        size = np.vdot(residual, scaled_residual)
        direction = scaled_residual + size / last_size * direction
    return solution
