"""Feature selection: rank the features once, and fit a flat classifier at every budget."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.isolation import call
from wrapfs.metrics import hierarchical
from wrapfs.protocols.base import GridPoint, Model, Predictions, Protocol, Score, Setup
from wrapfs.protocols.descriptions import SELECTION
from wrapfs.protocols.linear_svm import LinearSVM
from wrapfs.protocols.ranking import fit_at_budgets, give_hierarchy, input_for, may_rank


class Selection(Protocol):
    description = SELECTION
    requirement = (
        "ranks no features, and data with one class per row is for selectors. A classifier for the "
        "selected features goes under 'classifier'"
    )
    selects_features = True

    def accepts(self, estimator: Any) -> bool:
        return may_rank(estimator)

    def fit_model(self, setup: Setup, point: GridPoint, X: Matrix, y: Array) -> Model:
        def fit_classifier(chosen: Matrix) -> Any:
            classifier = new_classifier(setup)
            call(classifier, "fit", input_for(classifier, chosen), y)
            return classifier

        return fit_at_budgets(setup, point, X, y, fit_classifier)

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
            for metric in self.description.metrics:
                yield Score(metric.name, values[metric.name], n_features=budget)

    def merit(self, setup: Setup, y: Array, predictions: Predictions) -> float:
        """By default mean accuracy over the budgets, from one count, so that equals tie."""
        if setup.tune_by:
            return super().merit(setup, y, predictions)
        assert setup.hierarchy
        return float(np.mean(predictions["predicted"] == setup.hierarchy._positions(y)))


def new_classifier(setup: Setup) -> Any:
    if setup.build_classifier:
        return give_hierarchy(setup.build_classifier(), setup.hierarchy)
    return LinearSVM()
