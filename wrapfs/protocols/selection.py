"""Feature selection: rank the features once, and fit a flat classifier at every budget."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.isolation import call, call_fit
from wrapfs.metrics import hierarchical
from wrapfs.protocols.base import GridPoint, Model, Predictions, Protocol, Score, Setup
from wrapfs.protocols.descriptions import SELECTION
from wrapfs.protocols.linear_svm import LinearSVM
from wrapfs.protocols.ranking import (
    fit_at_budgets,
    give_hierarchy,
    input_for,
    may_rank,
    rank_features,
    rows_to_rank,
)


class Selection(Protocol):
    description = SELECTION
    requirement = (
        "ranks no features, and data with one class per row is for selectors. A classifier for the "
        "selected features goes under 'classifier'"
    )
    scaling = "auto"
    papers_scaling = "none"
    selects_features = True

    def accepts(self, estimator: Any) -> bool:
        return may_rank(estimator)

    def fit_model(self, setup: Setup, point: GridPoint, X: Matrix, y: Array) -> Model:
        ranking_setup, X_ranked, y_ranked = rows_to_rank(setup, X, y)
        ranking = rank_features(ranking_setup, point, X_ranked, y_ranked, self.data_kind)
        return fit_at_budgets(ranking, setup.budgets, X, partial(fit_classifier, setup, y=y))

    def apply_model(self, setup: Setup, model: Model, X: Matrix) -> Predictions:
        """Return one row for each budget, with the classes as positions in `Hierarchy.nodes`."""
        assert setup.hierarchy
        predicted = [
            setup.hierarchy._positions(predict_classes(classifier, X[:, columns]))
            for columns, classifier in model.parts
        ]
        return {"predicted": np.array(predicted)}

    def score(self, setup: Setup, y: Array, predictions: Predictions) -> Iterator[Score]:
        assert setup.hierarchy
        truth = setup.hierarchy._positions(y)
        for budget, predicted in zip(setup.budgets, predictions["predicted"], strict=True):
            values = hierarchical.evaluate(setup.hierarchy, truth, predicted)
            for metric in self.description.metrics:
                yield Score(metric.name, values[metric.name], n_features=budget)

    def merit(self, setup: Setup, y: Array, predictions: Predictions) -> float:
        """Return the `tune_by` metric, or else the mean accuracy over the budgets.

        All the budgets' hits are counted together, so that rounding cannot break a tie.
        """
        if setup.tune_by:
            return super().merit(setup, y, predictions)
        assert setup.hierarchy
        return float(np.mean(predictions["predicted"] == setup.hierarchy._positions(y)))


def fit_classifier(setup: Setup, X: Matrix, y: Array) -> Any:
    """Fit the config's classifier, or else a linear SVM, to selected features."""
    build = setup.build_classifier or LinearSVM
    classifier = give_hierarchy(build(), setup.hierarchy)
    call_fit(classifier, input_for(classifier, X), y, setup.groups)
    return classifier


def predict_classes(classifier: Any, X: Matrix) -> Array:
    classes = np.ravel(call(classifier, "predict", input_for(classifier, X)))
    if len(classes) != X.shape[0]:
        raise ValueError(f"predict returned {len(classes)} classes for {X.shape[0]} rows")
    return classes
