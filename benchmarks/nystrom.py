"""What Nystrom features cost and save, on a validation split of one training fold."""

import time
from collections.abc import Iterator
from functools import partial

from benchmarks.common import Row, first_fold
from wrapfs import KernelWRAP
from wrapfs.experiment.folds import make_splits
from wrapfs.metrics.multilabel import average_precision


def curve(name: str) -> Iterator[Row]:
    fold = first_fold(name)
    _, _, train, held_out = make_splits(fold.y, 5, 1, 1, False)[0]
    cells = {"Landmarks": f"{name}, {len(train):,} rows"}
    for count in (250, 500, 1000, 1500, 2000, len(train)):
        heading = "Exact" if count == len(train) else f"{count:,}"
        if len(train) > count >= len(train) / 2:
            cells[heading] = "exact"
            continue
        started = time.process_time()
        model = KernelWRAP(n_landmarks=count).fit(fold.X[train], fold.y[train])
        quality = average_precision(fold.y[held_out], model.decision_function(fold.X[held_out]))
        cells[heading] = f"{quality:.3f} in {time.process_time() - started:.1f} s"
    yield Row("nystrom", cells)


CASES = {name: partial(curve, name) for name in ("corel5k", "bibtex")}
