"""Manifold regularised discriminative feature selection."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.errors import InputError
from wrapfs.notes import Note
from wrapfs.numerics.cholesky import ridge_solve
from wrapfs.numerics.laplacian import neighbour_laplacian, solve_shifted
from wrapfs.numerics.linalg import centred, column_means, scatter
from wrapfs.params import Count, NonNegative, Positive, parameters
from wrapfs.selectors.base import LabelSelector, significant

_SMOOTHING = 2.0**-52  # added to a squared norm, so that a row of zeros can be reweighted


@parameters
class MDFS(LabelSelector):
    """Score features by their weights in a sparse regression on smoothed labels.

    For a label matrix Y, coded as -1 and 1. Over label scores F and weights W, it minimises
    ``tr(F'LF) + alpha |HXW - HF|^2 + alpha |F - Y|^2 + beta tr(F L0 F') + gamma |W|_2,1``. H
    centres the columns. With q labels, L is the Laplacian of the graph that links each row to its
    q - 1 nearest, and L0 links every label to every other. Weights depend on the features' units.

    Parameters
    ----------
    n_features_to_select : int, default=10
        How many of the best features `transform` keeps.
    alpha : float, default=1.0
        The weight of the fit of XW to F, and of F to Y.
    beta : float, default=1.0
        The weight that draws each row's label scores together.
    gamma : float, default=1.0
        The weight of the penalty. A larger one drives more rows of W towards zero.
    tol : float, default=1e-3
        Stop when a round changes the objective by less than this share of it.
    max_rounds : int, default=100
        Stop after this many rounds in any case, with a `ConvergenceWarning`.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The norm of each row of `weights_`.
    weights_ : ndarray of shape (n_features, n_labels)
        W. A constant feature has zero weight.
    objective_history_ : ndarray of shape (n_rounds,)
        The objective after each round.

    References
    ----------
    J. Zhang, Z. Luo, C. Li, C. Zhou and S. Li, "Manifold Regularized Discriminative Feature
    Selection for Multi-Label Learning", Pattern Recognition 95, 2019.

    Examples
    --------
    The labels follow features 1 and 2.

    >>> from wrapfs import MDFS
    >>> X = [[noise, a, b] for noise in (0, 0.1) for a in (0, 1) for b in (0, 1)]
    >>> Y = [[a, b] for noise, a, b in X]
    >>> MDFS(n_features_to_select=2).fit(X, Y).get_support()
    array([False,  True,  True])
    """

    alpha: Positive = 1.0
    beta: NonNegative = 1.0
    gamma: Positive = 1.0
    tol: NonNegative = 1e-3
    max_rounds: Count = 100

    def _score_labels(self, X: Matrix, Y: Array) -> Array:
        n, m = X.shape
        n_labels = Y.shape[1]
        # Two matrices of products and their workspace; the graph, F and the solver's vectors
        memory.require(4 * m**2 + 20 * n * n_labels, f"MDFS on {n:,} rows and {m:,} features")
        L = neighbour_laplacian(X, min(n_labels, n) - 1)
        W = self._alternate(centred(X, column_means(X)), 2 * Y - 1, L)
        self.weights_ = self._for_all_columns(W)
        return significant(np.linalg.norm(W, axis=1))

    def _alternate(self, X: Matrix, Y: Array, L: Matrix) -> Array:
        """Solve for F and W in turn until the objective settles, and return W."""
        gram = scatter(X)
        # S = E^(-1/2), for the reweighting E = diag(1 / (2 |w_j|))
        scale = np.ones((len(gram), 1))
        fitted = np.zeros_like(Y)
        F = np.zeros_like(Y)
        history: list[float] = []
        for _ in range(self.max_rounds):
            F = self._solve_for_f(L, fitted + Y, F)
            HF = F - F.mean(axis=0)
            # W = (X'HX + gamma / alpha E)^-1 X'HF = S (S X'HX S + gamma / alpha I)^-1 S X'HF
            solution, is_accurate = ridge_solve(
                scale * gram * scale.T, self.gamma / self.alpha, scale * (X.T @ HF)
            )
            if not history and not is_accurate:
                raise InputError(
                    "MDFS cannot rank features with values this large, as rounding errors would "
                    "decide; scale them, as with 'scaling: minmax'"
                )
            W = scale * solution
            # fitted = HXW
            fitted = X @ W
            fitted -= fitted.mean(axis=0)
            norms = np.sqrt((W**2).sum(axis=1, keepdims=True) + _SMOOTHING)
            scale = np.sqrt(2 * norms)
            misfit = ((fitted - HF) ** 2).sum() + ((F - Y) ** 2).sum()
            # tr(F L0 F') = q^2 sum_i var(F_i), as L0 = qI - 11'
            spread = Y.shape[1] ** 2 * F.var(axis=1).sum()
            smoothness = np.vdot(F, L @ F) + self.beta * spread
            history.append(smoothness + self.alpha * misfit + self.gamma * norms.sum())
            if len(history) > 1 and abs(history[-2] - history[-1]) < self.tol * history[-2]:
                break
        else:
            message = f"not converged: MDFS stopped at max_rounds={self.max_rounds}"
            warnings.warn(Note("not-converged", message), ConvergenceWarning, stacklevel=4)
        self.objective_history_ = np.array(history)
        return W

    def _solve_for_f(self, L: Matrix, targets: Array, start: Array) -> Array:
        """Solve (L + alpha H + alpha I) F + beta F L0 = alpha targets for F, from `start`."""
        # H is 0 on the column means, as L is, and I on the rest. L0 is 0 on the row means and qI
        # on the rest. So F is the sum of four parts, each with a system of its own.
        F = np.zeros_like(targets)
        shifts = (0, self.beta * targets.shape[1])
        for B, guess, shift in zip(
            _split_row_means(targets), _split_row_means(start), shifts, strict=True
        ):
            means = B.mean(axis=0)
            F += self.alpha * means / (self.alpha + shift)
            centred_guess = guess - guess.mean(axis=0)
            F += solve_shifted(L, 2 * self.alpha + shift, self.alpha * (B - means), centred_guess)
        return F

    def _fit_record(self) -> dict[str, Any]:
        return {"rounds": len(self.objective_history_)}


def _split_row_means(A: Array) -> tuple[Array, Array]:
    """Return the row means as one column, and A minus those means."""
    means = A.mean(axis=1, keepdims=True)
    return means, A - means
