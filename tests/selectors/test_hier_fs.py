import numpy as np
import pytest
from scipy import sparse
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests import generated
from wrapfs import Hierarchy, HierFS, HiFSOT, InputError, load_dataset

# Node 0 has three inner children, of which 3 has one child; node 4 gets no rows at all.
TREE = Hierarchy(
    {1: 0, 2: 0, 3: 0, 4: 0, 5: 1, 6: 1, 7: 2, 8: 2, 9: 2, 10: 3, 11: 4, 12: 5, 13: 5, 14: 5}
)
CLASSES = [0, 1, 6, 7, 8, 9, 10, 12, 14]
VARIANTS = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0), (0.1, 30.0)]


def problem(n, m):
    rng = np.random.default_rng(0)
    y = np.resize(CLASSES, n)
    X = rng.normal(size=(n, m)) + rng.normal(size=(15, m))[y]
    return X, y


def transcription(X, y, penalty, alpha, beta):
    """The update and the objective, as they are written."""
    m = X.shape[1]
    Xs = {}
    Ys = {}
    for v in sorted(TREE.nodes, key=lambda node: len(TREE.path(node))):
        under = np.array([[c in TREE.path(label) for c in TREE.children(v)] for label in y], float)
        if under.any():
            Xs[v] = X[under.any(axis=1)]
            Ys[v] = under[under.any(axis=1)][:, under.any(axis=0)]
    widths = {v: Y.shape[1] for v, Y in Ys.items()}
    d = max(widths.values())
    Ys = {v: np.hstack([Y, np.zeros((len(Y), d - widths[v]))]) for v, Y in Ys.items()}
    siblings = {v: [u for u in Xs if u != v and TREE.parent(u) == TREE.parent(v)] for v in Xs}
    H = np.eye(m) - 1 / m
    W = {v: np.zeros((m, d)) for v in Xs}
    E = {v: np.eye(m) for v in Xs}
    for _ in range(10):
        for v in Xs:
            N = [p for p in Xs if p == TREE.parent(v) or TREE.parent(p) == v]
            left = Xs[v].T @ Xs[v] + penalty * E[v] + alpha * len(N) * np.eye(m)
            left = left + 2 * beta * sum(H @ W[u] @ W[u].T @ H for u in siblings[v])
            W[v] = np.linalg.inv(left) @ (Xs[v].T @ Ys[v] + alpha * sum(W[p] for p in N))
        for v in Xs:
            E[v] = np.diag(1 / (2 * np.maximum(np.linalg.norm(W[v], axis=1), 1e-8)))
    J = 0
    for v in Xs:
        J += np.sum((Xs[v] @ W[v] - Ys[v]) ** 2) + penalty * np.linalg.norm(W[v], axis=1).sum()
        J += alpha * np.sum((W[v] - W.get(TREE.parent(v), W[v])) ** 2)
        J += beta * sum(np.sum((W[v].T @ H @ W[u]) ** 2) for u in siblings[v])
    return {v: W[v][:, : widths[v]] for v in Xs}, J


@pytest.mark.parametrize("alpha, beta", VARIANTS)
@pytest.mark.parametrize("n, m", [(180, 8), (180, 5), (18, 5), (45, 12), (27, 40)])
def test_it_is_the_transcription_on_either_side_of_x(n, m, alpha, beta):
    X, y = problem(n, m)
    expected, objective = transcription(X, y, 2.0, alpha, beta)
    selector = HierFS(hierarchy=TREE, penalty=2.0, alpha=alpha, beta=beta).fit(X, y)
    assert list(selector.node_weights_) == list(expected) == [0, 1, 2, 3, 5]
    for node, W in expected.items():
        np.testing.assert_allclose(selector.node_weights_[node], W, atol=1e-9)
        assert list(selector.node_orders_[node][:5]) == list(np.argsort(-(W**2).sum(axis=1))[:5])
    assert selector.objective_history_[-1] == pytest.approx(objective)
    assert (np.diff(selector.objective_history_[1:]) <= 1e-6).all()


@pytest.mark.parametrize("n, m", [(2000, 30), (90, 400)])
def test_sparse_is_dense(n, m):
    X, y = problem(n, m)
    X *= np.random.default_rng(1).random(X.shape) < 0.015
    fits = [
        HierFS(hierarchy=TREE, penalty=1.0, alpha=1.0, beta=1.0).fit(each, y)
        for each in (X, sparse.csr_array(X))
    ]
    for node, W in fits[0].node_weights_.items():
        np.testing.assert_allclose(fits[1].node_weights_[node], W, atol=1e-10)


@pytest.mark.parametrize("cls", [HierFS, HiFSOT])
def test_each_node_finds_its_own_planted_feature(cls):
    tree = Hierarchy({"a": "", "b": "", "a1": "a", "a2": "a", "b1": "b", "b2": "b"})
    y = np.resize(["a1", "a2", "b1", "b2"], 200)
    X = np.random.default_rng(0).normal(size=(200, 9))
    X[:, 1] = 4
    X[:, 3] += np.resize([3, 3, -3, -3], 200)
    X[:, 5] += np.resize([3, -3, 0, 0], 200)
    X[:, 7] += np.resize([0, 0, 3, -3], 200)
    selector = cls(hierarchy=tree).fit(X, y)
    orders = selector.node_orders_
    assert {node: order[0] for node, order in orders.items()} == {"": 3, "a": 5, "b": 7}
    assert all(sorted(order) == list(range(9)) and order[-1] == 1 for order in orders.values())
    assert set(selector.order_[:3]) == {3, 5, 7}


def test_a_column_that_is_constant_at_a_node_comes_last_there():
    X, y = generated.hierarchical(200)
    X[:, 0] = np.isin(y, [4, 8])
    selector = HierFS(hierarchy=Hierarchy(generated.PARENTS)).fit(X, y)
    assert (selector.node_orders_[0][0], selector.node_orders_[1][-1]) == (0, 0)


def test_rows_on_the_root_alone_are_refused():
    with pytest.raises(InputError, match="below the root"):
        HierFS(hierarchy=TREE).fit([[0], [1]], [0, 0])


def test_the_reference_rankings_of_dd(larger_sets):
    data = load_dataset("dd-train")
    orders = HierFS(hierarchy=data.hierarchy).fit(data.X, data.y).node_orders_
    assert {node: list(orders[node][:5]) for node in (32, 28, 29, 31)} == {
        32: [443, 445, 444, 442, 454],
        28: [423, 421, 466, 439, 425],
        29: [435, 436, 468, 462, 432],
        31: [465, 424, 469, 468, 453],
    }
    family = HierFS(hierarchy=data.hierarchy, alpha=1.0, beta=1.0).fit(data.X, data.y)
    for node, order in family.node_orders_.items():
        assert len(set(order[:47]) & set(orders[node][:47])) >= 45


@parametrize_with_checks([HierFS(alpha=1.0, beta=1.0)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)
