"""The two rows that show what selection gains: no selection, and selection by chance."""

import numpy as np
from sklearn.utils import check_random_state

from wrapfs.arrays import Array, Matrix
from wrapfs.params import Seed, parameters
from wrapfs.selectors.base import Selector


@parameters
class AllFeatures(Selector):
    """Ranks nothing. The runner gives it one budget, of every feature."""

    def _score(self, X: Matrix, y: Array) -> Array:
        return np.ones(X.shape[1])


@parameters
class RandomFeatures(Selector):
    random_state: Seed = 0

    def _score(self, X: Matrix, y: Array) -> Array:
        return check_random_state(self.random_state).random_sample(X.shape[1])
