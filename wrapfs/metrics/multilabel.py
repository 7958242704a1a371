"""Multi-label metrics under both conventions. A metric with nothing to average is NaN."""

import numpy as np

from wrapfs.arrays import Array


def evaluate(Y: Array, scores: Array, predicted: Array) -> dict[str, dict[str, float]]:
    """Return all metrics, by convention and name, from arrays of shape (n_rows, n_labels)."""
    Y = Y.astype(bool)
    set_values = set_metrics(Y, predicted.astype(bool))
    row_values = _row_metrics(Y, scores)
    mixed = _mixed(Y)
    auc = _label_auc(Y, scores)
    return {
        "standard": {
            **set_values,
            **{name: _mean(values[mixed]) for name, values in row_values.items()},
            "macro_auc": _mean(auc),
        },
        "paper": {
            **set_values,
            **{name: _mean(values) for name, values in row_values.items()},
            "macro_auc": float(auc.sum() / Y.shape[1]),
        },
    }


def average_precision(Y: Array, scores: Array) -> float:
    """Return average precision alone, under the standard convention."""
    Y = Y.astype(bool)
    precision = _row_precision(*_ranks(Y, scores))
    return _mean(precision[_mixed(Y)])


def macro_auc(Y: Array, scores: Array) -> float:
    """Return macro-AUC alone, under the standard convention."""
    return _mean(_label_auc(Y.astype(bool), scores))


def _mean(values: Array) -> float:
    return float(values.mean()) if values.size else float("nan")


def _mixed(Y: Array) -> Array:
    """Mark the rows that have both relevant and irrelevant entries."""
    return np.asarray(Y.any(axis=1) & ~Y.all(axis=1))


def _ranks(Y: Array, scores: Array) -> tuple[Array, Array, Array]:
    """Sort each row by falling score, and describe each entry in that order.

    Returns whether it is relevant, how many entries score at least as high, and how many of those
    are relevant.
    """
    order = np.argsort(-scores, axis=1)
    relevant = np.take_along_axis(Y, order, axis=1)
    ordered = np.take_along_axis(scores, order, axis=1)
    rank = np.broadcast_to(np.arange(1, Y.shape[1] + 1), Y.shape)
    hits = relevant.cumsum(axis=1)
    tied_with_next = ordered[:, :-1] == ordered[:, 1:]
    if tied_with_next.any():
        # Tied entries all take the rank, and the hits, of the last among them.
        rank = rank.copy()
        rank[:, :-1][tied_with_next] = Y.shape[1]
        rank = np.minimum.accumulate(rank[:, ::-1], axis=1)[:, ::-1]
        hits = np.take_along_axis(hits, rank - 1, axis=1)
    return relevant, rank, hits


def _row_precision(relevant: Array, rank: Array, hits: Array) -> Array:
    n_relevant = hits[:, -1]
    # precision = mean of hits_j / rank_j, over the relevant entries j
    return (relevant * hits / rank).sum(axis=1) / np.maximum(n_relevant, 1)


def _misordered(relevant: Array, rank: Array, hits: Array) -> Array:
    """Return each row's share of (relevant, irrelevant) pairs that are tied or in wrong order."""
    n_relevant = hits[:, -1]
    n_pairs = n_relevant * (relevant.shape[1] - n_relevant)
    # rank_j - hits_j irrelevant entries score at least as high as entry j.
    return (relevant * (rank - hits)).sum(axis=1) / np.maximum(n_pairs, 1)


def _row_metrics(Y: Array, scores: Array) -> dict[str, Array]:
    relevant, rank, hits = _ranks(Y, scores)
    return {
        # the share of irrelevant labels among those tied at the top
        "one_error": 1 - hits[:, 0] / rank[:, 0],
        "ranking_loss": _misordered(relevant, rank, hits),
        "average_precision": _row_precision(relevant, rank, hits),
        # (the worst rank of a relevant label - 1) / n_labels
        "coverage": (relevant * (rank - 1)).max(axis=1) / Y.shape[1],
    }


def _label_auc(Y: Array, scores: Array) -> Array:
    """Return the AUC of each label that has both classes."""
    mixed = _mixed(Y.T)
    Y = Y.T[mixed]
    scores = scores.T[mixed]
    wrong_or_tied = _misordered(*_ranks(Y, scores))
    right_or_tied = _misordered(*_ranks(Y, -scores))
    # AUC = right + tied / 2, as shares of the (positive, negative) pairs
    return (1 - wrong_or_tied + right_or_tied) / 2


def set_metrics(Y: Array, predicted: Array) -> dict[str, float]:
    """Return the metrics of predicted label sets, from two boolean matrices."""
    wrong = predicted != Y
    # F1 = 2 TP / (2 TP + FP + FN): micro sums the counts over the labels, macro averages the F1
    doubled_hits = 2 * (Y & predicted).sum(axis=0)
    sizes = doubled_hits + wrong.sum(axis=0)
    occurs = sizes > 0  # the label is present or predicted
    return {
        "hamming_loss": float(wrong.mean()),
        "micro_f1": float(doubled_hits.sum() / sizes.sum()) if occurs.any() else float("nan"),
        "macro_f1": _mean(doubled_hits[occurs] / sizes[occurs]),
        "subset_accuracy": float((~wrong.any(axis=1)).mean()),
    }


def example_accuracy(Y: Array, scores: Array, predicted: Array) -> float:
    hits, n_true, n_predicted = _set_sizes(Y, predicted, axis=1)
    # |Y and Z| / |Y or Z|
    return _mean_share(hits, n_true + n_predicted - hits, n_true + n_predicted)


def example_precision(Y: Array, scores: Array, predicted: Array) -> float:
    hits, n_true, n_predicted = _set_sizes(Y, predicted, axis=1)
    return _mean_share(hits, n_predicted, n_true + n_predicted)


def example_recall(Y: Array, scores: Array, predicted: Array) -> float:
    hits, n_true, n_predicted = _set_sizes(Y, predicted, axis=1)
    return _mean_share(hits, n_true, n_true + n_predicted)


def example_f1(Y: Array, scores: Array, predicted: Array) -> float:
    hits, n_true, n_predicted = _set_sizes(Y, predicted, axis=1)
    return _mean_share(2 * hits, n_true + n_predicted, n_true + n_predicted)


def micro_auc(Y: Array, scores: Array, predicted: Array) -> float:
    """Return the AUC of all pairs of a row and a label, pooled."""
    return macro_auc(Y.reshape(-1, 1), scores.reshape(-1, 1))


def precision_at(k: int, Y: Array, scores: Array, predicted: Array) -> float:
    """Return the mean number of relevant labels among a row's k best, over k.

    Labels that tie for the last of those places count in proportion.
    """
    places = min(k, Y.shape[1])
    last = np.partition(scores, -places, axis=1)[:, [-places]]
    above = scores > last
    tied = scores == last
    chance = (places - above.sum(axis=1)) / tied.sum(axis=1)  # that a tied label gets a place
    hits = np.logical_and(Y, above).sum(axis=1) + chance * np.logical_and(Y, tied).sum(axis=1)
    return _mean(hits / k)


def per_label(Y: Array, scores: Array, predicted: Array) -> dict[str, Array]:
    """Return each label's metrics. One that would divide by zero is NaN."""
    Y = Y.astype(bool)
    hits, n_true, n_predicted = _set_sizes(Y, predicted, axis=0)
    auc = np.full(Y.shape[1], np.nan)
    auc[_mixed(Y.T)] = _label_auc(Y, scores)
    with np.errstate(invalid="ignore"):
        return {
            "positives": n_true,
            "precision": hits / n_predicted,
            "recall": hits / n_true,
            "f1": 2 * hits / (n_true + n_predicted),
            "auc": auc,
        }


def _set_sizes(Y: Array, predicted: Array, axis: int) -> tuple[Array, Array, Array]:
    """Count, along an axis, the entries that are both true and predicted, true, and predicted."""
    return np.logical_and(Y, predicted).sum(axis), Y.sum(axis), predicted.sum(axis)


def _mean_share(parts: Array, wholes: Array, both_sizes: Array) -> float:
    """Return the mean of parts / wholes over the rows.

    A row whose true and predicted sets are both empty counts 1. Any other 0 / 0 counts 0.
    """
    return _mean(np.where(both_sizes == 0, 1.0, parts / np.maximum(wholes, 1)))
