"""Minimum redundancy, maximum relevance."""

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.information import Information
from wrapfs.numerics.linalg import dense
from wrapfs.params import parameters
from wrapfs.selectors.base import Selector
from wrapfs.selectors.bins import states
from wrapfs.selectors.columns import means_and_variances, range_scaled
from wrapfs.selectors.criterion import greedy_scores

_MIN_GREEDY_STEPS = 200  # the search chooses this many features, even if fewer are asked for


@parameters
class MRMR(Selector):
    """Choose greedily the feature that tells most of the class, less its mean redundancy.

    The difference criterion of Peng, Long and Ding. Features are cut into three states at their
    mean plus and minus one standard deviation. Counts that are mostly zero, whether stored sparse
    or not, are cut into absent and present instead, but for a column that is never absent.

    Parameters
    ----------
    n_features_to_select : int, default=10
        How many of the best features `transform` keeps. The greedy search runs this far, and at
        least to 200. The remaining features follow in the order of their criterion at that point.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        Falls evenly from 1 along `order_`, as the method only ranks. 0 for a constant feature.

    References
    ----------
    H. Peng, F. Long and C. Ding, "Feature Selection Based on Mutual Information: Criteria of
    Max-Dependency, Max-Relevance, and Min-Redundancy", IEEE Transactions on Pattern Analysis and
    Machine Intelligence 27(8), pp. 1226-1238, 2005.

    Examples
    --------
    Feature 1 is a copy of feature 0, so it comes last.

    >>> from wrapfs import MRMR
    >>> X = [[1, 1, 0], [0, 0, 1], [0, 0, 0]]
    >>> MRMR().fit(X, ["a", "b", "c"]).order_
    array([0, 2, 1])
    """

    def _score(self, X: Matrix, y: Array) -> Array:
        information = Information(_discretise(X))
        _, classes = np.unique(y, return_inverse=True)
        # I(f; y) - mean_s I(f; s), over the chosen features s
        return greedy_scores(
            information.with_variable(classes),
            lambda s: information.with_variable(information.feature(s)),
            max(self.n_features_to_select, _MIN_GREEDY_STEPS),
            mean=True,
        )


def _discretise(X: Matrix) -> Matrix:
    """Return each value's state: 0, 1 or 2."""
    by_presence = _is_cut_by_presence(X)
    X = range_scaled(X)
    mean, variance = means_and_variances(X)
    # The cuts are mean - std and mean + std, widened so that a value on one is in the middle state.
    half_width = np.sqrt(variance) * (1 + 1e-9)
    low = np.where(by_presence, 0, mean - half_width)
    high = np.where(by_presence, 0, mean + half_width)
    return states(X, np.array([np.nextafter(low, -np.inf), high]))


def _is_cut_by_presence(X: Matrix) -> Array:
    """Mark the columns that contain a zero if X holds mostly-zero counts, and otherwise none."""
    n, m = X.shape
    values = X.data if sparse.issparse(X) else X
    mostly_zero = np.count_nonzero(values) < n * m / 2
    if mostly_zero and (values == abs(values.round())).all():  # whole and not negative
        return dense(X.min(axis=0)).ravel() == 0
    return np.zeros(m, dtype=bool)
