"""What every selector promises."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from tests import generated
from wrapfs import (
    D2F,
    FIMF,
    GRRO,
    MDFS,
    MIM,
    MRMR,
    PMU,
    RFS,
    SCLS,
    FisherScore,
    ForwardSelection,
    Hierarchy,
    HiFSOT,
    ReliefF,
)

CLASSES = [HiFSOT, FisherScore, ReliefF, MRMR, RFS, ForwardSelection]
each_selector = pytest.mark.parametrize("cls", CLASSES)


def build(cls, **params):
    if cls is HiFSOT:
        params["hierarchy"] = Hierarchy(generated.PARENTS)
    return cls(**params)


@parametrize_with_checks([cls() for cls in [*CLASSES, MIM, FIMF, PMU, D2F, SCLS, GRRO, MDFS]])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@each_selector
def test_planted_features_are_found_in_any_order_and_storage(cls):
    X, y = generated.hierarchical(400, 8)
    before = X.copy()
    rng = np.random.default_rng(1)
    rows = rng.permutation(400)
    columns = rng.permutation(8)
    order = build(cls).fit(X, y).order_
    assert set(order[:3]) == {5, 6, 7} and sorted(order) == list(range(8))
    assert (before == X).all()
    assert list(build(cls).fit(sparse.csc_array(X), y).order_[:3]) == list(order[:3])
    shuffled = build(cls).fit(X[rows][:, columns], y[rows]).order_
    assert list(columns[shuffled[:3]]) == list(order[:3])


@each_selector
def test_eight_features_come_back_though_two_are_constant_and_a_class_has_one_row(cls):
    X, y = generated.hierarchical(m=8)
    X[:, 0] = 0
    X[:, 1] = 3
    y[0] = 9
    selector = build(cls, n_features_to_select=8).fit(X, y)
    assert selector.transform(X).shape == (60, 8)
    assert np.isfinite(selector.scores_).all()


@each_selector
def test_a_data_frame_through_a_pipeline_in_a_grid_search(cls):
    X, y = generated.hierarchical(300)
    pipeline = Pipeline([("select", build(cls)), ("svm", SVC())])
    search = GridSearchCV(pipeline, {"select__n_features_to_select": [1, 3]}, cv=2)
    search.fit(pd.DataFrame(X, columns=list("abcdef")), y)
    assert list(search.best_estimator_["select"].get_feature_names_out()) == list("def")
