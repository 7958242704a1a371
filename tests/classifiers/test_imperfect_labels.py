"""PML-NI, LSML, GLOCAL and CAMEL give the scores of their literal transcriptions."""

import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.model_selection import ParameterGrid

from tests import generated
from tests.oracles import imperfect_labels as oracle
from wrapfs import CAMEL, GLOCAL, LSML, PMLNI

# Each method has a case whose weights are large enough for every term to count.
CASES = [
    (PMLNI, oracle.pml_ni, {}, 1e-6),
    (PMLNI, oracle.pml_ni, {"penalty": 1, "beta": 1, "gamma": 0.4}, 1e-6),
    (PMLNI, oracle.pml_ni, {"beta": 10, "gamma": 0.1}, 1e-6),  # U is zero, so all scores tie
    (LSML, oracle.lsml, {}, 1e-9),
    (LSML, oracle.lsml, {"lambda1": 2, "lambda2": 0.1, "lambda3": 1, "lambda4": 3, "rho": 4}, 1e-9),
    (GLOCAL, oracle.glocal, {"n_latent": 3}, 1e-6),
    (GLOCAL, oracle.glocal, {"n_latent": 6, "global_weight": 2, "local_weight": 0.5}, 1e-5),
    (CAMEL, oracle.camel, {}, 1e-3),
    (CAMEL, oracle.camel, {"alpha": 1, "lambda1": 0.5, "lambda2": 0.01}, 1e-3),
]


@pytest.mark.parametrize("cls, literal, params, tolerance", CASES)
@pytest.mark.parametrize("n_rows, n_features", [(120, 8), (25, 30)])
def test_the_scores_are_the_oracles(cls, literal, params, tolerance, n_rows, n_features):
    X, Y = generated.multilabel(n_rows + 10, n_features, 4, density=0.6)
    expected = literal(X[:n_rows], Y[:n_rows].astype(float), X, **params)
    for features in (X, sparse.csr_array(X)):
        model = cls(**params).fit(features[:n_rows], Y[:n_rows])
        assert_allclose(model.decision_function(features), expected, atol=tolerance)


@pytest.mark.parametrize(
    "cls, grid, tolerance",
    [(LSML, {"rho": [1, 8]}, 1e-9), (CAMEL, {"alpha": [0, 0.5], "lambda2": [0.01, 1]}, 0.05)],
)
def test_a_search_scores_each_point_as_a_fit_does(cls, grid, tolerance):
    X, Y = generated.multilabel(150)
    points = list(ParameterGrid(grid))
    screened = dict(cls()._screen_grid(X[:120], Y[:120].astype(float), X[120:], points))
    for position, point in enumerate(points):
        expected = cls(**point).fit(X[:120], Y[:120]).decision_function(X[120:])
        assert_allclose(screened[position], expected, atol=tolerance)
