import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from wrapfs.numerics.gram import gram


def rows(n, share, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, 90)) * (rng.random((n, 90)) < share)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("share", [0.07, 1])
@pytest.mark.parametrize("gamma", [None, 0.01, 0.3, 50])
def test_a_kernel_matrix_is_its_formula(store, share, gamma):
    A = rows(300, share)
    B = np.vstack([rows(270, share, seed=1), A[:5] + 0.01])

    def formula(A, B):
        return A @ B.T if gamma is None else np.exp(-gamma * cdist(A, B, "sqeuclidean"))

    K = gram(store(A), gamma=gamma)
    assert K.dtype == np.float32
    np.testing.assert_array_equal(K, K.T)
    np.testing.assert_allclose(K, formula(A, A), rtol=1e-5, atol=2e-5)
    between = gram(store(A), store(B), gamma)
    np.testing.assert_allclose(between, formula(A, B), rtol=1e-5, atol=2e-5)


@pytest.mark.parametrize("share", [0.07, 1])
@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_origin_and_unit_cost_the_gaussian_kernel_no_digits(share, unit):
    A = rows(40, share)
    moved = A.copy()
    moved[:, 3] += 1e8
    moved *= unit
    expected = gram(A[:9], A, 0.02)
    np.testing.assert_allclose(gram(moved[:9], moved, 0.02 / unit**2), expected, atol=1e-5)
