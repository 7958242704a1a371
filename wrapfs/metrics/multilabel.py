"""Multi-label metrics under both conventions. A metric with nothing to average is NaN."""

import numpy as np

from wrapfs.arrays import Array


def evaluate(Y: Array, scores: Array, predicted: Array) -> dict[str, dict[str, float]]:
    """All metrics, by convention and name, from three arrays of shape (n_rows, n_labels)."""
    Y = Y.astype(bool)
    of_sets = set_metrics(Y, predicted.astype(bool))
    of_rows, mixed = _row_metrics(Y, scores), _mixed(Y)
    auc = _label_auc(Y, scores)
    return {
        "standard": {
            **of_sets,
            **{name: _mean(values[mixed]) for name, values in of_rows.items()},
            "macro_auc": _mean(auc),
        },
        "paper": {
            **of_sets,
            **{name: _mean(values) for name, values in of_rows.items()},
            "macro_auc": float(auc.sum() / Y.shape[1]),
        },
    }


def average_precision(Y: Array, scores: Array) -> float:
    """Average precision alone, under the standard convention."""
    Y = Y.astype(bool)
    return _mean(_row_precision(*_ranks(Y, scores))[_mixed(Y)])


def macro_auc(Y: Array, scores: Array) -> float:
    """Macro-AUC alone, under the standard convention."""
    return _mean(_label_auc(Y.astype(bool), scores))


def _mean(values: Array) -> float:
    return float(values.mean()) if values.size else float("nan")


def _mixed(Y: Array) -> Array:
    """The rows that have both relevant and irrelevant entries."""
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
        rank = rank.copy()
        rank[:, :-1][tied_with_next] = Y.shape[1]
        rank = np.minimum.accumulate(rank[:, ::-1], axis=1)[:, ::-1]
        hits = np.take_along_axis(hits, rank - 1, axis=1)
    return relevant, rank, hits


def _row_precision(relevant: Array, rank: Array, hits: Array) -> Array:
    return (relevant * hits / rank).sum(axis=1) / np.maximum(hits[:, -1], 1)


def _misordered(relevant: Array, rank: Array, hits: Array) -> Array:
    """Per row, the share of (relevant, irrelevant) pairs that are tied or the wrong way round."""
    pairs = hits[:, -1] * (relevant.shape[1] - hits[:, -1])
    return (relevant * (rank - hits)).sum(axis=1) / np.maximum(pairs, 1)


def _row_metrics(Y: Array, scores: Array) -> dict[str, Array]:
    relevant, rank, hits = _ranks(Y, scores)
    return {
        "one_error": 1 - hits[:, 0] / rank[:, 0],
        "ranking_loss": _misordered(relevant, rank, hits),
        "average_precision": _row_precision(relevant, rank, hits),
        "coverage": (relevant * (rank - 1)).max(axis=1) / Y.shape[1],
    }


def _label_auc(Y: Array, scores: Array) -> Array:
    """The AUC of each label that has both classes."""
    mixed = _mixed(Y.T)
    Y, scores = Y.T[mixed], scores.T[mixed]
    # A tie is an error in both directions, so it cancels to one half.
    return (1 - _misordered(*_ranks(Y, scores)) + _misordered(*_ranks(Y, -scores))) / 2


def set_metrics(Y: Array, predicted: Array) -> dict[str, float]:
    """The metrics of predicted label sets, from two boolean matrices."""
    wrong = predicted != Y
    doubled_hits = 2 * (Y & predicted).sum(axis=0)
    sizes = doubled_hits + wrong.sum(axis=0)
    return {
        "hamming_loss": float(wrong.mean()),
        "micro_f1": float(doubled_hits.sum() / sizes.sum()) if sizes.any() else float("nan"),
        "macro_f1": _mean(doubled_hits[sizes > 0] / sizes[sizes > 0]),
        "subset_accuracy": float((~wrong.any(axis=1)).mean()),
    }
