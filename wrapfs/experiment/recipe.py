"""A method with every setting resolved: one row of the results table."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Any

from wrapfs.errors import InputError, unknown
from wrapfs.experiment.methods import METHODS
from wrapfs.experiment.schema import MethodEntry, Scaling
from wrapfs.params import check_params

MAX_COMBINATIONS = 10_000


@dataclass(frozen=True)
class Recipe:
    name: str
    method: str
    params: dict[str, Any]
    grid: dict[str, list[Any]]
    swept: dict[str, Any]  # the part of `params` that a sweep set
    scaling: Scaling
    trace: bool

    def build(self, seed: int, chosen: dict[str, Any]) -> Any:
        """An unfitted estimator. It takes `seed` unless the config sets `random_state`."""
        estimator = METHODS[self.method].estimator()
        seeded = {"random_state": seed} if "random_state" in estimator.get_params() else {}
        return estimator.set_params(**seeded | self.params | chosen)

    def describe(self) -> dict[str, Any]:
        """The settings, with the defaults spelled out."""
        params = self.build(0, {}).get_params()
        per_fold = {*self.grid, "random_state"} - set(self.params)
        return {
            "method": self.method,
            "params": {key: value for key, value in params.items() if key not in per_fold},
            "grid": self.grid,
            "sweep": self.swept,
            "scaling": self.scaling,
        }


def combinations(values: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Every way to pick one value per key, in the order written."""
    if (count := math.prod(map(len, values.values()))) > MAX_COMBINATIONS:
        raise InputError(f"{count:,} combinations of values; the limit is {MAX_COMBINATIONS:,}")
    return [dict(zip(values, picked, strict=True)) for picked in product(*values.values())]


def resolve(entry: MethodEntry) -> list[Recipe]:
    """Check a config's method entry, and make a recipe for each point of its sweep."""
    if entry.method not in METHODS:
        raise InputError(unknown("method", entry.method, METHODS))
    method = METHODS[entry.method]
    given = [*entry.params, *(entry.grid or {}), *entry.sweep]
    known = method.estimator().get_params()
    for key in given:
        if key not in known:
            raise InputError(unknown(f"{entry.method} parameter", key, known))
        if given.count(key) > 1:
            raise InputError(f"{key!r} should be in only one of 'params', 'grid' and 'sweep'")
    inherited = {key: values for key, values in method.grid.items() if key not in given}
    grid = {} if entry.grid == {} else inherited | (entry.grid or {})
    combinations(grid | entry.sweep)
    recipes = [
        Recipe(
            name=(entry.name or entry.method) + _suffix(swept),
            method=entry.method,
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
            check_params(recipe.build(0, chosen))
    return recipes


def _suffix(swept: dict[str, Any]) -> str:
    return f"[{' '.join(f'{key}={value}' for key, value in swept.items())}]" if swept else ""
