"""Small stand-ins with the habits of XGBoost and CatBoost."""

from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.multiclass import OneVsRestClassifier

from tests import generated
from wrapfs import FisherScore, Hierarchy
from wrapfs.experiment.config.schema import ClassifierEntry, MethodEntry
from wrapfs.experiment.methods.resolve import resolve, resolve_classifier
from wrapfs.protocols.base import Setup
from wrapfs.protocols.linear_svm import LinearSVM
from wrapfs.protocols.per_node_selection import PerNodeSelection
from wrapfs.protocols.selection import Selection

TREE = Hierarchy({"b": "", "a": "", "b2": "b", "b1": "b", "a2": "a", "a1": "a", "unseen": "a"})
both_protocols = pytest.mark.parametrize("protocol", [Selection(), PerNodeSelection()])


def predicted(protocol, classifier):
    y = np.tile(["a1", "a2", "b1", "b2"], 5)
    X = np.tile(np.eye(4), (5, 1)) + generated.multilabel()[0][:20, :4] / 100
    setup = Setup(lambda _: FisherScore(), "auto", TREE, (4,), classifier)
    fitted = protocol.fit(setup, {}, X, y)
    return [TREE.nodes[p] for p in protocol.predict(setup, fitted, X[:4])["predicted"][0]]


class Strict(LinearSVM):
    def fit(self, X, y):
        assert list(np.unique(y)) == list(range(len(set(y))))
        return super().fit(X, y)

    def predict(self, X):
        return super().predict(X)[:, None].astype(float)


@both_protocols
def test_a_classifier_gets_the_classes_0_to_k_minus_1(protocol):
    assert predicted(protocol, Strict) == ["a1", "a2", "b1", "b2"]


class FirstByName(DummyClassifier):
    def __init__(self, hierarchy=None):
        self.hierarchy = hierarchy

    def fit(self, X, y):
        assert set(y) <= set(self.hierarchy.leaves)
        self.first_ = min(y, key=self.hierarchy.name)
        return self

    def predict(self, X):
        return [self.first_] * len(X)


@both_protocols
def test_its_tree_has_the_same_numbers_and_the_real_names(protocol):
    assert predicted(protocol, FirstByName) == ["a1"] * 4


def test_with_a_tree_it_may_predict_an_inner_node():
    class Cautious(FirstByName):
        def predict(self, X):
            return [self.hierarchy.parent(self.first_)] * len(X)

    assert predicted(Selection(), Cautious) == ["a"] * 4


@pytest.mark.parametrize("number", [-1, 4, 0.5, "a1"])
def test_any_other_prediction_is_refused(number):
    class Wrong(LinearSVM):
        def predict(self, X):
            return [number] * len(X)

    with pytest.raises(ValueError, match="numbered 0 to 3"):
        predicted(Selection(), Wrong)


class Cat(DummyClassifier):
    __module__ = "catboost.core"

    def __init__(self, depth=None, ignored_features=None, **others):
        given = {"depth": depth, "ignored_features": ignored_features, **others}
        self.given = {k: v for k, v in given.items() if v is not None}

    def get_params(self, deep=True):
        return deepcopy(self.given)

    def set_params(self, **params):
        self.given |= params
        return self


def test_catboost_is_seeded_quiet_and_on_one_thread_even_within_a_grid():
    entry = MethodEntry(estimator=OneVsRestClassifier(Cat()), grid={"estimator__depth": [2, 3]})
    built = resolve(entry)[0].recipe.build(7, {"estimator__depth": 3})
    assert built.estimator.get_params() == {
        "depth": 3,
        "random_state": 7,
        "verbose": False,
        "allow_writing_files": False,
        "thread_count": 1,
    }


def test_catboost_can_be_cloned_with_a_list_among_its_parameters():
    entry = MethodEntry(estimator=Cat(), params={"ignored_features": [0, 1]})
    assert clone(resolve(entry)[0].recipe.build(7, {})).get_params()["ignored_features"] == (0, 1)


def test_what_the_user_has_set_stays():
    own = {"random_state": 5, "silent": False, "thread_count": 2}
    built = resolve_classifier(ClassifierEntry(estimator=Cat(**own)), Path()).build(7, {})
    assert built.get_params() == own | {"allow_writing_files": False}
