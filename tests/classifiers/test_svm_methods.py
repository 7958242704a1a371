"""The SVM-based methods against versions put together from scikit-learn's parts."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import Lasso
from sklearn.model_selection import PredefinedSplit
from sklearn.multioutput import ClassifierChain
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC

from tests import generated
from wrapfs import ECC, LIFT, MLSF, BinaryRelevance, RAkEL
from wrapfs.classifiers import mlsf
from wrapfs.numerics.lasso import lasso
from wrapfs.numerics.svm import platt

X_ALL, Y_ALL = generated.multilabel(200)
X = X_ALL[:150]
Y = Y_ALL[:150]
NEW = X_ALL[150:]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_br_is_an_svc_per_label(kernel):
    expected = [SVC(kernel=kernel, C=2).fit(X, y).decision_function(NEW) for y in Y.T]
    model = BinaryRelevance(kernel=kernel, C=2, calibrate=False).fit(X, Y)
    assert_allclose(model.decision_function(NEW).T, expected, atol=0.01)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("n_groups", [150, 20])
def test_calibrated_br_is_scikit_learns_platt_scaling_on_the_same_folds(kernel, n_groups):
    groups = np.arange(150) % n_groups
    scores = BinaryRelevance(kernel=kernel, gamma=1.0).fit(X, Y, groups).decision_function(NEW)
    rng = np.random.RandomState(0)
    for y, log_odds in zip(Y.T, scores.T, strict=True):
        folds = PredefinedSplit(platt.inner_folds(y, groups, rng))
        oracle = CalibratedClassifierCV(SVC(kernel=kernel, gamma=1.0), cv=folds, ensemble=False)
        assert_allclose(expit(log_odds), oracle.fit(X, y).predict_proba(NEW)[:, 1], atol=0.005)


def test_ecc_is_the_mean_of_scikit_learns_chains():
    model = ECC(calibrate=False).fit(X, Y)
    rng = np.random.RandomState(0)
    orders = [rng.permutation(5) for _ in range(5)]
    expected = [
        ClassifierChain(SVC(kernel="linear"), order=order).fit(X[r], Y[r]).decision_function(NEW)
        for order, r in zip(orders, rng.randint(150, size=(5, 150)), strict=True)
    ]
    errors = np.abs(model.decision_function(NEW) + 0.5 - expit(expected).mean(axis=0))
    assert np.quantile(errors, 0.97) < 0.003  # a decision at the margin of zero may flip a link


def test_rakel_is_a_vote_of_multi_class_svcs():
    model = RAkEL().fit(X, Y)
    votes = np.full((5, *Y_ALL[150:].shape), np.nan)
    for vote, labels in zip(votes, model.label_sets_, strict=True):
        patterns, classes = np.unique(Y[:, labels], axis=0, return_inverse=True)
        vote[:, labels] = patterns[SVC(kernel="linear").fit(X, classes).predict(NEW)]
    assert np.isclose(model.decision_function(NEW) + 0.5, np.nanmean(votes, axis=0)).mean() > 0.98


def test_rakel_as_published_is_naive_bayes_on_a_partition():
    model = RAkEL(disjoint=True, base="naive_bayes").fit(X, Y)
    assert sorted(np.concatenate(model.label_sets_)) == list(range(5))
    for labels in model.label_sets_:
        patterns, classes = np.unique(Y[:, labels], axis=0, return_inverse=True)
        bayes = GaussianNB().fit(X, classes)
        assert_allclose(
            model.decision_function(NEW)[:, labels], bayes.predict_proba(NEW) @ patterns
        )
        assert (model.predict(NEW)[:, labels] == patterns[bayes.predict(NEW)]).all()


@pytest.mark.parametrize(
    "n_labels, asked, made", [(3, 6, 1), (4, 9, 4), (20, 1, 7), (20, None, 20)]
)
def test_rakels_sets_are_distinct_and_cover_the_labels(n_labels, asked, made):
    sets = RAkEL(n_models=asked).fit(*generated.multilabel(labels=n_labels)).label_sets_
    assert len(sets) == len({frozenset(s) for s in sets if len(set(s)) == 3}) == made
    assert set(np.concatenate(sets)) == set(range(n_labels))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_lift_is_an_svc_on_distances_to_k_means_centres(kernel):
    model = LIFT(kernel=kernel, calibrate=False).fit(X, Y)
    for y, centres, scores in zip(Y.T, model.centres_, model.decision_function(NEW).T, strict=True):
        k = math.ceil(min(y.sum(), 150 - y.sum()) / 10)
        assert len(centres) == 2 * k
        for rows, own in ((X[y == 1], centres[:k]), (X[y == 0], centres[k:])):
            nearest = cdist(rows, own).argmin(axis=1)
            assert_allclose(own, [rows[nearest == c].mean(axis=0) for c in range(k)])
        oracle = SVC(kernel=kernel).fit(cdist(X, centres), y)
        assert_allclose(scores, oracle.decision_function(cdist(NEW, centres)), atol=0.02)


def test_mlsf_affinity_and_targets_worked_out_on_paper():
    features = np.array([[0.0], [2], [4], [100]])
    labels = np.array([[1.0, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 1]])
    a = 0.8 / 3 + 0.2 * np.exp(-2)
    assert_allclose(mlsf.affinity(features, labels, 0.8, 0.01), [[0, a, 0], [a, 0, 0], [0, 0, 0]])
    assert_allclose(mlsf.pattern_ranks(labels), [2 / 3, 1, 1 / 3, 0])


@pytest.mark.parametrize("n, m", [(60, 8), (15, 30)])
def test_mlsf_lasso_is_scikit_learns(n, m):
    features, targets = generated.multilabel(n, m, labels=2)
    oracle = Lasso(0.8 / n, fit_intercept=False, tol=1e-12, max_iter=10**6).fit(features, targets)
    assert 0 < np.count_nonzero(oracle.coef_) < oracle.coef_.size
    assert_allclose(lasso(features, targets, 0.8, 1.0, 5000), oracle.coef_.T, atol=1e-3)


def test_mlsf_does_not_split_a_pair_by_its_negative_eigenvalue():
    # The pair has an eigenvalue near -1, of larger magnitude than the one between the triangles.
    A = np.zeros((8, 8))
    A[:2, :2] = 1
    A[2:, 2:] = 0.07
    A[2:5, 2:5] = A[5:, 5:] = 1
    A[1, 2] = A[2, 1] = 0.02
    np.fill_diagonal(A, 0)
    groups = mlsf.spectral_groups(A, 3, np.random.RandomState(0))
    assert sorted(group.tolist() for group in groups) == [[0, 1], [2, 3, 4], [5, 6, 7]]


def test_mlsf_finds_planted_groups_and_their_features():
    rng = np.random.default_rng(0)
    features = rng.integers(2, size=(300, 6)).astype(float)
    labels = features[:, [4, 2, 4, 2]]
    model = MLSF(n_groups=2, gamma=1.0).fit(features, labels)
    found = {tuple(g): list(f) for g, f in zip(model.groups_, model.group_features_, strict=True)}
    assert found == {(0, 2): [4], (1, 3): [2]}
    assert (model.predict(features) == labels).all()
