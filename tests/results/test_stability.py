import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wrapfs
from tests import generated
from wrapfs import Dataset, InputError
from wrapfs.metrics.stability import stability
from wrapfs.results.read import read_run
from wrapfs.results.stability import stabilities


def transcribed(selections, features):
    """Definition 4 of Nogueira, Sechidis and Brown, from the matrix of selections."""
    Z = np.array([[feature in chosen for feature in features] for chosen in selections], float)
    M, d = Z.shape
    s2 = [M / (M - 1) * Z[:, f].mean() * (1 - Z[:, f].mean()) for f in range(d)]
    k = Z.sum(axis=1).mean()
    return 1 - (sum(s2) / d) / (k / d * (1 - k / d))


def test_it_is_the_estimator_of_the_paper():
    rng = np.random.default_rng(0)
    for _ in range(20):
        selections = [set(rng.choice(12, rng.integers(1, 9))) for _ in range(rng.integers(2, 7))]
        assert stability(selections, 12) == pytest.approx(transcribed(selections, range(12)))
    assert stability(["ab", "ba", "ab"], 5) == 1
    assert stability(["ab", "cd"], 4) == -1
    assert math.isnan(stability(["ab"], 5)) and math.isnan(stability(["ab", "ab"], 2))


def saved_fits(method):
    return json.loads(Path("r/study/run.json").read_text())["methods"][method]["fits"]


def by_budget(method):
    values = stabilities(read_run(Path("r/study"))).query("method == @method")
    return dict(zip(values["n_features"], values["value"], strict=True))


def test_a_run_has_it_by_budget_and_random_features_score_about_zero(project, cli):
    data = Dataset(*generated.hierarchical(n=150, m=40))
    methods = ["fisher", "mrmr", "random-features", "all-features"]
    results = wrapfs.run(datasets=[data], methods=methods, repeats=2, budgets=[3, 10, 40], out="r")
    selections = [fit["selected"][:10] for fit in saved_fits("fisher")]
    at_ten = transcribed(selections, data.feature_names)
    assert by_budget("fisher") == pytest.approx({3: 1, 10: at_ten})
    means = results.table("stability").iloc[0]
    assert list(means.index) == methods[:3]
    assert means["fisher"] == pytest.approx((1 + at_ten) / 2)
    assert abs(means["random-features"]) < 0.08
    shown = cli("stats", "r", "--metric", "stability", "--metric", "accuracy")
    assert "Stability ↑" in shown.stdout and "only one fold" not in shown.output


def test_per_node_it_is_the_mean_over_the_nodes(project):
    keys = {"protocol": "per-node-selection", "folds": 3, "budgets": 3, "out": "r"}
    wrapfs.run(datasets=["glass"], methods=["fisher"], **keys)
    fits = [fit["selected_by_node"] for fit in saved_fits("fisher")]
    names = wrapfs.load_dataset("glass").feature_names
    at_nodes = [transcribed([fit[node] for fit in fits], names) for node in fits[0]]
    assert len(at_nodes) > 1 and by_budget("fisher") == pytest.approx({3: np.mean(at_nodes)})


def test_with_free_text_chance_is_among_the_words(project):
    rng = np.random.default_rng(0)
    words = [f"word{number}" for number in range(50)]
    notes = [" ".join(rng.choice(words, 12)) for _ in range(60)]
    pd.DataFrame({"note": notes, "kind": ["a", "b"] * 30}).to_csv("t.csv", index=False)
    entry = {"path": "t.csv", "target": "kind", "text": "note", "budgets": 25}
    wrapfs.run(datasets=[entry], methods=["random-features"], out="r")
    assert abs(by_budget("random-features")[25]) < 0.15


def test_one_fold_has_none_and_a_config_need_not_ask(project):
    keys = {"datasets": ["glass"], "methods": ["fisher"], "holdout": 0.3}
    with pytest.raises(InputError, match="two folds or more"):
        wrapfs.run(**keys).table("stability")
    with pytest.raises(InputError, match="--metric stability"):
        wrapfs.run(**keys, metrics=["stability"])


def test_results_of_an_earlier_release_have_it():
    folder = Path(__file__).parents[1] / "released" / "mixed" / "mixed"
    table = wrapfs.load_results(folder).table("stability")
    assert table.stack().dropna().between(0.1, 1).all() and table.notna().any(axis=None)


def test_select_saves_each_features_score(project, cli):
    glass = wrapfs.load_dataset("glass")
    cli("select", "glass", "--method", "fisher", "--out", "flat.csv")
    flat = pd.read_csv("flat.csv")
    expected = wrapfs.FisherScore().fit(glass.X, glass.y).scores_[flat["column"]]
    assert flat["score"].to_numpy() == pytest.approx(expected, rel=1e-5)
    for method in ("fisher", "hier-fs"):
        cli("select", "glass", "--method", method, "--per-node", "--out", "nodes.csv")
        scores = pd.read_csv("nodes.csv").groupby("node")["score"]
        assert scores.is_monotonic_decreasing.all() and (scores.nunique() > 1).all()
