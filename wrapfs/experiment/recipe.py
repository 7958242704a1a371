"""A method with every setting resolved: one row of the results table."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from wrapfs.errors import InputError, unknown
from wrapfs.experiment.methods import METHODS
from wrapfs.experiment.schema import MethodEntry, Scaling, plain_name
from wrapfs.experiment.user_code import instantiate
from wrapfs.metrics import HIERARCHICAL, MULTILABEL
from wrapfs.params import check_params

MAX_COMBINATIONS = 10_000
_SET_BY_THE_DATA = {"hierarchy": "tree", "n_features_to_select": "budgets"}
_IDLE = {
    "gamma": ("kernel", "linear"),
    "alpha": ("embed", False),
    "lambda1": ("embed", False),
    "n_models": ("disjoint", True),
    "C": ("base", "naive_bayes"),
}


@dataclass(frozen=True)
class Recipe:
    name: str
    method: str  # a key of METHODS, or a user's class
    folder: Path | None = None  # where a user's class is imported from
    params: dict[str, Any] = field(default_factory=dict)
    grid: dict[str, list[Any]] = field(default_factory=dict)
    swept: dict[str, Any] = field(default_factory=dict)  # the part of `params` that a sweep set
    task: str = MULTILABEL
    scaling: Scaling = "none"
    trace: bool = False

    @property
    def reference(self) -> bool:
        return not self.folder and METHODS[self.method].reference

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

    def describe(self) -> dict[str, Any]:
        """The settings, with the defaults of wrapfs's own methods spelled out."""
        defaults = {} if self.folder else self.build(0, {}).get_params()
        per_fold = {*self.grid, *_SET_BY_THE_DATA, "random_state"}
        return {
            "class" if self.folder else "method": self.method,
            "task": self.task,
            "reference": self.reference,
            "stock": self._is_stock(),
            "params": {k: v for k, v in defaults.items() if k not in per_fold} | self.params,
            "grid": self.grid,
            "sweep": self.swept,
            "scaling": self.scaling,
        }

    def search_note(self) -> str:
        """Says so, if a built-in method searches fewer points than its paper does."""
        full = {} if self.folder else METHODS[self.method].grid
        points, usual = len(combinations(self.grid)), len(combinations(full))
        return f"a coarser search, of {points} points instead of {usual}" * (1 < points < usual)

    def _is_stock(self) -> bool:
        """Whether this is the built-in method of its name, but for the extent of its search."""
        if self.folder or self.name != self.method:
            return False
        (stock,) = resolve(MethodEntry.model_validate(self.method))
        ours, theirs = (recipe.build(0, {}).get_params() for recipe in (self, stock))
        return (ours, set(self.grid), self.scaling) == (theirs, set(stock.grid), stock.scaling)


def is_ours(estimator: object) -> bool:
    """Not true of a user's subclass, whose own fit and predict the shortcuts would pass by."""
    return type(estimator).__module__.startswith("wrapfs.")


def combinations(values: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Every way to pick one value per key, in the order written."""
    if (count := math.prod(map(len, values.values()))) > MAX_COMBINATIONS:
        raise InputError(f"{count:,} combinations of values; the limit is {MAX_COMBINATIONS:,}")
    return [dict(zip(values, picked, strict=True)) for picked in product(*values.values())]


def resolve(entry: MethodEntry, folder: Path = Path(), tasks: Collection[str] = ()) -> list[Recipe]:
    """Check a config's method entry, and make a recipe for each point of its sweep.

    `tasks` are those of the config's data sets, which say what a user's class is meant for.
    """
    given = [*entry.params, *(entry.grid or {}), *entry.sweep]
    for key in given:
        if given.count(key) > 1:
            raise InputError(f"{key!r} should be in only one of 'params', 'grid' and 'sweep'")
    base = _users(entry, folder, tasks) if entry.class_ else _built_in(str(entry.method), given)
    inherited = {key: values for key, values in base.grid.items() if key not in given}
    grid = {} if entry.grid == {} else inherited | (entry.grid or {})
    combinations(grid | entry.sweep)
    recipes = [
        replace(
            base,
            name=plain_name((entry.name or base.name) + _suffix(swept)),
            params={k: v for k, v in base.params.items() if k not in grid} | entry.params | swept,
            grid=grid,
            swept=swept,
            scaling=entry.scaling or ("minmax" if base.task == MULTILABEL else "none"),
            trace=entry.trace,
        )
        for swept in combinations(entry.sweep)
    ]
    estimators = [recipe.build(0, chosen) for recipe in recipes for chosen in combinations(grid)]
    if is_ours(estimators[0]):
        _check_ours(estimators, given, grid)
    return recipes


def _built_in(name: str, given: list[str]) -> Recipe:
    if name not in METHODS:
        hint = "; a class of your own goes under 'class'" if "." in name else ""
        raise InputError(unknown("method", name, METHODS) + hint)
    method = METHODS[name]
    known = method.estimator().get_params()
    for key in given:
        if key not in known:
            raise InputError(unknown(f"{name} parameter", key, known))
    return Recipe(name, name, None, method.params, method.grid, task=method.task)


def _users(entry: MethodEntry, folder: Path, tasks: Collection[str]) -> Recipe:
    dotted = str(entry.class_)
    recipe = Recipe(dotted.rpartition(".")[2], dotted, folder.resolve(), entry.params)
    estimator = recipe.build(0, combinations((entry.grid or {}) | entry.sweep)[0])
    predicts = hasattr(estimator, "predict") and not hasattr(estimator, "get_support")
    if not predicts and HIERARCHICAL not in tasks:
        raise InputError(
            f"{dotted} is no classifier: it should have predict(). To select features of "
            "multi-label data, put the selector in a Pipeline with a classifier"
        )
    return replace(recipe, task=MULTILABEL if predicts and MULTILABEL in tasks else HIERARCHICAL)


def _check_ours(estimators: list[Any], given: list[str], grid: Collection[str]) -> None:
    if "metric" in grid:
        raise InputError("'metric' changes no ranking, so a grid cannot choose it; use 'sweep'")
    for estimator in estimators:
        for key in set(given) & set(_SET_BY_THE_DATA):
            raise InputError(f"{key!r} is set by the data set's {_SET_BY_THE_DATA[key]!r}")
        check_params(estimator)
    for key in set(given) & set(_IDLE):
        switch, off = _IDLE[key]
        if all(getattr(estimator, switch, None) == off for estimator in estimators):
            raise InputError(f"{key!r} has no effect while {switch} is {off}")


def _suffix(swept: dict[str, Any]) -> str:
    return f"[{' '.join(f'{key}={value}' for key, value in swept.items())}]" if swept else ""
