"""Time and peak memory for one fold of each large shape, each in a process of its own."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks import generated
from benchmarks.common import print_table
from wrapfs import load_dataset, shipped
from wrapfs.data.catalog import Unavailable
from wrapfs.data.tree_file import read_tree
from wrapfs.experiment.config import find_config, load_config
from wrapfs.experiment.folds import make_splits
from wrapfs.experiment.recipe import resolve
from wrapfs.experiment.schema import MethodEntry
from wrapfs.experiment.task import Failure, Task, attempt

REAL = ("slashdot", "corel5k", "bibtex", "corel16k001", "delicious", "tmc2007-500")
SUN = "generated, shaped as sun"
DATA = {
    **{name: partial(load_dataset, name) for name in REAL},
    "generated, shaped as mediamill": partial(generated.multilabel, 43_907, 120, 101, 4.4),
    "generated, shaped as eurlex-sm": partial(generated.multilabel, 19_348, 5000, 201, 2.2, 0.05),
    SUN: lambda: generated.hierarchical(22_556, 4096, read_tree(shipped.DATASETS / "sun/tree.csv")),
}
CASES = [
    *((name, "wrap") for name in list(DATA)[:-1]),
    (list(DATA)[6], "wrap-kernel"),
    (SUN, "hifsot"),
]


def measure(name: str, method: str) -> list[str]:
    try:
        data = DATA[name]()
    except Unavailable:
        return [name, "not at hand"]
    entries = {e.method: e for e in load_config(find_config("large-first")).settings.methods}
    (recipe,) = resolve(entries.get(method, MethodEntry(method=method, params={"tol": 0.01})))
    started = time.process_time()
    with threadpool_limits(1):
        result = attempt(Task(data, recipe, make_splits(data.y, 5, 1, 0, False)[0], 0, (268,)))
    if isinstance(result, Failure):
        raise RuntimeError(result.cause)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**30 if sys.platform == "darwin" else 2**20
    )
    outputs = len(data.hierarchy.nodes) if data.hierarchy else data.y.shape[1]
    shape = f"{data.X.shape[0]:,} x {data.X.shape[1]:,} x {outputs}"
    print(name, method, result.record, file=sys.stderr)
    return [name, shape, method, f"{time.process_time() - started:.0f} s", f"{peak:.1f} GiB"]


if __name__ == "__main__":
    cases = [case for case in CASES if case[1] in sys.argv[1:] or not sys.argv[1:]]
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        rows = list(pool.map(measure, *zip(*cases, strict=True)))
    print_table(
        ["Data", "Rows x features x labels or nodes", "Method", "CPU time", "Peak memory"], rows
    )
