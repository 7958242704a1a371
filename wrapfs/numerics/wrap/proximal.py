"""One proximal gradient step on WRAP's U, once its matrix products are known."""

import numpy as np

from wrapfs.arrays import Array
from wrapfs.numerics.compiled import compiled

INNER_TOL = 1e-5
_compiled = compiled(error_model="numpy", fastmath={"contract", "nnan", "nsz"})


@_compiled
def advance(U: Array, AU: Array, B: Array, UC: Array, steps: Array, moving: Array) -> bool:
    """Step each U of a batch that is still `moving`, in place, and say whether any still is.

    UC is U Y'Y, and a row of `steps` is (1, l2, l3) / L. AU is overwritten.
    """
    for i in range(len(U)):
        if moving[i]:
            size, pull, threshold = steps[i]
            Z = AU[i]
            _descend(U[i].ravel(), Z.ravel(), B[i % len(B)].ravel(), UC[i].ravel(), size, pull)
            moving[i] = _to_sparse_unit_columns(U[i], Z, threshold)
    return bool(moving.any())


@_compiled
def _descend(U: Array, AU: Array, B: Array, UC: Array, size: float, pull: float) -> None:
    """Overwrite AU with Z, the result of a gradient step from U."""
    # Eqs. 5 and 7 (Eq. 18 with a kernel): Z = U - (AU - B - l2 U Y'Y) / L
    for k in range(len(U)):
        AU[k] = U[k] - size * (AU[k] - B[k]) + pull * UC[k]


@_compiled
def _to_sparse_unit_columns(U: Array, Z: Array, threshold: float) -> bool:
    """Set U to Z, soft-thresholded and normalised, and say whether that moved it."""
    n_rows, n_columns = U.shape
    squares = np.zeros(n_columns, U.dtype)
    for i in range(n_rows):
        for j in range(n_columns):
            s = _soft(Z[i, j], threshold)
            squares[j] += s * s
    thresholds = np.full(n_columns, threshold, U.dtype)
    for j in range(n_columns):
        if squares[j] == 0:
            _keep_largest(Z[:, j])
            thresholds[j] = 0
            squares[j] = 1
    # Eq. 9: u_j = s_j / |s_j|
    factors = np.reciprocal(np.sqrt(squares))
    changes = np.zeros(n_columns, U.dtype)
    for i in range(n_rows):
        for j in range(n_columns):
            new = _soft(Z[i, j], thresholds[j]) * factors[j]
            changes[j] = max(changes[j], abs(new - U[i, j]))
            U[i, j] = new
    return bool(changes.max() >= INNER_TOL)


@_compiled
def _soft(z: float, threshold: float) -> float:
    # Eq. 8: s = sign(z) max(|z| - l3 / L, 0) = z - clip(z, -l3 / L, l3 / L)
    return z - max(min(z, threshold), -threshold)


@_compiled
def _keep_largest(column: Array) -> None:
    """Set the column's largest entry to +1 or -1 and the rest to 0, so that it cannot vanish."""
    largest = 0
    for i in range(len(column)):
        if abs(column[i]) > abs(column[largest]):
            largest = i
    sign = -1 if column[largest] < 0 else 1
    column[:] = 0
    column[largest] = sign
