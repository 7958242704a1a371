"""wrap-robust, on generated labels whose damage is known."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit

from wrapfs import AutoWRAP, Hierarchy, RobustWRAP
from wrapfs.classifiers import auto_wrap
from wrapfs.metrics.multilabel import average_precision, set_metrics
from wrapfs.numerics.auto.noise import Correction, Noise

_rng = np.random.default_rng(0)
X = _rng.normal(size=(1000, 5))
Y = _rng.random((1000, 8)) < expit(2 * X @ _rng.normal(size=(5, 8)) - 2)
TRAIN, TEST = slice(500), slice(500, None)


def damaged(labels, missing, false):
    draws = np.random.default_rng(1).random(labels.shape)
    return draws < np.where(labels, 1 - missing, false)


def f1(model, truth=Y, average="micro_f1"):
    return set_metrics(truth[TEST], model.predict(X[TEST]))[average]


@pytest.mark.parametrize("missing, false", [(0, 0), (0.6, 0), (0, 0.4), (0.3, 0.15)])
def test_it_finds_the_rates_and_the_true_labels(missing, false):
    model = RobustWRAP().fit(X[TRAIN], damaged(Y[TRAIN], missing, false))
    assert model.chosen_["missing"] == pytest.approx(missing, abs=0.08)
    assert model.chosen_["false"] == pytest.approx(false, abs=0.04)
    assert model.predict_proba(X[TEST]).mean() == pytest.approx(Y[TEST].mean(), abs=0.05)
    assert f1(model) > 0.78


@pytest.mark.parametrize("metric", ["micro_f1", "macro_f1"])
def test_it_does_no_harm_on_clean_labels(metric):
    plain, robust = (cls(metric=metric).fit(X[TRAIN], Y[TRAIN]) for cls in (AutoWRAP, RobustWRAP))
    assert f1(robust, average=metric) > f1(plain, average=metric) - 0.01
    before, after = (average_precision(Y[TEST], m.predict_proba(X[TEST])) for m in (plain, robust))
    assert after > before - 0.005


def test_copies_of_a_row_do_not_hide_its_missing_labels():
    rows = np.tile(np.arange(300), 2)
    model = RobustWRAP().fit(X[rows], damaged(Y, 0.5, 0)[rows], rows)
    assert model.chosen_["missing"] == pytest.approx(0.5, abs=0.1)
    assert f1(model) > 0.75


def test_with_more_rows_than_are_left_out(monkeypatch):
    monkeypatch.setattr(auto_wrap, "_MAX_LEFT_OUT_ROWS", 300)
    assert f1(RobustWRAP().fit(X[TRAIN], damaged(Y[TRAIN], 0.5, 0))) > 0.75


def test_under_a_hierarchy():
    tree = Hierarchy({"parent": "root"} | {f"{i}": "root" if i > 1 else "parent" for i in range(8)})
    truth = np.column_stack([Y[:, :2].any(axis=1), Y])
    given = np.column_stack([np.zeros(500, bool), damaged(Y[TRAIN], 0.6, 0)])
    plain, robust = (cls(hierarchy=tree).fit(X[TRAIN], given) for cls in (AutoWRAP, RobustWRAP))
    assert f1(robust, truth) > max(f1(plain, truth) + 0.3, 0.75)
    scores = robust.decision_function(X[TEST])
    assert (scores[:, :1] >= scores[:, 1:3]).all()


def test_the_correction_recovers_its_own_model():
    log_odds = np.random.default_rng(2).normal(0, 3, (4000, 10))
    true = np.random.default_rng(3).random(log_odds.shape) < expit(1.5 * log_odds - 1)
    found = Correction.fit(log_odds, damaged(true, 0.3, 0.2), np.ones(4000), Noise())
    assert_allclose(found.noise, (0.2, 0.7), atol=0.015)
    assert_allclose([found.slope, found.shift], [1.5, -1], atol=0.2)
