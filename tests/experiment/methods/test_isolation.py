"""A user's code changes nothing that another call reads, and its empty scores do not pass."""

import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import BaseEstimator
from sklearn.feature_selection import f_classif
from sklearn.linear_model import RidgeClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from tests import generated
from tests.splits import make_splits
from wrapfs import Dataset, Hierarchy
from wrapfs.experiment.config.schema import ClassifierEntry, MethodEntry
from wrapfs.experiment.methods.resolve import resolve, resolve_classifier
from wrapfs.experiment.task import Task, attempt
from wrapfs.isolation import forget_users_settings
from wrapfs.notes import Note
from wrapfs.protocols.descriptions import protocol_for_data
from wrapfs.protocols.registry import code_of

TREE = Hierarchy(generated.PARENTS)
LABELS = Dataset(*generated.multilabel())
CLASSES = Dataset(*generated.hierarchical(), hierarchy=TREE)


def result_of(data, estimator, classifier=None, **entry):
    protocols = [code_of(protocol_for_data(data.target.kind).name)]
    ((recipe, protocol),) = resolve(MethodEntry(estimator=estimator, **entry), protocols=protocols)
    judge = classifier and resolve_classifier(ClassifierEntry(estimator=classifier), Path())
    split = make_splits(data.y, 3, 1, 0, False)[0]
    try:
        return attempt(Task(protocol, data, recipe, split, 0, budgets=(2, 3), classifier=judge))
    finally:
        forget_users_settings()


def spoil(*arrays):
    for array in arrays:
        array[:] = array[::-1].copy()
    sklearn.set_config(transform_output="pandas")
    np.seterr(all="raise")
    warnings.simplefilter("error")


class Ranker(BaseEstimator):
    def __init__(self, rude=False, scores=None, spare=0):
        self.rude = rude
        self.scores = scores
        self.spare = spare

    def fit(self, X, y):
        self.scores_ = f_classif(X, y)[0] if self.scores is None else np.array(self.scores)
        if self.rude:
            spoil(X[:, :2], y)
        return self


class Rude(RidgeClassifier):
    def fit(self, X, y):
        super().fit(X, y)
        spoil(X, y)
        return self

    def predict(self, X):
        predicted = super().predict(X)
        X -= 0.5
        return predicted


class Flat(RidgeClassifier):
    def decision_function(self, X):
        return np.full((len(X), 5), self.tol)

    def predict(self, X):
        return np.zeros((len(X), 5))

    def fit(self, X, y):
        self.objective_history_ = [3, 2, 1]
        for number in range(self.max_iter or 0):
            warnings.warn(f"step {number} is odd", stacklevel=1)
            warnings.warn(Note("odd-step", "odd").about(f"step {number % 30}"), stacklevel=1)
        return self


class TreeAware(SVC):
    def __init__(self, hierarchy=None):
        super().__init__()
        self.hierarchy = hierarchy

    def predict(self, X):
        return [self.hierarchy.leaves[0]] * len(X)


@pytest.mark.parametrize(
    "data, rude, polite, entry",
    [
        (CLASSES, [Ranker(rude=True)], [Ranker()], {"grid": {"spare": [0, 1]}}),
        (CLASSES, [Ranker(), Rude()], [Ranker(), RidgeClassifier()], {}),
        (LABELS, [Rude()], [RidgeClassifier()], {"grid": {"alpha": [100, 0.1]}}),
    ],
    ids=["selector", "classifier of selected features", "multi-label classifier"],
)
def test_changing_the_arrays_or_the_global_settings_changes_no_result(data, rude, polite, entry):
    settings = sklearn.get_config(), np.geterr()
    found, expected = (result_of(data, *estimators, **entry) for estimators in (rude, polite))
    assert found.record == expected.record
    np.testing.assert_equal(found.arrays, expected.arrays)
    assert (sklearn.get_config(), np.geterr()) == settings


def test_what_a_fit_sets_ends_with_its_task():
    class Divides(RidgeClassifier):
        def fit(self, X, y):
            np.ones(1) / 0
            np.seterr(all="raise")
            return super().fit(X, y)

    ((recipe, protocol),) = resolve(MethodEntry(estimator=Divides()))
    for split in make_splits(LABELS.y, 2, 1, 0, False):
        (note,) = attempt(Task(protocol, LABELS, recipe, split, 0)).record["notes"]
        assert "divide by zero" in note["text"]
    forget_users_settings()


def test_a_classifier_that_is_used_as_a_selector_is_noted():
    (note, *_) = result_of(CLASSES, DecisionTreeClassifier()).record["notes"]
    assert "only ranks features" in note["text"]


MEDDLER = """
import numpy as np, sklearn, sklearn.linear_model, wrapfs
from sklearn.preprocessing import StandardScaler

sklearn.set_config(transform_output="pandas")
np.seterr(all="raise")
np.random.seed(1)

class Mine(sklearn.linear_model.Ridge):
    def fit(self, X, y):
        wrapfs.MLkNN.fit = None
        frame = StandardScaler().fit_transform(X)
        return super().fit(X + np.random.rand(*frame.values.shape), y)
"""


def test_a_module_that_meddles_at_import_keeps_its_settings_to_itself(project, cli):
    Path("meddler.py").write_text(MEDDLER)
    study = "datasets: [toy.arff]\nfolds: 2\nmethods: [%s mlknn, wrap-auto]"
    Path("plain.yaml").write_text(study % "")
    Path("mixed.yaml").write_text(study % "{class: meddler.Mine},")
    cli("run", "plain.yaml", "--out", "plain")
    cli("run", "mixed.yaml", "--jobs", 1)
    mixed = pd.read_csv("results/mixed/scores.csv").query("method != 'Mine'")
    assert mixed.reset_index(drop=True).equals(pd.read_csv("plain/plain/scores.csv"))
    assert json.loads(Path("results/mixed/run.json").read_text())["failed"] == []
    assert sklearn.get_config()["transform_output"] == "default"


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_a_selector_whose_scores_rank_nothing_fails(value):
    assert "ranks nothing" in result_of(CLASSES, Ranker(scores=[value] * 6)).cause


@pytest.mark.parametrize(
    "data, estimator, note",
    [
        (CLASSES, Ranker(scores=[0] * 6), "scores_ is the same for every feature"),
        (CLASSES, Ranker(scores=[np.nan, 1, 2, 3, 4, 5]), "is NaN come last"),
        (LABELS, Flat(tol=np.inf), "every score is infinite"),
        (LABELS, Flat(tol=0.5), "every score is the same"),
    ],
)
def test_scores_that_say_little_get_a_note(data, estimator, note):
    (found,) = result_of(data, estimator).record["notes"]
    assert note in found["text"]


def test_a_classifiers_nan_scores_fail():
    assert "NaN scores" in result_of(LABELS, Flat(tol=np.nan)).cause


def test_a_users_selector_cannot_put_a_constant_column_first():
    data = Dataset(np.column_stack([np.full(60, 7.0), CLASSES.X]), CLASSES.y)
    assert result_of(data, Ranker(scores=[9, 1, 2, 3, 4, 5, 6])).record["selected"] == [6, 5, 4]


def test_twenty_thousand_warnings_become_a_few_notes():
    notes = result_of(LABELS, Flat(max_iter=20_000)).record["notes"]
    assert notes[0]["text"] == "step 0 is odd (and others like it)"
    assert len(notes) == 11 and notes[-1]["text"].endswith("warnings of yet other kinds")


def test_a_users_classifier_is_traced():
    assert list(result_of(LABELS, Flat(), trace=True).arrays["trace"]) == [3, 2, 1]


def test_the_classifier_of_selected_features_gets_the_tree():
    predicted = result_of(CLASSES, Ranker(), TreeAware()).arrays["predicted"]
    assert set(predicted.ravel()) == {TREE.nodes.index(TREE.leaves[0])}
