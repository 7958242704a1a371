from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wrapfs
from tests import generated
from wrapfs.results.quoted.headings import known_metric


def over_every_order(Y, scores, k):
    """The mean precision over all the ways to break the ties."""
    orders = np.array(list(permutations(range(Y.shape[1]))))
    return np.mean(
        [
            np.mean([y[order[:k]].sum() / k for order in orders if (np.diff(s[order]) <= 0).all()])
            for y, s in zip(Y, scores, strict=True)
        ]
    )


def test_ties_count_in_proportion_as_in_one_error():
    rng = np.random.default_rng(0)
    Y = rng.integers(2, size=(30, 4))
    scores = rng.integers(3, size=(30, 4))
    values = wrapfs.score(Y, scores, Y, k=range(1, 7), convention="paper")
    for k in range(1, 7):
        assert values[f"precision_at_{k}"] == pytest.approx(over_every_order(Y, scores, k))
    assert values["precision_at_1"] == pytest.approx(1 - values["one_error"])
    infinite = np.array([-np.inf, 0, np.inf])[scores]
    assert wrapfs.score(Y, infinite, Y, k=2)["precision_at_2"] == values["precision_at_2"]


@pytest.mark.parametrize("k", [0, 1.5, "3", [1, -1], True])
def test_any_other_k_is_refused(k):
    with pytest.raises(wrapfs.InputError, match="whole numbers from 1"):
        wrapfs.score([[1, 0]], [[1, 0]], [[1, 0]], k=k)


def test_a_study_scores_it_and_ranks_it_with_quoted_percentages(project, cli):
    Path("c.yaml").write_text(
        "datasets: [toy.arff]\nmethods: [ridge]\nfolds: 2\nmetrics: [precision_at_12, P@2]"
    )
    shown = cli("run", "c.yaml").stdout
    assert shown.index("Precision at 2 ↑") < shown.index("Precision at 12 ↑")
    quoted = {"dataset": "toy", "method": "theirs", "metric": "P@2 (%)", "value": [61.5]}
    pd.DataFrame(quoted).to_csv("quoted.csv", index=False)
    for name in ("precision_at_2", "Precision@2"):
        table = cli("table", "results", "quoted.csv", "--metric", name).stdout
        assert "0.615" in table and "ridge" in table
    table = wrapfs.load_results("results").table("precision_at_12")
    assert table["ridge"].item() == pytest.approx(generated.multilabel()[1].sum() / 60 / 12)
    for name in ("P@5", "micro_auc"):
        assert "under 'metrics'" in cli("table", "results", "--metric", name, status=2).stderr
    assert "unknown metric" in cli("table", "results", "--metric", "lca_f1", status=2).stderr


def test_tuning_by_it_is_tuning_by_one_error_where_k_is_1(project):
    X, Y = generated.multilabel(n=90)
    mixed = Y.any(axis=1) & ~Y.all(axis=1)
    keys = {
        "datasets": [wrapfs.Dataset(X[mixed], Y[mixed])],
        "methods": [{"method": "mlknn", "grid": {"k": [1, 2, 4, 8, 16]}}],
    }
    first, same, other = (
        wrapfs.run(**keys, tune_by=name).scores["value"].tolist()
        for name in ("precision_at_1", "one_error", "precision_at_3")
    )
    assert first == same != other
    with pytest.raises(wrapfs.InputError, match="as in precision_at_3"):
        wrapfs.run(**keys, tune_by="precision_at_k")


def test_a_users_own_function_may_have_such_a_name(project):
    own = {"function": lambda *_: 0.25, "name": "precision_at_3", "higher_is_better": True}
    results = wrapfs.run(datasets=["toy.arff"], methods=["ridge"], folds=2, metrics=[own])
    assert results.table("precision_at_3")["ridge"].item() == 0.25
    assert str(results).count("0.250 ± 0.000") == 1


@pytest.mark.parametrize(
    "written", ["multilabel-selection-precision_at_3", "Precision at 3 ↑ (multilabel-selection)"]
)
def test_our_own_headings_and_file_names_are_read_back(written):
    protocol, metric = known_metric(written)
    assert (protocol.name, metric.name) == ("multilabel-selection", "precision_at_3")
