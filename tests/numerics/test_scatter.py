import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.base import clone

from tests import generated
from tests.oracles import wrap as literal
from wrapfs import LLSF, WRAP
from wrapfs.classifiers.wrap_base import SCREENING_ROUNDS
from wrapfs.numerics.scatter import Scatter
from wrapfs.numerics.wrap.solver import random_start

FORMS = [
    pytest.param(300, 210, 1.0, id="formed"),
    pytest.param(40, 210, 1.0, id="dense factors"),
    pytest.param(120, 210, 0.05, id="sparse factors"),
]


@pytest.mark.parametrize("n, m, density", [*FORMS, (20, 1, 1.0), (9, 30, 0.1), (9, 210, 0.0)])
@pytest.mark.parametrize("centre", [False, True])
@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
def test_products_and_norm(n, m, density, centre, store):
    rng = np.random.default_rng(0)
    X = rng.random((n, m)) * (rng.random((n, m)) < density)
    moved = X - X.mean(axis=0) if centre else X
    expected = moved.T @ moved
    scatter = Scatter(store(X), centre=centre)
    assert scatter.norm() == pytest.approx(np.linalg.norm(expected, 2), rel=1e-10)
    for shape in [(m, 3), (m, 11), (2, m, 11)]:
        W = rng.standard_normal(shape)
        assert_allclose(scatter @ W, expected @ W, atol=1e-9)
        in_single = scatter.astype(np.float32) @ W.astype(np.float32)
        assert in_single.dtype == np.float32
        assert_allclose(in_single, expected @ W, atol=1e-5 * scatter.norm())


@pytest.mark.parametrize("n, m, density", FORMS)
def test_the_degenerate_iterates_are_the_papers_with_many_features(n, m, density):
    X, Y = generated.multilabel(n, m, density=density)
    model = WRAP(embed=False, max_rounds=4).fit(X, Y)
    start = random_start(*model.weights_.shape, np.random.RandomState(0))
    U, *_, history = literal.fit(X, Y, start, 1, 1, 0.1, embed=False, centre=True, rounds=4)
    assert_allclose(model.objective_history_, history, rtol=1e-6)
    assert_allclose(model.weights_, U, atol=1e-6)


@pytest.mark.parametrize("n, m, density", FORMS)
@pytest.mark.parametrize(
    "model, candidates",
    [
        (WRAP(embed=False, max_rounds=SCREENING_ROUNDS), [{"lambda2": c} for c in range(3)]),
        (LLSF(), [{"alpha": 2**-8}, {"beta": 2**-6}, {"alpha": 4}]),
    ],
    ids=["degenerate", "llsf"],
)
def test_a_search_in_single_precision_equals_separate_fits(n, m, density, model, candidates):
    X, Y = generated.multilabel(n, m, density=density)
    searched = dict(model._screen_grid(X, Y.astype(float), X[:9], candidates))
    for position, candidate in enumerate(candidates):
        alone = clone(model).set_params(**candidate).fit(X, Y)
        assert_allclose(searched[position], alone.decision_function(X[:9]), atol=1e-4)


@pytest.mark.parametrize("unit", [1e-25, 1e25])
@pytest.mark.parametrize("embed", [True, False])
@pytest.mark.filterwarnings("ignore:.*vary too little", "error::RuntimeWarning")
def test_a_search_takes_units_beyond_single_precision(unit, embed):
    X, Y = generated.multilabel()
    model = WRAP(embed=embed, max_rounds=SCREENING_ROUNDS)
    for point in ({"lambda2": 0}, {"lambda1": 0}):
        ((_, scores),) = model._screen_grid(X * unit, Y.astype(float), X * unit, [point])
        expected = clone(model).set_params(**point).fit(X * unit, Y).decision_function(X * unit)
        assert_allclose(scores, expected, atol=1e-3 * np.abs(expected).max())
