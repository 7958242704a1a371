from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tests import generated
from tests.splits import make_splits
from wrapfs import Hierarchy
from wrapfs.data.dataset import Dataset
from wrapfs.experiment.config.schema import MethodEntry
from wrapfs.experiment.methods.resolve import resolve
from wrapfs.experiment.task import Task, attempt
from wrapfs.protocols.ranking import read_order
from wrapfs.protocols.selection import Selection

TREE = Hierarchy(generated.PARENTS)


def outcomes(X, y, entry, budgets):
    ((recipe, protocol),) = resolve(MethodEntry.model_validate(entry), protocols=[Selection()])
    data = Dataset(X, y, name="generated", hierarchy=TREE)
    return [
        (s, attempt(Task(protocol, data, recipe, s, 0, budgets=budgets)))
        for s in make_splits(y, 4, 1, 0, False)
    ]


@pytest.mark.parametrize("entry", ["fisher", {"class": "sklearn.feature_selection.SelectKBest"}])
def test_the_protocol_is_a_pipeline_per_budget(entry):
    X, y = generated.hierarchical(100, 12)
    for split, outcome in outcomes(X, y, entry, (2, 5)):
        for k, predicted in zip((2, 5), outcome.arrays["predicted"], strict=True):
            oracle = make_pipeline(StandardScaler(), SelectKBest(k=k), SVC(kernel="linear"))
            expected = oracle.fit(X[split.train], y[split.train]).predict(X[split.test])
            assert list(predicted) == list(TREE._positions(expected))


@pytest.mark.parametrize("entry", ["hifsot", "mrmr", {"method": "relief", "grid": {"k": [1, 9]}}])
def test_selecting_among_noise_scores_at_chance(entry):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(200, 1000)), np.tile([4, 7], 100)
    hits = [
        outcome.arrays["predicted"][0] == TREE._positions(y[split.test])
        for split, outcome in outcomes(X, y, entry, (20,))
    ]
    assert np.mean(hits) == pytest.approx(0.5, abs=0.1)


def test_a_ranking_that_ties_across_a_budget_is_refused():
    params = {"estimator": {"class": "sklearn.svm.LinearSVC"}}
    entry = {"class": "sklearn.feature_selection.RFE", "params": params}
    assert "puts 3 features first" in outcomes(*generated.hierarchical(), entry, (2,))[0][1].cause


def test_an_argsort_is_not_taken_for_ranks():
    with pytest.raises(ValueError, match="goes in order_"):
        read_order(SimpleNamespace(ranking_=np.array([2, 0, 1])), 3, (1,))
    assert list(read_order(SimpleNamespace(ranking_=np.array([3, 1, 2])), 3, (1,))) == [1, 2, 0]
