"""The selection protocol: rank the features once, and fit a classifier at every budget."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.svm import SVC

from wrapfs.arrays import Array, Matrix
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.experiment.recipe import Recipe, combinations
from wrapfs.numerics.linalg import dense, indexed_by_int32
from wrapfs.params import tags_of
from wrapfs.selectors.base import Selector

_SVM_STEPS = 10_000_000
_RANKINGS = ("order_", "ranking_", "scores_", "feature_importances_")


@dataclass(frozen=True)
class Selection:
    recipe: Recipe
    seed: int
    hierarchy: Hierarchy
    budgets: tuple[int, ...]
    classifier: Recipe | None = None  # None is a linear SVM

    def rank(self, chosen: dict[str, Any], X: Matrix, y: Array) -> tuple[Any, Array]:
        """The fitted selector, and the columns from the best down."""
        selector = self.recipe.build(self.seed, chosen)
        if "hierarchy" in selector.get_params(deep=False):
            selector.set_params(hierarchy=self.hierarchy)
        if isinstance(selector, Selector):
            selector.set_params(n_features_to_select=max(self.budgets))
        selector.fit(_input_for(selector, X), y)
        return selector, _order(selector, X.shape[1], self.budgets)

    def fit_and_predict(
        self, chosen: dict[str, Any], X: Matrix, y: Array, X_test: Matrix
    ) -> tuple[Any, dict[str, Array]]:
        """Predictions have a row per budget, of positions in the hierarchy's nodes."""
        selector, order = self.rank(chosen, X, y)
        predicted = []
        for budget in self.budgets:
            kept = np.sort(order[:budget])
            if self.classifier:
                model = self.classifier.build(self.seed, {})
            else:
                model = SVC(kernel="linear", max_iter=_SVM_STEPS)
            model.fit(_input_for(model, X[:, kept]), y)
            classes = model.predict(_input_for(model, X_test[:, kept]))
            predicted.append(self.hierarchy._positions(np.ravel(classes)))
        return selector, {"predicted": np.array(predicted), "selected": order[: max(self.budgets)]}

    def judge(
        self, X: Matrix, y: Array, X_held_out: Matrix, y_held_out: Array
    ) -> Iterator[tuple[int, float]]:
        """Each grid point's mean accuracy over the budgets."""
        truth = self.hierarchy._positions(y_held_out)
        for position, chosen in enumerate(combinations(self.recipe.grid)):
            predicted = self.fit_and_predict(chosen, X, y, X_held_out)[1]["predicted"]
            yield position, float(np.mean(predicted == truth))


def _input_for(estimator: Any, X: Matrix) -> Matrix:
    """A copy, since a user's estimator may change it, in a storage that the estimator takes."""
    if sparse.issparse(X) and tags_of(estimator).input_tags.sparse:
        return indexed_by_int32(X).copy()
    return dense(X).copy()


def _order(selector: Any, n_features: int, budgets: tuple[int, ...]) -> Array:
    name = next((name for name in _RANKINGS if hasattr(selector, name)), None)
    if name is None:
        raise TypeError(f"a selector should set one of {', '.join(_RANKINGS)} in fit")
    values = np.asarray(getattr(selector, name))
    if name == "order_":
        valid = values.ndim == 1 and np.isin(values, np.arange(n_features)).all()
        if not valid or not max(budgets) <= len(set(values)) == len(values):
            raise ValueError(f"order_ should list {max(budgets)} or more distinct column numbers")
        return values.astype(np.int64)
    if values.shape != (n_features,):
        raise ValueError(f"{name} should have shape ({n_features},), not {values.shape}")
    if name != "ranking_":
        return np.argsort(-values.astype(float), kind="stable")  # NaN comes last
    if values.min() < 1:  # it may well be an argsort, which would be misread
        raise ValueError(
            "ranking_ should give each column's rank, 1 for the best; "
            "a list of columns, best first, goes in order_"
        )
    if (tied := np.sum(values == values.min())) > min(budgets):
        raise ValueError(f"ranking_ puts {tied} features first; set n_features_to_select to 1")
    return np.argsort(values, kind="stable")
