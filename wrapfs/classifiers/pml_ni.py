"""PML-NI, by the alternating direction method of multipliers.

minimise  1/2 |Y - XW|^2 + penalty/2 |W|^2 + beta |U|_* + gamma |V|_1,  where W = U + V
"""

from collections.abc import Callable

import numpy as np
from numpy.linalg import norm

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import MultiLabelClassifier
from wrapfs.numerics.design import Axes, Design, MinMax
from wrapfs.numerics.linalg import soft_threshold
from wrapfs.params import Count, NonNegative, Positive, parameters

_FIRST_MU = 1e-4
_LARGEST_MU = 1e10
_MARGIN = 0.1  # how far a cut lies beyond a row's scores, if it is not between two of them
_COLLINEAR = 1e-8  # relatively smaller singular values of the scores are rounding errors


@parameters
class PMLNI(MultiLabelClassifier):
    """A low-rank linear model of the true labels, beside a sparse one of the false labels.

    With the features scaled to [-1, 1] and a column of ones in X, it minimises::

        1/2 |Y - X(U + V)|^2 + penalty/2 |U + V|^2 + beta |U|_* + gamma |V|_1

    Scores are XU, minus a cut for each row that is regressed on that row of XU.

    Parameters
    ----------
    penalty : float, default 10
        The ridge penalty, which the authors call lambda.
    beta : float, default 0.5
        The penalty on the sum of U's singular values.
    gamma : float, default 0.5
        The L1 penalty on V. Unless it is below `beta`, V is zero and no noise is modelled.
    max_rounds : int, default 500
        The most rounds. This limit is part of the method.

    Attributes
    ----------
    weights_ : ndarray of shape (n_features + 1, n_labels)
        U, on the scaled features. Its last row is the bias.

    References
    ----------
    Xie and Huang, "Partial multi-label learning with noisy label identification", AAAI 2020.

    Examples
    --------
    >>> from wrapfs import PMLNI, load_dataset
    >>> emotions = load_dataset("emotions")
    >>> PMLNI().fit(emotions.X, emotions.y).weights_.shape
    (73, 6)
    """

    penalty: Positive = 10.0
    beta: NonNegative = 0.5
    gamma: NonNegative = 0.5
    max_rounds: Count = 500

    def _fit(self, X: Matrix, Y: Array) -> None:
        self._min_max = MinMax(X)
        design = Design.signed(self._min_max(X))
        axes = Axes(design)
        XY = design.transposed_times(Y)
        if self.gamma < self.beta:
            self.weights_ = self._minimise(XY, axes.solve)
        else:
            # V stays zero in every round. No other term changes under a rotation, so the rounds
            # can run on the principal axes, where X'X is diagonal.
            values = axes.values[:, None]
            U = self._minimise(axes.onto(XY), lambda B, penalty: B / (values + penalty))
            self.weights_ = axes.back(U)
        scores = design @ self.weights_
        inputs = np.column_stack([scores, np.ones(len(Y))])
        self._cut = np.linalg.lstsq(inputs, _best_cuts(scores, Y), rcond=_COLLINEAR)[0]

    def _scores(self, X: Matrix) -> Array:
        scores = Design.signed(self._min_max(X)) @ self.weights_
        return scores - (scores @ self._cut[:-1] + self._cut[-1])[:, None]

    def _minimise(self, XY: Array, solve: Callable[[Array, float], Array]) -> Array:
        """Return U. `solve(B, c)` gives (X'X + cI)^-1 B."""
        U = V = M = np.zeros_like(XY)
        mu = _FIRST_MU
        for _ in range(self.max_rounds):
            W = solve(XY + mu * (U + V) + M, self.penalty + mu)
            target = W - M / mu
            U_previous = U
            U = _shrink_singular_values(target - V, self.beta / mu)
            if self.gamma < self.beta:
                V = soft_threshold(target - U, self.gamma / mu)
            size = norm(W)
            has_settled = mu * norm(U - U_previous) <= 1e-5 * size
            if has_settled:
                mu = min(1.1 * mu, _LARGEST_MU)
            gap = U + V - W
            M = M + mu * gap
            if has_settled and norm(gap) <= 1e-7 * size:
                break
        return U


def _shrink_singular_values(A: Array, threshold: float) -> Array:
    """Soft-threshold A's singular values, by way of A'A, which is much faster than an SVD."""
    squares, vectors = np.linalg.eigh(A.T @ A)
    kept = squares > threshold**2
    vectors = vectors[:, kept]
    return A @ ((vectors * (1 - threshold / np.sqrt(squares[kept]))) @ vectors.T)


def _best_cuts(scores: Array, Y: Array) -> Array:
    """Return each row's lowest cut among those with the fewest errors."""
    order = scores.argsort(axis=1)
    ranked = np.take_along_axis(scores, order, axis=1)
    midpoints = (ranked[:, :-1] + ranked[:, 1:]) / 2
    cuts = np.column_stack([ranked[:, 0] - _MARGIN, midpoints, ranked[:, -1] + _MARGIN])
    # Raising the cut past a relevant label adds an error, and past any other removes one.
    changes = 2 * np.take_along_axis(Y, order, axis=1) - 1
    errors = np.column_stack([np.zeros(len(Y)), changes.cumsum(axis=1)])
    errors[:, 1:-1][ranked[:, :-1] == ranked[:, 1:]] = np.inf  # no cut separates equal scores
    return cuts[np.arange(len(Y)), errors.argmin(axis=1)]
