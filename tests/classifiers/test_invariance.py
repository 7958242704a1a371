"""What must not change a classifier's scores: storage, column order, units and global settings."""

import tracemalloc
from functools import cache

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import KFold, cross_val_predict

from tests import generated
from tests.classifiers.test_contract import NAMES, build, each_method
from wrapfs.numerics import linalg
from wrapfs.numerics.lasso import lasso
from wrapfs.numerics.svm import solvers

IGNORE_UNITS = [
    "wrap-kernel",
    "wrap-auto",
    "wrap-robust",
    "br-kernel",
    "mlknn",
    "mlknn-as-published",
    "lift-kernel",
    "llsf",
    "kernel-ridge",
    "forest",
    "prior",
    "hmc-forest",
    "hmc-local",
    "pml-ni",
    "lsml",
    "glocal",
    "camel",
    "rakel-as-published",
]
DRAW_BY_COLUMN = ["forest", "hmc-forest", "wrap-degenerate"]
SVM_TOLERANCE = 0.03
each_storage = pytest.mark.parametrize("store", [np.array, sparse.csr_array])
X, Y = generated.multilabel(50, labels=3, density=0.6)


def scores(name, features, labels=Y):
    """Fit on all but the last ten rows, and score every row."""
    model = build(name).fit(features[:-10], labels[:-10])
    return model.decision_function(features)


@cache
def plain_scores(name):
    return scores(name, X)


@each_method
@pytest.mark.parametrize("seed", range(3))
def test_storage_and_column_order(name, seed):
    rng = np.random.default_rng(seed)
    n_features = [6, 30, 70][seed]
    X, Y = generated.multilabel(50, n_features, 3, seed, density=[0.9, 0.4, 0.15][seed])
    expected = scores(name, X, Y)
    assert_allclose(scores(name, sparse.csr_array(X), Y), expected, atol=SVM_TOLERANCE)
    if name not in DRAW_BY_COLUMN:
        permuted = X[:, rng.permutation(n_features)]
        assert_allclose(scores(name, permuted, Y), expected, atol=SVM_TOLERANCE)


@each_storage
@pytest.mark.parametrize("name", [name for name in NAMES if name != "llsf"])
def test_a_large_offset(name, store):
    assert_allclose(scores(name, store(X + 1e9)), plain_scores(name), atol=SVM_TOLERANCE)


@each_storage
@pytest.mark.parametrize("name", ["br", "br-kernel"])
def test_a_large_offset_without_a_gram_matrix(name, store, monkeypatch):
    monkeypatch.setattr(solvers, "MAX_GRAM_ROWS", 0)
    assert_allclose(scores(name, store(X + 1e9)), scores(name, X), atol=SVM_TOLERANCE)


@each_storage
@pytest.mark.parametrize("name", IGNORE_UNITS)
@pytest.mark.parametrize("unit, origin", [(1e-30, 0), (1e-9, 0.4)])
def test_tiny_units(name, store, unit, origin):
    if name == "llsf" and origin:
        with pytest.warns(UserWarning, match="feature 0 is so far from zero"):
            scores(name, store(X * unit + origin))
        return
    assert_allclose(scores(name, store(X * unit + origin)), plain_scores(name), atol=SVM_TOLERANCE)


@pytest.mark.parametrize("name", [name for name in NAMES if name not in IGNORE_UNITS])
def test_a_penalty_that_outweighs_tiny_units_is_reported(name):
    with pytest.warns(UserWarning, match="vary too little.*scale the features") as caught:
        scores(name, X * 1e-17)
    assert "tiny-features" in [warning.message.args[0].code for warning in caught]


def test_the_lasso_takes_huge_columns_that_repeat():
    features = np.tile(X, 2) * 1e10
    target = X[:, [2]]
    assert np.flatnonzero(lasso(features, target, 0.01, 1.0)).tolist() == [2, 10]


@pytest.mark.parametrize(
    "name", [name for name in NAMES if name not in ("wrap-degenerate", "rakel-as-published")]
)
@pytest.mark.filterwarnings("ignore:feature 0 is so far")
def test_a_column_that_is_never_zero_leaves_a_wide_matrix_sparse(name, monkeypatch):
    rng = np.random.default_rng(0)
    words = sparse.random(200, 10_000, density=0.001, random_state=rng)
    features = sparse.hstack([rng.random((200, 1)) - 1000, words], format="csr")
    labels = np.tile([[1], [0], [0], [0]], (50, 1))
    expected = scores(name, features, labels)
    monkeypatch.setattr(linalg, "_LARGEST_DENSE_COPY", 100_000)
    tracemalloc.start()
    try:
        found = scores(name, features, labels)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 0.75 * 8 * np.prod(features.shape)
    assert_allclose(found, expected, atol=SVM_TOLERANCE)


@each_method
def test_the_callers_global_settings(name):
    features = np.vstack([X[:-1], 1000 * X[-1]])  # far enough for kernels to underflow
    expected = scores(name, features)
    with sklearn.config_context(transform_output="pandas"), np.errstate(all="raise"):
        model = build(name).fit(features[:-10], Y[:-10])
        assert_array_equal(model.decision_function(features), expected)
        assert model.predict(features).shape == Y.shape
        if name == "wrap-auto":
            assert type(model.predict_proba(features)) is np.ndarray
        assert sklearn.get_config()["transform_output"] == "pandas"
        assert np.geterr()["under"] == "raise"


@pytest.mark.parametrize("method", ["predict", "decision_function", "predict_proba"])
def test_cross_val_predict_with_one_label(method):
    y = Y[:, :1]
    by_fold = [
        getattr(build("wrap-auto").fit(X[train], y[train]), method)(X[test])
        for train, test in KFold(2).split(X)
    ]
    found = cross_val_predict(build("wrap-auto"), X, y, cv=KFold(2), method=method)
    assert_array_equal(found, np.vstack(by_fold))


def test_scorers_with_one_label():
    y = Y[:, :1]
    model = build("wrap-auto").fit(X, y)
    assert get_scorer("roc_auc")(model, X, y) == roc_auc_score(y, model.decision_function(X))
    assert get_scorer("average_precision")(model, X, y) > 0.8
    assert get_scorer("f1")(model, X, y) > 0.7
