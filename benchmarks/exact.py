"""Exact kernel ridge against Nystrom features on the large sets, and how its time grows."""

import time
from collections.abc import Iterator
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks import generated
from benchmarks.common import Row, apart, first_fold, memory, timed
from wrapfs import AutoWRAP, load_dataset
from wrapfs.classifiers.ridge import MultiLabelKernelRidge
from wrapfs.metrics.multilabel import average_precision

METHODS = {"kernel-ridge": MultiLabelKernelRidge, "wrap-auto": AutoWRAP}
LARGE = "bibtex", "corel16k001", "delicious", "tmc2007-500"
SIZES = 500, 5000


def measure(method: str, name: str, n_landmarks: int | None) -> str:
    fold = first_fold(name, "none" if method == "wrap-auto" else "minmax")
    started = time.process_time()
    with threadpool_limits(1):
        model = METHODS[method](n_landmarks=n_landmarks).fit(fold.X, fold.y)
        scores = model.decision_function(fold.X_test)
    seconds = time.process_time() - started
    quality = average_precision(fold.y_test, scores)
    return f"{quality:.3f} in {seconds:.0f} s, {memory('VmHWM') / 2**30:.1f} GiB"


def against_nystrom(method: str, name: str) -> Iterator[Row]:
    training_rows = len(load_dataset(name).y) * 4 // 5
    cells = {
        "Method": method,
        "Data": name,
        "Training rows": f"{training_rows:,}",
        "2,000 landmarks": apart(measure, method, name, 2000),
        "Exact": apart(measure, method, name, None),
    }
    yield Row("exact", cells)


def growth() -> Iterator[Row]:
    sets = [generated.multilabel(n, 300, 30, 3) for n in SIZES]
    small, large = (timed(MultiLabelKernelRidge().fit, data.X, data.y)[0] for data in sets)
    cells = {
        "Method": "kernel-ridge",
        "Time at {:,} and {:,} rows".format(*SIZES): f"{small:.2f} s, {large:.2f} s",
        "Time grows": f"{large / small:.0f}x",
    }
    yield Row("exact_growth", cells)


CASES = {
    "growth": growth,
    **{f"{m}/{name}": partial(against_nystrom, m, name) for m in METHODS for name in LARGE},
}
