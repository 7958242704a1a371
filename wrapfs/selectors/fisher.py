"""Fisher score."""

import numpy as np

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.params import parameters
from wrapfs.selectors.base import Selector, varying_labels
from wrapfs.selectors.columns import means_and_variances, range_scaled

_ROUNDING = 1e-12  # a smaller share of the total sum of squares counts as zero


@parameters
class FisherScore(Selector):
    """Score each feature by its variation between the classes, over that within them.

    With n_c rows in class c, the score is ``sum_c n_c (mean_c - mean)^2 / sum_c n_c var_c``.
    For a label matrix it is the mean of the two-class scores of the labels that have both values.

    Parameters
    ----------
    n_features_to_select : int, default=10
        How many of the best features `transform` keeps.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The Fisher scores: 0 for a constant feature, infinity if it varies only between classes.

    References
    ----------
    Q. Gu, Z. Li and J. Han, "Generalized Fisher Score for Feature Selection", UAI, 2011. This is
    the classical score from which that paper starts, not its generalisation.

    Examples
    --------
    >>> from wrapfs import FisherScore
    >>> X = [[7, 0], [7, 2], [7, 4], [7, 6]]
    >>> selector = FisherScore(n_features_to_select=1).fit(X, ["a", "a", "b", "b"])
    >>> selector.scores_
    array([0., 4.])
    >>> selector.transform([[7, 5]])
    array([[5]])
    """

    _takes_labels = True

    def _score(self, X: Matrix, y: Array) -> Array:
        return _by_classes(range_scaled(X), y).round(12)  # so that ties are exact

    def _score_labels(self, X: Matrix, Y: Array) -> Array:
        return _by_labels(range_scaled(X), varying_labels(Y)).round(12)


def _by_classes(X: Matrix, y: Array) -> Array:
    mean, _ = means_and_variances(X)
    between = np.zeros(X.shape[1])
    within = np.zeros(X.shape[1])
    for c, size in zip(*np.unique(y, return_counts=True), strict=True):
        class_mean, class_variance = means_and_variances(X[y == c])
        # between = sum_c n_c (mean_c - mean)^2
        between += size * (class_mean - mean) ** 2
        # within = sum_c n_c var_c
        within += size * class_variance
    return _ratio(between, within)


def _by_labels(X: Matrix, Y: Array) -> Array:
    n, n_labels = Y.shape
    memory.require(4 * X.shape[1] * n_labels, "a score for each feature and label")
    mean, variance = means_and_variances(X)
    sizes = Y.sum(axis=0)
    # between = n (n_1 (mean_1 - mean))^2 / (n_1 n_0), for two classes
    between = n * (X.T @ Y - np.outer(mean, sizes)) ** 2 / (sizes * (n - sizes))
    # within = n var - between
    within = n * variance[:, None] - between
    return _ratio(between, within).sum(axis=1) / max(n_labels, 1)


def _ratio(between: Array, within: Array) -> Array:
    """Return between / within, or infinity where `within` is only a rounding error."""
    scores = np.full(between.shape, np.inf)
    return np.divide(between, within, out=scores, where=within > _ROUNDING * (between + within))
