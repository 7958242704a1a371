"""A method with every setting resolved: one row of the results table."""

import math
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from wrapfs.classifiers.base import MultiLabelClassifier
from wrapfs.classifiers.foreign import Foreign
from wrapfs.errors import InputError, unknown
from wrapfs.experiment.methods import METHODS, Method
from wrapfs.experiment.schema import MethodEntry, Scaling
from wrapfs.experiment.user_code import instantiate
from wrapfs.params import check_params

MAX_COMBINATIONS = 10_000


@dataclass(frozen=True)
class Recipe:
    name: str
    method: str  # a key of METHODS, or a user's class
    folder: Path | None  # where a user's class is imported from
    params: dict[str, Any]
    grid: dict[str, list[Any]]
    swept: dict[str, Any]  # the part of `params` that a sweep set
    scaling: Scaling
    trace: bool

    def build(self, seed: int, chosen: dict[str, Any]) -> Any:
        """An unfitted estimator. Each `random_state` that the config leaves open takes `seed`."""
        params = self.params | chosen
        if self.folder is None:
            estimator = METHODS[self.method].estimator(**params)
        else:
            estimator = instantiate(self.method, params, self.folder)
        for key, value in estimator.get_params().items():
            if (key == "random_state" and params.get(key) is None) or (
                key.endswith("__random_state") and value is None
            ):
                estimator.set_params(**{key: seed})
        return estimator

    def classifier(self, seed: int, chosen: dict[str, Any]) -> MultiLabelClassifier:
        estimator = self.build(seed, chosen)
        ours = type(estimator).__module__.startswith("wrapfs.")
        return estimator if ours else Foreign(estimator=estimator)

    def describe(self) -> dict[str, Any]:
        """The settings, with the defaults of wrapfs's own methods spelled out."""
        defaults = {} if self.folder else self.build(0, {}).get_params()
        per_fold = {*self.grid, "random_state"}
        return {
            "class" if self.folder else "method": self.method,
            "params": {k: v for k, v in defaults.items() if k not in per_fold} | self.params,
            "grid": self.grid,
            "sweep": self.swept,
            "scaling": self.scaling,
        }


def combinations(values: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Every way to pick one value per key, in the order written."""
    if (count := math.prod(map(len, values.values()))) > MAX_COMBINATIONS:
        raise InputError(f"{count:,} combinations of values; the limit is {MAX_COMBINATIONS:,}")
    return [dict(zip(values, picked, strict=True)) for picked in product(*values.values())]


def resolve(entry: MethodEntry, folder: Path = Path()) -> list[Recipe]:
    """Check a config's method entry, and make a recipe for each point of its sweep."""
    given = [*entry.params, *(entry.grid or {}), *entry.sweep]
    for key in given:
        if given.count(key) > 1:
            raise InputError(f"{key!r} should be in only one of 'params', 'grid' and 'sweep'")
    method = Method(object, "", "") if entry.class_ else _built_in(str(entry.method), given)
    inherited = {key: values for key, values in method.grid.items() if key not in given}
    grid = {} if entry.grid == {} else inherited | (entry.grid or {})
    combinations(grid | entry.sweep)
    source = entry.class_ or str(entry.method)
    recipes = [
        Recipe(
            name=(entry.name or source.rpartition(".")[2]) + _suffix(swept),
            method=source,
            folder=folder.resolve() if entry.class_ else None,
            params={k: v for k, v in method.params.items() if k not in grid} | entry.params | swept,
            grid=grid,
            swept=swept,
            scaling=entry.scaling or method.scaling,
            trace=entry.trace,
        )
        for swept in combinations(entry.sweep)
    ]
    for recipe in recipes:
        for chosen in combinations(grid):
            check_params(recipe.classifier(0, chosen))
    return recipes


def _built_in(name: str, given: list[str]) -> Method:
    if name not in METHODS:
        hint = "; a class of your own goes under 'class'" if "." in name else ""
        raise InputError(unknown("method", name, METHODS) + hint)
    known = METHODS[name].estimator().get_params()
    for key in given:
        if key not in known:
            raise InputError(unknown(f"{name} parameter", key, known))
    return METHODS[name]


def _suffix(swept: dict[str, Any]) -> str:
    return f"[{' '.join(f'{key}={value}' for key, value in swept.items())}]" if swept else ""
