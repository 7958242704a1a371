"""The grid search that is nested inside a training fold."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import KFold

from wrapfs.arrays import Array, Matrix
from wrapfs.experiment.preprocessing import prepare
from wrapfs.experiment.recipe import Recipe, combinations
from wrapfs.metrics.multilabel import average_precision, macro_auc

INNER_FOLDS = 3


def choose(recipe: Recipe, X: Matrix, y: Array, seed: int) -> dict[str, Any]:
    """The grid point with the best inner cross-validated score; of equals, the first."""
    candidates = combinations(recipe.grid)
    if len(candidates) == 1:
        return candidates[0]
    return candidates[int(grid_scores(recipe, X, y, seed).argmax())]


def grid_scores(recipe: Recipe, X: Matrix, y: Array, seed: int, screen: bool = True) -> Array:
    """Each grid point's mean held-out average precision, or its AUC if there is one label.

    With `screen`, an estimator that can share work between grid points is asked to.
    """
    candidates = combinations(recipe.grid)
    measure = average_precision if y.shape[1] > 1 else macro_auc
    estimator = recipe.classifier(seed, candidates[0])
    folds = KFold(min(INNER_FOLDS, len(y)), shuffle=True, random_state=seed)
    totals = np.zeros(len(candidates))
    for train, held_out in folds.split(y):
        X_train, X_held_out = prepare(X[train], X[held_out], recipe.scaling)
        if screen and hasattr(estimator, "_screen_grid"):
            fits = estimator._screen_grid(X_train, y[train].astype(float), X_held_out, candidates)
        else:
            fits = _refit_each(recipe, seed, X_train, y[train], X_held_out)
        for position, scores in fits:
            # A fold on which the measure is undefined is so for every grid point alike.
            totals[position] += np.nan_to_num(measure(y[held_out], scores))
    return totals / folds.get_n_splits()


def _refit_each(
    recipe: Recipe, seed: int, X: Matrix, y: Array, held_out: Matrix
) -> Iterator[tuple[int, Array]]:
    for position, candidate in enumerate(combinations(recipe.grid)):
        yield position, recipe.classifier(seed, candidate).fit(X, y).decision_function(held_out)
