import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from tests import generated
from wrapfs import ECC, LIFT, MLSF, BinaryRelevance, RAkEL
from wrapfs.numerics.svm import newton, smo, solvers
from wrapfs.numerics.svm import trainer as svm


@pytest.mark.parametrize("gamma", [None, 0.5])
@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
@pytest.mark.parametrize("n", [200, 2500])
def test_a_weighted_fit_is_libsvms(gamma, store, n):
    X, Y = generated.multilabel(n, density=0.6)
    weight = np.random.default_rng(0).integers(3, size=n)
    trainer = svm.Trainer(store(X), 1.0, 9, gamma)
    fit = trainer.fit(Y[:, 0], weight)
    oracle = SVC(gamma=gamma) if gamma else SVC(kernel="linear")
    oracle.fit(X.repeat(weight, axis=0), Y[:, 0].repeat(weight))
    assert_allclose(fit.decisions, oracle.decision_function(X), atol=0.02)
    assert_allclose(
        trainer.machines([fit]).decision_function(store(X))[:, 0], fit.decisions, atol=1e-4
    )


@pytest.mark.parametrize(
    "model", [BinaryRelevance(kernel="rbf"), BinaryRelevance(), ECC(), RAkEL(), LIFT()], ids=repr
)
@pytest.mark.parametrize("store", [np.array, sparse.csr_array])
def test_beyond_the_memory_budget_other_solvers_give_much_the_same(model, store, monkeypatch):
    X, Y = generated.multilabel(300, labels=3, density=0.7)
    expected = model.fit(store(X), Y).predict(store(X))
    monkeypatch.setattr(solvers, "MAX_GRAM_ROWS", 10)
    monkeypatch.setattr(smo, "solve", None)
    assert np.mean(model.fit(store(X), Y).predict(store(X)) == expected) > 0.93


@pytest.mark.parametrize("model", [BinaryRelevance(), ECC(), RAkEL(), LIFT(), MLSF()], ids=repr)
def test_unconverged_svms_warn_once(model, monkeypatch):
    monkeypatch.setattr(solvers, "MAX_STEPS", 1)
    monkeypatch.setattr(newton, "MAX_STEPS", 1)
    with pytest.warns(ConvergenceWarning, match="not converged") as caught:
        model.fit(*generated.multilabel())
    assert len(caught) == 1


def test_a_large_offset_in_sparse_storage_costs_no_precision():
    X, Y = generated.multilabel()
    shifted = sparse.csr_array(X + 2e4 * np.eye(8)[3])
    expected = BinaryRelevance().fit(X, Y).decision_function(X)
    assert_allclose(
        BinaryRelevance().fit(shifted, Y).decision_function(shifted), expected, atol=0.05
    )
