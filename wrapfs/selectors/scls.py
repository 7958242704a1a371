"""A scalable criterion for large label sets."""

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.information import Information
from wrapfs.params import parameters
from wrapfs.selectors.criterion import Criterion, relevance


@parameters
class SCLS(Criterion):
    """Choose greedily by relevance, scaled down by the share that chosen features explain.

    For a label matrix. Each step maximises ``sum_l I(f; l) (1 - sum_s I(f; s) / H(f))``, over
    labels l and chosen features s. Once the bracket is negative, less relevance scores higher.

    Parameters
    ----------
    n_features_to_select : int, default=10
        How many of the best features `transform` keeps. The greedy search runs this far, and at
        least to 50. The remaining features follow in the order of their criterion at that point.
    n_bins : int, default=2
        How many bins each feature is cut into, at most 100. A feature that fills only one is
        ranked after the others.
    binning : {"frequency", "width"}, default="frequency"
        Bins hold equally many rows, as far as ties allow, or equal parts of the feature's range.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        Falls evenly from 1 along `order_`, as the method only ranks. 0 for a constant feature.

    References
    ----------
    J. Lee and D.-W. Kim, "SCLS: Multi-Label Feature Selection Based on Scalable Criterion for
    Large Label Set", Pattern Recognition 66, 2017.

    Examples
    --------
    Feature 1 is a copy of feature 0, so it comes last.

    >>> from wrapfs import SCLS
    >>> X = [[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]]
    >>> Y = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> SCLS().fit(X, Y).order_
    array([0, 2, 1])
    """

    def _score_states(self, states: Matrix, Y: Array) -> Array:
        information = Information(states, Y)
        merit = relevance(information)
        entropies = information.entropies()
        # R (1 - sum_s I(f; s) / H(f)) = R - sum_s I(f; s) R / H(f)
        rate = np.divide(merit, entropies, out=np.zeros_like(merit), where=entropies > 0)
        return self._greedy(
            merit, lambda s: rate * information.with_variable(information.feature(s))
        )
