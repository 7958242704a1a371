"""The multi-label baselines against what a user would otherwise run: fit and score, one thread."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

import sklearn
from skmultilearn.adapt import MLkNN as PeerMLkNN

from benchmarks import svm_peers as peers
from benchmarks.common import Fold, Row, as_ratio, first_fold, ratio, timed
from wrapfs import ECC, LIFT, BinaryRelevance, MLkNN, RAkEL
from wrapfs.arrays import Array
from wrapfs.metrics.multilabel import average_precision
from wrapfs.numerics.linalg import dense

SETS = "yeast", "enron", "scene", "arts", "bibtex"
PRECOMPUTED = "precomputed SVC"


def mlknn(fold: Fold) -> Array:
    model = PeerMLkNN(k=10, ignore_first_neighbours=1).fit(fold.X, fold.y)
    model.ignore_first_neighbours = 0  # only a training row is its own nearest neighbour
    return dense(model.predict_proba(fold.X_test))


METHODS: dict[str, tuple[Any, dict[str, Callable[[Fold], Array]]]] = {
    "Kernel BR": (
        BinaryRelevance(kernel="rbf", calibrate=False),
        {PRECOMPUTED: peers.gaussian_relevance},
    ),
    "Linear BR": (
        BinaryRelevance(calibrate=False),
        {PRECOMPUTED: peers.linear_relevance, "LinearSVC, loosely": peers.liblinear_relevance},
    ),
    "ECC": (ECC(calibrate=False), {PRECOMPUTED: peers.chains}),
    "RAkEL": (RAkEL(), {PRECOMPUTED: peers.label_sets}),
    "LIFT": (LIFT(calibrate=False), {"KMeans, SVC": peers.lift}),
    "ML-kNN": (MLkNN(), {"scikit-multilearn-ng": mlknn}),
}


def compare(method: str, names: tuple[str, ...]) -> Iterator[Row]:
    model, rivals = METHODS[method]
    ratios: dict[str, dict[str, float]] = {peer: {} for peer in rivals}
    for fold in map(first_fold, names):
        _scores(model, fold)  # loads the compiled code that this shape needs
        ours, scores = timed(_scores, model, fold)
        for peer, rival in rivals.items():
            with sklearn.config_context(assume_finite=True):  # or each fit scans the whole kernel
                theirs, peer_scores = timed(rival, fold)
            quality = (average_precision(fold.y_test, s) for s in (scores, peer_scores))
            yield ratio(method, fold.name, peer, ours, theirs, *quality)._replace(table="baselines")
            ratios[peer][fold.name] = theirs / ours
    for peer, by_set in ratios.items():
        cells = {name: as_ratio(times) for name, times in by_set.items()}
        mean = as_ratio(geometric_mean(by_set.values()))
        yield Row("baseline_ratios", {"Method": method, "Peer": peer, **cells, "Mean": mean})


def _scores(model: Any, fold: Fold) -> Array:
    return model.fit(fold.X, fold.y).decision_function(fold.X_test)


CASES = {method: partial(compare, method, SETS) for method in METHODS}
