"""The multi-label protocol: fit a classifier, and score the test rows' labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.foreign import Foreign
from wrapfs.experiment.recipe import Recipe, combinations, is_ours
from wrapfs.metrics.multilabel import average_precision, macro_auc


@dataclass(frozen=True)
class Classification:
    recipe: Recipe
    seed: int
    screen: bool = True  # whether grid points share work and short fits, where the method can

    def _build(self, chosen: dict[str, Any]) -> Any:
        estimator = self.recipe.build(self.seed, chosen)
        return estimator if is_ours(estimator) else Foreign(estimator=estimator)

    def fit_and_predict(
        self, chosen: dict[str, Any], X: Matrix, y: Array, X_test: Matrix
    ) -> tuple[Any, dict[str, Array]]:
        model = self._build(chosen).fit(X, y)
        scores, predicted = model._scores_and_labels(X_test)
        if np.isnan(scores).any():
            raise ValueError("the classifier returned NaN scores")
        return model, {"scores": scores, "predicted": predicted}

    def judge(
        self, X: Matrix, y: Array, X_held_out: Matrix, y_held_out: Array
    ) -> Iterator[tuple[int, float]]:
        """Each grid point's average precision, or its AUC if there is one label."""
        candidates = combinations(self.recipe.grid)
        estimator = self._build(candidates[0])
        about_stopping = {"max_rounds", "tol"} & set(self.recipe.grid)  # short fits cannot tell
        if self.screen and hasattr(estimator, "_screen_grid") and not about_stopping:
            fits = estimator._screen_grid(X, y.astype(float), X_held_out, candidates)
        else:
            fits = enumerate(
                self.fit_and_predict(chosen, X, y, X_held_out)[1]["scores"] for chosen in candidates
            )
        measure = average_precision if y.shape[1] > 1 else macro_auc
        return ((position, measure(y_held_out, scores)) for position, scores in fits)
