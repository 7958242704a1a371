import json

import numpy as np
import pandas as pd
import pytest

import wrapfs

LEVELS = ["", "[missing=0.3]", "[missing=0.6]", "[extra=1]"]


def quote(scores):
    rows = [(*cell, "micro_f1", value) for cell, value in scores.items()]
    pd.DataFrame(rows, columns=["dataset", "method", "metric", "mean"]).to_csv("q.csv", index=False)


def analysis(cli, *arguments):
    return next(iter(json.loads(cli("stats", *arguments, "--format", "json").stdout).values()))


def test_a_data_set_counts_once_however_many_levels_it_has(project, cli):
    scores = {("p" + level, m): v for level in LEVELS for m, v in (("a", 0.6), ("b", 0.5))}
    scores |= {("q", "a"): 0.4, ("q", "b"): 0.5}
    quote(scores)
    result = analysis(cli, "q.csv")
    assert result["datasets"] == ["p[mean of 4 levels]", "q"]
    assert list(result["ranks"].values()) == [1.5, 1.5]
    assert any("counts once" in note for note in result["notes"])

    del scores["p[extra=1]", "b"]
    quote(scores)
    assert analysis(cli, "q.csv")["datasets"] == ["p[mean of 3 levels]", "q"]
    assert analysis(cli, "q.csv", "--missing", "worst")["datasets"] == ["p[mean of 4 levels]", "q"]


def test_the_report_shows_every_level_and_tests_their_mean(project, cli, drawn):
    damage = {"missing": [0, 0.3, 0.6], "extra": 1}
    wrapfs.run(datasets="toy.arff", methods=["mlknn", "prior"], damage=damage, folds=3, out="r")
    scores = pd.read_csv("r/study/scores.csv")
    scores = scores.query("metric == 'micro_f1' and convention == 'standard' and method == 'mlknn'")
    result = analysis(cli, "r", "--metric", "micro_f1")
    assert result["friedman"] is None
    assert result["means"]["mlknn"]["toy[mean of 4 levels]"] == pytest.approx(scores.value.mean())

    (project / "names.yaml").write_text("toy: Toy\n")
    cli("report", "r", "--metric", "micro_f1", "--names", "names.yaml")
    text = (project / "report/report.md").read_text().replace("\\", "")
    assert all(f"| Toy{level} " in text for level in [*LEVELS, "[mean of 4 levels]"])
    assert "lacks a score" not in text
    missing, extra = drawn["damage-micro_f1-toy"].axes
    means = scores.groupby("dataset")["value"].mean()
    for axes, amounts, levels in (
        (missing, [0, 0.3, 0.6], LEVELS[:3]),
        (extra, [0, 1], LEVELS[::3]),
    ):
        assert len(axes.lines) == 2
        assert list(axes.lines[0].get_xdata()) == amounts
        assert np.allclose(axes.lines[0].get_ydata(), means[["toy" + level for level in levels]])


@pytest.mark.parametrize("folds, caveat", [(10, ""), (2, "not the paper's 10 folds")])
def test_compare_holds_a_level_against_its_quoted_figures(project, cli, folds, caveat):
    entry = {"name": "emotions", "damage": {"candidates": [2, 3]}}
    wrapfs.run(datasets=[entry], methods=["pml-ni"], folds=folds, duplicates="apart", out="r")
    cells = pd.DataFrame(json.loads(cli("compare", "r", "--format", "json").stdout))
    assert set(cells["dataset"]) == {"emotions[candidates=3]"}
    assert set(cells["caveat"]) == {caveat}
    own = cells[cells["rival"] == "pml-ni"].set_index("metric")
    precision, loss = own.loc["average_precision"], own.loc["ranking_loss"]
    assert precision["quoted_mean"] == 0.777
    assert precision["lead"] == pytest.approx(precision["ours"] - 0.777)
    assert loss["lead"] == pytest.approx(loss["quoted_mean"] - loss["ours"])
    text = cli("compare", "r").stdout
    assert (f"{precision['ours'] - 0.807:+.3f}" in text) == (not caveat)


def test_an_ablation_counts_a_data_set_once_and_rivals_are_no_variants(project, cli, drawn):
    methods = ["mlknn", {"method": "mlknn", "name": "rough", "scaling": "none"}, "prior"]
    damage = {"missing": [0, 0.3, 0.6]}
    wrapfs.run(datasets="toy.arff", methods=methods, damage=damage, role="analysis", out="r")
    cli("report", "r/study", "--metric", "micro_f1")
    text = (project / "report/report.md").read_text()
    (row,) = text[text.index("| Wins") :].partition("\n\n")[0].splitlines()[2:]
    method, *counts = map(str.strip, row.split("|")[1:5])
    assert method == "rough"
    assert sum(map(int, counts)) == 1
