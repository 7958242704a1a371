"""From a label matrix, or from the labels that each row lists, to a multi-label data set."""

from collections.abc import Collection, Hashable, Sequence

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.data.dataset import Dataset
from wrapfs.data.notes import listed, missing_values

BOTH_NEGATIVES = "expected labels of 0 and 1, or of -1 and +1; with all three, some may be unknown"


def multilabel_dataset(
    name: str,
    X: Matrix,
    feature_names: Sequence[str],
    y: Array,
    label_names: Sequence[str],
    notes: Sequence[str] = (),
) -> Dataset:
    notes = [*notes, *missing_values(X)]
    if empty := [label_names[index] for index in np.flatnonzero(~y.any(axis=0)).tolist()]:
        notes.append(f"labels with no positive row: {listed(empty)}")
    return Dataset(name, X, y, tuple(feature_names), tuple(label_names), notes=tuple(notes))


def indicators(rows: Sequence[Collection[Hashable]], labels: Sequence[Hashable]) -> Array:
    """The int8 matrix with a 1 wherever a row lists a label."""
    position = {label: index for index, label in enumerate(labels)}
    y = np.zeros((len(rows), len(labels)), dtype=np.int8)
    for target, row in zip(y, rows, strict=True):
        target[[position[label] for label in row]] = 1
    return y
