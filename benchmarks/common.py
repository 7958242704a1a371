"""What the benchmarks share."""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from tabulate import tabulate

from wrapfs import load_dataset
from wrapfs.arrays import Array, Matrix
from wrapfs.data.catalog import Unavailable
from wrapfs.experiment.folds import make_splits
from wrapfs.experiment.preprocessing import prepare
from wrapfs.experiment.schema import Scaling

T = TypeVar("T")


class Fold(NamedTuple):
    name: str
    X: Matrix
    y: Array
    X_test: Matrix
    y_test: Array


def all_folds(name: str, scaling: Scaling = "minmax") -> Iterator[Fold]:
    """The five folds that the shipped configs use, or none if the data set is not at hand."""
    try:
        data = load_dataset(name, nominal="codes")
    except Unavailable:
        print(f"Skipping {name}, which is not at hand.")
        return
    for split in make_splits(data.y, 5, 1, 0, False):
        X, X_test = prepare(data.X[split.train], data.X[split.test], scaling)
        yield Fold(name, X, data.y[split.train], X_test, data.y[split.test])


def first_folds(*names: str, scaling: Scaling = "minmax") -> Iterator[Fold]:
    for name in names:
        yield from islice(all_folds(name, scaling), 1)


def timed(function: Callable[..., T], *arguments: Any, budget: float = 2.0) -> tuple[float, T]:
    """The best time of as many calls as start within `budget` seconds, and the result."""
    times: list[float] = []
    while sum(times) < budget:
        started = time.perf_counter()
        result = function(*arguments)
        times.append(time.perf_counter() - started)
    return min(times), result


def print_table(header: list[str], rows: list[list[str]]) -> None:
    print(f"\n{tabulate(rows, header, 'github', disable_numparse=True)}\n", flush=True)
