"""The unit of work: one method on one fold of one data set."""

import time
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.dataset import Dataset
from wrapfs.experiment.folds import Split
from wrapfs.experiment.preprocessing import prepare
from wrapfs.experiment.recipe import Recipe
from wrapfs.experiment.tuning import choose


@dataclass(frozen=True, eq=False)
class Task:
    data: Dataset
    recipe: Recipe
    split: Split
    seed: int

    def __str__(self) -> str:
        repeat = f", repeat {self.split.repeat}" if self.split.repeat else ""
        return f"{self.recipe.name} on {self.data.name}{repeat}, fold {self.split.fold}"


@dataclass(frozen=True)
class Outcome:
    """What a finished task leaves: enough to compute any metric without fitting again."""

    arrays: dict[str, Array]  # "predicted" and "scores" of the test rows; "trace" of the objective
    record: dict[str, Any]  # "chosen", "notes", and what the estimator says about its fit
    seconds: float


@dataclass(frozen=True)
class Failure:
    cause: str


def attempt(task: Task) -> Outcome | Failure:
    """Run a task. Its warnings become notes, and an exception becomes a Failure."""
    started = time.perf_counter()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            arrays, record = _classify(task)
        except Exception as error:
            return Failure(f"{type(error).__name__}: {error}")
    record["notes"] = list(dict.fromkeys(" ".join(str(w.message).split()) for w in caught))
    return Outcome(arrays, record, time.perf_counter() - started)


def _classify(task: Task) -> tuple[dict[str, Array], dict[str, Any]]:
    recipe, X, y = task.recipe, task.data.X[task.split.train], task.data.y[task.split.train]
    chosen = choose(recipe, X, y, task.seed)
    X, X_test = prepare(X, task.data.X[task.split.test], recipe.scaling)
    model = recipe.classifier(task.seed, chosen).fit(X, y)
    scores, predicted = model._scores_and_labels(X_test)
    if np.isnan(scores).any():
        raise ValueError("the classifier returned NaN scores")
    arrays = {"scores": scores, "predicted": predicted}
    if hasattr(model, "objective_history_"):
        arrays["trace"] = model.objective_history_
    return arrays, {"chosen": chosen, **model._fit_record()}
