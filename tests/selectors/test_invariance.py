"""What must not change a ranking: constant columns, storage, order, units and global settings."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from tests import generated
from wrapfs import MRMR, RFS, FisherScore, ForwardSelection, Hierarchy, HiFSOT, InputError, ReliefF
from wrapfs.selectors.reference import AllFeatures, RandomFeatures

TREE = Hierarchy(generated.PARENTS)
UNIT_FREE = {"fisher": FisherScore, "relief": ReliefF, "mrmr": MRMR, "forward": ForwardSelection}
DETERMINISTIC = UNIT_FREE | {
    "rfs": RFS,
    "rda": partial(HiFSOT, hierarchy=TREE, solver="rda", max_rounds=20),
}
SELECTORS = DETERMINISTIC | {
    "hifsot": partial(HiFSOT, hierarchy=TREE),
    "all": AllFeatures,
    "random": RandomFeatures,
}

pytestmark = pytest.mark.filterwarnings("ignore:not converged")
each_storage = pytest.mark.parametrize("store", [np.array, sparse.csr_array])


def each(selectors):
    return pytest.mark.parametrize("build", selectors.values(), ids=list(selectors))


def with_constants(X):
    """Columns 0, 1 and 4 are constant."""
    return np.insert(X, [0, 0, 2], [50, 0, -0.1], axis=1)


@each(SELECTORS)
@each_storage
def test_constant_columns_come_last_and_move_no_other(build, store):
    X, y = generated.hierarchical(density=0.7)
    selector = build().fit(store(with_constants(X)), y)
    varying = np.array([2, 3, 5, 6, 7, 8])
    assert list(selector.order_) == [*varying[build().fit(X, y).order_], 0, 1, 4]
    assert selector.scores_[[0, 1, 4]].max() < selector.scores_[varying].min()
    assert_array_equal(np.argsort(-selector.scores_, kind="stable"), selector.order_)


@each(UNIT_FREE)
def test_a_constant_column_follows_even_a_useless_one(build):
    X = [[1, 0], [1, 1], [1, 0], [1, 1]]
    assert list(build().fit(X, [0, 0, 1, 1]).order_) == [1, 0]


def test_weights_and_the_nodes_features_name_the_columns_of_the_input():
    X, y = generated.hierarchical()
    varying = np.array([2, 3, 5, 6, 7, 8])
    plain = HiFSOT(hierarchy=TREE).fit(X, y)
    padded = HiFSOT(hierarchy=TREE).fit(with_constants(X), y)
    assert_allclose(padded.weights_, np.insert(plain.weights_, [0, 0, 2], 0, axis=1))
    for node, features in plain.node_features_.items():
        assert_array_equal(padded.node_features_[node], varying[features])
    expected = np.insert(RFS().fit(X, y).weights_, [0, 0, 2], 0, axis=0)
    assert_allclose(RFS().fit(with_constants(X), y).weights_, expected)


@each(SELECTORS)
@each_storage
@pytest.mark.filterwarnings("ignore:every weight is zero")
def test_columns_that_are_all_constant_keep_their_order(build, store):
    _, y = generated.hierarchical()
    selector = build().fit(store(np.tile([0.0, 1, 9], (60, 1))), y)
    assert list(selector.order_) == [0, 1, 2]
    assert not selector.scores_.any()


@each(UNIT_FREE)
@each_storage
@pytest.mark.parametrize(
    "unit, offset", [(1, 1e10), (1, -1e10), (1e-17, 0), (1e-170, 0), (1e170, 0)]
)
def test_offsets_and_units_change_no_score(build, store, unit, offset):
    X, y = generated.hierarchical(120, 8, density=0.7)
    X = (X * 1024).round() / 1024  # so that adding the offset loses nothing
    moved = X.copy()
    moved[:, [1, 6]] = X[:, [1, 6]] * unit + offset
    expected = build().fit(X, y).scores_
    assert_allclose(build().fit(store(moved), y).scores_, expected, atol=1e-10)


@each_storage
@pytest.mark.parametrize("n, m", [(60, 6), (10, 14)])
def test_rfs_stops_when_offsets_cost_it_its_precision(store, n, m):
    X, y = generated.hierarchical(n, m)
    with pytest.raises(InputError, match="scaling: standard"):
        RFS().fit(store(X + 1e10), y)


@each_storage
def test_mrmr_does_not_reduce_a_count_that_is_never_zero_to_its_presence(store):
    X, y = generated.hierarchical(150, density=0.2)
    counts = np.column_stack([np.abs(X).round(), 10 * y])
    assert MRMR().fit(store(counts), y).order_[0] == 6


@each(SELECTORS)
def test_the_users_global_settings_change_nothing(build):
    X, y = generated.hierarchical()
    X[:, 0] *= 1e-170
    frame = pd.DataFrame(X, columns=list("abcdef"))
    expected = build(n_features_to_select=3).fit(frame, y).get_feature_names_out()
    with np.errstate(all="raise"), sklearn.config_context(transform_output="pandas"):
        selected = build(n_features_to_select=3).fit_transform(frame, y)
        assert np.geterr()["under"] == "raise"
    pd.testing.assert_frame_equal(selected, frame[expected])


@each(SELECTORS)
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("n, m", [(80, 10), (25, 40)])
def test_sparse_and_dense_input_rank_alike(build, seed, n, m):
    """With a never-zero column, a copied one, a constant one and, in counts, many ties."""
    X, y = generated.hierarchical(n, m, seed, density=0.4)
    X[:, 0] += 5
    X[:, 1] = X[:, -1]
    X[:, 2] = 3
    if seed % 2:
        X = np.abs(X).round()
    assert_array_equal(build().fit(sparse.csr_array(X), y).order_, build().fit(X, y).order_)


@each(DETERMINISTIC)
@each_storage
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("n, m", [(150, 10), (60, 70)])
def test_permuted_columns_rank_alike(build, store, seed, n, m):
    X, y = generated.hierarchical(n, m, seed, density=0.7)
    X[:, 0] = 3
    columns = np.random.default_rng(seed).permutation(m)
    permuted = build().fit(store(X[:, columns]), y)
    assert_array_equal(columns[permuted.order_], build().fit(store(X), y).order_)


@each(SELECTORS | {"rfs": partial(RFS, max_rounds=3)})
def test_one_never_zero_column_does_not_make_sparse_input_dense(build):
    rng = np.random.default_rng(0)
    y = rng.choice([2, 4, 6], 400)
    words = sparse.random_array((400, 20_000), density=0.002, random_state=rng)
    X = sparse.hstack([words, 1 + rng.random((400, 1))], format="csr")
    build().fit(X[:20], y[:20])  # compiles
    tracemalloc.start()
    build().fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8 * 400 * 20_000 / 3
