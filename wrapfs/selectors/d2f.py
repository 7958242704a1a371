"""Multi-label feature selection by interaction information."""

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.information import Information
from wrapfs.params import parameters
from wrapfs.selectors.criterion import Criterion, relevance


@parameters
class D2F(Criterion):
    """Choose greedily by relevance, less what the chosen features already tell of each label.

    For a label matrix. Each step maximises ``sum_l I(f; l) - sum_s sum_l I(f; s; l)``, over labels
    l and chosen features s, where ``I(f; s; l) = I(f; l) - I(f; l | s)``.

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
    J. Lee and D.-W. Kim, "Mutual Information-Based Multi-Label Feature Selection Using
    Interaction Information", Expert Systems with Applications 42(4), 2015.

    Examples
    --------
    Feature 1 is a copy of feature 0, so it comes last.

    >>> from wrapfs import D2F
    >>> X = [[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]]
    >>> Y = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> D2F().fit(X, Y).order_
    array([0, 2, 1])
    """

    def _score_states(self, states: Matrix, Y: Array) -> Array:
        information = Information(states, Y)
        merit = relevance(information)
        return self._greedy(merit, lambda s: information.interaction(information.feature(s)))
