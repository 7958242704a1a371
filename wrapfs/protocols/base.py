"""The base class of protocols, which fit a method to a fold, predict, and score the result."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.data.dataset import Dataset
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.data.target import Kind
from wrapfs.data.words import Rows
from wrapfs.metrics import Metric, multilabel
from wrapfs.protocols.descriptions import Description
from wrapfs.protocols.preprocessing import Preprocessing, Scaling
from wrapfs.protocols.stopwatch import untimed

GridPoint = dict[str, Any]
Predictions = dict[str, Array]


@dataclass(frozen=True)
class Setup:
    """The settings of one fold: everything that a protocol needs except the rows."""

    build: Callable[[GridPoint], Any]  # makes the method's estimator, seeded and unfitted
    scaling: Scaling = "none"
    hierarchy: Hierarchy | None = None
    budgets: tuple[int, ...] = ()
    build_classifier: Callable[[], Any] | None = None  # makes the config's `classifier`
    tune_by: Metric | None = None  # replaces the protocol's headline metric in tuning
    select_on: Dataset | None = None  # rows to rank on, instead of the training fold's
    groups: Array | None = None  # for the rows being fitted; None if each of them is alone
    scored: Array | slice = field(default_factory=lambda: slice(None))  # the labels that count

    def for_rows(self, rows: Array) -> "Setup":
        """Return the setup for a fit to some of the rows."""
        return self if self.groups is None else replace(self, groups=self.groups[rows])


@dataclass(frozen=True)
class Model:
    """What a protocol has learned from preprocessed rows."""

    estimator: Any  # the method, fitted
    parts: Any = None  # whatever else the protocol needs to predict
    record: dict[str, Any] = field(default_factory=dict)  # for run.json


class Fitted(NamedTuple):
    preprocessing: Preprocessing
    model: Model


class Score(NamedTuple):
    metric: str
    value: float  # NaN where the metric is undefined
    convention: str = "standard"
    n_features: int | None = None


class Fold(NamedTuple):
    X: Matrix
    y: Array
    X_test: Matrix
    y_test: Array


def scored_labels(setup: Setup, y: Array, predictions: Predictions) -> tuple[Array, Array, Array]:
    """Return the true labels, the scores and the predicted labels, in the columns that count."""
    columns = setup.scored
    return y[:, columns], predictions["scores"][:, columns], predictions["predicted"][:, columns]


class Protocol(ABC):
    """The code of a protocol. A subclass sets `description`, and writes the abstract methods."""

    description: Description
    requirement: str = ""  # the end of the error message for an estimator that it does not accept
    scaling: Scaling = "minmax"  # unless the config says otherwise
    papers_scaling: Scaling = "minmax"  # that of the published figures
    selects_features = False  # if true, it takes `budgets` and `classifier`
    predicts_labels = False  # if true, its predictions hold "scores" and "predicted" by label

    @property
    def name(self) -> str:
        return self.description.name

    @property
    def data_kind(self) -> Kind:
        return self.description.data_kind

    @abstractmethod
    def accepts(self, estimator: Any) -> bool:
        """Return whether the protocol can run this unfitted estimator."""

    @abstractmethod
    def fit_model(self, setup: Setup, point: GridPoint, X: Matrix, y: Array) -> Model:
        """Fit the method at one point of its grid, to preprocessed features."""

    @abstractmethod
    def apply_model(self, setup: Setup, model: Model, X: Matrix) -> Predictions:
        """Predict from preprocessed features.

        Only the returned arrays are cached, so they must hold all that `score` needs.
        """

    @abstractmethod
    def score(self, setup: Setup, y: Array, predictions: Predictions) -> Iterable[Score]:
        """Compute every metric, under every convention and at every budget."""

    def fit(self, setup: Setup, point: GridPoint, X: Rows, y: Array) -> Fitted:
        preprocessing = Preprocessing(X, setup.scaling)
        return Fitted(preprocessing, self.fit_model(setup, point, preprocessing.apply(X), y))

    def predict(self, setup: Setup, fitted: Fitted, X: Rows) -> Predictions:
        return self.apply_model(setup, fitted.model, fitted.preprocessing.apply(X))

    def grid_merits(
        self, setup: Setup, points: list[GridPoint], fold: Fold
    ) -> Iterator[tuple[int, float]]:
        """Yield each point's position and merit on a preprocessed inner fold, in any order."""
        for position, point in enumerate(points):
            model = self.fit_model(setup, point, fold.X, fold.y)
            with untimed() if self.selects_features else nullcontext():
                predictions = self.apply_model(setup, model, fold.X_test)
                merit = self.merit(setup, fold.y_test, predictions)
            yield position, merit

    def merit(self, setup: Setup, y: Array, predictions: Predictions) -> float:
        """Return the value that tuning maximises: one metric, averaged over any budgets."""
        metric = setup.tune_by or self.description.metric(self.description.headline)
        assert metric
        if metric.function:
            scores = self.score_by(setup, metric, y, predictions)
        else:
            scores = self.score(setup, y, predictions)
        values = [s.value for s in scores if s.metric == metric.name and s.convention == "standard"]
        mean = float(np.mean(values))
        return mean if metric.higher_is_better else -mean

    def score_by(
        self, setup: Setup, metric: Metric, y: Array, predictions: Predictions
    ) -> Iterable[Score]:
        """Compute a metric that has its own function. Every convention gets the same value."""
        assert metric.function
        value = metric.function(*scored_labels(setup, y, predictions))
        return [
            Score(metric.name, value, convention) for convention in self.description.conventions
        ]

    def score_labels(self, y: Array, predictions: Predictions) -> dict[str, Array]:
        """Compute the metrics of each label. Only a protocol that `predicts_labels` has them."""
        return multilabel.per_label(y, predictions["scores"], predictions["predicted"])
