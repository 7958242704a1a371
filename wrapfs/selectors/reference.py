"""Two reference methods that show what selection gains: no selection, and random selection."""

import numpy as np
from sklearn.utils import check_random_state

from wrapfs.arrays import Array, Matrix
from wrapfs.params import Seed, parameters
from wrapfs.selectors.base import Selector


@parameters
class AllFeatures(Selector):
    """Rank nothing, as a reference. The runner gives it one budget, of every feature.

    Parameters
    ----------
    n_features_to_select : int, default=10
        How many columns `transform` keeps, from the first that varies on.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        1, or 0 for a constant feature.

    Examples
    --------
    >>> from wrapfs.selectors.reference import AllFeatures
    >>> AllFeatures().fit([[0, 5, 1], [1, 5, 0]], ["a", "b"]).order_
    array([0, 2, 1])
    """

    _takes_labels = True

    def _score(self, X: Matrix, y: Array) -> Array:
        return np.ones(X.shape[1])

    def _score_labels(self, X: Matrix, Y: Array) -> Array:
        return self._score(X, Y)


@parameters
class RandomFeatures(Selector):
    """Rank the features by chance, as a reference.

    Parameters
    ----------
    n_features_to_select : int, default=10
        How many of the best features `transform` keeps.
    random_state : int, RandomState instance or None, default=0
        Seeds the scores.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        Uniform draws from [0, 1), or 0 for a constant feature.

    Examples
    --------
    >>> from wrapfs.selectors.reference import RandomFeatures
    >>> RandomFeatures().fit([[0, 5, 1], [1, 5, 0]], ["a", "b"]).order_
    array([2, 0, 1])
    """

    _takes_labels = True

    random_state: Seed = 0

    def _score(self, X: Matrix, y: Array) -> Array:
        return check_random_state(self.random_state).random_sample(X.shape[1])

    def _score_labels(self, X: Matrix, Y: Array) -> Array:
        return self._score(X, Y)
