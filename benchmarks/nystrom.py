"""Kernel WRAP, exact and with Nystrom features, on a validation split of one training fold."""

import time
from collections.abc import Iterator
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks.common import Fold, Row, apart, first_fold, memory
from wrapfs import Dataset, KernelWRAP
from wrapfs.experiment.resampling.base import Split
from wrapfs.experiment.resampling.cross_validation import CrossValidation
from wrapfs.metrics.multilabel import average_precision


def validation_split(fold: Fold) -> Split:
    return CrossValidation(seed=1).splits(Dataset(fold.X, fold.y))[0]


def measure(name: str, n_landmarks: int | None) -> str:
    fold = first_fold(name)
    _, _, train, held_out = validation_split(fold)
    started = time.process_time()
    with threadpool_limits(1):
        model = KernelWRAP(n_landmarks=n_landmarks).fit(fold.X[train], fold.y[train])
        scores = model.decision_function(fold.X[held_out])
    seconds = time.process_time() - started
    quality = average_precision(fold.y[held_out], scores)
    return f"{quality:.3f} in {seconds:.1f} s, {memory('VmHWM') / 2**30:.1f} GiB"


def curve(name: str) -> Iterator[Row]:
    n_rows = len(validation_split(first_fold(name)).train)
    cells = {"Landmarks": f"{name}, {n_rows:,} rows"}
    for count in (250, 500, 1000, 1500, 2000):
        cells[f"{count:,}"] = apart(measure, name, count) if 2 * count < n_rows else "exact"
    cells["Exact"] = apart(measure, name, None)
    yield Row("nystrom", cells)


CASES = {name: partial(curve, name) for name in ("corel5k", "bibtex")}
