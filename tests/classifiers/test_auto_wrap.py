import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.metrics import f1_score

from tests import generated
from wrapfs import AutoWRAP, load_dataset
from wrapfs.experiment.config.schema import MethodEntry
from wrapfs.experiment.methods.resolve import resolve
from wrapfs.metrics.multilabel import macro_auc


def test_probabilities_are_calibrated_and_rise_strictly_with_the_scores():
    X, Y = generated.multilabel(2400)
    model = AutoWRAP().fit(X[:400], Y[:400])
    p = model.predict_proba(X[400:]).ravel()
    scores = model.decision_function(X[400:]).ravel()
    assert (np.diff(p[np.argsort(scores)]) > 0).all()
    for low in (0, 0.25, 0.5, 0.75):
        band = (low <= p) & (p < low + 0.25)
        assert Y[400:].ravel()[band].mean() == pytest.approx(p[band].mean(), abs=0.06)


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_an_f1_threshold_raises_f1_and_keeps_the_ranking(average):
    X, Y = generated.multilabel(900)
    Y = Y * (np.random.default_rng(0).random(Y.shape) < 0.4)
    plain, tuned = (
        AutoWRAP(metric=m).fit(X[:300], Y[:300]) for m in ("hamming_loss", f"{average}_f1")
    )
    before, after = (f1_score(Y[300:], m.predict(X[300:]), average=average) for m in (plain, tuned))
    assert after > before + 0.1 and tuned.chosen_["threshold"] < 0.5
    assert_allclose(tuned.predict_proba(X), plain.predict_proba(X))


def test_the_units_of_the_features_do_not_matter():
    X, Y = generated.multilabel(100)
    other = X * np.logspace(-3, 5, 8) - 40
    expected = AutoWRAP().fit(X, Y).predict_proba(X)
    assert_allclose(AutoWRAP().fit(other, Y).predict_proba(other), expected, atol=0.02)


@pytest.mark.parametrize("density", [1.0, 0.2])
def test_the_nystrom_path_learns_from_measurements_and_from_text(density):
    X, Y = generated.multilabel(400, 20, density=density)
    model = AutoWRAP(n_landmarks=80).fit(X[:300], Y[:300])
    assert macro_auc(Y[300:], model.decision_function(X[300:])) > 0.9
    assert [note.code for note in model._fit_record()["notes"]] == ["nystrom"]
    assert model._kernel._scalings.text == (density < 1)


def test_it_says_what_it_chose():
    emotions = load_dataset("emotions")
    chosen = AutoWRAP().fit(emotions.X, emotions.y).chosen_
    assert sum(chosen["kernels"].values()) == pytest.approx(1, abs=0.05)
    assert "labels" in chosen["coupling"] and chosen["penalty"] > 0


@pytest.mark.parametrize("density", [1.0, 0.2])
def test_shuffled_labels_score_at_chance_and_promise_no_more(density):
    X, Y = generated.multilabel(1500, 20, density=density)
    Y = np.random.default_rng(0).permutation(Y)
    probabilities = AutoWRAP().fit(X[:300], Y[:300]).predict_proba(X[300:])
    assert macro_auc(Y[300:], probabilities) == pytest.approx(0.5, abs=0.025)
    assert np.abs(probabilities - Y[:300].mean(axis=0)).mean() < 0.05


def test_text_may_meet_negative_values_in_new_rows():
    X, Y = generated.multilabel(100, 20, density=0.2)
    model = AutoWRAP().fit(sparse.csr_matrix(X), Y)
    assert np.isfinite(model.decision_function(-X)).all()


@pytest.mark.parametrize("given, used", [(None, "none"), ("minmax", "minmax")])
def test_a_run_leaves_the_scaling_to_it(given, used):
    (entrant,) = resolve(MethodEntry(method="wrap-auto", scaling=given))
    assert entrant.recipe.scaling == used
