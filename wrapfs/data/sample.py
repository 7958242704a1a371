"""A stratified sample of a data set's rows, the same every time."""

from dataclasses import replace

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.dataset import Dataset
from wrapfs.data.target import LABEL_SETS, Target
from wrapfs.errors import InputError
from wrapfs.notes import Note

_SEED = 0


def sample_rows(data: Dataset, size: int) -> Dataset:
    """Return `size` rows in their original order. The class tree stays whole."""
    n_rows = len(data.y)
    if size > n_rows:
        raise InputError(f"{data.name}: cannot sample {size:,} rows from {n_rows:,}")
    if size == n_rows:
        return data
    random = np.random.RandomState(_SEED)  # Unlike Generator's, its stream never changes.
    target = data.target
    has_several_labels = target.kind == LABEL_SETS and len(target.names) > 1
    choose = _by_labels if has_several_labels else _by_class
    rows = np.sort(choose(target.y, size, random))
    text = f"a stratified sample of {size:,} of the {n_rows:,} rows"
    if lost := _n_with_rows(target) - _n_with_rows(target.take(rows)):
        text += f"; {target.plural} that it leaves without rows: {lost}"
    return replace(data._take(rows, Note("sample", text)), sample_of=n_rows)


def _n_with_rows(target: Target) -> int:
    return int(target.strata().any(axis=0).sum())


def _by_class(y: Array, size: int, random: np.random.RandomState) -> Array:
    """Choose a row of every class while there is room, and then its share, by Webster's method."""
    order = random.permutation(len(y))
    _, classes, counts = np.unique(y.ravel()[order], return_inverse=True, return_counts=True)
    rank = np.empty(len(y))  # How many rows of its class precede each row.
    rank[np.argsort(classes, kind="stable")] = np.concatenate([np.arange(n) for n in counts])
    share_taken = (rank + 0.5) / counts[classes]
    by_priority = np.lexsort((share_taken, rank > 0))
    return order[by_priority[:size]]


def _by_labels(y: Array, size: int, random: np.random.RandomState) -> Array:
    """Choose rows by iterative stratification, and random ones where it misses `size`."""
    from iterstrat.ml_stratifiers import IterativeStratification

    shares = np.array([size, len(y) - size]) / len(y)
    order = random.permutation(len(y))
    side = IterativeStratification(y[order].astype(bool), shares, random)
    return order[np.argsort(side, kind="stable")[:size]]
