"""The grid search that is nested inside a training fold."""

import warnings
from collections.abc import Callable

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.words import Rows
from wrapfs.experiment.resampling.base import Units
from wrapfs.experiment.resampling.cross_validation import inner_folds
from wrapfs.notes import Note
from wrapfs.protocols.base import Fold, GridPoint, Protocol, Setup
from wrapfs.protocols.preprocessing import prepare


def choose(
    protocol: Protocol,
    setup: Setup,
    points: list[GridPoint],
    X: Rows,
    y: Array,
    seed: int,
    restart: Callable[[], Setup] | None = None,
) -> GridPoint:
    """Return the grid point with the best merit on the inner folds. The first wins a tie."""
    if len(points) == 1:
        return points[0]
    return points[int(grid_merits(protocol, setup, points, X, y, seed, restart).argmax())]


def grid_merits(
    protocol: Protocol,
    setup: Setup,
    points: list[GridPoint],
    X: Rows,
    y: Array,
    seed: int,
    restart: Callable[[], Setup] | None = None,
) -> Array:
    """Return each point's mean merit over the inner folds.

    `restart` gives each fold a setup whose code remembers nothing of the other folds.
    """
    folds = inner_folds(Units(len(y), setup.groups), seed)
    merits = np.full((len(folds), len(points)), np.nan)
    for row, (train, held_out) in zip(merits, folds, strict=True):
        if restart:
            setup = restart()
        X_train, X_held_out = prepare(X[train], X[held_out], setup.scaling)
        fold = Fold(X_train, y[train], X_held_out, y[held_out])
        for position, merit in protocol.grid_merits(setup.for_rows(train), points, fold):
            row[position] = merit
    return _mean_merits(merits)


def _mean_merits(merits: Array) -> Array:
    """Average over the folds. An undefined merit counts as the worst of its fold."""
    if np.isnan(merits).all():
        text = "its tuning metric is undefined, so the first point is used"
        warnings.warn(Note("undefined-tuning-metric", text), stacklevel=2)
    worst = np.nan_to_num(np.fmin.reduce(merits, axis=1, keepdims=True))
    return np.where(np.isnan(merits), worst, merits).sum(axis=0) / len(merits)
