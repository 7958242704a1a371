import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.svm import SVC

from wrapfs.protocols import linear_svm
from wrapfs.protocols.linear_svm import LinearSVM


@pytest.mark.parametrize("store", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("n_classes", [2, 3, 7])
@pytest.mark.parametrize("gram_rows", [0, 1000])
def test_it_predicts_as_svc_does(store, n_classes, gram_rows, monkeypatch):
    monkeypatch.setattr(linear_svm, "_MAX_GRAM_ROWS", gram_rows)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 8)).clip(0)
    y = np.array(list("gcafbed"))[(X + rng.random(X.shape))[:, :n_classes].argmax(axis=1)]
    expected = SVC(kernel="linear").fit(X[:100], y[:100]).predict(X)
    assert len(set(expected)) == n_classes
    assert_array_equal(LinearSVM().fit(store(X[:100]), y[:100]).predict(store(X)), expected)


def test_a_row_on_the_boundary_goes_where_svc_puts_it():
    X = np.array([[-1.0], [1.0]])
    y = np.array([0, 1])
    assert LinearSVM().fit(X, y).predict([[0.0]]) == SVC(kernel="linear").fit(X, y).predict([[0.0]])
