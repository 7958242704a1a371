"""What every classifier promises."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests import generated
from wrapfs.classifiers.base import MultiLabelClassifier
from wrapfs.experiment.methods.builtin import METHODS
from wrapfs.metrics.multilabel import macro_auc

NAMES = [name for name, m in METHODS.items() if issubclass(m.estimator, MultiLabelClassifier)]
each_method = pytest.mark.parametrize("name", NAMES)


def build(name):
    model = METHODS[name].estimator(**METHODS[name].params)
    return model.set_params(n_estimators=15) if name.endswith("forest") else model


# The as-published scores are not centred, so their sign is not the prediction.
CHECKS_OF_THE_SIGN = {
    "check_classifiers_train",
    "check_classifiers_classes",
    "check_classifier_multioutput",
}


@parametrize_with_checks([build(name) for name in NAMES])
def test_scikit_learns_checks(estimator, check):
    as_published = getattr(estimator, "as_published", False) or getattr(
        estimator, "disjoint", False
    )
    if as_published and check.func.__name__ in CHECKS_OF_THE_SIGN:
        with pytest.raises(AssertionError):
            check(estimator)
    else:
        check(estimator)


@each_method
def test_it_learns_is_seeded_and_leaves_its_input_alone(name):
    X, Y = generated.multilabel(260)
    before = X.copy(), Y.copy()
    model = build(name).fit(X[:200], Y[:200])
    scores = model.decision_function(X[200:])
    auc = macro_auc(Y[200:], scores)
    assert auc == 0.5 if name == "prior" else auc > 0.7
    assert_array_equal(build(name).fit(X[:200], Y[:200]).decision_function(X[200:]), scores)
    assert_array_equal(pickle.loads(pickle.dumps(model)).decision_function(X[200:]), scores)
    assert_array_equal(X, before[0])
    assert_array_equal(Y, before[1])
    if "as-published" not in name:
        assert_array_equal(model.predict(X[200:]), scores > 0)


@each_method
def test_sparse_input_and_data_frames_equal_arrays(name):
    X, Y = generated.multilabel(100, density=0.6)
    expected = build(name).fit(X, Y).decision_function(X)
    for store in (sparse.csr_array, sparse.csc_matrix, pd.DataFrame):
        scores = build(name).fit(store(X), store(Y)).decision_function(store(X))
        assert_allclose(scores, expected, atol=0.05)  # an SVM is solved only to a tolerance


@each_method
def test_constant_and_one_row_labels(name):
    X, Y = generated.multilabel()
    Y[:, 1] = 0
    Y[:, 2] = 1
    Y[:, 3] = np.arange(len(Y)) == 7
    model = build(name).fit(X, Y)
    assert np.isfinite(model.decision_function(X)).all()
    assert not model.predict(X)[:, 1].any()
    assert model.predict(X)[:, 2].all()


@each_method
@pytest.mark.parametrize("constant", [False, True])
def test_a_single_label(name, constant):
    X, Y = generated.multilabel(labels=1)
    Y = Y * (not constant)
    model = build(name).fit(X, Y)
    assert model.decision_function(X).shape == model.predict(X).shape == Y.shape
    assert np.mean(model.predict(X) == Y) > (0.5 if name == "prior" else 0.6)


@each_method
@pytest.mark.filterwarnings("ignore:feature 0 is so far")
def test_constant_features_and_three_rows(name):
    X = np.ones((3, 2))
    Y = np.array([[1, 0], [0, 1], [1, 1]])
    assert np.isfinite(build(name).fit(X, Y).decision_function(X)).all()


@pytest.mark.parametrize("n_labels", [1, 2, 5])
def test_a_pipeline_in_a_grid_search(n_labels):
    search = GridSearchCV(
        make_pipeline(MinMaxScaler(), build("br")),
        {"binaryrelevance__kernel": ["rbf", "linear"]},
        scoring="roc_auc",
        error_score="raise",
    )
    assert search.fit(*generated.multilabel(150, labels=n_labels)).best_score_ > 0.85
