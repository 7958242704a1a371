"""The selectors for label sets, picking 50 features of one training fold on one thread."""

from collections.abc import Iterator
from math import comb

import numpy as np
from sklearn.metrics import mutual_info_score

from benchmarks.common import Fold, Row, first_fold, ratio, timed
from wrapfs import D2F, FIMF, GRRO, MIM, PMU, SCLS, ForwardSelection, MLkNN
from wrapfs.metrics.multilabel import average_precision
from wrapfs.numerics.information import Information
from wrapfs.numerics.linalg import dense
from wrapfs.selectors.base import Selector
from wrapfs.selectors.bins import binned

TOP = 50
SAMPLE = 500  # pairs on which the peer is timed


def _calls(m: int, q: int) -> dict[type[Selector], int]:
    """The fewest calls that each criterion needs, if every result is kept.

    An interaction then takes one, as I(f; a; b) = I(f; a) + I(f; b) - I(f; (a, b)).
    """
    candidates = sum(m - step for step in range(1, TOP))
    return {
        MIM: m * q,
        FIMF: m * q + m * comb(q, 2),
        PMU: m * q + m * comb(q, 2) + candidates * q,
        D2F: m * q + candidates * q,
        SCLS: m * q + candidates,
        GRRO: m * q + comb(m, 2),
    }


def criteria() -> Iterator[Row]:
    fold = first_fold("yeast")
    m = fold.X.shape[1]
    q = fold.y.shape[1]
    states = binned(fold.X, 2, "frequency")
    rng = np.random.default_rng(0)
    features = rng.integers(m, size=SAMPLE)
    labels = rng.integers(q, size=SAMPLE)
    pairs = list(zip(dense(states).T[features], fold.y.T[labels], strict=True))
    seconds, nats = timed(lambda: [mutual_info_score(*pair) for pair in pairs])
    bits = Information(states, fold.y).with_labels[labels, features]
    np.testing.assert_allclose(bits * np.log(2), nats, atol=1e-12)
    for cls, n_calls in _calls(m, q).items():
        ours, _ = timed(cls(n_features_to_select=TOP).fit, fold.X, fold.y)
        theirs = seconds * n_calls / SAMPLE
        remark = f"extrapolated to {n_calls:,} calls"
        yield ratio(cls.__name__, fold.name, "mutual_info_score", ours, theirs, remark)


def forward() -> Iterator[Row]:
    fold = first_fold("bibtex")
    ours, model = timed(ForwardSelection(n_features_to_select=TOP).fit, fold.X, fold.y)
    theirs, pmu = timed(PMU(n_features_to_select=TOP).fit, fold.X, fold.y, budget=5)
    quality = [_precision(selector, fold) for selector in (model, pmu)]
    yield ratio("Forward selection", fold.name, "wrapfs's PMU", ours, theirs, *quality)


def _precision(selector: Selector, fold: Fold) -> float:
    classifier = MLkNN().fit(selector.transform(fold.X), fold.y)
    scores = classifier.decision_function(selector.transform(fold.X_test))
    return average_precision(fold.y_test, scores)


CASES = {"criteria": criteria, "forward": forward}
