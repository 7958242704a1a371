"""The unit of work: one method on one fold of one data set."""

import pickle
import sys
import traceback
from collections.abc import Callable, Collection, Generator
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.dataset import Dataset
from wrapfs.experiment.cache.code import LoadedCode, is_users_file
from wrapfs.experiment.damage import Damage, training_labels
from wrapfs.experiment.methods.imports import place_of
from wrapfs.experiment.methods.metrics import AddedMetric
from wrapfs.experiment.methods.pickling import pickled
from wrapfs.experiment.methods.recipe import Recipe
from wrapfs.experiment.notes import warnings_as_notes
from wrapfs.experiment.resampling.base import Split
from wrapfs.experiment.tuning import choose
from wrapfs.isolation import forget_users_settings, seed_generators, users_settings
from wrapfs.metrics import TIME_METRICS
from wrapfs.protocols.base import Predictions, Protocol, Setup
from wrapfs.protocols.stopwatch import timing, untimed
from wrapfs.results.files import json_values


@dataclass(frozen=True, eq=False)
class Task:
    protocol: Protocol
    data: Dataset
    recipe: Recipe
    split: Split
    seed: int
    _: KW_ONLY
    groups: Array | None = None  # for each row of the data: equal for rows that belong together
    damage: Damage | None = None  # to the training labels
    tune_by: AddedMetric | None = None  # only where there is a grid to search
    # The last three are for protocols that select features.
    budgets: tuple[int, ...] = ()
    classifier: Recipe | None = None
    select_on: Dataset | None = None

    def __str__(self) -> str:
        repeat = f", repeat {self.split.repeat}" if self.split.repeat else ""
        return f"{self.recipe.name} on {self.data.name}{repeat}, fold {self.split.fold}"

    @property
    def recipes(self) -> list[Recipe]:
        metric = self.tune_by.recipe if self.tune_by else None
        return [recipe for recipe in (self.recipe, self.classifier, metric) if recipe]

    @property
    def folders(self) -> list[Path]:
        """The folders to import its classes from. There are none for built-in methods."""
        return [recipe.source.folder for recipe in self.recipes if recipe.source.folder]

    @property
    def runs_users_code(self) -> bool:
        return any(recipe.user_modules for recipe in self.recipes)

    @property
    def training_groups(self) -> Array | None:
        return None if self.groups is None else self.groups[self.split.train]

    @property
    def setup(self) -> Setup:
        classifier = self.classifier
        return Setup(
            build=partial(self.recipe.build, self.seed),
            scaling=self.recipe.scaling,
            hierarchy=self.data.hierarchy,
            budgets=self.budgets,
            build_classifier=partial(classifier.build, self.seed, {}) if classifier else None,
            select_on=self.select_on,
            groups=self.training_groups,
            scored=self.data.target.scored(),
        )


@dataclass(frozen=True)
class Outcome:
    """What a finished task leaves: enough to compute any metric without fitting again."""

    arrays: Predictions  # of the test rows; and "trace", of the objective
    record: dict[str, Any]  # "chosen", "notes", and what the estimator says about its fit
    seconds: dict[str, float]  # by the names of TIME_METRICS; empty if it was imported
    code: LoadedCode | None = None  # the code that it ran; the worker fills this in


@dataclass(frozen=True)
class Failure:
    cause: str


Executor = Callable[[list[Task]], Generator[tuple[Task, Outcome | Failure], None, None]]
"""Yields each task with its result, in any order."""


def attempt(task: Task, own_modules: Collection[str] = ()) -> Outcome | Failure:
    """Run a task. Its warnings become notes, and an exception becomes a Failure.

    `own_modules` are those that this process had before it unpickled the task.
    """
    try:
        with warnings_as_notes() as warned:
            arrays, record, seconds = _run(task, own_modules or set(sys.modules))
        record["notes"] = list(dict.fromkeys([*record.pop("notes", ()), *warned]))
        return Outcome(arrays, json_values(record), seconds)
    except (Exception, SystemExit) as error:
        return failure(error)
    finally:
        forget_users_settings()


def start(task: Task) -> Setup:
    """Import the user's code beforehand, so that this affects no seed, note or timing of a fit."""
    seed_generators(task.seed)
    with warnings_as_notes():
        for recipe in task.recipes:
            for point in recipe.points if recipe.user_modules else ():
                recipe.source.build(recipe.params | point)
        tune_by = task.tune_by.in_a_worker() if task.tune_by else None
    seed_generators(task.seed)
    return replace(task.setup, tune_by=tune_by)


def restarter(task: Task, own_modules: Collection[str]) -> Callable[[], Setup]:
    """Return a function that imports the user's files anew, and copies their objects anew."""
    parts = {"recipe": task.recipe, "classifier": task.classifier, "tune_by": task.tune_by}
    untouched = pickled(parts).content

    @untimed()
    def restart() -> Setup:
        added = sys.modules.keys() - own_modules
        places = {name: place_of(getattr(sys.modules[name], "__spec__", None)) for name in added}
        for name, place in places.items():
            if place and is_users_file(place):
                del sys.modules[name]
        with warnings_as_notes(), users_settings():
            copies = pickle.loads(untouched)
        return start(replace(task, **copies))

    return restart


def _run(
    task: Task, own_modules: Collection[str]
) -> tuple[Predictions, dict[str, Any], dict[str, float]]:
    restart = None
    if task.runs_users_code and task.recipe.searches:
        restart = restarter(task, own_modules)
    protocol = task.protocol
    setup = start(task)
    X = task.data._rows[task.split.train]
    y = training_labels(task.data, task.split, task.damage)
    with timing() as stopwatch:
        chosen = choose(protocol, setup, task.recipe.points, X, y, task.seed, restart)
        if restart:
            setup = restart()
        search = stopwatch.lap()
        fitted = protocol.fit(setup, chosen, X, y)
        fit = stopwatch.lap()
        del X
        arrays = protocol.predict(setup, fitted, task.data._rows[task.split.test])
        predict = 0.0 if protocol.selects_features else stopwatch.lap()
    seconds = dict(zip(TIME_METRICS, (search, fit, predict), strict=True))
    with suppress(AttributeError, TypeError, ValueError):  # none, or not a list of numbers
        arrays["trace"] = np.asarray(fitted.model.estimator.objective_history_, float).ravel()
    return arrays, {"chosen": chosen, **fitted.model.record}, seconds


def failure(error: BaseException) -> Failure:
    """Describe an error, with the last line of the user's own code that it passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if is_users_file(frame.filename)]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return Failure(f"{type(error).__name__}: {error}{place}")
