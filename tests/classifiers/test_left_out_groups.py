"""wrap-auto and the ridges, on rows that belong together."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import KFold

from tests import generated
from wrapfs import AutoWRAP, load_dataset
from wrapfs.classifiers.ridge import MultiLabelKernelRidge, MultiLabelRidge
from wrapfs.metrics.multilabel import average_precision

METHODS = [AutoWRAP, MultiLabelRidge, MultiLabelKernelRidge]


def visits(seed):
    """444 visits by 120 patients, who keep their labels, and one visit each by 2,000 new ones."""
    X, Y = generated.multilabel(2120, 12, seed=seed)
    rng = np.random.default_rng(seed)
    Y = np.where(rng.random(Y.shape) < 0.3, rng.permutation(Y), Y)
    patients = np.concatenate([np.arange(120), rng.integers(120, size=324)])
    rows = np.concatenate([patients, np.arange(120, 2120)])
    X = X[rows] + 0.03 * rng.normal(size=(len(rows), 12))
    return X[:444], Y[patients], patients, X[444:], Y[120:]


@pytest.mark.parametrize("seed", range(3))
def test_wrap_auto_ranks_and_is_calibrated_on_new_patients(seed):
    X, Y, patients, new_X, new_Y = visits(seed)
    p = AutoWRAP().fit(X, Y, patients).predict_proba(new_X)
    ridge = MultiLabelRidge().fit(X, Y, patients).decision_function(new_X)
    constant = np.tile(Y.mean(axis=0), (len(new_Y), 1))
    assert average_precision(new_Y, p) > average_precision(new_Y, constant) + 0.05
    assert average_precision(new_Y, p) > average_precision(new_Y, ridge) - 0.02
    for band in np.array_split(np.argsort(p.ravel()), 5):
        assert new_Y.ravel()[band].mean() == pytest.approx(p.ravel()[band].mean(), abs=0.1)


@pytest.mark.parametrize("method", METHODS)
def test_a_bare_estimator_scores_doubled_rows_as_it_does_single_ones(method):
    X, Y = generated.multilabel(500)
    twice = np.tile(np.arange(150), 2)
    single = method().fit(X[:150], Y[:150]).decision_function(X[150:])
    double = method().fit(X[twice], Y[twice]).decision_function(X[150:])
    assert np.abs(double - single).mean() < 0.05 * single.std()


@pytest.mark.parametrize("n_landmarks", [None, 60])
@pytest.mark.parametrize("n_groups", [40, 150])
def test_labels_that_only_the_group_explains_promise_little(n_groups, n_landmarks):
    rng = np.random.default_rng(0)
    groups = np.arange(450) % n_groups
    centres = rng.random((n_groups + 500, 10))
    X = centres[groups] + 0.02 * rng.normal(size=(450, 10))
    Y = (rng.random((n_groups, 8)) < 0.4)[groups]
    p = AutoWRAP(n_landmarks=n_landmarks).fit(X, Y, groups).predict_proba(centres[n_groups:])
    assert np.abs(p - Y.mean(axis=0)).mean() < 0.12


@pytest.mark.parametrize("method", METHODS)
def test_a_single_group_is_as_good_as_none(method):
    X, Y = generated.multilabel()
    expected = method().fit(X, Y).decision_function(X)
    assert_array_equal(method().fit(X, Y, ["site"] * 60).decision_function(X), expected)


@pytest.mark.parametrize("n_sites", [2, 5])
def test_a_few_sites_that_do_not_differ_cost_little(n_sites):
    X, Y = generated.multilabel(900)
    expected = AutoWRAP().fit(X[:400], Y[:400]).predict_proba(X[400:])
    model = AutoWRAP().fit(X[:400], Y[:400], np.arange(400) % n_sites)
    assert np.abs(model.predict_proba(X[400:]) - expected).mean() < 0.04


@pytest.mark.parametrize("n_equal", [180, 290, 300])
def test_many_equal_rows_get_the_frequencies_of_their_labels(n_equal):
    X, Y = generated.multilabel(300)
    X[:n_equal] = 0.5
    p = AutoWRAP().fit(X, Y).predict_proba(X[:1])
    assert_allclose(p[0], Y[:n_equal].mean(axis=0), atol=0.1)


def test_three_near_copies_of_each_row_score_as_one_does():
    data = load_dataset("emotions")
    rng = np.random.default_rng(0)
    train, test = next(KFold(2, shuffle=True, random_state=0).split(data.X))
    rows = np.repeat(train, 3)
    copies = data.X[rows] + 0.01 * data.X.std(axis=0) * rng.normal(size=data.X[rows].shape)
    one, three = (
        average_precision(data.y[test], model.decision_function(data.X[test]))
        for model in (
            AutoWRAP().fit(data.X[train], data.y[train]),
            AutoWRAP().fit(copies, data.y[rows], rows),
        )
    )
    assert three == pytest.approx(one, abs=0.01)
