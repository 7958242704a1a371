"""The grid search that is nested inside a training fold."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from sklearn.model_selection import KFold

from wrapfs.arrays import Array, Matrix
from wrapfs.experiment.preprocessing import prepare
from wrapfs.experiment.recipe import Recipe, combinations

INNER_FOLDS = 3

Judge = Callable[[Matrix, Array, Matrix, Array], Iterable[tuple[int, float]]]
"""From training and held-out X and y, each grid point's position and held-out merit."""


def choose(recipe: Recipe, X: Matrix, y: Array, seed: int, judge: Judge) -> dict[str, Any]:
    """The grid point with the best inner cross-validated merit; of equals, the first."""
    candidates = combinations(recipe.grid)
    if len(candidates) == 1:
        return candidates[0]
    return candidates[int(grid_merits(recipe, X, y, seed, judge).argmax())]


def grid_merits(recipe: Recipe, X: Matrix, y: Array, seed: int, judge: Judge) -> Array:
    folds = KFold(min(INNER_FOLDS, len(y)), shuffle=True, random_state=seed)
    totals = np.zeros(len(combinations(recipe.grid)))
    for train, held_out in folds.split(y):
        X_train, X_held_out = prepare(X[train], X[held_out], recipe.scaling)
        for position, merit in judge(X_train, y[train], X_held_out, y[held_out]):
            # A fold on which the merit is undefined is so for every grid point alike.
            totals[position] += np.nan_to_num(merit)
    return totals / folds.get_n_splits()
