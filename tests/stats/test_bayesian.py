import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wrapfs
from tests.generated import ladder, write_run
from wrapfs.stats.bayesian import bayesian, default_rope

THEIRS = np.linspace(0.6, 0.9, 9)
OURS = THEIRS + np.array([41, -33, 12, 5, -18, 27, 2, -6, 22.5]) / 1001


def chances(ours, theirs, rope, higher_is_better=True):
    (test,) = bayesian(pd.DataFrame([ours, theirs], ["a", "b"]), "a", higher_is_better, rope)
    return test.control_better, test.equivalent, test.rival_better


def transcribed(gains, rope, draws=20_000):
    """The paper's sums over pairs, term by term."""
    z = [0, *gains]
    w = np.random.default_rng(1).dirichlet([0.5] + [1] * len(gains), draws).T
    theta = np.zeros((3, draws))
    for i in range(len(z)):
        for j in range(len(z)):
            total = z[i] + z[j]
            theta[0] += w[i] * w[j] * np.heaviside(total - 2 * rope, 0.5)
            theta[2] += w[i] * w[j] * np.heaviside(-total - 2 * rope, 0.5)
    theta[1] = 1 - theta[0] - theta[2]
    return np.bincount(theta.argmax(axis=0), minlength=3) / draws


@pytest.mark.parametrize("rope", [0, 0.01, 0.02])
def test_it_agrees_with_the_papers_sums(rope):
    assert chances(OURS, THEIRS, rope) == pytest.approx(transcribed(OURS - THEIRS, rope), abs=0.015)


def test_it_agrees_with_baycomp():
    baycomp = pytest.importorskip("baycomp")
    expected = baycomp.SignedRankTest.probs(OURS, THEIRS, 0.01, nsamples=20_000, random_state=0)
    assert min(expected) > 0.01
    assert chances(OURS, THEIRS, 0.01) == pytest.approx(expected, abs=0.015)


def test_losses_units_and_the_order_of_data_sets_change_nothing():
    expected = chances(OURS, THEIRS, 0.01)
    assert chances(1 - OURS, 1 - THEIRS, 0.01, higher_is_better=False) == expected
    assert chances(OURS * 1e-9, THEIRS * 1e-9, 1e-11) == expected
    assert chances(OURS[::-1], THEIRS[::-1], 0.01) == expected


def test_equal_methods_favour_neither():
    assert chances(OURS, OURS, 0.01) == (0, 1, 0)
    assert chances(OURS, OURS, 0) == (0.5, 0, 0.5)


def test_rounding_does_not_move_a_difference_off_the_ropes_edge():
    exact = chances([3, 3, 5], [2, 2, 2], 1)
    assert chances([0.81, 0.81, 0.83], [0.8, 0.8, 0.8], 0.01) == exact
    assert chances([0.57, 0.57, 0.59], [0.56, 0.56, 0.56], 0.01) == exact


@pytest.mark.parametrize(
    ("scores", "rope"),
    [([0.2, 0.9], 0.01), ([1, 1], 0.01), ([0, 0, 0.03], 0.001), ([-85, np.nan], 1), ([0], 0.01)],
)
def test_the_default_rope_follows_the_size_of_the_scores(scores, rope):
    assert default_rope(pd.DataFrame([scores])) == rope


def test_every_output_has_the_same_probabilities(project, cli):
    write_run("r", ladder(["low", "mid", "high"], list("abcdef")))
    options = ["r", "--control", "mid", "--rope", 0.14]
    result = json.loads(cli("stats", *options, "--format", "json").stdout)["one_error"]
    low, high = result["bayesian"]
    assert list(low) == ["method", "control_better", "equivalent", "rival_better"]
    assert result["rope"] == 0.14 and low["control_better"] == high["rival_better"] == 0
    assert wrapfs.load_results("r").stats("one_error", "mid", rope=0.14) == result
    flat = pd.read_csv(io.StringIO(cli("stats", *options, "--format", "csv").stdout))
    assert flat["bayesian_equivalent"][0] == pytest.approx(low["equivalent"])
    Path("n.yaml").write_text("low: Low")
    cli("report", *options, "--names", "n.yaml")
    saved = pd.read_csv("report/tables/bayesian-test.csv")
    assert list(saved["equivalent"]) == pytest.approx([low["equivalent"], high["equivalent"]])
    for text in (cli("stats", *options).stdout, Path("report/report.md").read_text("utf-8")):
        assert f"{low['rival_better']:.3f}" in text
    assert Path("report/figures/simplex-one_error.pdf").exists()


@pytest.mark.parametrize("rope", ["-0.1", "nan", "inf"])
def test_a_bad_rope_is_refused(project, cli, rope):
    assert "a rope of 0 or more" in cli("stats", "r", "--rope", rope, status=2).stderr
