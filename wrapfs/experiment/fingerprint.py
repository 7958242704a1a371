"""A hash of everything that decides a task's outcome, and of nothing else."""

import json
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wrapfs.experiment.methods import METHODS
from wrapfs.experiment.recipe import Recipe
from wrapfs.experiment.sources import PACKAGE, Sources, sha, with_packages
from wrapfs.experiment.task import Task
from wrapfs.experiment.user_code import import_class, modules_from
from wrapfs.metrics import HIERARCHICAL, MULTILABEL
from wrapfs.results.run import LIBRARIES

_RUNNER = ("experiment/task.py", "experiment/preprocessing.py", "experiment/tuning.py")
_PROTOCOL = {
    MULTILABEL: ("experiment/classification.py", "classifiers/foreign.py"),
    HIERARCHICAL: ("experiment/selection.py",),
}


class _Ingredients(NamedTuple):
    summary: Any
    files: set[Path]


class Fingerprints:
    """Reads each source file once, so make a new one for each run."""

    def __init__(self) -> None:
        self._libraries = [version(name) for name in LIBRARIES]
        self._recipes: dict[int, _Ingredients] = {}
        self._sources = Sources()

    def of(self, task: Task) -> str:
        rows = np.concatenate([task.split.train, [-1], task.split.test]).astype("<i8")
        parts = (
            self._libraries,
            task.data._digest,
            task.data.hierarchy and task.data.hierarchy.nodes,
            sha(rows.tobytes()),
            task.seed,
            task.budgets,
            self._recipe(task.recipe).summary,
            task.classifier and self._recipe(task.classifier).summary,
        )
        return sha(json.dumps(parts, default=repr).encode())

    def edited(self, task: Task) -> bool:
        """Whether one of its source files was saved during the run."""
        recipes = filter(None, (task.recipe, task.classifier))
        paths = (path for recipe in recipes for path in self._recipe(recipe).files)
        return any(map(self._sources.edited, paths))

    def _recipe(self, recipe: Recipe) -> _Ingredients:
        if id(recipe) not in self._recipes:
            own = [*_RUNNER, *_PROTOCOL[recipe.task]]
            own += ["metrics/multilabel.py"] if recipe.grid and recipe.task == MULTILABEL else []
            found = {
                item
                for name in _modules(recipe)
                for item in self._sources.behind(name, recipe.folder)
            }
            files = {PACKAGE / file for file in own} | {f for f in found if isinstance(f, Path)}
            code = set(map(self._sources.digest, files)) | {str(f) for f in found - files}
            settings = sorted(recipe.params.items()), recipe.grid, recipe.scaling
            self._recipes[id(recipe)] = _Ingredients((recipe.method, settings, sorted(code)), files)
        return self._recipes[id(recipe)]


def user_files(recipe: Recipe) -> set[Path]:
    """The source files in the config's folder that a user's class needs."""
    assert recipe.folder
    files = Fingerprints()._recipe(recipe).files
    inside = {p for p in files if recipe.folder in p.parents and PACKAGE not in p.parents}
    return inside | set(modules_from(recipe.folder).values())


def _modules(recipe: Recipe) -> set[str]:
    """Those that define the recipe's classes and their bases, and those that the config names."""
    if recipe.folder is None:
        return {base.__module__ for base in METHODS[recipe.method].estimator.__mro__}
    names = set()
    for dotted in (recipe.method, *_nested_classes([recipe.params, recipe.grid])):
        names |= {base.__module__ for base in import_class(dotted, recipe.folder).__mro__}
        names |= set(with_packages(dotted.replace(":", ".").rpartition(".")[0]))
    return names - {"wrapfs"}  # which imports every method


def _nested_classes(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from [value["class"]] if "class" in value else []
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _nested_classes(item)
