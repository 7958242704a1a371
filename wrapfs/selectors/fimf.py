"""Fast multi-label feature selection by information-theoretic ranking."""

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.information import Information
from wrapfs.params import Count, parameters
from wrapfs.selectors.criterion import Criterion, relevance


@parameters
class FIMF(Criterion):
    """Score each feature by what it tells of the labels, less what it tells of two at once.

    For a label matrix: ``sum_l I(f; l) - sum_{a<b} I(f; a; b)``, over labels l, a and b, where
    ``I(f; a; b) = I(f; a) - I(f; a | b)``. It ignores redundancy between features.

    Parameters
    ----------
    n_features_to_select : int, default=10
        How many of the best features `transform` keeps.
    n_bins : int, default=2
        How many bins each feature is cut into, at most 100. A feature that fills only one is
        ranked after the others.
    binning : {"frequency", "width"}, default="frequency"
        Bins hold equally many rows, as far as ties allow, or equal parts of the feature's range.
    n_paired_labels : int or None, default=None
        Take the pairs among only this many labels, those of highest entropy. None takes all.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The criterion, in bits. It may be negative.

    References
    ----------
    J. Lee and D.-W. Kim, "Fast Multi-Label Feature Selection Based on Information-Theoretic
    Feature Ranking", Pattern Recognition 48(9), 2015.

    Examples
    --------
    The two labels are the same, so the bit that feature 1 tells of them counts once.

    >>> from wrapfs import FIMF
    >>> X = [[0, 0], [1, 0], [0, 1], [1, 1]]
    >>> Y = [[0, 0], [0, 0], [1, 1], [1, 1]]
    >>> FIMF().fit(X, Y).scores_
    array([0., 1.])
    """

    n_paired_labels: Count | None = None

    def _score_states(self, states: Matrix, Y: Array) -> Array:
        information = Information(states, Y)
        # The nearer a label is to half of the rows, the higher its entropy.
        by_entropy = np.argsort(abs(Y.mean(axis=0) - 0.5).round(12), kind="stable")
        paired = by_entropy[: self.n_paired_labels]
        pairs = information if len(paired) == Y.shape[1] else Information(states, Y[:, paired])
        return (relevance(information) - pairs.label_interaction()).round(12)
