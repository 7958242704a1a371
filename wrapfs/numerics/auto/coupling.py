"""What the scores of a row's other labels say about each label."""

import numpy as np

from wrapfs.arrays import Array

_SMOOTHING = 5  # rows


class Coupling:
    """The evidence for label j is the sum over k != j of (score_k - frequency_k) P(j | k).

    It is given in standard deviations of label j.
    """

    def __init__(self, Y: Array, frequencies: Array) -> None:
        self._means = Y.mean(axis=0)
        self._deviations = np.sqrt(frequencies * (1 - frequencies))
        # P(j | k) = together_kj / counts_k
        self._counts = Y.sum(axis=0) + _SMOOTHING
        self._together = Y.T @ Y
        np.fill_diagonal(self._together, 0)

    def __call__(self, scores: Array) -> Array:
        return (scores - self._means) / self._counts @ self._together / self._deviations

    def left_out(self, scores: Array, Y: Array) -> Array:
        """Return the evidence for training rows, each without its own labels Y in the counts."""
        weights = (scores - self._means) / (self._counts - Y)
        own = weights * Y
        # The row itself added y_k y_j to together_kj.
        own_share = Y * (own.sum(axis=1, keepdims=True) - own)
        return (weights @ self._together - own_share) / self._deviations
