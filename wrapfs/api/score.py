"""`wrapfs.score`."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array
from wrapfs.data.in_memory.targets import label_matrix
from wrapfs.errors import InputError, unknown
from wrapfs.metrics import (
    CONVENTIONS,
    MULTILABEL_METRICS,
    OPTIONAL_MULTILABEL_METRICS,
    multilabel,
    precision_at,
)


def score(
    Y: Any,
    scores: Any,
    predictions: Any,
    *,
    convention: Literal["standard", "paper"] = "standard",
    k: int | Sequence[int] = (1, 3, 5),
) -> dict[str, float]:
    """Compute every multi-label metric, as a run does for each fold.

    Parameters
    ----------
    Y : array, sparse matrix or data frame of shape (n_rows, n_labels)
        The true labels, as 0/1, -1/+1 or booleans.
    scores : array, sparse matrix or data frame of shape (n_rows, n_labels)
        Higher for a label that is more likely. Only their order counts.
    predictions : array, sparse matrix or data frame of shape (n_rows, n_labels)
        The predicted labels, in the same form as `Y`.
    convention : {"standard", "paper"}, default="standard"
        What becomes of rows with no label or every label, and of labels with one class.
    k : int or sequence of int, default=(1, 3, 5)
        Each gives a precision at k, under a name such as ``precision_at_3``.

    Returns
    -------
    dict
        Each metric's value by its name. One with nothing to average is NaN.

    Raises
    ------
    InputError
        If the shapes differ, data frames name their columns differently, or a score is NaN.

    Examples
    --------
    >>> from wrapfs import score
    >>> values = score([[1, 0], [0, 1]], [[0.9, 0.2], [0.6, 0.4]], [[1, 0], [1, 0]])
    >>> values["hamming_loss"], values["average_precision"]
    (0.5, 0.75)
    """
    if convention not in CONVENTIONS:
        raise InputError(unknown("convention", convention, CONVENTIONS))
    ks = np.ravel(k).tolist()
    if not all(type(each) is int and each >= 1 for each in ks):
        raise InputError(f"expected k to be whole numbers from 1, not {k!r}")
    given = {"Y": Y, "scores": scores, "predictions": predictions}
    matrices = {name: _matrix(value, name) for name, value in given.items()}
    for name, matrix in matrices.items():
        if matrix.shape != matrices["Y"].shape:
            raise InputError(
                f"expected {name} to have the shape of Y, {matrices['Y'].shape}, not {matrix.shape}"
            )
        _require_same_order(Y, given[name], name)
    if np.isnan(matrices["scores"]).any():
        row, column = np.argwhere(np.isnan(matrices["scores"]))[0]
        raise InputError(f"scores is NaN in row {row}, column {column}")
    truth = label_matrix(matrices["Y"], "Y")
    predicted = label_matrix(matrices["predictions"], "predictions")
    values = multilabel.evaluate(truth, matrices["scores"], predicted)[convention]
    optional = [*OPTIONAL_MULTILABEL_METRICS, *map(precision_at, ks)]
    for metric in optional:
        assert metric.function
        values[metric.name] = metric.function(truth, matrices["scores"], predicted)
    return {m.name: values[m.name] for m in (*MULTILABEL_METRICS, *optional)}


def _matrix(value: Any, name: str) -> Array:
    expected = f"expected {name} to be a matrix of numbers, of shape (n_rows, n_labels)"
    try:
        matrix = np.asarray(value.toarray() if sparse.issparse(value) else value, dtype=float)
    except (TypeError, ValueError):
        raise InputError(expected) from None
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"{expected}, found shape {matrix.shape}")
    return matrix


def _require_same_order(Y: Any, other: Any, name: str) -> None:
    """Refuse two frames whose rows or columns are in different orders."""
    if not (hasattr(Y, "axes") and hasattr(other, "axes")):
        return
    for what, ours, theirs in zip(("rows", "columns"), Y.axes, other.axes, strict=True):
        if set(ours) == set(theirs) and not ours.equals(theirs):
            raise InputError(
                f"Y and {name} have the same {what} in different orders; give "
                f"{name}.reindex_like(Y), or {name}.to_numpy() to pair them by position"
            )
