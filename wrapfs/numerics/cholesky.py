"""One ridge system, solved by a Cholesky factor that never fails."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from wrapfs.arrays import Array

_JITTER = 1e-13  # the relative increase of a Gram matrix's diagonal


def ridge_solve(gram: Array, gamma: float, B: Array) -> tuple[Array, bool]:
    """Return (gram + gamma I)^-1 B, and whether it is accurate.

    Only the lower triangle of `gram` is read, and `gram` is overwritten.
    """
    # The jitter keeps the matrix positive definite when gamma is below its rounding error.
    diagonal = gram.diagonal() * (1 + _JITTER) + gamma
    np.fill_diagonal(gram, diagonal)
    factor, is_lower = cho_factor(gram.T, overwrite_a=True, check_finite=False)
    pivots = factor.diagonal() ** 2
    is_accurate = bool((pivots > 100 * _JITTER * diagonal).all())
    return cho_solve((factor, is_lower), B, check_finite=False), is_accurate
