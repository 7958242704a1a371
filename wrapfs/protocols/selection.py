"""Feature selection: rank the features once, and fit a flat classifier at every budget."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.data.dataset import HIERARCHICAL
from wrapfs.isolation import call
from wrapfs.metrics import HIERARCHICAL_METRICS, hierarchical
from wrapfs.protocols.base import GridPoint, Model, Predictions, Protocol, Score, Setup
from wrapfs.protocols.linear_svm import LinearSVM
from wrapfs.protocols.ranking import give_hierarchy, input_for, rank_features


class Selection(Protocol):
    name = "selection"
    data_kind = HIERARCHICAL
    metrics = HIERARCHICAL_METRICS
    headline = "accuracy"
    requirement = (
        "ranks no features, and data with one class per row is for selectors. A classifier for the "
        "selected features goes under 'classifier'"
    )
    control = "hifsot"
    selects_features = True
    prefixes_keys = False

    def accepts(self, estimator: Any) -> bool:
        """Only its fit shows whether a user's estimator ranks features, as a forest does."""
        kind = type(estimator)
        is_known = kind.__module__.partition(".")[0] in ("wrapfs", "sklearn")
        ranks = hasattr(kind, "get_support") or hasattr(kind, "feature_importances_")
        return ranks or not is_known

    def fit_model(self, setup: Setup, point: GridPoint, X: Matrix, y: Array) -> Model:
        ranking = rank_features(setup, point, X, y)
        classifiers = []
        for budget in setup.budgets:
            columns = np.sort(ranking.order[:budget])
            classifier = _classifier(setup)
            call(classifier, "fit", input_for(classifier, X[:, columns]), y)
            classifiers.append((columns, classifier))
        selected = ranking.order[: max(setup.budgets)].tolist()
        return Model(ranking.selector, classifiers, ranking.record | {"selected": selected})

    def apply_model(self, setup: Setup, model: Model, X: Matrix) -> Predictions:
        """A row per budget, of positions in the hierarchy's nodes."""
        assert setup.hierarchy
        predicted = []
        for columns, classifier in model.parts:
            classes = np.ravel(call(classifier, "predict", input_for(classifier, X[:, columns])))
            if len(classes) != X.shape[0]:
                raise ValueError(f"predict returned {len(classes)} classes for {X.shape[0]} rows")
            predicted.append(setup.hierarchy._positions(classes))
        return {"predicted": np.array(predicted)}

    def score(self, setup: Setup, y: Array, predictions: Predictions) -> Iterator[Score]:
        assert setup.hierarchy
        truth = setup.hierarchy._positions(y)
        for budget, predicted in zip(setup.budgets, predictions["predicted"], strict=True):
            values = hierarchical.evaluate(setup.hierarchy, truth, predicted)
            for metric in self.metrics:
                yield Score(metric.name, values[metric.name], n_features=budget)

    def merit(self, setup: Setup, y: Array, predictions: Predictions) -> float:
        """By default mean accuracy over the budgets, from one count, so that equals tie."""
        if setup.tune_by:
            return super().merit(setup, y, predictions)
        assert setup.hierarchy
        return float(np.mean(predictions["predicted"] == setup.hierarchy._positions(y)))


def _classifier(setup: Setup) -> Any:
    if setup.build_classifier:
        return give_hierarchy(setup.build_classifier(), setup.hierarchy)
    return LinearSVM()
