"""What the SVM baselines cost on the WRAP paper's large sets, from a sample of the labels."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.common import Row, first_fold
from wrapfs.arrays import Array
from wrapfs.experiment.methods.builtin import METHODS

BASELINES = "br", "br-kernel", "ecc", "rakel", "lift", "lift-kernel", "mlsf"
SAMPLED = {"corel5k": 40, "bibtex": 20, "corel16k001": 20, "tmc2007-500": 6, "delicious": 20}
FOLDS = 5


def spread_by_frequency(Y: Array, count: int) -> Array:
    """The middle label of each of `count` equal parts, from the rarest to the most common."""
    places = (np.arange(count) + 0.5) / count * Y.shape[1]
    return np.sort(np.argsort(Y.sum(axis=0))[places.astype(int)])


def minutes(name: str) -> Iterator[Row]:
    fold = first_fold(name)
    labels = spread_by_frequency(fold.y, SAMPLED[name])
    costs = {}
    for method in BASELINES:
        model = METHODS[method].estimator(**METHODS[method].params)
        started = time.process_time()
        model.fit(fold.X, fold.y[:, labels]).decision_function(fold.X_test)
        seconds = time.process_time() - started
        costs[method] = seconds / 60 * FOLDS * fold.y.shape[1] / len(labels)
    cells = {method: f"{cost:.1f}" for method, cost in costs.items()}
    timed = f"{len(labels)} of {fold.y.shape[1]}"
    total = f"{sum(costs.values()):.0f}"
    yield Row("large_baselines", {"Data": name, "Labels timed": timed, **cells, "All": total})


CASES = {name: partial(minutes, name) for name in SAMPLED}
