"""Two processes against one, and time and memory at ten times the rows."""

import subprocess
import sys
import tempfile
import tracemalloc
import warnings
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from benchmarks import generated
from benchmarks.common import print_table, timed
from wrapfs import WRAP, FisherScore, HiFSOT, load_dataset
from wrapfs.data.dataset import Dataset

CONFIG = """
datasets: [yeast]
methods: [{method: wrap-kernel, grid: {sigma: [1, 2, 4, 8]}}, lift-kernel, lift, ecc, rakel, mlsf,
          wrap, br, br-kernel, mlknn]
"""


def processes() -> list[str]:
    with tempfile.TemporaryDirectory() as folder:

        def run(jobs: int, config: str) -> None:
            Path(folder, "c.yaml").write_text(config)
            command = [sys.executable, "-m", "wrapfs", "run", "c.yaml", "--fresh", f"--jobs={jobs}"]
            subprocess.run(command, cwd=folder, check=True, capture_output=True)

        run(2, "datasets: [emotions]\nmethods: [lift, mlknn]")  # compiles the kernels
        one, two = (timed(run, jobs, CONFIG)[0] for jobs in (1, 2))
    return ["yeast", f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}x"]


def cost(model: Any, data: Dataset) -> tuple[float, float]:
    seconds, _ = timed(model.fit, data.X, data.y, budget=1.5)
    tracemalloc.start()
    model.fit(data.X, data.y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


def growth(name: str, model: Any, small: Dataset, large: Dataset) -> list[str]:
    (t0, m0), (t1, m1) = cost(model, small), cost(model, large)
    return [
        name,
        f"{t0:.2f} s, {t1:.2f} s",
        f"{t1 / t0:.1f}x",
        f"{m0:.0f}, {m1:.0f} MiB",
        f"{m1 / m0:.1f}x",
    ]


if __name__ == "__main__":
    print_table(["Data", "One process", "Two", "Ratio"], [processes()])
    warnings.simplefilter("ignore")  # one pass does not converge
    tree, sizes = load_dataset("glass").hierarchy, (20_000, 200_000)
    labelled = [generated.multilabel(n, 300, 30, 3) for n in sizes]
    classed = [generated.hierarchical(n, 300, tree) for n in sizes]
    with threadpool_limits(1):
        print_table(
            ["Method", "Time at 20,000 and 200,000 rows", "Growth", "Extra memory", "Growth"],
            [
                growth("Linear WRAP", WRAP(), *labelled),
                growth("Fisher", FisherScore(), *classed),
                growth("One round of HiFSOT", HiFSOT(hierarchy=tree, max_rounds=1), *classed),
            ],
        )
