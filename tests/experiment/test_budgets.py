from pathlib import Path

import pandas as pd
import pytest

import wrapfs
from tests import generated
from wrapfs.experiment.budgets import feature_counts, without_ranges


def test_percentages_round_up_exactly():
    assert feature_counts(["7%", 7, "100%", "0.01%", "12.5%"], 100) == (1, 7, 13, 100)


@pytest.mark.parametrize(("data", "counts"), [("glass", {1, 3, 5}), ("toy.arff", {1, 3, 4})])
def test_a_config_mixes_numbers_and_percentages(project, cli, data, counts):
    source = "path" if "." in data else "name"
    Path("c.yaml").write_text(
        f"datasets: [{{{source}: {data}, budgets: [50%, 3, 10 %]}}]\nmethods: [fisher]\nfolds: 2"
    )
    cli("run", "c.yaml")
    assert set(pd.read_csv("results/c/scores.csv")["n_features"]) == counts


@pytest.mark.parametrize("budget", ["0", "0%", "101%", "-5%", "0.1", "ten", "true", "1e9%"])
def test_any_other_budget_is_refused(project, cli, budget):
    Path("c.yaml").write_text(f"methods: [fisher]\ndatasets: [{{name: glass, budgets: {budget}}}]")
    refusal = cli("run", "c.yaml", status=2).stderr
    assert "line 2" in refusal and "such as 10%" in refusal
    assert "such as 10%" in cli("select", "glass", "-k", budget, status=2).stderr


def test_ranges_include_their_end_if_a_step_lands_on_it():
    assert without_ranges([{"from": 5, "to": 17, "step": 5}, "9%"]) == [5, 10, 15, "9%"]
    assert without_ranges([{"from": 1, "to": 3}]) == [1, 2, 3]
    assert without_ranges([{"from": "9.8%", "to": "10%", "step": ".1%"}]) == ["9.8%", "9.9%", "10%"]


@pytest.mark.parametrize(
    ("budgets", "message"),
    [
        ("{from: 5, until: 9}", "a range such as"),
        ("{from: 5, to: 2}", "a range that rises"),
        ("{from: 5, to: 50%}", "not of both"),
        ("{from: 1, to: 5, step: 0}", "such as 10%"),
        ("{from: 1, to: 1000000000000}", "the limit is"),
    ],
)
def test_a_bad_range_is_refused(project, cli, budgets, message):
    Path("c.yaml").write_text(f"methods: [fisher]\ndatasets: [glass]\nbudgets: [{budgets}]")
    refusal = cli("run", "c.yaml", status=2).stderr
    assert "line 3" in refusal and message in refusal


def test_budgets_at_the_top_serve_each_set_as_far_as_it_goes(project, capfd):
    own = {"data": wrapfs.Dataset(*generated.hierarchical()), "name": "own", "budgets": 2}
    keys = {"datasets": ["glass", own], "methods": ["fisher"], "folds": 2}
    results = wrapfs.run(**keys, budgets={"from": 4, "to": 20, "step": 4})
    counts = results.scores.groupby("dataset")["n_features"].agg(set)
    assert counts.to_dict() == {"glass": {4, 8}, "own": {2}}
    assert "above its 9 features are left out" in capfd.readouterr().err
    with pytest.raises(wrapfs.InputError, match="more than the 9"):
        wrapfs.run(**keys, budgets=10)
    with pytest.raises(wrapfs.InputError, match="no method here selects"):
        wrapfs.run(datasets=["toy.arff"], methods=["ridge"], budgets=3)


COUNTED = """
from wrapfs import FisherScore

class Counted(FisherScore):
    def fit(self, X, y):
        print("ranking")
        return super().fit(X, y)
"""


def test_fifty_budgets_cost_one_ranking_a_fold_and_print_one_table(project, capfd):
    Path("counted.py").write_text(COUNTED)
    data = wrapfs.Dataset(*generated.hierarchical(m=50))
    methods = [{"class": "counted.Counted"}]
    results = wrapfs.run(datasets=[data], methods=methods, folds=2, budgets={"from": 1, "to": 50})
    assert capfd.readouterr().err.count("ranking\n") == 2
    assert results.scores["n_features"].nunique() == 50
    header = next(line for line in str(results).splitlines() if line.startswith("Method"))
    assert header.split() == ["Method", "1", "11", "21", "30", "40", "50", "Mean"]
