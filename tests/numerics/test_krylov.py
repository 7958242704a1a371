"""The Krylov method against direct solves, alone and inside kernel WRAP."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.base import clone
from sklearn.metrics.pairwise import rbf_kernel

from tests import generated
from tests.oracles import wrap as literal
from wrapfs import KernelWRAP
from wrapfs.classifiers.wrap_base import SCREENING_ROUNDS
from wrapfs.numerics import kernel_ridge
from wrapfs.numerics.krylov import ritz_pairs
from wrapfs.numerics.wrap import kernel_space
from wrapfs.numerics.wrap.solver import random_start

X, Y = generated.multilabel(200)
NEW = generated.multilabel(30, seed=1)[0]


@pytest.fixture
def iterating(monkeypatch):
    monkeypatch.setattr(kernel_space, "_FEW_ROWS", 0)
    monkeypatch.setattr(kernel_space, "kernel_spectrum", None)


@pytest.mark.parametrize("gamma", [1e-4, 0.3, 3, 1e4])
@pytest.mark.parametrize("max_rank", [15, 200])
def test_each_shift_is_solved_and_its_residual_is_known(gamma, max_rank):
    K = rbf_kernel(X, gamma=gamma)
    H = np.eye(len(X)) - 1 / len(X)
    pairs = ritz_pairs(K.astype(np.float32), Y, 0.01, 1e-3, max_rank)
    assert len(pairs.values) <= max_rank
    assert_allclose(pairs.basis @ pairs.basis.T, np.eye(len(pairs.values)), atol=1e-5)
    for shift in (0.01, 0.1, 10):
        weights = pairs.targets / (pairs.values + shift)[:, None]
        A = pairs.combine(weights)
        residual = np.linalg.norm(H @ K @ A + shift * A - H @ Y) / np.linalg.norm(H @ Y)
        assert pairs.residual(weights) == pytest.approx(residual, rel=0.01, abs=1e-3)
        assert residual < 2e-3 or max_rank == 15


@pytest.mark.parametrize("sigma", [0.5, 4])
def test_the_iterates_are_the_papers(sigma, iterating):
    model = KernelWRAP(sigma=sigma, max_rounds=8).fit(X, Y)
    K = rbf_kernel(X, gamma=1 / sigma)
    start = random_start(*model.weights_.shape, np.random.RandomState(0))
    U, H, _, history = literal.fit(K, Y, start, 0.1, 0.1, 0.1, kernel=True, centre=True, rounds=8)
    assert_allclose(model.objective_history_, history, atol=1e-2)
    rows = rbf_kernel(NEW, X, gamma=1 / sigma) - K.mean(axis=0)
    expected = (rows - rows.mean(axis=1, keepdims=True)) @ H @ U + Y.mean(axis=0)
    assert_allclose(model.decision_function(NEW), expected - 0.5, atol=1e-3)
    assert "notes" not in model._fit_record()


AWKWARD = {
    "repeated rows": (np.tile(X[:20], (10, 1)), Y),
    "constant features": (np.full_like(X, 0.1), Y),
    "repeated and constant labels": (X, np.column_stack([Y, Y[:, 0], 0 * Y[:, 0]])),
    "only constant labels": (X, 0 * Y),
    "one label": (X, Y[:, :1]),
    "a basis that fills the space": (X[:21], Y[:21]),
    "sparse": (sparse.csr_array(X * (X > 0.9)), Y),
    "an offset": (X + 1e6, Y),
    "tiny units": (X * 1e-30, Y),
}


@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_data_gives_the_factored_model(case, request):
    features, labels = AWKWARD[case]
    expected = KernelWRAP().fit(features, labels).decision_function(features)
    request.getfixturevalue("iterating")
    found = KernelWRAP().fit(features, labels).decision_function(features)
    assert_allclose(found, expected, atol=2e-3)


def test_the_search_is_close_to_separate_short_fits(iterating):
    candidates = [{"sigma": 0.5}, {"sigma": 64}, {"sigma": 0.5, "lambda1": 3}]
    searched = dict(KernelWRAP()._screen_grid(X, Y.astype(float), NEW, candidates))
    for position, candidate in enumerate(candidates):
        alone = KernelWRAP(max_rounds=SCREENING_ROUNDS, **candidate).fit(X, Y)
        assert_allclose(searched[position], alone.decision_function(NEW), atol=0.02)


def test_a_basis_that_is_cut_short_is_noted(iterating, monkeypatch):
    monkeypatch.setattr(kernel_space, "_FIT_RANK", 20)
    (note,) = KernelWRAP(sigma=0.5).fit(X, Y)._fit_record()["notes"]
    assert note.code == "krylov-residual" and "residual above 1%" in note


@pytest.mark.parametrize(
    "model, n_rows, n_labels, n_kept",
    [
        (KernelWRAP(), 150, 5, 150),
        (KernelWRAP(), 151, 5, 40),
        (KernelWRAP(lambda1=0), 150, 5, 40),
        (KernelWRAP(lambda1=0), 40, 5, 40),
        (KernelWRAP(), 150, 26, 40),
        (KernelWRAP(n_landmarks=100), 200, 26, 200),
        (KernelWRAP(n_landmarks=10), 21, 5, 10),
    ],
)
def test_shapes_and_settings_decide_what_is_exact(model, n_rows, n_labels, n_kept, monkeypatch):
    monkeypatch.setattr(kernel_ridge, "MAX_EXACT_ROWS", 150)
    monkeypatch.setattr(kernel_ridge, "LANDMARKS_BEYOND", 40)
    monkeypatch.setattr(kernel_space, "LANDMARKS_BEYOND", 40)
    monkeypatch.setattr(kernel_space, "_FIT_RANK", 100)
    fitted = clone(model).fit(*generated.multilabel(n_rows, labels=n_labels))
    assert len(fitted.embedding_) == n_kept
    assert ("notes" in fitted._fit_record()) == (n_kept < n_rows)


def test_an_exact_fit_holds_one_kernel_matrix_in_single_precision(monkeypatch):
    monkeypatch.setattr(kernel_space, "_FIT_RANK", 200)
    features, labels = generated.multilabel(2000)
    KernelWRAP().fit(features[:600], labels[:600])  # compiles
    tracemalloc.start()
    try:
        KernelWRAP().fit(features, labels)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 1 < peak / (4 * 2000**2) < 1.3
