"""The selectors for label sets: against literal versions, and what must not change a ranking."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.linalg import LinAlgWarning
from sklearn.exceptions import ConvergenceWarning

from tests import generated
from tests.oracles import multilabel_selection as literal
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
    InputError,
    ReliefF,
    memory,
)
from wrapfs.selectors.bins import binned

CRITERIA = [MIM, FIMF, PMU, D2F, SCLS, GRRO]
each_criterion = pytest.mark.parametrize("cls", CRITERIA)
each_label_selector = pytest.mark.parametrize("cls", [*CRITERIA, MDFS])
each_selector = pytest.mark.parametrize("cls", [*CRITERIA, MDFS, FisherScore, ReliefF, RFS])
each_storage = pytest.mark.parametrize("store", [np.array, sparse.csr_array])
each_binning = pytest.mark.parametrize(
    "n_bins, binning", [(2, "frequency"), (4, "frequency"), (3, "width")]
)


def awkward(seed=0):
    """Columns of every kind that binning tells apart, and labels of no row and of every row."""
    X, Y = generated.multilabel(61, 9, 4, seed, density=0.8)
    X[:, 0] = X[:, 0] > 0.1  # mostly ones
    X[:, 1] = -X[:, 1]
    X[:, 2] += 5
    X[:, 3] = np.round(6 * X[:, 3]) - 2  # ties, some of them on the cuts
    X[:, 4] *= X[:, 4] > 0.8  # mostly zeros
    X[:, 5] = np.sign(np.round(2 * X[:, 5] - 1))  # -1, 0 and 1
    X[:, 6] = X[:, 8]
    return X, np.insert(Y, [1, 3], [0, 1], axis=1)


def literal_bins(X, n_bins=2, binning="frequency"):
    return [literal.bins(column, n_bins, binning) for column in X.T]


@each_storage
@each_binning
@pytest.mark.parametrize("cls, criterion", [(MIM, literal.mim), (FIMF, literal.fimf)])
def test_scores_are_those_of_the_formula(cls, criterion, store, n_bins, binning):
    X, Y = awkward()
    expected = [criterion(f, [], Y.T) for f in literal_bins(X, n_bins, binning)]
    selector = cls(n_bins=n_bins, binning=binning).fit(store(X), Y)
    assert_allclose(selector.scores_, expected, atol=1e-11)
    assert selector._fit_record() == {"n_bins": n_bins, "binning": binning}


@each_binning
@pytest.mark.parametrize(
    "cls, criterion", [(PMU, literal.pmu), (D2F, literal.d2f), (SCLS, literal.scls)]
)
def test_the_greedy_order_is_that_of_the_formula(cls, criterion, n_bins, binning):
    X, Y = awkward()
    expected = literal.greedy(criterion, literal_bins(X, n_bins, binning), Y.T)
    for store in (np.array, sparse.csr_array):
        assert list(cls(n_bins=n_bins, binning=binning).fit(store(X), Y).order_) == expected


def test_fimf_may_pair_only_the_labels_of_highest_entropy():
    X, Y = awkward()
    paired = sorted(Y.T, key=literal.entropy, reverse=True)[:3]
    expected = [literal.mim(f, [], Y.T) - literal.pairs(f, paired) for f in literal_bins(X)]
    assert_allclose(FIMF(n_paired_labels=3).fit(X, Y).scores_, expected, atol=1e-11)


@each_storage
@pytest.mark.parametrize("alpha, beta", [(100.0, 0.1), (2.0, 0.5)])
def test_grro_solves_its_sylvester_equation(store, alpha, beta):
    X, Y = awkward()
    expected = literal.grro(literal_bins(X), Y.T, alpha, beta)
    assert_allclose(GRRO(alpha=alpha, beta=beta).fit(store(X), Y).scores_, expected, atol=1e-10)


def test_grro_says_when_it_has_no_minimum():
    X, Y = awkward()
    with pytest.warns(LinAlgWarning, match="no minimum"):
        selector = GRRO(n_bins=4).fit(X, Y)
    assert_allclose(selector.scores_, literal.grro(literal_bins(X, 4), Y.T, 100, 0.1), atol=1e-10)


@each_storage
@pytest.mark.parametrize("n, m, q", [(61, 9, 4), (20, 30, 3), (30, 5, 1), (6, 5, 9)])
@pytest.mark.parametrize("alpha, beta, gamma", [(1.0, 1.0, 1.0), (3.0, 0.2, 0.5)])
def test_mdfs_takes_the_papers_rounds(store, n, m, q, alpha, beta, gamma):
    X, Y = generated.multilabel(n, m, q, density=0.8)
    X[:, 0] += 1000
    W, history = literal.mdfs(X, Y, alpha, beta, gamma)
    selector = MDFS(alpha=alpha, beta=beta, gamma=gamma).fit(store(X), Y)
    assert_allclose(selector.objective_history_, history)
    assert_allclose(selector.weights_, W, atol=1e-6)
    assert selector._fit_record() == {"rounds": len(history)}


def test_mdfs_says_when_it_stops_early_or_loses_its_precision():
    X, Y = awkward()
    with pytest.warns(ConvergenceWarning, match="max_rounds=1"):
        MDFS(max_rounds=1).fit(X, Y)
    with pytest.raises(InputError, match="scaling: minmax"):
        MDFS().fit(X * 1e9, Y)


@each_selector
def test_planted_features_are_found(cls):
    X = np.random.default_rng(0).random((400, 12))
    Y = X[:, [9, 4, 7]] > 0.55
    before = X.copy()
    assert set(cls().fit(X, Y).order_[:3]) == {4, 7, 9}
    assert_array_equal(X, before)


@each_selector
@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_rows_columns_and_labels_changes_nothing(cls, seed):
    X, Y = generated.multilabel(150, 10, 5, seed, density=0.8)
    rows, columns, labels = map(np.random.default_rng(seed).permutation, (150, 10, 5))
    permuted = cls().fit(X[rows][:, columns], Y[rows][:, labels])
    assert_array_equal(columns[permuted.order_], cls().fit(X, Y).order_)


@each_selector
@pytest.mark.parametrize("seed", range(3))
def test_sparse_and_dense_input_rank_alike(cls, seed):
    X, Y = awkward(seed)
    stored = sparse.csr_array(X + 100)
    stored.data -= 100  # which leaves the zeros stored
    expected = cls().fit(stored.toarray(), Y).order_
    assert_array_equal(cls().fit(stored, sparse.csr_array(Y)).order_, expected)
    assert stored.nnz == X.size
    assert_array_equal(cls().fit(sparse.csc_array(stored.toarray()), Y).order_, expected)


@each_selector
@each_storage
def test_constant_features_come_last_and_move_no_other(cls, store):
    X, Y = awkward()
    padded = np.insert(X, [0, 0], [3, 0], axis=1)
    assert list(cls().fit(store(padded), Y).order_) == [*2 + cls().fit(X, Y).order_, 0, 1]
    assert list(cls().fit(store(np.ones((61, 3))), Y).order_) == [0, 1, 2]


@each_criterion
@each_storage
def test_a_feature_that_fills_one_bin_comes_just_before_the_constants(cls, store):
    X, Y = awkward()
    mostly_highest = np.minimum(np.arange(61), 5)
    padded = np.column_stack([np.ones(61), mostly_highest, X])
    assert list(cls().fit(store(padded), Y).order_) == [*2 + cls().fit(X, Y).order_, 1, 0]
    assert list(cls().fit(store(padded[:, :2]), Y).order_) == [1, 0]


@pytest.mark.parametrize("cls", [MIM, FIMF, PMU, D2F, SCLS])
def test_constant_labels_change_no_count(cls):
    X, Y = awkward()
    assert_allclose(cls().fit(X, Y).scores_, cls().fit(X, Y[:, Y.std(axis=0) > 0]).scores_)


@each_label_selector
@pytest.mark.parametrize("value", [0, 1])
def test_if_no_label_varies_the_columns_keep_their_order(cls, value):
    X, Y = awkward()
    assert list(cls().fit(X, np.full_like(Y, value)).order_) == list(range(9))


@each_label_selector
def test_classes_become_labels(cls):
    X, y = generated.hierarchical()
    assert_array_equal(cls().fit(X, y).scores_, cls().fit(X, y[:, None] == np.unique(y)).scores_)
    two = np.where(y > 5, "b", "a")
    assert_array_equal(cls().fit(X, two).scores_, cls().fit(X, y[:, None] > 5).scores_)


@each_binning
@each_storage
@pytest.mark.parametrize("unit, offset", [(1, 1e10), (1, -1e10), (2.0**-500, 0), (0.1, 0)])
def test_offsets_and_units_change_no_bin(n_bins, binning, store, unit, offset):
    X, Y = awkward()
    X = (X * 1024).round() / 1024  # so that adding the offset loses nothing
    selector = MIM(n_bins=n_bins, binning=binning)
    expected = selector.fit(X, Y).scores_
    assert_allclose(selector.fit(store(X * unit + offset), Y).scores_, expected, atol=1e-11)


def test_a_half_rounds_the_cut_up_and_two_values_stay_apart():
    X = np.array([[1.0, 2, 3, 4, 5], [0, 1, 1, 1, 1]]).T
    assert binned(X, 2, "frequency").T.tolist() == [[0, 0, 0, 1, 1], [0, 1, 1, 1, 1]]


@pytest.mark.parametrize("cls", [PMU, D2F, SCLS])
def test_the_search_goes_as_far_as_the_budget(cls):
    X, Y = generated.multilabel(100, 90)
    short, longer, whole = (cls(n_features_to_select=k).fit(X, Y).order_ for k in (1, 70, 90))
    assert_array_equal(short[:50], whole[:50])
    assert_array_equal(longer[:70], whole[:70])
    assert sorted(short) == list(range(90))


@pytest.mark.parametrize("cls", [MIM, FIMF, PMU, D2F, SCLS, FisherScore])
def test_sparse_input_stays_sparse(cls):
    rng = np.random.default_rng(0)
    words = sparse.random_array((2000, 20_000), density=0.001, random_state=rng)
    X = sparse.hstack([words, 1 + rng.random((2000, 1))], format="csr")
    Y = rng.random((2000, 5)) < 0.3
    cls().fit(X[:20], Y[:20])  # compiles
    tracemalloc.start()
    cls().fit(X, Y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2000 * 20_000 / 2  # half a byte for each entry


@each_label_selector
def test_what_cannot_fit_in_memory_is_refused(cls, monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 2**27)
    X = sparse.random_array((20, 50_000), density=0.2, random_state=0)
    with pytest.raises(MemoryError, match=r"features.* needs about"):
        cls().fit(X, np.eye(20, 100))


@pytest.mark.parametrize("params", [{"n_bins": 1}, {"n_bins": 101}, {"binning": "quantile"}])
def test_bad_bins_are_refused(params):
    with pytest.raises(InputError, match=f"parameter '{next(iter(params))}'"):
        PMU(**params).fit(*awkward())
