"""Turn a config into tasks. Everything that can be wrong with the input is found here."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wrapfs.data.dataset import Dataset
from wrapfs.data.load import load_dataset
from wrapfs.errors import InputError
from wrapfs.experiment.config import Config, relative_to
from wrapfs.experiment.folds import Split, derive_seed, make_splits
from wrapfs.experiment.recipe import Recipe, resolve
from wrapfs.experiment.schema import DatasetEntry
from wrapfs.experiment.task import Task

MAX_TASKS = 100_000


@dataclass(frozen=True, eq=False)
class Plan:
    config: Config
    recipes: list[Recipe]
    splits: dict[Dataset, list[Split]]
    tasks: list[Task]

    @property
    def name(self) -> str:
        return self.config.path.stem

    def resolved_config(self) -> dict[str, Any]:
        """The config with its defaults, no `extends`, and paths relative to its own file."""
        content = self.config.settings.model_dump(
            exclude={"extends"}, exclude_none=True, by_alias=True
        )
        for entry in content["datasets"]:
            if "path" in entry:
                entry["path"] = [self._portable(part) for part in entry["path"]]
            if "xml" in entry:
                entry["xml"] = self._portable(entry["xml"])
        return content

    def _portable(self, written: str) -> str:
        path = relative_to(self.config.folder("datasets"), written)
        return Path(os.path.relpath(path, self.config.path.parent)).as_posix()


def make_plan(config: Config) -> Plan:
    settings = config.settings
    recipes: list[Recipe] = []
    for position, method in enumerate(settings.methods):
        with config.blame("methods", position):
            recipes += resolve(method, config.folder("methods"))
            _require_distinct((recipe.name for recipe in recipes), "methods")
    count = len(settings.datasets) * len(recipes) * settings.repeats * settings.folds
    if count > MAX_TASKS:
        raise InputError(f"{config.path}: makes {count:,} tasks; the limit is {MAX_TASKS:,}")
    splits: dict[Dataset, list[Split]] = {}
    for position, entry in enumerate(settings.datasets):
        with config.blame("datasets", position):
            data = _load(config, entry)
            splits[data] = make_splits(
                data.y, settings.folds, settings.repeats, settings.seed, settings.stratify
            )
            _require_distinct((data.name for data in splits), "data sets")
    tasks = [
        Task(data, recipe, split, derive_seed(settings.seed, split.repeat, split.fold))
        for data in splits
        for recipe in recipes
        for split in splits[data]
    ]
    return Plan(config, recipes, splits, tasks)


def _load(config: Config, entry: DatasetEntry) -> Dataset:
    folder = config.folder("datasets")
    data = load_dataset(
        [relative_to(folder, part) for part in entry.path] if entry.path else str(entry.name),
        nominal=entry.nominal or config.settings.nominal,
        xml=relative_to(folder, entry.xml) if entry.xml else None,
    )
    return replace(data, name=entry.name or data.name)


def _require_distinct(names: Iterable[str], kind: str) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise InputError(f"two {kind} are called {name!r}; give one another 'name'")
        seen.add(name)
