"""The unit of work: one method on one fold of one data set."""

import random
import time
import traceback
import warnings
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.dataset import Dataset
from wrapfs.experiment.classification import Classification
from wrapfs.experiment.folds import Split
from wrapfs.experiment.preprocessing import prepare
from wrapfs.experiment.recipe import Recipe
from wrapfs.experiment.selection import Selection
from wrapfs.experiment.tuning import choose
from wrapfs.experiment.user_code import modules_from


@dataclass(frozen=True, eq=False)
class Task:
    data: Dataset
    recipe: Recipe
    split: Split
    seed: int
    budgets: tuple[int, ...] = ()  # these two are for selectors
    classifier: Recipe | None = None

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


Executor = Callable[[list[Task]], Generator[tuple[Task, Outcome | Failure], None, None]]
"""Yields each task with its result, in any order."""


def attempt(task: Task) -> Outcome | Failure:
    """Run a task. Its warnings become notes, and an exception becomes a Failure."""
    started = time.perf_counter()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", ResourceWarning)  # it comes whenever garbage is collected
        try:
            arrays, record = _run(task)
        except Exception as error:
            return Failure(f"{type(error).__name__}: {error}{_place(error, task.recipe.folder)}")
    notes = [*record.pop("notes", ()), *(" ".join(str(w.message).split()) for w in caught)]
    record["notes"] = list(dict.fromkeys(notes))
    return Outcome(arrays, record, time.perf_counter() - started)


def _run(task: Task) -> tuple[dict[str, Array], dict[str, Any]]:
    data, recipe = task.data, task.recipe
    # For a user's class that draws from the global generators, which forked workers have in common.
    random.seed(task.seed)
    np.random.seed(task.seed)  # noqa: NPY002
    protocol: Classification | Selection = Classification(recipe, task.seed)
    if data.hierarchy:
        protocol = Selection(recipe, task.seed, data.hierarchy, task.budgets, task.classifier)
    X, y = data.X[task.split.train], data.y[task.split.train]
    chosen = choose(recipe, X, y, task.seed, protocol.judge)
    X, X_test = prepare(X, data.X[task.split.test], recipe.scaling)
    model, arrays = protocol.fit_and_predict(chosen, X, y, X_test)
    with suppress(AttributeError, TypeError, ValueError):  # none, or not a list of numbers
        arrays["trace"] = np.asarray(model.objective_history_, dtype=float).ravel()
    return arrays, {"chosen": chosen, **getattr(model, "_fit_record", dict)()}


def _place(error: Exception, folder: Path | None) -> str:
    """The last line of the user's own code that the error passed through."""
    files = set(modules_from(folder).values()) if folder else set()
    frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename) in files]
    return f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno})" if frames else ""
