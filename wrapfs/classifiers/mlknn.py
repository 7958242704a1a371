"""ML-kNN."""

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import CUT, MultiLabelClassifier
from wrapfs.numerics.neighbours import nearest
from wrapfs.params import Count, Positive, parameters


@parameters
class MLkNN(MultiLabelClassifier):
    """Bayes' rule on how many of a row's k nearest neighbours have a label (Zhang and Zhou).

    A label's score is its posterior probability, minus 0.5.

    Parameters
    ----------
    k : int, default 10
        Neighbours, by Euclidean distance; all the other rows, if there are fewer.
    smoothing : float, default 1
    as_published : bool, default False
        Repeat two faults of scikit-multilearn 0.2.0, which the WRAP paper's figures match: a
        training row is its own neighbour, and the score is the unnormalised prior times
        likelihood, whose sign says nothing.

    Examples
    --------
    >>> model = MLkNN(k=1).fit([[0], [1], [10], [11]], [[1, 0], [0, 1], [1, 0], [0, 1]])
    >>> model.decision_function([[0.1]]) + 0.5
    array([[0.25, 0.75]])
    """

    k: Count = 10
    smoothing: Positive = 1.0
    as_published: bool = False

    def _counts(self, queries: Matrix | None) -> Array:
        """For each query and label, the number of neighbours that have the label."""
        n = (self._rows if queries is None else queries).shape[0]
        counts = np.zeros((n, self._labels.shape[1]), dtype=np.int32)
        if self._k:
            for neighbour in nearest(self._rows, queries, self._k).T:
                counts += self._labels[neighbour]
        return counts

    def _fit(self, X: Matrix, Y: Array) -> None:
        (n, n_labels), s = Y.shape, self.smoothing
        self._rows, self._labels = X.copy(), Y.astype(np.int8)
        self._k = k = min(self.k, n if self.as_published else n - 1)
        counts = self._counts(X if self.as_published else None)
        shape = (2, k + 1, n_labels)  # by the row's own class, its count and the label
        cells = np.ravel_multi_index((self._labels, counts, np.arange(n_labels)), shape)
        tally = np.bincount(cells.ravel(), minlength=2 * (k + 1) * n_labels).reshape(shape)
        sizes = tally.sum(axis=1, keepdims=True)
        self._joint = (s + sizes) / (2 * s + n) * (s + tally) / (s * (k + 1) + sizes)

    def _scores_and_labels(self, X: Matrix) -> tuple[Array, Array]:
        without, having = self._joint[:, self._counts(X), np.arange(self._labels.shape[1])]
        if self.as_published:
            return having, having >= without
        scores = having / (having + without) - CUT
        return scores, scores > 0

    def _scores(self, X: Matrix) -> Array:
        return self._scores_and_labels(X)[0]
