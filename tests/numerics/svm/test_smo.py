import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from wrapfs.numerics.svm import smo


@given(st.integers(0, 10_000), st.integers(2, 80), st.sampled_from([0.01, 1, 50]), st.booleans())
def test_smo_closes_the_duality_gap(seed, n, C, duplicates):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3)).round(0 if duplicates else 3)
    y = np.r_[1, -1, rng.choice([-1.0, 1.0], n - 2)]
    cost = C * np.r_[1.0, 1.0, rng.integers(3, size=n - 2)]
    K = (X @ X.T).astype("f4")
    b, intercept, decisions, converged = smo.solve(K, K.diagonal().copy(), y, cost, 10**6)
    assert converged and abs(b.sum()) < 1e-8 and (b * y >= 0).all() and (b * y <= cost).all()
    w = X.T @ b
    assert_allclose(decisions, X @ w + intercept, atol=1e-3)
    primal = w @ w / 2 + cost @ np.maximum(0, 1 - y * decisions)
    dual = y @ b - w @ w / 2
    assert primal - dual < 1e-3 * cost.sum()
