"""A new protocol takes a description and one class."""

import json
from pathlib import Path

import pandas as pd
import pytest

import wrapfs
from wrapfs.metrics import METRICS, Metric
from wrapfs.protocols.base import Model, Protocol, Score
from wrapfs.protocols.descriptions import DESCRIPTIONS, Description
from wrapfs.protocols.registry import PROTOCOLS

STUDY = """
datasets: [toy.arff, emotions]
methods: [ridge, {method: mlknn, grid: {k: [190, 15]}}]
folds: 2
"""


@pytest.fixture(autouse=True)
def toy(project):
    class TopLabel(Protocol):
        """Predicts only each row's best label."""

        description = Description(
            name="top-label",
            data_kind="multilabel",
            metrics=(Metric("hit_rate", "Hit rate", True), METRICS["one_error"]),
            headline="hit_rate",
        )
        scaling = "minmax"

        def accepts(self, estimator):
            return hasattr(estimator, "decision_function")

        def fit_model(self, setup, point, X, y):
            return Model(setup.build(point).fit(X, y))

        def apply_model(self, setup, model, X):
            return {"top": model.estimator.decision_function(X).argmax(axis=1)}

        def score(self, setup, y, predictions):
            hit_rate = y[range(len(y)), predictions["top"]].mean()
            return [Score("hit_rate", hit_rate), Score("one_error", 1 - hit_rate)]

    DESCRIPTIONS.append(TopLabel.description)
    PROTOCOLS.append(TopLabel())
    Path("top.yaml").write_text(STUDY + "protocol: top-label")
    Path("usual.yaml").write_text(STUDY)
    yield
    PROTOCOLS.pop()
    DESCRIPTIONS.pop()


def test_it_reaches_the_scores_the_statistics_and_the_report(cli):
    assert "Hit rate ↑" in cli("run", "top.yaml", "usual.yaml").stdout
    scores = pd.read_csv("results/top/scores.csv")
    assert set(scores["metric"]) == {"hit_rate", "one_error"} and len(scores) == 16
    fits = json.loads(Path("results/top/run.json").read_text())["methods"]["mlknn"]["fits"]
    assert [fit["chosen"] for fit in fits if fit["dataset"] == "emotions"] == [{"k": 15}] * 2
    assert "16 of 16 tasks came from the cache" in cli("run", "top.yaml", "usual.yaml").stderr

    found = json.loads(cli("stats", "results", "--format", "json").stdout)
    assert {"top-label/hit_rate", "top-label/one_error", "one_error"} <= set(found)
    # Every row of emotions has a label, so the two protocols agree there and nowhere else.
    own, usual = (found[key]["means"]["ridge"] for key in ("top-label/one_error", "one_error"))
    assert own["emotions"] == pytest.approx(usual["emotions"])
    assert own["toy"] != pytest.approx(usual["toy"])
    kept = cli("stats", "results", "--protocol", "top-label", "--format", "json").stdout
    assert list(json.loads(kept)) == ["top-label/hit_rate", "top-label/one_error"]

    cli("report", "results", "--metric", "hit_rate", "--metric", "one_error")
    assert "Hit rate ↑ (top-label)" in Path("report/report.html").read_text("utf-8")
    tables = {file.stem for file in Path("report/tables").iterdir()}
    assert tables >= {"top-label-hit_rate", "top-label-one_error", "one_error"}
    assert "hit_rate" not in tables
    assert Path("report/figures/cd-top-label-hit_rate.png").exists()

    results = wrapfs.load_results("results")
    assert results.table("top-label/one_error").loc["toy", "ridge"] == own["toy"]
    assert results.table("one_error", protocol="classification").loc["toy", "ridge"] == usual["toy"]
    assert results.table("one_error").loc["toy", "ridge"] == usual["toy"]
