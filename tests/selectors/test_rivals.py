"""The flat selectors against literal versions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import minimize
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import mutual_info_score

from tests import generated
from wrapfs import MRMR, RFS, FisherScore, ReliefF
from wrapfs.numerics import kernels

each_storage = pytest.mark.parametrize("store", [np.array, sparse.csr_array])


@each_storage
def test_fisher(store):
    X, y = generated.hierarchical(density=0.7)
    groups = [X[y == c] for c in set(y)]
    between = sum(len(g) * (g.mean(axis=0) - X.mean(axis=0)) ** 2 for g in groups)
    expected = [*between / sum(len(g) * g.var(axis=0) for g in groups), 0, np.inf]
    X = np.column_stack([X, np.full(60, 0.1), y / 3])
    assert_allclose(FisherScore().fit(store(X), y).scores_, expected)


@each_storage
@pytest.mark.parametrize("block", [400, 10**6])
@pytest.mark.parametrize("n_groups", [1000, 7, 2])
def test_relief_with_ties_and_small_classes(store, block, n_groups, monkeypatch):
    monkeypatch.setattr(kernels, "_BLOCK", block)
    X, y = generated.hierarchical(density=0.7)
    X = X.round()
    y[:4] = [1, 3, 3, 3]
    groups = np.arange(len(y)) % n_groups
    Z = X / np.ptp(X, axis=0)
    expected = np.zeros(6)
    for i, z in enumerate(Z):
        for c in set(y):
            others = [j for j in np.flatnonzero(y == c) if groups[j] != groups[i]]
            others.sort(key=lambda j, z=z: round(np.abs(Z[j] - z).sum(), 9))
            weight = -1 if c == y[i] else np.mean(y == c) / np.mean(y != y[i])
            if others:
                expected += weight * np.abs(Z[others[:5]] - z).mean(axis=0) / len(y)
    assert_allclose(ReliefF().fit(store(X), y, groups).scores_, expected)


def test_relief_leaves_out_a_rows_group_for_each_label():
    X, Y = generated.multilabel(60)
    Y[:, 0] = np.arange(60) < 4  # all in one group
    groups = np.arange(60) // 6
    each = [ReliefF().fit(X, y, groups).scores_ for y in Y.T]
    assert_allclose(ReliefF().fit(X, Y, groups).scores_, np.mean(each, axis=0), atol=1e-11)


@pytest.mark.parametrize("shape", [(100,), (100, 3)])
def test_relief_finds_no_merit_in_repeated_noise(shape):
    rng = np.random.default_rng(0)
    X = rng.random((100, 10)).repeat(4, axis=0)
    y = rng.integers(2, size=shape).repeat(4, axis=0)
    assert abs(ReliefF().fit(X, y).scores_.mean()) < 0.02
    assert ReliefF().fit(X, y, np.arange(400)).scores_.mean() > 0.08


@each_storage
@pytest.mark.parametrize("counts", [False, True])
def test_mrmr(store, counts):
    X, y = generated.hierarchical(150, 10, density=0.5 if counts else 0.8)
    X = np.abs(X).round() if counts else (X + np.linspace(-4, 4, 10)) * (X != 0)
    z = (X - X.mean(axis=0)) / X.std(axis=0)
    levels = X > 0 if counts else np.sign(z) * (np.abs(z) > 1)
    states = levels.astype(int).T
    chosen = []

    def merit(j):
        redundancy = [mutual_info_score(states[j], states[k]) for k in chosen]
        return mutual_info_score(states[j], y) - np.mean(redundancy or [0])

    while len(chosen) < 10:
        chosen.append(max((j for j in range(10) if j not in chosen), key=merit))
    assert list(MRMR().fit(store(X), y).order_) == chosen


@each_storage
@pytest.mark.parametrize("n, m", [(40, 6), (10, 14)])
def test_rfs_reaches_a_general_solvers_optimum(store, n, m):
    X, y = generated.hierarchical(n, m)
    Y = (y[:, None] == np.unique(y)).astype(float)

    def cost(w, smoothing=1e-9):
        W = w.reshape(m, -1)
        r, g = (np.sqrt((A**2).sum(axis=1, keepdims=True) + smoothing) for A in (X @ W - Y, W))
        return r.sum() + 2 * g.sum(), (X.T @ ((X @ W - Y) / r) + 2 * W / g).ravel()

    oracle = minimize(cost, np.ones(m * Y.shape[1]), jac=True, method="BFGS").x
    model = RFS(gamma=2).fit(store(X), y)
    assert model.objective_history_[-1] == pytest.approx(cost(oracle, 0)[0], rel=1e-4)
    assert_allclose(model.scores_, np.linalg.norm(oracle.reshape(m, -1), axis=1), atol=0.01)


def test_relief_ignores_how_twelve_classes_are_numbered():
    rng = np.random.default_rng(0)
    X = rng.random((120, 5))
    y = rng.integers(12, size=120)
    assert_allclose(ReliefF().fit(X, rng.permutation(12)[y]).scores_, ReliefF().fit(X, y).scores_)


def test_the_trace_of_rfs_starts_at_zero_weights_and_goes_on_though_round_one_is_worse():
    X, y = generated.hierarchical()
    model = RFS(gamma=30).fit(X, y)
    history = model.objective_history_
    assert history[0] == len(y) < history[1]
    assert (np.diff(history[1:]) <= 0).all()
    assert model._fit_record()["rounds"] == len(history) - 1 > 1


@each_storage
def test_momentum_takes_rfs_lower_in_half_the_rounds(store):
    X, y = generated.hierarchical(40, 60)
    model = RFS().fit(store(X), y)
    rounds = len(model.objective_history_) - 1
    with pytest.warns(ConvergenceWarning):
        plain = RFS(tol=0, max_rounds=2 * rounds).fit(store(X), y)
    assert model.objective_history_[-1] < plain.objective_history_[-1]
    assert (np.diff(model.objective_history_[1:]) <= 0).all()


@pytest.mark.parametrize("n, m", [(400, 150), (150, 400)])
def test_without_a_tolerance_rfs_takes_the_papers_rounds_on_very_sparse_data(n, m):
    X = sparse.random(n, m, 0.015, "csr", random_state=0)
    y = np.arange(n) % 3
    # Nie et al., Algorithm 1: U = D^-1 A' (A D^-1 A')^-1 Y, for A = [X, gamma I]
    A = np.hstack([X.toarray(), np.eye(n)])
    norms = np.ones(m + n)
    for _ in range(8):
        U = (A * norms).T @ np.linalg.solve((A * norms) @ A.T, np.eye(3)[y])
        norms = np.linalg.norm(U, axis=1)
    with pytest.warns(ConvergenceWarning):
        model = RFS(tol=0, max_rounds=8).fit(X, y)
    assert_allclose(model.weights_, U[:m], atol=1e-6)
