import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from sklearn.datasets import load_wine
from sklearn.exceptions import ConvergenceWarning

from tests import generated
from wrapfs import Hierarchy, HiFSOT, InputError, load_dataset
from wrapfs.numerics.hifsot import dual
from wrapfs.numerics.hifsot.problem import Tree
from wrapfs.selectors.branches import interleave

TREE = Hierarchy(generated.PARENTS)
NODES = list(generated.PARENTS)
RELATED = [(u, v) for v in NODES for u in TREE.path(v)[:-1]]


def objective_terms(W, X, y):
    """The squared-norm term, the products of related nodes, and each row's margins."""
    w = dict(zip(NODES, W, strict=True))
    norms = sum(sum(v in TREE.path(d) for d in NODES) * w[v] @ w[v] for v in NODES) / 2
    margins = [
        [(w[v] - w[u]) @ x for v in TREE.path(c) for u in TREE.children(TREE.parent(v)) if u != v]
        for x, c in zip(X, y, strict=True)
    ]
    return norms, np.array([w[u] @ w[v] for u, v in RELATED]), margins


def objective(W, X, y, C, mu):
    """Eq. 3 of Dong and Zhao."""
    norms, products, margins = objective_terms(W, X, y)
    return norms + mu * np.abs(products).sum() + C * sum(max(0, 1 - min(row)) for row in margins)


def optimum_by_slsqp(X, y, C, mu):
    """Eq. 1, with a slack variable for each absolute value as well as for each hinge."""
    sizes = np.cumsum([len(NODES) * X.shape[1], len(RELATED), len(y)])

    def unpack(z):
        W, t, xi, _ = np.split(z, sizes)
        return (*objective_terms(W.reshape(len(NODES), -1), X, y), t, xi)

    def cost(z):
        norms, _, _, t, xi = unpack(z)
        return norms + mu * t.sum() + C * xi.sum()

    def slack(z):
        _, products, margins, t, xi = unpack(z)
        hinges = [s - 1 + margin for s, row in zip(xi, margins, strict=True) for margin in row]
        return np.concatenate([t - products, t + products, xi, hinges])

    start = np.r_[np.zeros(sizes[0]), np.ones(sizes[2] - sizes[0])]
    found = minimize(cost, start, method="SLSQP", constraints={"type": "ineq", "fun": slack})
    return objective(found.x[: sizes[0]].reshape(len(NODES), -1), X, y, C, mu)


@pytest.mark.parametrize("loss, mu, offset", [("sum", 0.6, 0), ("mean", 0.3, 0), ("sum", 0.6, 20)])
def test_the_objective_is_an_independent_solvers_and_the_bound_is_below_it(loss, mu, offset):
    X, y = generated.hierarchical(14, 3)
    X = X + offset
    C = 2 / 14 if loss == "mean" else 2
    optimum = optimum_by_slsqp(X, y, C, mu)
    model = HiFSOT(hierarchy=TREE, C=2, mu=mu, loss=loss, tol=1e-6).fit(X, y)
    assert model.weights_.any() and model.mu_ == mu
    assert model.objective_ == pytest.approx(objective(model.weights_, X, y, C, mu))
    assert model.objective_ == pytest.approx(optimum, rel=1e-4)
    for solver, rounds in [("dual", 1), ("dual", 3), ("rda", 300)]:
        with pytest.warns(ConvergenceWarning, match="not converged"):
            model.set_params(solver=solver, max_rounds=rounds, tol=1e-12).fit(X, y)
        assert model.objective_ * (1 - model.duality_gap_) <= optimum * (1 + 1e-9)
        assert model.objective_ == pytest.approx(objective(model.weights_, X, y, C, mu))


def test_the_inverse_coupling_factors_along_paths_whatever_the_order_of_the_nodes():
    tree = Tree(np.array([3, 4, 4, -1, 3, -1, 5]))
    inverse = np.linalg.inv(tree.coupling(np.linspace(-0.5, 0.5, len(tree.ancestor))))
    P = tree.factor(inverse)
    assert pytest.approx(inverse, abs=1e-14) == P @ P.T
    assert list(np.flatnonzero(P[1])) == [1, 3, 4]


def test_dual_averaging_nears_the_optimum_of_an_easy_problem():
    X, y = generated.hierarchical()
    model = HiFSOT(hierarchy=TREE, mu=0.3, loss="mean", tol=0.01)
    best = model.fit(X, y).objective_
    assert model.set_params(solver="rda").fit(X, y).objective_ == pytest.approx(best, rel=0.02)


def test_an_only_child_has_no_features_and_a_node_finds_its_own():
    features = HiFSOT(hierarchy=TREE).fit(*generated.hierarchical(300)).node_features_
    assert len(features[6]) == 0
    assert features[1][0] == 3


def test_the_ranking_takes_turns_with_larger_weights_first():
    merits = np.array([[0, 9, 8, 0, 0], [0, 0, 1, 10, 0], [0, 0, 0, 0, 0]])
    rankings = [np.array([1, 2]), np.array([3, 2]), np.array([], int)]
    assert list(interleave(rankings, merits)) == [3, 1, 2, 0, 4]


def test_the_papers_ranking_uses_signed_weights_of_leaves():
    model = HiFSOT(hierarchy=TREE, ranking="paper").fit(*generated.hierarchical(200))
    rows = [model.weights_[model.nodes_.index(leaf)] for leaf in TREE.leaves]
    firsts = {row.argmax() for row in rows if row.max() > 0}
    assert set(model.order_[: len(firsts)]) == firsts


def test_zero_weights_are_never_silent():
    with pytest.warns(UserWarning, match="every weight is zero"):
        HiFSOT().fit(np.zeros((4, 2)), [1, 1, 2, 2])


def test_a_label_outside_the_tree_is_named():
    with pytest.raises(InputError, match="label 77"):
        HiFSOT(hierarchy=TREE).fit(np.eye(2), [4, 77])


@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
def test_raw_features_of_very_different_scales_converge(store):
    X, y = load_wine(return_X_y=True)
    assert HiFSOT().fit(store(X), y).duality_gap_ <= 5e-4


def test_rounding_does_not_change_the_solvers_path():
    glass = load_dataset("glass")
    noise = 1 + 1e-15 * np.random.default_rng(0).normal(size=glass.X.shape)
    a, b = (HiFSOT(hierarchy=glass.hierarchy).fit(X, glass.y) for X in (glass.X, glass.X * noise))
    assert a.weights_ == pytest.approx(b.weights_, abs=1e-7)


def test_glass_needs_a_smaller_mu():
    glass = load_dataset("glass")
    model = HiFSOT(hierarchy=glass.hierarchy).fit(glass.X, glass.y)
    assert model.mu_ == pytest.approx(0.9 * 0.783, abs=1e-3)
    assert model.set_params(mu=0.7).fit(glass.X, glass.y).objective_ == pytest.approx(170.11, 1e-3)


@pytest.mark.parametrize("name", ["bridges", "dd", "20newsgroups", "f194-test", "clef"])
def test_the_gap_is_certified_on_real_data(larger_sets, name):
    data = load_dataset(name, sample=3769 if name == "20newsgroups" else None)
    model = HiFSOT(hierarchy=data.hierarchy).fit(data.X, data.y)
    assert model.duality_gap_ <= 5e-4
    if name == "bridges":
        assert model.objective_ == pytest.approx(80.30, rel=1e-3)


@pytest.mark.parametrize("offset", [0, 3])
def test_momentum_certifies_barely_separable_classes_in_far_fewer_rounds(offset, monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 50)) + offset
    y = rng.integers(8, size=200)
    model = HiFSOT().fit(X, y)
    monkeypatch.setattr(dual, "_MAX_MOMENTUM", 0)
    plain = HiFSOT().fit(X, y)
    assert len(model.objective_history_) < len(plain.objective_history_) / 2
    assert model.objective_ == pytest.approx(plain.objective_, rel=model.tol)
    assert model.objective_ * (1 - model.duality_gap_) <= plain.objective_


def test_the_bound_holds_on_a_tree_when_momentum_starts_at_once(monkeypatch):
    monkeypatch.setattr(dual, "_PLAIN_ROUNDS", 0)
    X, y = generated.hierarchical(14, 3)
    optimum = optimum_by_slsqp(X + 20, y, 2, 0.6)
    model = HiFSOT(hierarchy=TREE, C=2, mu=0.6, tol=1e-6).fit(X + 20, y)
    assert model.objective_ == pytest.approx(optimum, rel=1e-4)
    assert model.objective_ * (1 - model.duality_gap_) <= optimum * (1 + 1e-9)
