"""The parts that wrap-auto adds under a hierarchy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, logit

from wrapfs.dag import Dag
from wrapfs.numerics.auto import calibration
from wrapfs.numerics.auto.calibration import SampledCalibration
from wrapfs.numerics.auto.coupling import Coupling
from wrapfs.numerics.auto.labels import DistinctLabels
from wrapfs.numerics.auto.profiles import Profiles, _normal_scores
from wrapfs.numerics.auto.revision import Revision, _among_relatives
from wrapfs.numerics.auto.votes import Votes
from wrapfs.numerics.groups import Groups


def test_distinct_labels_by_hand():
    Y = np.array([[1, 1, 1, 0, 1], [1, 0, 1, 0, 1], [1, 0, 0, 0, 0], [1, 0, 0, 0, 0]])
    labels = DistinctLabels.of(Y)
    assert_array_equal(labels.columns, [2, 1])
    assert_array_equal(labels.places, [-1, 1, 0, -1, 0])
    assert_array_equal(labels.sums(np.array([1, 2, 4, 8, 16])), [20, 2])
    chain = Dag(np.array([0, 2, 4, 1]), np.array([2, 4, 1, 3]))
    assert_array_equal(labels.edges(chain), [[0, 1]])


def test_votes_by_hand():
    points = np.array([[0.0], [1], [3], [7]])
    groups = np.array([0, 0, 0, 1])
    votes = Votes(np.eye(4), points[:, 0] ** 2, groups, k=2)
    assert_allclose(votes(np.array([[2.5]]) @ points.T), [[0, 1 / 3, 2 / 3, 0]], atol=1e-6)
    expected = [[0, 0, 0, 1]] * 3 + [[0, 1 / 3, 2 / 3, 0]]
    assert_allclose(votes(points @ points.T, groups), expected, atol=1e-6)


@pytest.mark.parametrize("n_rows", [4, 50])
def test_whitened_profiles_follow_their_formula(n_rows):
    ranks = np.random.default_rng(0).random((n_rows + 5, 6))
    scores = _normal_scores(ranks)
    scores -= scores[:n_rows].mean(axis=0)
    C = scores[:n_rows].T @ scores[:n_rows]
    values, vectors = np.linalg.eigh(np.eye(6) + C / (C.trace() / 6))
    expected = scores @ vectors / np.sqrt(values) @ vectors.T
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    assert_allclose(Profiles(ranks[:n_rows])(ranks)["whitened profile"], expected)


def test_the_coupling_hears_only_its_sources():
    rng = np.random.default_rng(0)
    Y = rng.integers(2, size=(30, 6)).astype(float)
    scores = rng.random(Y.shape)
    silenced = np.where(np.arange(6) < 2, scores, Y.mean(axis=0))
    few, every = (Coupling(Y, Y.mean(axis=0), n_sources) for n_sources in (2, None))
    assert_allclose(few(scores), every(silenced))
    groups = Groups(np.arange(30) // 3, np.ones(30))
    assert_allclose(few.left_out(scores, Y, groups), every.left_out(silenced, Y, groups))


def scored_labels(n_rows, n_labels):
    rng = np.random.default_rng(0)
    truth = rng.normal(size=(n_rows, n_labels)) + np.linspace(0, -2, n_labels)
    return truth, (rng.random(truth.shape) < expit(truth)).astype(float)


def test_left_out_log_odds_are_near_those_of_a_fit_without_the_row(monkeypatch):
    monkeypatch.setattr(calibration, "_SAMPLED_POOLING", 3.0)
    truth, Y = scored_labels(80, 40)
    scores = expit(truth)
    whole = SampledCalibration()
    left_out = whole.fit(scores, [], Y, Y.mean(axis=0), np.ones(80))[0]
    without = SampledCalibration()
    without.fit(scores[1:], [], Y[1:], Y.mean(axis=0), np.ones(79))
    expected = without(scores, [])[0]
    assert np.abs(left_out - expected).mean() < 0.3 * np.abs(whole(scores, [])[0] - expected).mean()


def test_the_sampled_calibration_has_no_bound_to_stall_at():
    truth, Y = scored_labels(600, 10)
    log_odds = SampledCalibration().fit(expit(-truth), [], Y, Y.mean(axis=0), np.ones(600))
    assert np.abs(expit(log_odds) - expit(truth)).mean() < 0.03


def test_labels_outside_the_sample_are_calibrated_too(monkeypatch):
    monkeypatch.setattr(calibration, "_FIRST_LABELS", 5)
    monkeypatch.setattr(calibration, "_FURTHER_LABELS", 10)
    truth, Y = scored_labels(600, 60)
    log_odds = SampledCalibration().fit(expit(truth), [], Y, Y.mean(axis=0), np.ones(600))
    assert np.abs(expit(log_odds) - expit(truth)).mean(axis=0).max() < 0.05


def test_the_least_parent_and_the_greatest_child_by_hand():
    values = np.array([[1.0, 2, 5, 4]])
    parents, children = np.array([0, 1, 1]), np.array([2, 2, 3])
    assert_array_equal(_among_relatives(np.minimum, values, children, parents), [[1, 2, 1, 2]])
    assert_array_equal(_among_relatives(np.maximum, values, parents, children), [[5, 5, 5, 4]])


def test_a_revision_from_a_sample_of_cells_mends_overconfidence(monkeypatch):
    monkeypatch.setattr("wrapfs.numerics.auto.revision._CELLS", 8000)
    truth, Y = scored_labels(2000, 20)
    given = 2 * truth + logit(0.8)
    no_edges = np.empty((0, 2), dtype=int)
    revision = Revision(
        given, [], Y, frequencies=Y.mean(axis=0), edges=no_edges, row_weights=np.ones(2000)
    )
    assert np.abs(revision(given, []) - truth).mean() < 0.1
