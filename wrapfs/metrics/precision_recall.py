"""Metrics of the precision-recall curve, as the work on label hierarchies reports them.

They depend only on the order of the scores. One with nothing to average is NaN.
"""

import numpy as np

from wrapfs.arrays import Array


def pooled_average_precision(Y: Array, scores: Array, predicted: Array) -> float:
    """Return the average precision of all pairs of a row and a label, pooled."""
    return _average_precision(Y.astype(bool).ravel(), scores.ravel())


def macro_average_precision(Y: Array, scores: Array, predicted: Array) -> float:
    """Return the mean average precision of the labels that have a positive row."""
    present = Y.any(axis=0)
    labels = zip(Y.T[present].astype(bool), scores.T[present], strict=True)
    values = [_average_precision(relevant, own) for relevant, own in labels]
    return float(np.mean(values)) if values else float("nan")


def _average_precision(relevant: Array, scores: Array) -> float:
    """Return the mean precision at the score of each relevant entry. Ties count as higher."""
    if not relevant.any():
        return float("nan")
    cuts = np.sort(scores[relevant])
    hits = len(cuts) - np.searchsorted(cuts, cuts)
    n_predicted = len(scores) - np.searchsorted(np.sort(scores), cuts)
    return float(np.mean(hits / n_predicted))


def fmax(Y: Array, scores: Array, predicted: Array) -> float:
    """Return the best F1 that one cut for all labels gives, over the rows that have a label.

    Precision is averaged over the rows that predict something, and recall over all of them.
    """
    labelled = Y.any(axis=1)
    if not labelled.any():
        return float("nan")
    order = np.argsort(-scores[labelled], axis=1)
    relevant = np.take_along_axis(Y[labelled].astype(bool), order, axis=1)
    falling = np.take_along_axis(scores[labelled], order, axis=1)
    # Lowering the cut past irrelevant entries alone cannot help, so the other scores are the cuts.
    cuts = np.unique(falling[relevant])
    n_cuts_reached = np.searchsorted(cuts, falling, side="right")

    def totals(gains: Array, reached: Array) -> Array:
        """Sum the gains of the entries that are predicted, at each cut from the lowest up."""
        by_cut = np.bincount(reached.ravel(), gains.ravel(), len(cuts) + 1)
        return np.cumsum(by_cut[::-1])[::-1][1:]

    hits = relevant.cumsum(axis=1)
    # A row's precision is the sum of the changes that each further prediction makes to it.
    changes = np.diff(hits / np.arange(1, Y.shape[1] + 1), axis=1, prepend=0)
    n_predicting = totals(np.ones(len(hits)), n_cuts_reached[:, 0])
    precision = totals(changes, n_cuts_reached) / n_predicting
    recall = totals(relevant / hits[:, -1:], n_cuts_reached) / len(hits)
    return float(np.max(2 * precision * recall / (precision + recall)))
