import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from tests import generated
from wrapfs import MLkNN
from wrapfs.numerics import kernels


def literal(X, Y, queries, k, as_published, groups):
    def counts(x, skip=None):
        others = [i for i in range(len(X)) if groups[i] != skip]
        others.sort(key=lambda i: round(((X[i] - x) ** 2).sum(), 9))
        return Y[others[:k]].sum(axis=0)

    own = np.array([counts(x, None if as_published else g) for g, x in zip(groups, X, strict=True)])
    scores = np.empty((len(queries), Y.shape[1]))
    for q, x in enumerate(queries):
        for j, c in enumerate(counts(x)):
            has = own[Y[:, j] == 1, j]
            lacks = own[Y[:, j] == 0, j]
            prior = (1 + len(has)) / (2 + len(X))
            yes = prior * (1 + (has == c).sum()) / (k + 1 + len(has))
            no = (1 - prior) * (1 + (lacks == c).sum()) / (k + 1 + len(lacks))
            scores[q, j] = yes if as_published else yes / (yes + no) - 0.5
    return scores


@pytest.mark.parametrize("as_published", [False, True])
@pytest.mark.parametrize("store", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("block", [500, 10**6])
@pytest.mark.parametrize("n_groups", [80, 7])
def test_agrees_with_the_literal_version_among_many_ties(
    as_published, store, block, n_groups, monkeypatch
):
    monkeypatch.setattr(kernels, "_BLOCK", block)
    X, Y = generated.multilabel(110, m=3)
    X = np.floor(X * 4) / 3
    groups = np.arange(80) % n_groups
    model = MLkNN(k=5, as_published=as_published).fit(store(X[:80]), Y[:80], groups)
    expected = literal(X[:80], Y[:80], X[80:], 5, as_published, groups)
    assert_allclose(model.decision_function(store(X[80:])), expected, atol=1e-12)


def test_there_are_no_more_neighbours_than_rows_outside_the_largest_group():
    X, Y = generated.multilabel(60)
    groups = np.minimum(np.arange(50), 4)
    scores = MLkNN().fit(X[:50], Y[:50], groups).decision_function(X[50:])
    assert_allclose(scores, literal(X[:50], Y[:50], X[50:], 4, False, groups), atol=1e-12)


def test_an_example_worked_out_on_paper():
    model = MLkNN(k=1).fit([[0], [1], [10], [11]], [[1, 0], [0, 1], [1, 0], [0, 1]])
    assert_allclose(model.decision_function([[0.1]]) + 0.5, [[0.25, 0.75]])
