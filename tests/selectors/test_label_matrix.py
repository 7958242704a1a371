"""A label matrix as the target of the selectors that also take classes."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.exceptions import DataConversionWarning

from tests import generated
from wrapfs import (
    MRMR,
    RFS,
    FisherScore,
    ForwardSelection,
    HiFSOT,
    InputError,
    ReliefF,
)
from wrapfs.numerics import kernels
from wrapfs.selectors.reference import AllFeatures, RandomFeatures

each_selector = pytest.mark.parametrize(
    "cls", [FisherScore, ReliefF, RFS, ForwardSelection, AllFeatures, RandomFeatures]
)


def labelled():
    """With tied distances, and labels of no row, one row, three rows, all but one and all."""
    X, _ = generated.hierarchical(density=0.7)
    planted = X[:, 3:] > 0
    by_size = np.arange(60)[:, None] < [0, 1, 3, 59, 60]
    return X.round(), np.hstack([planted, by_size]).astype(int)


@pytest.mark.parametrize("cls", [FisherScore, ReliefF])
@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize("block", [400, 10**6])
def test_the_score_is_the_mean_over_the_labels_that_vary(cls, store, block, monkeypatch):
    monkeypatch.setattr(kernels, "_BLOCK", block)
    X, Y = labelled()
    expected = np.mean([cls().fit(X, y).scores_ for y in Y.T if y.std()], axis=0)
    assert_allclose(cls().fit(store(X), Y).scores_, expected, atol=1e-11)


def test_a_copy_of_a_label_has_an_infinite_fisher_score():
    X, Y = labelled()
    X[:, 2] = 0.3 * Y[:, 1] + 7
    assert list(np.flatnonzero(np.isinf(FisherScore().fit(X, Y).scores_))) == [2]


def test_rfs_takes_the_matrix_itself_as_its_target():
    X, y = generated.hierarchical()
    assert_allclose(RFS().fit(X, pd.get_dummies(y)).weights_, RFS().fit(X, y).weights_)


@each_selector
@pytest.mark.parametrize("store", [sparse.csc_array, sparse.coo_matrix, pd.DataFrame, np.bool_])
def test_how_the_labels_are_stored_changes_nothing(cls, store):
    X, Y = labelled()
    assert_array_equal(cls().fit(X, store(Y)).scores_, cls().fit(X, Y).scores_)


@pytest.mark.parametrize("cls", [FisherScore, ReliefF, RFS])
def test_without_any_label_every_feature_scores_zero(cls):
    X, Y = labelled()
    assert not cls().fit(X, 0 * Y).scores_.any()


@each_selector
def test_a_matrix_of_other_values_is_refused(cls):
    X, Y = labelled()
    with pytest.raises(InputError, match="only 0 and 1, but y holds -1"):
        cls().fit(X, 2 * Y - 1)


@pytest.mark.parametrize("cls", [MRMR, HiFSOT])
@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
def test_a_selector_for_classes_refuses_a_matrix(cls, store):
    X, Y = labelled()
    with pytest.raises(InputError, match=f"{cls.__name__} needs one class per row, but y has 8"):
        cls().fit(X, store(Y))


@pytest.mark.parametrize("cls", [FisherScore, ReliefF, RFS, MRMR])
def test_one_column_holds_classes(cls):
    X, Y = labelled()
    with pytest.warns(DataConversionWarning):
        scores = cls().fit(X, Y[:, :1]).scores_
    assert_array_equal(scores, cls().fit(X, Y[:, 0]).scores_)
