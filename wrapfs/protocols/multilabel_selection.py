"""Feature selection for label sets: rank the features once, and classify at every budget."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.mlknn import MLkNN
from wrapfs.isolation import is_ours
from wrapfs.metrics import Metric
from wrapfs.params import tags_of
from wrapfs.protocols.base import GridPoint, Model, Predictions, Protocol, Score, Setup
from wrapfs.protocols.classification import Classification
from wrapfs.protocols.descriptions import MULTILABEL_SELECTION
from wrapfs.protocols.ranking import fit_at_budgets, may_rank

_JUDGE = Classification()


class MultilabelSelection(Protocol):
    """At each budget it is `classification`, on the chosen columns."""

    description = MULTILABEL_SELECTION
    requirement = (
        "ranks no features, and this protocol is for selectors. A classifier for the selected "
        "features goes under 'classifier'"
    )
    scaling = _JUDGE.scaling
    selects_features = True
    predicts_labels = True

    def accepts(self, estimator: Any) -> bool:
        if is_ours(estimator) and not tags_of(estimator).target_tags.multi_output:
            return False
        return may_rank(estimator)

    def fit_model(self, setup: Setup, point: GridPoint, X: Matrix, y: Array) -> Model:
        build = setup.build_classifier or MLkNN
        judging = Setup(lambda _: build())
        return fit_at_budgets(
            setup, point, X, y, lambda chosen: _JUDGE.fit_model(judging, {}, chosen, y)
        )

    def apply_model(self, setup: Setup, model: Model, X: Matrix) -> Predictions:
        """Those of `classification`, stacked by budget."""
        each = [_JUDGE.apply_model(setup, part, X[:, columns]) for columns, part in model.parts]
        return {key: np.array([at_budget[key] for at_budget in each]) for key in each[0]}

    def score(self, setup: Setup, y: Array, predictions: Predictions) -> Iterator[Score]:
        for budget, at_budget in zip(setup.budgets, _unstacked(predictions), strict=True):
            for score in _JUDGE.score(setup, y, at_budget):
                yield score._replace(n_features=budget)

    def score_by(
        self, setup: Setup, metric: Metric, y: Array, predictions: Predictions
    ) -> list[Score]:
        return [
            score._replace(n_features=budget)
            for budget, at_budget in zip(setup.budgets, _unstacked(predictions), strict=True)
            for score in _JUDGE.score_by(setup, metric, y, at_budget)
        ]

    def score_labels(self, y: Array, predictions: Predictions) -> dict[str, Array]:
        """Each figure's mean over the budgets at which it is defined."""
        each = [_JUDGE.score_labels(y, at_budget) for at_budget in _unstacked(predictions)]
        means = {}
        for key in each[0]:
            values = np.ma.masked_invalid([figures[key] for figures in each])
            means[key] = values.mean(axis=0).filled(np.nan)
        return means | {"positives": each[0]["positives"]}

    def merit(self, setup: Setup, y: Array, predictions: Predictions) -> float:
        return float(np.mean([_JUDGE.merit(setup, y, each) for each in _unstacked(predictions)]))


def _unstacked(predictions: Predictions) -> Iterator[Predictions]:
    for scores, predicted in zip(predictions["scores"], predictions["predicted"], strict=True):
        yield {"scores": scores, "predicted": predicted}
