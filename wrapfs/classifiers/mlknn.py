"""ML-kNN."""

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import CUT
from wrapfs.classifiers.calibrated import Calibrated
from wrapfs.numerics.neighbours import nearest
from wrapfs.params import Count, Positive, parameters
from wrapfs.repeats import group_codes


@parameters
class MLkNN(Calibrated):
    """Bayes' rule on how many of a row's k nearest neighbours have a label.

    A label's score is its posterior probability, minus 0.5. The probabilities are estimated from
    each training row's neighbours outside its own group, as a new row's would be.

    Parameters
    ----------
    k : int, default 10
        The number of neighbours, by Euclidean distance; at most the rows outside the largest group.
    smoothing : float, default 1
        Added to every count from which a probability is estimated.
    as_published : bool, default False
        Whether to repeat two faults of scikit-multilearn 0.2.0, which the WRAP paper's figures
        match: a training row is its own neighbour, and the score is the unnormalised prior times
        likelihood, whose sign says nothing.

    References
    ----------
    Zhang and Zhou, "ML-kNN: a lazy learning approach to multi-label learning", Pattern Recognition
    40(7), 2007.

    Examples
    --------
    >>> from wrapfs import MLkNN
    >>> model = MLkNN(k=1).fit([[0], [1], [10], [11]], [[1, 0], [0, 1], [1, 0], [0, 1]])
    >>> model.decision_function([[0.1]]) + 0.5
    array([[0.25, 0.75]])
    """

    k: Count = 10
    smoothing: Positive = 1.0
    as_published: bool = False

    def _counts(self, queries: Matrix | None, groups: Array | None = None) -> Array:
        """Count each query's neighbours that have each label.

        None queries the training rows, each of which has its neighbours outside its own group.
        """
        n = (self._rows if queries is None else queries).shape[0]
        counts = np.zeros((n, self._labels.shape[1]), dtype=np.int32)
        if self._k:
            for neighbour in nearest(self._rows, queries, self._k, groups).T:
                counts += self._labels[neighbour]
        return counts

    def _fit_in_groups(self, X: Matrix, Y: Array, groups: Array | None) -> None:
        groups = group_codes(X, groups)
        n_rows, n_labels = Y.shape
        s = self.smoothing
        k = min(self.k, n_rows if self.as_published else n_rows - np.bincount(groups).max())
        self._k = k
        self._rows = X.copy()
        self._labels = Y.astype(np.int8)
        counts = self._counts(X) if self.as_published else self._counts(None, groups)
        # tally[b, c, j] = the number of rows with y_j = b and c neighbours that have label j
        shape = (2, k + 1, n_labels)
        cells = np.ravel_multi_index((self._labels, counts, np.arange(n_labels)), shape)
        tally = np.bincount(cells.ravel(), minlength=2 * (k + 1) * n_labels).reshape(shape)
        sizes = tally.sum(axis=1, keepdims=True)
        # P(b) = (s + size_b) / (2s + n)
        prior = (s + sizes) / (2 * s + n_rows)
        # P(b, c) = P(b) (s + tally_bc) / (s (k + 1) + size_b)
        self._joint = prior * (s + tally) / (s * (k + 1) + sizes)

    def _scores_and_labels(self, X: Matrix) -> tuple[Array, Array]:
        labels = np.arange(self._labels.shape[1])
        negative, positive = self._joint[:, self._counts(X), labels]
        if self.as_published:
            return positive, positive >= negative
        # P(1 | c) = P(1, c) / (P(1, c) + P(0, c))
        scores = positive / (positive + negative) - CUT
        return scores, scores > 0

    def _is_calibrated(self) -> bool:
        return not self.as_published

    def _probabilities(self, scores: Array) -> Array:
        return scores + CUT

    def _scores(self, X: Matrix) -> Array:
        return self._scores_and_labels(X)[0]
