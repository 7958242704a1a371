from pathlib import Path

import pandas as pd
import pytest

from wrapfs.experiment.budgets import feature_counts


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
