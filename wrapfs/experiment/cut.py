"""Turn scores into labels at one cut, and find the cut that is best for F1."""

import numpy as np

from wrapfs.arrays import Array


def top_labels(scores: Array, frequencies: Array) -> Array:
    """Mark the best-scoring label of each row. The most frequent label wins a tie."""
    is_best = scores == scores.max(axis=1, keepdims=True)
    best = np.where(is_best, frequencies, -1).argmax(axis=1)
    return np.arange(scores.shape[1]) == best[:, np.newaxis]


def best_cut(scores: Array, Y: Array, given: Array) -> float | None:
    """Return the cut with the best micro-F1, or None if the scores allow no choice.

    The labels marked in `given` are predicted at any cut. The cut lies halfway between two scores.
    """
    levels = np.unique(scores[np.isfinite(scores)])
    if len(levels) < 2 or not Y.any():
        return None
    cuts = levels[:-1] / 2 + levels[1:] / 2
    scores = np.where(given, np.inf, scores)
    n_predicted = _count_above(scores.ravel(), cuts)
    n_hits = _count_above(scores[Y == 1], cuts)
    f1 = 2 * n_hits / (n_predicted + np.count_nonzero(Y))
    best = cuts[f1 == f1.max()]
    return float(best[len(best) // 2])


def _count_above(values: Array, cuts: Array) -> Array:
    return len(values) - np.searchsorted(np.sort(values), cuts, side="right")
