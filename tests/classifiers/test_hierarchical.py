"""The classifiers that take a hierarchy of the labels."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.metrics import average_precision_score, f1_score

from tests import generated
from wrapfs import AutoWRAP, Hierarchy, HMCForest, HMCLocal, InputError
from wrapfs.classifiers.prior import Prior
from wrapfs.numerics import kernels
from wrapfs.numerics.auto import stack

LEARNERS = [AutoWRAP, HMCForest, HMCLocal]
each_method = pytest.mark.parametrize("method", [*LEARNERS, Prior])


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(stack, "_MAX_TREES", 40)


def problem(n=120, seed=0, n_labels=12, density=1.0, m=8):
    """Return generated features, labels that lack their ancestors, and a DAG in no order."""
    rng = np.random.default_rng(seed)
    X, Y = generated.multilabel(n, m, n_labels, seed, density)
    order = rng.permutation(n_labels).tolist()
    parents = {
        label: rng.choice(order[:place], 2).tolist() if place > 2 else "root"
        for place, label in enumerate(order)
    }
    hierarchy = Hierarchy(dict(sorted(parents.items())))
    return X, Y * (rng.random(Y.shape) < 0.7), hierarchy


@each_method
@pytest.mark.parametrize("seed", range(3))
def test_every_output_is_coherent(method, seed):
    X, Y, hierarchy = problem(seed=seed, density=[1, 1, 0.2][seed])
    Y[:, 3] = 0
    Y[:, 4] = seed == 1
    Y[:, 5] = Y[:, 6]
    model = method(hierarchy=hierarchy).fit(X[:80], Y[:80])
    dag = hierarchy._dag(12)
    probabilities = model.predict_proba(3 * X - 1)
    for output in (probabilities, model.decision_function(X), model.predict(X)):
        assert np.isfinite(output).all()
        assert_array_equal(dag.lift(output), output)
    assert 0 <= probabilities.min() <= probabilities.max() <= 1
    assert_array_equal(model.predict(3 * X - 1), probabilities > 0.5)


@pytest.mark.parametrize("method", LEARNERS)
def test_it_beats_the_prior_closes_the_labels_and_is_seeded(method):
    X, Y, hierarchy = problem(400)
    closed = hierarchy._dag(12).lift(Y)
    model = method(hierarchy=hierarchy).fit(X[:200], Y[:200])
    found = model.predict_proba(X[200:])
    prior = Prior(hierarchy=hierarchy).fit(X[:200], Y[:200]).predict_proba(X[200:])
    ours, chance = (
        average_precision_score(closed[200:], p, average="micro") for p in (found, prior)
    )
    assert ours > chance + 0.3 * (1 - chance)
    again = method(hierarchy=hierarchy).fit(X[:200], closed[:200])
    assert_array_equal(pickle.loads(pickle.dumps(again)).predict_proba(X[200:]), found)


@each_method
@pytest.mark.parametrize("Y", [[[1, 0]], [[1, 0]] * 3, [[0, 0], [0, 1]], [[1, 0], [0, 1], [0, 0]]])
@pytest.mark.parametrize("spread", [0, 1])
def test_a_few_rows(method, Y, spread):
    X = 1 + spread * np.arange(len(Y))[:, None]
    hierarchy = Hierarchy({"a": "root", "b": "a"})
    assert np.isfinite(method(hierarchy=hierarchy).fit(X, Y).decision_function(X)).all()


@each_method
def test_labels_that_do_not_fit_the_hierarchy_are_refused(method):
    X, Y, hierarchy = problem()
    with pytest.raises(InputError, match="12 nodes below its root, found 11"):
        method(hierarchy=hierarchy).fit(X, Y[:, 1:])
    with pytest.raises(InputError, match="not a vector of classes"):
        method(hierarchy=hierarchy).fit(X, Y[:, 0])


def test_a_local_probability_is_the_share_given_the_parents_times_the_least_parent():
    hierarchy = Hierarchy({"a": 0, "b": 0, "c": ["a", "b"], "d": "c"})
    Y = [[1, 1, 1, 1], [1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]]
    found = HMCLocal(hierarchy=hierarchy).fit(np.ones((4, 1)), Y).predict_proba([[1]])
    # Only one row has c, so d's share is (1 + 0.5) / (1 + 1).
    assert_allclose(found, [[3 / 4, 1 / 2, 1 / 2 * 1 / 2, 3 / 4 * 1 / 4]], atol=1e-6)


@pytest.mark.parametrize("n_landmarks", [None, 60])
@pytest.mark.parametrize("visits", [1, 3])
def test_wrap_auto_promises_little_on_noise(n_landmarks, visits):
    rng = np.random.default_rng(0)
    person = rng.permutation(np.arange(150).repeat(visits))
    X = rng.random((150, 20))[person] + rng.normal(scale=0.01, size=(len(person), 20))
    Y = rng.integers(2, size=(150, 5))[person]
    model = AutoWRAP(hierarchy=Hierarchy.flat(range(5)), n_landmarks=n_landmarks).fit(X, Y, person)
    assert np.abs(model.predict_proba(rng.random((200, 20))) - 0.5).mean() < 0.1


@pytest.mark.parametrize("n_landmarks", [None, 50])
@pytest.mark.parametrize("group_size", [1, 4])
def test_wrap_auto_in_blocks_and_with_only_some_rows_left_out(n_landmarks, group_size, monkeypatch):
    X, Y, hierarchy = problem(400)
    model = AutoWRAP(hierarchy=hierarchy, n_landmarks=n_landmarks)
    groups = np.arange(300) // group_size
    expected = model.fit(X[:300], Y[:300], groups).predict_proba(X[300:])
    monkeypatch.setattr(stack, "_MAX_LEFT_OUT_ROWS", 200)
    monkeypatch.setattr(kernels, "_BLOCK", 8000)
    found = model.fit(X[:300], Y[:300], groups).predict_proba(X[300:])
    assert np.abs(found - expected).mean() < 0.04


def test_wrap_auto_ignores_storage_units_and_the_other_rows_of_a_batch():
    X, Y, hierarchy = problem(density=0.6)
    model = AutoWRAP(hierarchy=hierarchy)
    expected = model.fit(X[:90], Y[:90]).predict_proba(X[90:])
    assert_allclose(model.predict_proba(X[90:91]), expected[:1], atol=1e-4)
    for features in (sparse.csr_array(X), X * 2.0**-100):
        found = model.fit(features[:90], Y[:90]).predict_proba(features[90:])
        assert_allclose(found, expected, atol=0.02)


def test_wrap_autos_threshold_serves_its_metric():
    X, Y, hierarchy = problem(500)
    Y = hierarchy._dag(12).lift(Y * (np.random.default_rng(0).random(Y.shape) < 0.2))
    plain, tuned = (
        AutoWRAP(hierarchy=hierarchy, metric=metric).fit(X[:250], Y[:250]).predict(X[250:])
        for metric in ("hamming_loss", "micro_f1")
    )
    assert f1_score(Y[250:], tuned, average="micro") > f1_score(Y[250:], plain, average="micro")
    assert_array_equal(hierarchy._dag(12).lift(tuned), tuned)


@each_method
def test_the_columns_of_a_data_frame_are_matched_to_the_nodes_by_name(method):
    X, Y, _ = problem(n_labels=3)
    frame = pd.DataFrame(Y, columns=["cat", "plant", "animal"])
    in_order = Hierarchy({"cat": "animal", "plant": "root", "animal": "root"})
    expected = method(hierarchy=in_order).fit(X, Y).predict_proba(X)
    model = method(hierarchy=Hierarchy({"animal": "root", "cat": "animal", "plant": "root"}))
    assert_array_equal(model.fit(X, frame).predict_proba(X), expected)
    with pytest.raises(InputError, match="unknown node 'cats'"):
        model.fit(X, frame.rename(columns={"cat": "cats"}))
    with pytest.raises(InputError, match="no column for the node 'animal'"):
        model.fit(X, frame[["cat", "plant"]])
    unrelated = frame.set_axis(["x", "y", "z"], axis=1)
    assert_array_equal(method(hierarchy=in_order).fit(X, unrelated).predict_proba(X), expected)
