"""Fisher score."""

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.linalg import centred, column_means, column_ranges, squared_norms
from wrapfs.params import parameters
from wrapfs.selectors.base import Selector, one_hot


@parameters
class FisherScore(Selector):
    """Each feature's variation between the classes, over its variation within them.

    A constant feature scores 0, and one that varies only between classes scores infinity.

    Parameters
    ----------
    n_features_to_select : int, default 10

    Examples
    --------
    >>> FisherScore().fit([[7, 0], [7, 2], [7, 4], [7, 6]], ["a", "a", "b", "b"]).scores_
    array([0., 4.])
    """

    def _score(self, X: Matrix, y: Array) -> Array:
        varies, Y = column_ranges(X) > 0, one_hot(y)
        X, sizes = centred(X, column_means(X)), Y.sum(axis=0)
        mean = column_means(X)
        between = (X.T @ Y / sizes - mean[:, None]) ** 2 @ sizes
        total = squared_norms(X.T) - len(y) * mean**2
        within = total - between
        scores = np.full(len(mean), np.inf)
        np.divide(between, within, out=scores, where=within > 1e-12 * np.abs(total))
        return np.where(varies, scores, 0.0)
