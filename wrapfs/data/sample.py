"""A stratified sample of a data set's rows, the same every time."""

from dataclasses import replace

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.classes import class_names
from wrapfs.data.dataset import Dataset
from wrapfs.errors import InputError

_SEED = 0


def sample_rows(data: Dataset, size: int) -> Dataset:
    """`size` rows in their original order. The class tree stays whole."""
    n_rows = len(data.y)
    if size > n_rows:
        raise InputError(f"{data.name}: cannot sample {size:,} rows from {n_rows:,}")
    if size == n_rows:
        return data
    random = np.random.RandomState(_SEED)  # Unlike Generator's, its stream never changes.
    choose = _by_labels if data.y.size > n_rows else _by_class
    rows = np.sort(choose(data.y, size, random))
    y = data.y[rows]
    names = class_names(data.hierarchy, y) if data.hierarchy else data.label_names
    note = f"a stratified sample of {size:,} of the {n_rows:,} rows"
    if lost := _n_present(data.y) - _n_present(y):
        what = "classes" if data.hierarchy else "labels"
        note += f"; {what} that it leaves without rows: {lost}"
    n_train = data.n_train and int((rows < data.n_train).sum())
    notes = (*data.notes, note)
    groups = None if data.groups is None else data.groups[rows]
    return replace(
        data,
        X=data.X[rows],
        y=y,
        label_names=names,
        notes=notes,
        n_train=n_train,
        groups=groups,
        sample_of=n_rows,
    )


def _n_present(y: Array) -> int:
    return np.unique(y).size if y.ndim == 1 else int(y.any(axis=0).sum())


def _by_class(y: Array, size: int, random: np.random.RandomState) -> Array:
    """Every class gets a row while there is room, and then its share, by Webster's method."""
    order = random.permutation(len(y))
    _, classes, counts = np.unique(y.ravel()[order], return_inverse=True, return_counts=True)
    rank = np.empty(len(y))  # How many rows of its class precede each row.
    rank[np.argsort(classes, kind="stable")] = np.concatenate([np.arange(n) for n in counts])
    share_taken = (rank + 0.5) / counts[classes]
    by_priority = np.lexsort((share_taken, rank > 0))
    return order[by_priority[:size]]


def _by_labels(y: Array, size: int, random: np.random.RandomState) -> Array:
    """Iterative stratification, which only comes near `size`; random rows make up the gap."""
    from iterstrat.ml_stratifiers import IterativeStratification

    shares = np.array([size, len(y) - size]) / len(y)
    order = random.permutation(len(y))
    side = IterativeStratification(y[order].astype(bool), shares, random)
    return order[np.argsort(side, kind="stable")[:size]]
