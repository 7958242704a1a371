import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from wrapfs import ForwardSelection


def by_refitting(X, Y, penalty, standardise):
    """Try every feature at every step, with a ridge regression of its own."""
    X = X - X.mean(axis=0)
    squares = (X**2).sum(axis=0)
    X = X / np.sqrt(squares if standardise else squares.mean())
    Y = Y - Y.mean(axis=0)

    def loss(columns):
        Z = X[:, columns]
        W = np.linalg.solve(Z.T @ Z + penalty * np.eye(len(columns)), Z.T @ Y)
        return ((Z @ W - Y) ** 2).sum() + penalty * (W**2).sum()

    chosen = []
    while len(chosen) < X.shape[1]:
        others = [j for j in range(X.shape[1]) if j not in chosen]
        chosen.append(min(others, key=lambda j: loss([*chosen, j])))
    return chosen


def generated(share):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 14)) * (rng.random((200, 14)) < share) * rng.uniform(0.1, 5, 14)
    X[:, 3] += X[:, 9]
    return X, X @ rng.normal(size=(14, 4)) + rng.normal(size=(200, 4))


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize("share", [0.1, 1])
@pytest.mark.parametrize("penalty, standardise", [(0.3, True), (1e-4, True), (0.3, False)])
def test_each_step_is_the_best_refit(store, share, penalty, standardise):
    X, values = generated(share)
    selector = ForwardSelection(penalty=penalty, standardise=standardise)
    Y = (values > 0.5).astype(int)
    assert_array_equal(selector.fit(store(X), Y).order_, by_refitting(X, Y, penalty, standardise))
    y = values.argmax(axis=1)
    targets = np.eye(4)[y] / np.sqrt(np.bincount(y))
    expected = by_refitting(X, targets, penalty, standardise)
    assert_array_equal(selector.fit(store(X), y).order_, expected)


def test_past_the_greedy_search_features_follow_by_their_gain():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(400, 90))
    Y = (X[:, 20:] @ rng.normal(size=(70, 5)) > 0).astype(int)
    short = ForwardSelection().fit(X, Y).order_
    long = ForwardSelection(n_features_to_select=90).fit(X, Y).order_
    assert_array_equal(short[:51], long[:51])
    assert sorted(short) == list(range(90))


def test_sparse_input_is_never_made_dense():
    rng = np.random.default_rng(0)
    n = 200_000
    X = sparse.csr_array((np.ones(n), (np.arange(n), rng.integers(50_000, size=n))), (n, 50_000))
    Y = np.zeros((n, 2), int)
    Y[X[:, [777]].nonzero()[0], 1] = 1
    assert ForwardSelection().fit(X, Y).order_[0] == 777
