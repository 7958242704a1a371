"""The lasso for several targets at once."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.linalg import inner_products, soft_threshold

_ADMM_ROUNDS = 100
_ADMM_TOL = 1e-6


def lasso(X: Matrix, Z: Array, gamma: float, rho: float, rounds: int = _ADMM_ROUNDS) -> Array:
    """Minimise 1/2 |XV - Z|^2 + gamma |V|_1 by ADMM, factoring the smaller Gram matrix once."""
    wide = X.shape[1] > X.shape[0]
    gram = inner_products(X if wide else X.T)
    factor, XZ = cho_factor(gram + rho * np.eye(len(gram))), X.T @ Z
    sparse_V, dual = np.zeros((2, *XZ.shape))
    for _ in range(rounds):
        b = XZ + rho * (sparse_V - dual)
        V = cho_solve(factor, X @ b if wide else b, check_finite=False)
        V = (b - X.T @ V) / rho if wide else V
        previous, sparse_V = sparse_V, soft_threshold(V + dual, gamma / rho)
        dual += V - sparse_V
        if max(np.abs(V - sparse_V).max(), np.abs(sparse_V - previous).max()) < _ADMM_TOL:
            break
    return sparse_V
