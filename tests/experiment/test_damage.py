import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat

from wrapfs import Dataset, Hierarchy, InputError
from wrapfs.experiment.cache.keys import key_of
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.damage import Damage, training_labels
from wrapfs.experiment.plan import make_plans

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 4)).round(6)
Y = (X @ RANDOM.normal(size=(4, 6)) + RANDOM.normal(size=(60, 6)) > 1).astype(np.int8)
LABELS = list("abcdef")
SPY = """
import os, numpy as np
from sklearn.base import BaseEstimator

class Spy(BaseEstimator):
    def __init__(self, log="", k=0):
        self.log, self.k = log, k
    def fit(self, X, y):
        assert y.base is None or y.base.size == y.size
        np.savez(os.path.join(self.log, os.urandom(8).hex()), X=X, y=y)
        self.mean_ = y.mean(axis=0)
        self.feature_importances_ = np.arange(X.shape[1], 0.0, -1)
        return self
    def predict_proba(self, X):
        return np.tile(self.mean_, (len(X), 1))
    def predict(self, X):
        return self.predict_proba(X) > 0.5
"""


@pytest.fixture
def study(project):
    """Write own.csv, and return a function that writes a config for it and plans that."""
    table = pd.DataFrame(X, columns=list("pqrs")).join(pd.DataFrame(Y, columns=LABELS))
    table.to_csv("own.csv", index=False)
    table.assign(p=table["p"] + 9).to_csv("other.csv", index=False)
    Path("spy.py").write_text(SPY)
    Path("log").mkdir()

    def write(entry=None, plan=True, **keys):
        dataset = {"path": "own.csv", "labels": LABELS} | (entry or {})
        settings = {"datasets": [dataset], "methods": ["prior"], "folds": 2} | keys
        Path("c.yaml").write_text(json.dumps(settings))
        return plan and make_plans([load_config(Path("c.yaml"))])[0]

    return write


@pytest.mark.parametrize("under_tree", [False, True])
def test_amounts_are_exact_nested_and_closed(under_tree):
    tree = Hierarchy({"a": "", "b": "a", "c": "b", "d": "a", "e": "", "f": "e"})
    data = Dataset(X, Y, label_names=LABELS, hierarchy=tree if under_tree else None)
    y, counts = data.y, data.y.sum(axis=1)
    levels = {"missing": (0.3, 0.6), "extra": (1, 2), "candidates": (2, 4)}
    got = {
        kind: [Damage(kind, level, 0).applied(y, data.hierarchy) for level in levels[kind]]
        for kind in levels
    }
    assert got["missing"][1].sum() == y.sum() - round(0.6 * y.sum())
    assert (got["extra"][1].sum(axis=1) == np.minimum(counts + 2, 6)).all()
    assert (got["candidates"][1].sum(axis=1) == np.maximum(counts, 4)).all()
    for kind, (low, high) in got.items():
        steps = np.diff([y, low, high], axis=0) * (-1 if kind == "missing" else 1)
        assert (steps >= 0).all()
        assert not under_tree or (data.hierarchy._dag(6).lift(high) == high).all()


def test_draws_favour_no_row_or_label():
    for kind, level, value in (("missing", 0.5, 1), ("extra", 2, 0)):
        y = np.full((5, 4), value, np.int8)
        mean = np.mean([Damage(kind, level, seed).applied(y, None) for seed in range(400)], axis=0)
        assert np.abs(mean - 0.5).max() < 0.1


@pytest.mark.parametrize("selects", [False, True])
def test_no_clean_training_label_reaches_a_fit(study, cli, selects):
    spy = {"class": "spy.Spy", "params": {"log": str(Path("log").resolve())}}
    keys = {"methods": [spy | {"grid": {"k": [0, 1]}}], "protocol": "classification"}
    if selects:
        keys = {"methods": [spy], "protocol": "multilabel-selection", "classifier": spy}
        keys |= {"budgets": [2], "entry": {"select_on": "other.csv"}}
    plan = study(damage={"extra": 1}, scaling="none", **keys)
    cli("run", "c.yaml", "--jobs", "1")
    row_of = {value: row for row, value in enumerate(X[:, 1])}
    seen = {}
    for file in Path("log").iterdir():
        with np.load(file) as fit:
            rows = [row_of[value] for value in fit["X"][:, 1]]
            assert (fit["y"].sum(axis=1) == np.minimum(Y[rows].sum(axis=1) + 1, 6)).all()
            seen[tuple(rows)] = fit["y"]
    assert len(seen) > len(plan.tasks)  # the inner folds, or the rows of select_on
    for task in plan.tasks:
        expected = training_labels(task.data, task.split, task.damage)
        assert (seen[tuple(task.split.train)] == expected).all()


def test_levels_share_features_and_folds_and_level_0_its_cache(study):
    clean = study()
    plan = study(damage={"missing": [0.5, 0, 0.25], "extra": [0, 1]})
    names = ["own", "own[missing=0.25]", "own[missing=0.5]", "own[extra=1]"]
    assert [each.name for each in plan.inputs] == names
    assert len({(id(each.data.X), id(each.splits)) for each in plan.inputs}) == 1
    keys = list(map(key_of, plan.tasks))
    assert keys[:2] == list(map(key_of, clean.tasks))
    assert len(set(keys)) == 8
    own_levels = study({"damage": {"candidates": 3}}, damage={"extra": 1})
    assert [each.name for each in own_levels.inputs] == ["own[candidates=3]"]


def test_the_baseline_learns_from_damaged_labels_and_tests_on_clean_ones(study, cli):
    study(damage={"candidates": 5}, plan=False)
    Path("c.yaml").write_text(Path("c.yaml").read_text().replace('"folds": 2', '"holdout": 0.3'))
    (task,) = make_plans([load_config(Path("c.yaml"))])[0].tasks
    cli("run", "c.yaml", "--jobs", "1")
    record = json.loads(Path("results/c/run.json").read_text())["datasets"]["own[candidates=5]"]
    assert record["damage"] == {"dataset": "own", "kind": "candidates", "level": 5}
    all_predicted = pytest.approx(1 - Y[task.split.test].mean(), abs=1e-5)
    assert record["baseline"]["standard"]["hamming_loss"] == [all_predicted]
    scores = pd.read_csv("results/c/scores.csv").query("metric == 'hamming_loss'")
    assert scores["value"].iloc[0] == all_predicted


def test_exported_folds_are_damaged_and_their_scores_come_back(study, cli):
    plan = study(damage={"missing": 0.5})
    for data_format in ("csv", "mat"):
        cli("folds", "c.yaml", "--out", data_format, "--data", data_format)
    folder = Path("csv/own[missing=0.5]")
    for task in plan.tasks:
        stem = f"0-{task.split.fold}"
        damaged = training_labels(task.data, task.split, task.damage)
        assert damaged.sum() < Y[task.split.train].sum()
        for part in ("train", "train-labels"):
            assert (pd.read_csv(folder / f"{stem}-{part}.csv")[LABELS] == damaged).all(axis=None)
        assert ((loadmat(f"mat/{folder.name}/{stem}.mat")["train_target"].T > 0) == damaged).all()
        test = pd.read_csv(folder / f"{stem}-test.csv")[LABELS]
        assert (test == Y[task.split.test]).all(axis=None)
        test.to_csv(folder / f"{stem}-scores.csv", index=False)
    rival = {"name": "rival", "predictions": "csv/{dataset}/{repeat}-{fold}-scores.csv"}
    study(damage={"missing": 0.5}, methods=[rival])
    cli("run", "c.yaml")
    scores = pd.read_csv("results/c/scores.csv").query("metric == 'hamming_loss'")
    assert set(scores["dataset"]) == {"own[missing=0.5]"}
    assert (scores["value"] == 0).all()


def test_predict_ignores_damage(study, cli):
    outputs = []
    for keys in ({}, {"damage": {"candidates": 5}}):
        study(**keys)
        outputs.append(cli("predict", "c.yaml", "other.csv").stdout)
    assert outputs[0] == outputs[1] != ""


@pytest.mark.parametrize(
    "damage, cause",
    [
        ({"missing": 1}, "from 0 to below 1"),
        ({"missing": "30%"}, "from 0 to below 1"),
        ({"missing": 0.9999}, "would remove every label"),
        ({"extra": 0.5}, "a whole number of labels"),
        ({"extra": -1}, "a whole number of labels"),
        ({"extra": 6}, "all of its 6 labels"),
        ({"candidates": 6}, "all of its 6 labels"),
        ({"mising": 0.5}, "missing"),
        (0.5, "expected keys such as 'missing'"),
    ],
)
def test_impossible_levels_are_refused(study, damage, cause):
    with pytest.raises(InputError, match=rf"c\.yaml.*{cause}"):
        study(damage=damage)


def test_classes_are_refused(study):
    with pytest.raises(InputError, match="'damage' is for label sets, and glass has one class"):
        study(datasets=["glass"], methods=["fisher"], damage={"missing": 0.5})


def test_a_damaged_catalog_set_keeps_its_budgets(study):
    plan = study(datasets=["emotions"], methods=["mim"], damage={"missing": [0, 0.5]})
    assert len(plan.inputs) == 2
    (budgets,) = {task.budgets for task in plan.tasks}
    assert budgets


def test_a_level_that_changes_no_label_is_noted(study):
    plan = study(damage={"missing": [0, 0.001, 0.3]})
    noted = [each.name for each in plan.inputs for n in each.notes if n.code == "harmless-damage"]
    assert noted == ["own[missing=0.001]"]
