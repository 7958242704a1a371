"""What the scores of a row's other labels say about each label."""

import numpy as np

from wrapfs.arrays import Array
from wrapfs.numerics.groups import Groups

_SMOOTHING = 5  # rows


class Coupling:
    """The evidence for label j is the sum over k != j of (score_k - frequency_k) P(j | k).

    It is given in standard deviations of label j. With `n_sources`, k runs over that many first
    labels only.
    """

    def __init__(self, Y: Array, frequencies: Array, n_sources: int | None = None) -> None:
        self._sources = slice(n_sources)
        self._means = Y.mean(axis=0)
        self._deviations = np.sqrt(frequencies * (1 - frequencies))
        # P(j | k) = together_kj / counts_k
        self._counts = Y.sum(axis=0) + _SMOOTHING
        self._together = Y[:, self._sources].T @ Y
        np.fill_diagonal(self._together, 0)

    def __call__(self, scores: Array) -> Array:
        weights = (scores - self._means) / self._counts
        return weights[:, self._sources] @ self._together / self._deviations

    def left_out(self, scores: Array, Y: Array, groups: Groups) -> Array:
        """Return the evidence for training rows, each without its group's labels in the counts."""
        in_group = groups.sums(Y)
        weights = (scores - self._means) / (self._counts - in_group)
        weights[:, len(self._together) :] = 0
        # The group itself added Y_g'Y_g to `together`, but for the diagonal.
        own_share = _times_group_products(weights, Y, groups) - weights * in_group
        return (weights[:, self._sources] @ self._together - own_share) / self._deviations


def _times_group_products(weights: Array, Y: Array, groups: Groups) -> Array:
    """Return each row of `weights` times Y_g'Y_g, for the row's group g."""
    if groups.are_single:
        return Y * (weights * Y).sum(axis=1, keepdims=True)
    result = np.empty_like(weights)
    for batch in groups.batches():
        labels = Y[batch]
        if batch.shape[1] < Y.shape[1]:
            result[batch] = (weights[batch] @ labels.swapaxes(1, 2)) @ labels
        else:
            result[batch] = weights[batch] @ (labels.swapaxes(1, 2) @ labels)
    return result
