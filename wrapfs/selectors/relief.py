"""ReliefF."""

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.linalg import centred, column_means, column_ranges, scaled
from wrapfs.numerics.manhattan import distance_blocks, weighted_differences
from wrapfs.numerics.neighbours import smallest
from wrapfs.params import Count, parameters
from wrapfs.selectors.base import Selector

_TIE = 1e-9


@parameters
class ReliefF(Selector):
    """How much more a feature differs from a row's nearest misses than from its nearest hits.

    Every row is used. Distances are Manhattan on features scaled by their range, and ties go to
    the lower row. Misses of class c weigh P(c) / (1 - P(the row's class)).

    Parameters
    ----------
    n_features_to_select : int, default 10
    k : int, default 5
        Neighbours from each class. A class with fewer rows gives what it has.
    """

    k: Count = 5

    def _score(self, X: Matrix, y: Array) -> Array:
        ranges, n = column_ranges(X), len(y)
        X = scaled(centred(X, column_means(X)), columns=1 / np.where(ranges > 0, ranges, np.inf))
        _, classes, sizes = np.unique(y, return_inverse=True, return_counts=True)
        total = np.zeros(X.shape[1])
        for block, distances in distance_blocks(X):
            np.fill_diagonal(distances[:, block], np.inf)
            rows = np.arange(n)[block]
            for c, size in enumerate(sizes):
                members, hit, k = (
                    np.flatnonzero(classes == c),
                    classes[rows] == c,
                    min(self.k, size),
                )
                found = smallest(distances.take(members, axis=1), 1.0, np.zeros(size), k, _TIE)
                counts = np.minimum(k, size - hit)  # a row is not its own hit
                weights = np.where(hit, -1, size / np.maximum(n - sizes[classes[rows]], 1))
                i, j = np.nonzero(np.arange(k) < counts[:, None])
                total += weighted_differences(
                    X, rows[i], members[found[i, j]], weights[i] / counts[i]
                )
        return total / n
