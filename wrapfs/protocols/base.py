"""What a protocol is: how a method is fitted to a fold, how it predicts, and how that is scored."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.data.dataset import Dataset, Kind
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.metrics import Metric, multilabel
from wrapfs.protocols.preprocessing import Preprocessing, Scaling

GridPoint = dict[str, Any]
Predictions = dict[str, Array]


@dataclass(frozen=True)
class Setup:
    """What a config and its data set say about one fold, the rows aside."""

    build: Callable[[GridPoint], Any]  # makes the method's estimator, seeded and unfitted
    scaling: Scaling = "none"
    hierarchy: Hierarchy | None = None
    budgets: tuple[int, ...] = ()
    build_classifier: Callable[[], Any] | None = None  # the config's, for selected features
    tune_by: Metric | None = None  # instead of the protocol's headline
    select_on: Dataset | None = None  # rows to rank on, instead of the training fold's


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


class Protocol(ABC):
    """Holds no state. A subclass sets the attributes, and writes the four abstract methods."""

    name: str
    data_kind: Kind
    metrics: tuple[Metric, ...]
    optional_metrics: tuple[Metric, ...] = ()  # which a config may add; each has its function
    headline: str  # the metric that tunes, and that stands for the others in a short output
    requirement: str = ""  # what an estimator lacks, if it is not accepted
    conventions: tuple[str, ...] = ("standard",)
    scaling: Scaling = "none"  # unless a method's entry says otherwise
    control: str = ""  # the method that the others are tested against, unless the user says
    selects_features = False  # and so takes `budgets` and `classifier`
    predicts_labels = False  # as "scores" and "predicted", which a metric's function takes
    prefixes_keys = True  # whether statistics call its metrics protocol/metric

    @abstractmethod
    def accepts(self, estimator: Any) -> bool:
        """Whether it can run this unfitted estimator."""

    @abstractmethod
    def fit_model(self, setup: Setup, point: GridPoint, X: Matrix, y: Array) -> Model:
        """Fit the method at one point of its grid, to preprocessed features."""

    @abstractmethod
    def apply_model(self, setup: Setup, model: Model, X: Matrix) -> Predictions:
        """Plain arrays from preprocessed features: all that `score` needs, as they are cached."""

    @abstractmethod
    def score(self, setup: Setup, y: Array, predictions: Predictions) -> Iterable[Score]:
        """Every metric, under every convention and at every budget."""

    def fit(self, setup: Setup, point: GridPoint, X: Matrix, y: Array) -> Fitted:
        preprocessing = Preprocessing(X, setup.scaling)
        return Fitted(preprocessing, self.fit_model(setup, point, preprocessing.apply(X), y))

    def predict(self, setup: Setup, fitted: Fitted, X: Matrix) -> Predictions:
        return self.apply_model(setup, fitted.model, fitted.preprocessing.apply(X))

    def grid_merits(
        self, setup: Setup, points: list[GridPoint], fold: Fold
    ) -> Iterator[tuple[int, float]]:
        """Each point's position and merit on a preprocessed inner fold, in any order."""
        for position, point in enumerate(points):
            model = self.fit_model(setup, point, fold.X, fold.y)
            predictions = self.apply_model(setup, model, fold.X_test)
            yield position, self.merit(setup, fold.y_test, predictions)

    def merit(self, setup: Setup, y: Array, predictions: Predictions) -> float:
        """What tuning maximises: one metric, averaged over any budgets."""
        metric = setup.tune_by or self.metric(self.headline)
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
        """A metric that has its own function, and so one value under every convention."""
        assert metric.function
        value = metric.function(y, predictions["scores"], predictions["predicted"])
        return [Score(metric.name, value, convention) for convention in self.conventions]

    def score_labels(self, y: Array, predictions: Predictions) -> dict[str, Array]:
        """Each label's own figures, where it predicts labels."""
        return multilabel.per_label(y, predictions["scores"], predictions["predicted"])

    @property
    def all_metrics(self) -> tuple[Metric, ...]:
        return (*self.metrics, *self.optional_metrics)

    def metric(self, name: str) -> Metric | None:
        return next((metric for metric in self.all_metrics if metric.name == name), None)

    def key(self, name: str, separator: str = "/") -> str:
        """What statistics call one of its metrics, and the report one of its files."""
        return f"{self.name}{separator}{name}" if self.prefixes_keys else name

    def convention(self, wanted: str) -> str:
        """The one of its conventions that answers a wish for `wanted`."""
        return wanted if wanted in self.conventions else self.conventions[0]

    def qualified(self, title: str, convention: str) -> str:
        """A title, with the convention if there is a choice of them."""
        named = convention in self.conventions and len(self.conventions) > 1
        return f"{title}, {convention} convention" if named else title
