"""Values from independent implementations, some of them the authors' own."""

from functools import partial

import numpy as np
import pytest
from sklearn.preprocessing import minmax_scale

from wrapfs import (
    D2F,
    FIMF,
    GRRO,
    MDFS,
    MIM,
    PMU,
    RFS,
    SCLS,
    FisherScore,
    MLkNN,
    ReliefF,
    load_dataset,
    score,
)
from wrapfs.numerics.information import Information
from wrapfs.protocols.preprocessing import prepare
from wrapfs.selectors.bins import binned

pytestmark = pytest.mark.filterwarnings("ignore:not converged")

# The selector; the first five on emotions; average precision on emotions, and on arts
REFERENCE = {
    "mim": (MIM, [4, 1, 46, 3, 35], 0.780, 0.527),
    "fimf": (FIMF, [46, 2, 17, 1, 4], 0.779, 0.503),
    "pmu": (PMU, [46, 27, 19, 55, 31], 0.736, 0.490),
    "d2f": (D2F, [4, 46, 48, 31, 55], 0.773, 0.505),
    "scls": (SCLS, [4, 46, 35, 0, 62], 0.770, 0.526),
    "grro": (GRRO, [4, 1, 0, 3, 35], 0.775, 0.527),
    "mdfs": (MDFS, [4, 17, 3, 24, 5], 0.764, 0.551),
    "rfs": (partial(RFS, tol=0, max_rounds=30), [19, 4, 2, 47, 3], 0.772, 0.545),
    "fisher": (FisherScore, [4, 3, 1, 46, 47], 0.771, 0.536),
    "relief": (partial(ReliefF, k=10), [3, 17, 4, 1, 0], 0.741, 0.468),
}
BY_WIDTH = {
    MIM: [4, 3, 0, 57, 1],
    FIMF: [17, 22, 3, 24, 30],
    PMU: [17, 30, 48, 24, 29],
    D2F: [4, 57, 25, 3, 28],
    SCLS: [4, 3, 57, 0, 17],
    GRRO: [4, 3, 57, 0, 52],
}


@pytest.fixture(scope="module")
def emotions():
    data = load_dataset("emotions")
    return minmax_scale(data.X), data.y


def precision(selector, X, Y, is_test):
    X_train, X_test = prepare(X[~is_test], X[is_test], "minmax")
    selector.fit(X_train, Y[~is_test])
    alone = np.arange(X_train.shape[0])  # the reference values take equal rows for neighbours
    classifier = MLkNN().fit(selector.transform(X_train), Y[~is_test], groups=alone)
    scores = classifier.decision_function(selector.transform(X_test))
    return score(Y[is_test], scores, scores > 0)["average_precision"]


def test_the_terms_of_the_criteria(emotions):
    X, Y = emotions
    information = Information(binned(X, 2, "frequency"), Y)
    close_to = partial(pytest.approx, abs=5e-7)
    assert information.with_labels.sum(axis=0)[[4, 3]] == close_to([0.646977, 0.510419])
    assert information.label_interaction()[[4, 3]] == close_to([0.442960, 0.308759])
    assert information.interaction(information.feature(4))[3] == close_to(0.353492)
    assert information.with_variable(information.feature(4))[3] == close_to(0.208686)


@pytest.mark.parametrize(
    "name, best", [("grro", "0.002555"), ("fisher", "0.2264"), ("relief", "0.0395")]
)
def test_the_best_score(emotions, name, best):
    selector = REFERENCE[name][0]().fit(*emotions)
    assert f"{selector.scores_.max():.{len(best) - 2}f}" == best


def test_where_mdfs_stops(emotions):
    history = MDFS().fit(*emotions).objective_history_
    assert len(history) == 3
    assert history[-1] == pytest.approx(2704.29, abs=0.005)


@pytest.mark.parametrize("name", REFERENCE)
def test_the_first_five(emotions, name):
    build, expected, _, _ = REFERENCE[name]
    assert list(build().fit(*emotions).order_[:5]) == expected


@pytest.mark.parametrize("cls", BY_WIDTH)
def test_the_first_five_with_three_bins_of_equal_width(emotions, cls):
    assert list(cls(n_bins=3, binning="width").fit(*emotions).order_[:5]) == BY_WIDTH[cls]


@pytest.mark.parametrize("name", REFERENCE)
def test_ten_features_of_emotions(emotions, name):
    build, _, expected, _ = REFERENCE[name]
    folds = np.arange(593) % 5
    found = [precision(build(), *emotions, folds == fold) for fold in range(5)]
    assert np.mean(found) == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("name", REFERENCE)
def test_fifty_features_of_arts(larger_sets, name):
    build, _, _, expected = REFERENCE[name]
    data = load_dataset("arts")
    is_test = np.arange(5000) >= 2000  # the set's own split
    found = precision(build(n_features_to_select=50), data.X, data.y, is_test)
    assert found == pytest.approx(expected, abs=0.001)
