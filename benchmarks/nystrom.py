"""What Nystrom features cost and save, on a validation split of one training fold."""

import time

from threadpoolctl import threadpool_limits

from benchmarks.common import Fold, first_folds, print_table
from wrapfs import KernelWRAP
from wrapfs.experiment.folds import make_splits
from wrapfs.metrics.multilabel import average_precision


def curve(fold: Fold) -> list[str]:
    _, _, train, held_out = make_splits(fold.y, 5, 1, 1, False)[0]
    cells = [f"{fold.name}, {len(train):,} rows"]
    for count in (250, 500, 1000, 1500, 2000, len(train)):
        if len(train) > count >= len(train) / 2:
            cells.append("exact")
            continue
        started = time.process_time()
        model = KernelWRAP(n_landmarks=count).fit(fold.X[train], fold.y[train])
        quality = average_precision(fold.y[held_out], model.decision_function(fold.X[held_out]))
        cells.append(f"{quality:.3f} in {time.process_time() - started:.1f} s")
    return cells


if __name__ == "__main__":
    with threadpool_limits(1):
        header = ["Landmarks", "250", "500", "1,000", "1,500", "2,000", "Exact"]
        print_table(header, [curve(fold) for fold in first_folds("corel5k", "bibtex")])
