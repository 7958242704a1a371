"""Scalings that compare the shapes of rows, whatever their sizes, as a correlation does."""

import numpy as np
from scipy.special import ndtri
from sklearn.preprocessing import normalize

from wrapfs.arrays import Array

_MAX_ROWS = 3000  # that the principal components are found from
_MAX_SCORE = 3


class Profiles:
    """The normal scores of the features' ranks, as rows of unit length: plain, and whitened.

    Whitening multiplies by (I + C / c)^-1/2, for the covariance C and its mean eigenvalue c. It
    shrinks the few directions that many features share, and hardly changes the others.
    """

    def __init__(self, ranks: Array) -> None:
        """Fit to rows in random order, whose `ranks` lie between 0 and 1."""
        scores = _normal_scores(ranks[:_MAX_ROWS])
        self._mean = scores.mean(axis=0)
        _, lengths, self._axes = np.linalg.svd(scores - self._mean, full_matrices=False)
        mean_square = np.sum(lengths**2) / ranks.shape[1] or 1.0
        self._shrinkage = 1 - (1 + lengths**2 / mean_square) ** -0.5

    def __call__(self, ranks: Array) -> dict[str, Array]:
        scores = _normal_scores(ranks) - self._mean
        whitened = scores - (scores @ self._axes.T * self._shrinkage) @ self._axes
        return {"profile": normalize(scores), "whitened profile": normalize(whitened)}


def _normal_scores(ranks: Array) -> Array:
    return ndtri(ranks).clip(-_MAX_SCORE, _MAX_SCORE)
