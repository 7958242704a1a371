"""Equally good methods are not told apart, and nothing wins by being picked on the test folds."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wrapfs
from tests.generated import ladder, write_run
from wrapfs.metrics import METRICS
from wrapfs.protocols.descriptions import protocol_named
from wrapfs.results.metric_table import MetricTable
from wrapfs.stats import analysis as analysis_module
from wrapfs.stats.analysis import analyse

POINTS = ["m[a=1]", "m[a=2]"]


def cross_validated(n_datasets, n_methods, repeats):
    """Score nearest-mean classifiers on generated sets. Each sees one of equally good features."""
    rng = np.random.default_rng(0)
    y = np.arange(100) % 2 == 1
    X = rng.normal(size=(n_datasets, n_methods, 100)) + y
    parts = []
    for repeat in range(repeats):
        for fold, test in enumerate(rng.permutation(100) % 5 == np.arange(5)[:, None]):
            cut = (X[..., ~test & y].mean(-1) + X[..., ~test & ~y].mean(-1)) / 2
            right = ((X[..., test] > cut[..., None]) == y[test]).mean(-1)
            part = pd.DataFrame(right).rename(index=str, columns=str).stack()
            part = part.rename_axis(["dataset", "method"]).reset_index(name="value")
            parts.append(part.assign(repeat=repeat, fold=fold))
    return pd.concat(parts).assign(folds="same", test_share=1 / 4)


def table_of(rows):
    means = rows.pivot_table("value", "method", "dataset")
    protocol = protocol_named("selection")
    rows = rows.assign(n_features=np.nan, quoted=False, data=rows["dataset"], is_sample=False)
    rows["saved_as"] = rows["dataset"]
    return MetricTable(protocol, METRICS["accuracy"], "standard", means, means, rows, rows, [], [])


def share_of_differences(analyses):
    records = np.array([a.record(method) for a in analyses for method in a.ranks])
    wins, ties, losses = records.sum(axis=0)
    return (wins + losses) / (wins + ties + losses)


@pytest.mark.parametrize(("repeats", "times_as_often"), [(1, 1.5), (10, 8)])
def test_equally_good_methods_seldom_differ(repeats, times_as_often):
    table = table_of(cross_validated(400, 2, repeats))
    by_default = share_of_differences([analyse(table, "0")])
    plain = share_of_differences([analyse(table, "0", paired="plain")])
    assert by_default < 0.06 and plain > times_as_often * by_default


def test_a_control_that_is_picked_for_its_rank_wins_no_more_often():
    rows = cross_validated(40, 8, repeats=4)
    tables = [table_of(own) for _, own in rows.groupby("dataset")]
    picked = [analyse(table) for table in tables]
    as_if_given = [analyse(each.table, each.control) for each in picked]
    assert share_of_differences(picked) < 0.05 < share_of_differences(as_if_given)


def test_the_tests_over_data_sets_allow_for_all_pairs_if_the_control_is_picked(project):
    write_run("r", ladder(list("abcd"), list("uvwxyz")))
    results = wrapfs.load_results("r")
    picked, given = (results.stats("one_error", control) for control in (None, "a"))
    assert (picked["control"], picked["control_picked"]) == ("a", True)
    for test in ("holm", "wilcoxon"):
        assert [0.05 / step["threshold"] for step in picked[test]] == pytest.approx([6, 5, 4])
        assert [0.05 / step["threshold"] for step in given[test]] == pytest.approx([3, 2, 1])
    assert picked["bonferroni_dunn"]["cd"] > given["bonferroni_dunn"]["cd"]


@pytest.fixture
def borderline(project):
    """A lead with t = 3.5: p is 0.024 by the plain test, and 0.078 by the corrected one."""
    write_run("r", ladder(["full", "less"], ["x"]), role="analysis")
    scores = pd.read_csv("r/scores.csv")
    scores["value"] = 0.3 + (scores["method"] == "less") * (0.005 + 0.002 * scores["fold"] - 0.004)
    scores.to_csv("r/scores.csv", index=False)


@pytest.mark.parametrize(("options", "wins"), [([], 0), (["--paired", "plain"], 1)])
def test_one_test_decides_every_mark_and_count(borderline, cli, options, wins):
    name = "plain paired t-test" if wins else "corrected paired t-test"
    table = cli("table", "r", "--format", "markdown", *options).stdout
    assert (" • " in table, f"{wins}/{1 - wins}/0" in table, name in table) == (wins, True, True)
    stats = json.loads(cli("stats", "r", "--format", "json", *options).stdout)["one_error"]
    assert stats["win_tie_loss"]["less"]["paired"] == [wins, 1 - wins, 0]
    assert (stats["paired_tests"][0]["p"] < 0.05) == wins
    assert wrapfs.load_results("r").stats("one_error", paired=name.split()[0]) == stats
    cli("report", "r", *options)
    assert ("The lead is significant" in Path("report/report.md").read_text("utf-8")) == wins
    ablation = Path("report/tables/ablation-r.md").read_text("utf-8")
    assert (") •" in ablation, name in ablation) == (wins, True)


def test_an_unknown_paired_test_is_refused(borderline):
    with pytest.raises(wrapfs.InputError, match="did you mean 'plain'"):
        wrapfs.load_results("r").stats("one_error", paired="plane")


def test_a_report_makes_each_paired_test_once(project, cli, monkeypatch):
    write_run("r", ladder(["a", "b"], ["x"]))
    Path("names.yaml").write_text("a: A\nx: X")
    calls = []
    tests = analysis_module.paired_tests
    monkeypatch.setattr(analysis_module, "paired_tests", lambda *a: calls.append(a) or tests(*a))
    cli("report", "r", "--names", "names.yaml")
    assert len(calls) == 1 and " • " in Path("report/report.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("others", "options", "ranked"),
    [
        ([], [], []),
        (["a"], [], ["a"]),
        (["a", "b"], [], ["a", "b"]),
        (["a", "b"], ["--control", "m[a=2]"], ["m[a=2]", "a", "b"]),
        (["a", "b"], ["--methods", "m[a=2],b"], ["m[a=2]", "b"]),
    ],
)
def test_the_points_of_a_sweep_are_ranked_only_if_named(project, cli, others, options, ranked):
    write_run("r", ladder([*POINTS, *others], ["x", "y"]))
    manifest = json.loads(Path("r/run.json").read_text())
    for a, name in enumerate(POINTS, 1):
        manifest["methods"][name]["sweep"] = {"a": a}
    Path("r/run.json").write_text(json.dumps(manifest))
    stats = json.loads(cli("stats", "r", "--format", "json", *options).stdout)["one_error"]
    assert (list(stats["ranks"]), stats["control"]) == (ranked, next(iter(ranked), None))
    rows = pd.read_csv(io.StringIO(cli("table", "r", "--format", "csv", *options).stdout))
    assert set(rows.dropna(subset="rank")["method"]) == set(ranked)
    assert set(rows.dropna(subset="versus_control")["method"]) == set(ranked[1:])
    assert "m[a=2]" in set(rows["method"])
    for command in ("stats", "table"):
        assert "m[a=2]" in cli(command, "r", *options).stdout


def test_the_later_tests_claim_nothing_if_the_first_finds_nothing(project):
    # Four wins in four have a chance of 1 in 8, but z = 2 by the normal approximation.
    write_run("r", ladder(["a", "b"], list("wxyz")))
    stats = wrapfs.load_results("r").stats("one_error", "a")
    (step,) = stats["holm"]
    assert step["p"] < 0.05 and not step["significant"]
    assert stats["nemenyi"]["groups"] == [["a", "b"]] == [stats["bonferroni_dunn"]["group"]]
