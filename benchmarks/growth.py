"""Time and memory at ten times the rows, on generated data."""

import tracemalloc
from collections.abc import Iterator
from typing import Any

from benchmarks import generated
from benchmarks.common import Row, timed
from wrapfs import WRAP, FisherScore, HiFSOT, load_dataset
from wrapfs.data.dataset import Dataset

SIZES = 20_000, 200_000


def cost(model: Any, data: Dataset) -> tuple[float, float]:
    seconds, _ = timed(model.fit, data.X, data.y, budget=1.5)
    tracemalloc.start()
    model.fit(data.X, data.y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


def growth(name: str, model: Any, small: Dataset, large: Dataset) -> Row:
    (t0, m0), (t1, m1) = cost(model, small), cost(model, large)
    cells = {
        "Method": name,
        "Time at {:,} and {:,} rows".format(*SIZES): f"{t0:.2f} s, {t1:.2f} s",
        "Time grows": f"{t1 / t0:.1f}x",
        "Extra memory": f"{m0:.0f}, {m1:.0f} MiB",
        "Memory grows": f"{m1 / m0:.1f}x",
    }
    return Row("growth", cells)


def by_rows() -> Iterator[Row]:
    yield growth("Linear WRAP", WRAP(), *(generated.multilabel(n, 300, 30, 3) for n in SIZES))
    tree = load_dataset("glass").hierarchy
    classed = [generated.hierarchical(n, 300, tree) for n in SIZES]
    yield growth("Fisher", FisherScore(), *classed)
    yield growth("One round of HiFSOT", HiFSOT(hierarchy=tree, max_rounds=1), *classed)


CASES = {"rows": by_rows}
