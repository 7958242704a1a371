"""Perfect scores and scores at chance are flagged, and a report opens with the data's notes."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import hamming_loss, label_ranking_average_precision_score

import wrapfs
from tests.generated import ladder, write_run
from wrapfs.experiment.baseline import baseline_scores
from wrapfs.experiment.inputs import Input
from wrapfs.experiment.resampling.base import Split

PERFECT = "too perfect to believe"
UNBEATEN = "beat the labels' frequencies"


def write_study(noise):
    """Write a generated table whose features are sums of two labels, plus this much noise."""
    rng = np.random.default_rng(0)
    Y = (rng.random((150, 3)) < [0.6, 0.4, 0.3]).astype(int)
    X = Y + np.roll(Y, 1, axis=1) + rng.normal(0, noise, Y.shape)
    X[0, 0] = X[0, 0] if noise < 0.1 else np.nan
    frame = pd.DataFrame(X, columns=list("uvw")).join(pd.DataFrame(Y, columns=list("abc")))
    frame.to_csv("made.csv", index=False)
    Path("study.yaml").write_text(
        "datasets: [{path: made.csv, labels: [a, b, c]}]\n"
        "methods: [{method: ridge, grid: {}}, mlknn]"
    )


@pytest.mark.parametrize(("noise", "flags"), [(0.01, [PERFECT]), (0.5, []), (1e3, [UNBEATEN])])
def test_every_command_flags_perfect_scores_and_those_at_chance(project, cli, drawn, noise, flags):
    write_study(noise)
    headline = "results", "--metric", "average_precision"
    texts = [cli("run", "study.yaml", "--jobs", 1).stderr]
    texts += [cli(command, *headline).stderr for command in ("stats", "table", "report")]
    results = wrapfs.load_results("results")
    texts += [" ".join(results.notes), results.stats("average_precision")["verdict"]]
    page = Path("report/report.md").read_text("utf-8")
    texts += [page.partition("## Overview")[0], Path("report/report.tex").read_text("utf-8")]
    for text in texts:
        assert [flag for flag in (PERFECT, UNBEATEN) if flag in " ".join(text.split())] == flags
    assert (PERFECT in results.stats("hamming_loss")["verdict"]) == (flags == [PERFECT])
    assert ("ranks first" in page or "tie for first" in page) == (flags != [PERFECT])


def test_a_report_opens_with_the_notes_on_its_data(project, cli, drawn):
    write_run("r", ladder(["a", "b"], ["x", "y"]))  # an older run, with no baseline
    manifest = json.loads(Path("r/run.json").read_text())
    manifest["datasets"]["y"]["notes"] = ["<b> is left out", "9 rows repeat"]
    Path("r/run.json").write_text(json.dumps(manifest))
    Path("names.yaml").write_text("y: Why")
    cli("report", "r", "--names", "names.yaml")
    opening = Path("report/report.html").read_text("utf-8").partition(">Who wins")[2]
    assert "<p>Why: &lt;b&gt; is left out; 9 rows repeat.</p>" in opening.partition(">Who wins")[0]
    assert "9 rows repeat" in Path("report/report.tex").read_text("utf-8").partition("Who wins")[0]


def test_one_perfect_set_among_many_is_flagged_but_leaves_a_winner(project):
    means = pd.DataFrame({"x": [1.01, 0.9], "y": [0.8, 0.7], "z": [0.8, 0.7]}, ["a", "b"])
    write_run("r", means, metrics=["average_precision"])
    stats = wrapfs.load_results("r").stats("average_precision")
    assert stats["verdict"].startswith("a ranks first")
    assert [note[:7] for note in stats["notes"] if PERFECT in note] == ["On x, a"]


def baseline_of(data):
    rows = np.arange(len(data.y))
    split = Split(repeat=0, fold=0, train=rows[:-3], test=rows[-3:])
    return baseline_scores(Input(None, data, [split], None, []))["standard"]


def test_the_baseline_is_fitted_to_the_training_rows_alone():
    Y = np.array([[1, 0, 0], [1, 1, 0], [1, 0, 0], [0, 0, 1], [0, 1, 1], [0, 0, 1]])
    X = np.arange(12.0).reshape(6, 2) ** 2
    scores = baseline_of(wrapfs.Dataset(X, Y))
    precision = label_ranking_average_precision_score(Y[3:], [Y[:3].mean(axis=0)] * 3)
    assert scores["average_precision"] == pytest.approx([precision])
    assert scores["hamming_loss"] == pytest.approx([hamming_loss(Y[3:], [[1, 0, 0]] * 3)])
    y = np.array(list("bbaaab"))
    accuracy = DummyClassifier().fit(X[:3], y[:3]).score(X[3:], y[3:])
    assert baseline_of(wrapfs.Dataset(X, y))["accuracy"] == pytest.approx([accuracy])


def test_a_run_marks_no_point_of_a_sweep_as_the_best(project, cli):
    Path("study.yaml").write_text(
        "folds: 2\ndatasets: [{path: toy.arff}]\nmethods: [{method: ridge, sweep: {alpha: [1, 9]}}]"
    )
    printed = cli("run", "study.yaml", "--jobs", 1).stdout
    assert "ridge[alpha=9]" in printed and "*" not in printed
