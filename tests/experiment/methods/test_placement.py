"""Which protocol a method runs under, and that those of different protocols stay apart."""

import json
from pathlib import Path

import pandas as pd
import pytest

import wrapfs
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.plan import make_plans

LABELS = "multilabel-selection"
RANKER = """
from sklearn.base import BaseEstimator

class Ranker(BaseEstimator):
    def fit(self, X, Y):
        self.scores_ = X.std(axis=0)
"""


def placed(datasets, methods, more=""):
    Path("mine.py").write_text(RANKER)
    Path("c.yaml").write_text(f"datasets: [{datasets}]\nmethods: [{methods}]\n{more}")
    (plan,) = make_plans([load_config(Path("c.yaml"))])
    return [entrant.protocol.name for entrant in plan.entrants]


@pytest.mark.parametrize(
    ("datasets", "methods", "expected"),
    [
        ("toy.arff", "fisher, ridge, all-features", [LABELS, "classification", LABELS]),
        ("toy.arff", "{class: sklearn.feature_selection.SelectKBest}", [LABELS]),
        ("toy.arff, glass", "fisher, ridge", ["selection", "classification"]),
        ("toy.arff", "{class: mine.Ranker}, pmu, mlknn", [LABELS, LABELS, "classification"]),
        ("toy.arff", "{class: mine.Ranker}, {class: wrapfs.PMU}", [LABELS, LABELS]),
        ("toy.arff, glass", "fisher, pmu", ["selection", LABELS]),
        ("glass", "fisher, hier-fs, all-features", ["per-node-selection"] * 3),
    ],
)
def test_without_the_key(project, datasets, methods, expected):
    assert placed(datasets, methods) == expected


def test_with_the_key_anything_that_ranks_is_a_selector(project):
    methods = "{class: mine.Ranker}, {class: sklearn.ensemble.ExtraTreesClassifier}"
    assert placed("toy.arff", methods, f"protocol: {LABELS}") == [LABELS] * 2


@pytest.mark.parametrize(
    ("datasets", "methods", "more", "advice"),
    [
        ("toy.arff", "{class: mine.Ranker}", "", f"write 'protocol: {LABELS}'"),
        ("toy.arff", "fisher", "protocol: classification", f"write 'protocol: {LABELS}'"),
        ("toy.arff", "mlknn", f"protocol: {LABELS}", "goes under 'classifier'"),
        ("toy.arff", "mrmr", f"protocol: {LABELS}", "mrmr is for data with one class per row"),
        ("glass", "pmu", "", "pmu is for multi-label data"),
        ("glass", "hier-fs", "protocol: selection", "write 'protocol: per-node-selection'"),
        ("toy.arff, glass", "fisher", "", f"config of its own, with 'protocol: {LABELS}'"),
    ],
)
def test_a_refusal_says_what_to_write(project, datasets, methods, more, advice):
    with pytest.raises(wrapfs.InputError, match=advice):
        placed(datasets, methods, more)


@pytest.fixture
def both(project, cli):
    """Runs of two protocols, which share their data, their metrics and the name 'ours'."""
    common = "datasets: [toy.arff]\nfolds: 2\nmetrics: [example_f1]\n"
    Path("a.yaml").write_text(common + "methods: [ridge, {method: mlknn, name: ours}]")
    Path("b.yaml").write_text(common + "methods: [fisher, {method: rfs, name: ours}, all-features]")
    cli("run", "a.yaml", "b.yaml", "--jobs", 1)


def test_protocols_are_never_ranked_together(both, cli):
    found = json.loads(cli("stats", "results", "--format", "json").stdout)
    assert set(found["one_error"]["means"]) == {"ridge", "ours"}
    own = found[f"{LABELS}/one_error"]
    assert set(own["means"]) == {"fisher", "ours", "all-features"}
    assert set(own["ranks"]) == {"fisher", "ours"}
    kept = json.loads(cli("stats", "results", "--protocol", LABELS, "--format", "json").stdout)
    assert kept == {key: value for key, value in found.items() if key.startswith(LABELS)}
    results = wrapfs.load_results("results")
    assert results.stats(f"{LABELS}/one_error") == own
    assert results.stats("one_error") == found["one_error"]

    cli("report", "results", "--metric", "average_precision")
    times = pd.read_csv("report/tables/running-times.csv").query("method == 'ours'")
    assert list(times["protocol"]) == ["classification", LABELS]
    assert Path(f"report/figures/budgets-{LABELS}-average_precision-toy.png").exists()


@pytest.mark.parametrize("metric", ["one_error", "example_f1"])
def test_quoted_figures_join_the_selectors_only_if_they_say_so(both, cli, metric):
    key = f"{LABELS}/{metric}"
    for written, joins in ((metric, False), (key, True)):
        Path("q.csv").write_text(f"dataset,method,metric,mean\ntoy,theirs,{written},0.3\n")
        result = cli("stats", "results/b", "q.csv", "--convention", "standard", "--format", "json")
        assert ("theirs (quoted)" in json.loads(result.stdout)[key]["means"]) == joins
        assert (f"call its metric {key}" in result.stderr) != joins
