"""Mutual information maximisation."""

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.information import Information
from wrapfs.params import parameters
from wrapfs.selectors.criterion import Criterion, relevance


@parameters
class MIM(Criterion):
    """Score each feature by its mutual information with the labels, summed over them.

    The usual baseline for a label matrix. It ignores redundancy between features.

    Parameters
    ----------
    n_features_to_select : int, default=10
        How many of the best features `transform` keeps.
    n_bins : int, default=2
        How many bins each feature is cut into, at most 100. A feature that fills only one is
        ranked after the others.
    binning : {"frequency", "width"}, default="frequency"
        Bins hold equally many rows, as far as ties allow, or equal parts of the feature's range.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        ``sum_l I(f; l)``, in bits.

    References
    ----------
    D. D. Lewis, "Feature Selection and Feature Extraction for Text Categorization", Workshop on
    Speech and Natural Language, pp. 212-217, 1992.

    Examples
    --------
    Each feature tells all of one label: one bit.

    >>> from wrapfs import MIM
    >>> X = [[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]]
    >>> Y = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> MIM().fit(X, Y).scores_
    array([1., 1., 1.])
    """

    def _score_states(self, states: Matrix, Y: Array) -> Array:
        return relevance(Information(states, Y)).round(12)  # so that ties are exact
