"""Robust feature selection."""

import warnings
from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from sklearn.exceptions import ConvergenceWarning

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.linalg import inner_products, scaled
from wrapfs.params import Count, NonNegative, Positive, parameters
from wrapfs.selectors.base import Selector, one_hot

_LEAST_RESIDUAL = 1e-8
_LEAST_LENGTH = 1e-70  # products of smaller numbers underflow, which is slow


@parameters
class RFS(Selector):
    """Minimise |XW - Y|_2,1 + gamma |W|_2,1 and score features by their rows of W (Nie et al.).

    Y has a 0/1 column per class. The solver is reweighted least squares.

    Parameters
    ----------
    n_features_to_select : int, default 10
    gamma : float, default 1
    tol : float, default 1e-7
        Stop when a round lowers the objective by less than this share of it.
    max_rounds : int, default 300

    Attributes
    ----------
    weights_ : array of shape (n_features, n_classes)
    objective_history_ : array, with the objective after each round
    """

    gamma: Positive = 1.0
    tol: NonNegative = 1e-7
    max_rounds: Count = 300

    def _score(self, X: Matrix, y: Array) -> Array:
        self._regress(X, one_hot(y))
        return np.linalg.norm(self.weights_, axis=1)

    def _regress(self, X: Matrix, Y: Array) -> None:
        history = [np.inf]
        residuals, lengths = np.ones(X.shape[0]), np.ones(X.shape[1])
        for _ in range(self.max_rounds):
            self.weights_ = _reweighted(X, Y, residuals, lengths, self.gamma)
            residuals = np.linalg.norm(X @ self.weights_ - Y, axis=1)
            lengths = np.linalg.norm(self.weights_, axis=1)
            history.append(residuals.sum() + self.gamma * lengths.sum())
            if history[-2] - history[-1] < self.tol * history[-1]:
                break
        else:
            message = f"not converged: RFS stopped at max_rounds={self.max_rounds}"
            warnings.warn(message, ConvergenceWarning, stacklevel=4)
        self.objective_history_ = np.array(history[1:])

    def _fit_record(self) -> dict[str, Any]:
        return {"rounds": len(self.objective_history_)}


def _reweighted(X: Matrix, Y: Array, residuals: Array, lengths: Array, gamma: float) -> Array:
    """Minimise sum |row of XW - Y|^2 / residual + gamma sum |row of W|^2 / length.

    With the weights folded into X this is ridge regression, solved on the smaller of its sides.
    """
    left = np.maximum(residuals, _LEAST_RESIDUAL) ** -0.5
    right = np.sqrt(np.maximum(lengths, _LEAST_LENGTH))[:, None]
    A, B = scaled(X, rows=left), left[:, None] * Y
    if X.shape[1] < X.shape[0]:
        gram = inner_products(A.T) * right * right.T
        return right * _ridge_solve(gram, gamma, right * (A.T @ B))
    A = scaled(A, columns=right[:, 0])
    return right * (A.T @ _ridge_solve(inner_products(A), gamma, B))


def _ridge_solve(gram: Array, gamma: float, B: Array) -> Array:
    # The relative term keeps the matrix positive definite when gamma is below its rounding error.
    np.fill_diagonal(gram, gram.diagonal() * (1 + 1e-13) + gamma)
    factor = cho_factor(gram.T, overwrite_a=True, check_finite=False)
    return cho_solve(factor, B, check_finite=False)
