"""Classifiers that calibrate themselves, on rows that belong together."""

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from wrapfs import ECC, LIFT, MLSF, BinaryRelevance, InputError, MLkNN, RAkEL, ReliefF

each_model = pytest.mark.parametrize(
    "model",
    [
        BinaryRelevance(),
        BinaryRelevance(kernel="rbf"),
        ECC(n_chains=3),
        LIFT(),
        LIFT(kernel="rbf"),
        MLSF(),
        MLkNN(),
    ],
    ids=repr,
)


def noise(n_people, n_visits, spread, seed=0):
    """Return generated visits, with labels that depend on the person and not on the features."""
    rng = np.random.default_rng(seed)
    person = rng.permutation(np.arange(n_people).repeat(n_visits))
    X = rng.random((n_people, 100))[person] + rng.normal(scale=spread, size=(len(person), 100))
    return X, rng.integers(2, size=(n_people, 3))[person], person


def distance_from_chance(model):
    return np.abs(model.predict_proba(noise(200, 1, 0, seed=1)[0]) - 0.5).mean()


@each_model
def test_repeated_noise_gets_probabilities_near_chance(model):
    X, Y, _ = noise(150, 2, spread=0)
    assert distance_from_chance(clone(model).fit(X, Y)) < 0.1


@each_model
def test_several_rows_of_a_person_get_probabilities_near_chance(model):
    X, Y, person = noise(150, 3, spread=0.01)
    assert distance_from_chance(clone(model).fit(X, Y, person)) < 0.1


@each_model
def test_repeated_rows_are_the_default_groups_and_can_be_kept_apart(model):
    X, Y, person = noise(20, 2, spread=0)
    found, given, apart = (
        clone(model).fit(X, Y, groups).predict_proba(X) for groups in (None, person, np.arange(40))
    )
    assert_array_equal(found, given)
    assert not np.allclose(found, apart)


@each_model
def test_one_group_is_fitted_as_single_rows_are(model):
    X, Y, _ = noise(30, 1, spread=0)
    expected = clone(model).fit(X, Y).predict_proba(X)
    assert_array_equal(clone(model).fit(X, Y, ["all"] * 30).predict_proba(X), expected)


@each_model
def test_two_groups_are_enough_to_learn_from(model):
    X = np.random.default_rng(0).random((120, 2))
    Y = X > 0.5
    assert (clone(model).fit(X, Y, np.arange(120) % 2).predict(X) == Y).mean() > 0.9


@each_model
def test_labels_that_follow_a_few_binary_features_are_learned(model):
    Y = np.random.default_rng(0).integers(2, size=(120, 2))
    assert_allclose(clone(model).fit(Y, Y).predict_proba(Y), Y, atol=0.1)


@pytest.mark.parametrize("model", [MLkNN(), RAkEL(), ReliefF()], ids=repr)
def test_a_row_without_a_group_is_refused(model):
    with pytest.raises(InputError, match="found none at index 1"):
        model.fit(np.eye(3), [0, 1, 0], ["a", np.nan, "b"])


def test_scikit_learn_routes_groups_to_each_step_unasked():
    X, Y, person = noise(30, 3, spread=0.01)
    pipeline = make_pipeline(MinMaxScaler(), ReliefF(), BinaryRelevance())
    folds = GroupKFold(3)

    def total_probability(model, X, Y):
        return model.predict_proba(X).sum()

    def scores(**how):
        return cross_val_score(pipeline, X, Y, cv=folds, scoring=total_probability, **how)

    by_name = scores(
        groups=person, params={"relieff__groups": person, "binaryrelevance__groups": person}
    )
    with sklearn.config_context(enable_metadata_routing=True):
        routed = scores(params={"groups": person})
    assert_array_equal(routed, by_name)
    assert not np.allclose(routed, scores(groups=person))
