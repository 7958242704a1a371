"""LLSF."""

import numpy as np
from scipy.linalg import eigvalsh, solve
from sklearn.preprocessing import normalize

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import CUT, MultiLabelClassifier
from wrapfs.numerics.linalg import for_products, inner_products, soft_threshold
from wrapfs.params import Count, NonNegative, parameters

_START_PENALTY = 0.1
_TOL = 1e-6


@parameters
class LLSF(MultiLabelClassifier):
    """Sparse linear models, which share features where their labels correlate (Huang et al.).

    Minimises 1/2 |XW - Y|^2 + alpha/2 tr(R W'W) + beta |W|_1, where the rows of X are scaled to
    unit length and R is one minus the cosine of two label columns. Scores are XW - 0.5.

    Parameters
    ----------
    alpha : float, default 2**-5
    beta : float, default 2**-3
    max_rounds : int, default 100
        R is indefinite, so the objective may have no minimum, and this limit is part of the method.

    Attributes
    ----------
    weights_ : array of shape (n_features, n_labels)
    """

    alpha: NonNegative = 2**-5
    beta: NonNegative = 2**-3
    max_rounds: Count = 100

    def _fit(self, X: Matrix, Y: Array) -> None:
        X, unit_labels = normalize(X), normalize(Y, axis=0)
        R = self.alpha * (1 - unit_labels.T @ unit_labels)
        wide = X.shape[1] > X.shape[0]
        gram, XY = inner_products(X if wide else X.T), X.T @ Y
        L = eigvalsh(gram)[-1] + np.abs(eigvalsh(R)).max() or 1.0
        W = solve(gram + _START_PENALTY * np.eye(len(gram)), Y if wide else XY, assume_a="pos")
        W = previous = X.T @ W if wide else W
        X, t, t_previous = for_products(X), 1.0, 1.0
        for _ in range(self.max_rounds):  # accelerated proximal gradient
            ahead = W + (t_previous - 1) / t * (W - previous)
            gradient = (X.T @ (X @ ahead) if wide else gram @ ahead) - XY + ahead @ R
            previous, W = W, soft_threshold(ahead - gradient / L, self.beta / L)
            t_previous, t = t, (1 + np.sqrt(1 + 4 * t * t)) / 2
            if np.abs(W - ahead).max() < _TOL:
                break
        self.weights_ = W

    def _scores(self, X: Matrix) -> Array:
        return normalize(X) @ self.weights_ - CUT
