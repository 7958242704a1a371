import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from tests import generated
from tests.splits import make_splits
from wrapfs import Dataset, FisherScore, Hierarchy, HierFS, HiFSOT
from wrapfs.protocols.base import Setup
from wrapfs.protocols.per_node_selection import PerNodeSelection

PROTOCOL = PerNodeSelection()
TREE = Hierarchy(generated.PARENTS)
FOUR = Hierarchy({"a": "", "b": "", "a1": "a", "a2": "a", "b1": "b", "b2": "b"})
inner_rows = pytest.mark.filterwarnings("ignore:some rows are on inner nodes")


def fold(make, X, y, X_test, budgets=(2,), tree=TREE, **options):
    """The predicted classes at each budget, and the record of the fit."""
    setup = Setup(lambda _: make(), hierarchy=tree, budgets=budgets, **options)
    fitted = PROTOCOL.fit(setup, {}, X, np.asarray(y))
    predicted = PROTOCOL.predict(setup, fitted, X_test)["predicted"]
    return [[tree.nodes[p] for p in row] for row in predicted], fitted.model.record


def descend(X, y, row, k):
    node = TREE.root
    while below := [i for i, c in enumerate(y) if node in (TREE.root, *TREE.path(c)) and c != node]:
        children = [TREE.path(y[i])[len(TREE.path(node))] for i in below]
        if len(set(children)) == 1:
            node = children[0]
        else:
            pipeline = make_pipeline(SelectKBest(k=k), SVC(kernel="linear"))
            node = pipeline.fit(X[below], children).predict([row])[0]
    return node


@inner_rows
@pytest.mark.parametrize("make", [FisherScore, SelectKBest])
@pytest.mark.parametrize("storage", [np.array, sparse.csr_matrix])
def test_the_protocol_is_a_pipeline_at_each_node(make, storage):
    X, y = generated.hierarchical(100, 12)
    predicted, _ = fold(make, storage(X[:80]), y[:80], storage(X[80:]), (1, 5))
    assert predicted == [[descend(X[:80], y[:80], row, k) for row in X[80:]] for k in (1, 5)]


SELECTORS = [FisherScore, HierFS, HiFSOT, lambda: SelectKBest(k=1)]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("make", SELECTORS)
@pytest.mark.parametrize(
    "classes, expected, choosing",
    [
        (["a", "a1", "b"], ["a1", "a1", "b"], [""]),  # rows on inner nodes, with and without more
        (["a1", "b2"], ["a1", "b2"], [""]),  # one child in training
        (["b1", "b2"], ["b1", "b2"], ["b"]),  # and so at the root
        (["a2"], ["a2"], []),
        (["", "a1", "a2"], [None, "a1", "a2"], ["a"]),
    ],
)
def test_inner_rows_only_children_and_absent_classes(make, classes, expected, choosing):
    centres = 20 * (np.eye(4)[: len(classes)] - 0.25)
    X = np.repeat(centres, 10, axis=0)
    X += np.random.default_rng(0).normal(size=X.shape)
    (predicted,), record = fold(make, X, np.repeat(classes, 10), centres, (4,), FOUR)
    assert [p if e else None for p, e in zip(predicted, expected, strict=True)] == expected
    assert list(record["selected_by_node"]) == choosing


def test_rows_that_cannot_be_predicted_rightly_get_a_note():
    with pytest.warns(UserWarning, match="rows are on inner nodes"):
        fold(FisherScore, np.eye(3), ["a", "a1", "b"], np.eye(3), tree=FOUR)


class NeedsRows(BaseEstimator):
    def fit(self, X, y):
        if len(y) < 5:
            raise ValueError("too few")
        self.order_ = [2, 0, 1]
        return self


def test_a_node_too_small_for_a_selector_takes_the_ranking_above_it():
    X = np.random.default_rng(0).normal(size=(6, 3))
    with pytest.warns(UserWarning) as warned:
        _, record = fold(NeedsRows, X, ["a1", "a2", *["b1"] * 4], X, tree=FOUR)
    assert record["selected_by_node"] == {"": [2, 0], "a": [2, 0]}
    assert [str(w.message) for w in warned] == [
        "it failed on the 2 rows of 'a': too few",
        "'a' has no ranking, and takes that of ''",
    ]
    notes = [w.message.args[0] for w in warned]
    assert [(note.code, note.subject) for note in notes] == [
        ("failed-at-node", "a"),
        ("inherited-ranking", "a"),
    ]
    with pytest.raises(ValueError, match="too few"):
        fold(NeedsRows, X[:4], ["a1", "a2", "b1", "b2"], X, tree=FOUR)


class OwnOrders(BaseEstimator):
    def __init__(self, hierarchy=None):
        self.hierarchy = hierarchy

    def fit(self, X, y):
        self.node_orders_ = {self.hierarchy.root: [1, 2], "a": [0, 1], "b": [2, 1]}
        return self


def test_a_users_selector_may_rank_for_the_whole_tree_and_a_classifier_may_judge():
    X = np.random.default_rng(0).normal(size=(7, 3))
    y = ["a1", "a1", "a1", "b2", "b2", "b1", "b2"]
    (predicted,), record = fold(OwnOrders, X, y, X, tree=FOUR, build_classifier=DummyClassifier)
    assert record["selected_by_node"] == {"": [1, 2], "b": [2, 1]}
    assert set(predicted) == {"b2"}
    with pytest.raises(ValueError, match="each of node_orders_ should list 3"):
        fold(OwnOrders, X, y, X, (3,), FOUR)


@pytest.mark.parametrize("make", [HierFS, lambda: HierFS(alpha=1, beta=1), HiFSOT, FisherScore])
def test_selecting_among_noise_scores_at_chance(make):
    X = np.random.default_rng(0).normal(size=(200, 1000))
    y = np.tile(FOUR.leaves, 50)
    hits = [
        fold(make, X[s.train], y[s.train], X[s.test], (20,), FOUR)[0][0] == y[s.test]
        for s in make_splits(y, 4, 1, 0, False)
    ]
    assert np.mean(hits) == pytest.approx(0.25, abs=0.09)


def test_select_on_ranks_on_the_other_rows_and_fits_on_the_fold():
    rng = np.random.default_rng(0)
    y = np.tile(["a1", "b1"], 20)
    X, other = rng.normal(size=(2, 40, 5))
    X[:, 3] += 9 * (y == "a1")
    X[:, 1] += 7 * (y == "b1")
    other[:, 1] += 9 * (y == "a1")
    select_on = Dataset(other, y, hierarchy=FOUR)
    (predicted,), record = fold(FisherScore, X, y, X, (1,), FOUR, select_on=select_on)
    assert record["selected_by_node"] == {"": [1]}
    assert predicted == list(y)


def test_hier_fs_brings_the_protocol_for_the_others(project, cli):
    Path("c.yaml").write_text(
        "{datasets: [glass], folds: 2, methods: [fisher, hirr, all-features]}"
    )
    assert "glass (per-node-selection): Accuracy" in cli("run", "c.yaml", "--jobs", 1).stdout
    methods = json.loads(Path("results/c/run.json").read_text())["methods"]
    assert {method["protocol"] for method in methods.values()} == {"per-node-selection"}
    assert all("Mg" in names for names in methods["hirr"]["fits"][0]["selected_by_node"].values())
    assert "selected_by_node" not in methods["all-features"]["fits"][0]
    found = json.loads(cli("stats", "results", "--format", "json").stdout)
    assert {"per-node-selection/accuracy", "per-node-selection/lca_f1"} <= set(found)


def test_the_authors_figures_on_the_fixed_folds(project, cli, larger_sets):
    rows = np.arange(605)
    pd.DataFrame({"row": rows, "repeat": 0, "fold": rows % 10}).to_csv("folds.csv", index=False)
    Path("c.yaml").write_text(
        "datasets: [{name: dd-test, select_on: dd-train, splits: folds.csv, budgets: [10, 47]}]\n"
        "methods: [hier-fs]\nscaling: none"
    )
    cli("run", "c.yaml", "--jobs", 1)
    cells = pd.DataFrame(json.loads(cli("compare", "results", "--format", "json").stdout))
    ours = cells.pivot(index="n_features", columns="metric", values="ours")
    metrics = ["accuracy", "hierarchical_f1_with_root", "lca_f1"]
    assert list(ours.loc[47, metrics]) == pytest.approx([0.688, 0.862, 0.827], abs=0.01)
    assert list(ours.loc[10, metrics]) == pytest.approx([0.577, 0.808, 0.763], abs=0.01)
    assert list(ours["tree_induced_error"] * 60.5) == pytest.approx([69.8, 50.2], abs=1)
    assert set(cells["verdict"]) == {"reproduced"} and set(cells["caveat"]) == {""}


def test_compare_says_where_a_run_was_not_ranked_as_the_authors_did(project, cli, larger_sets):
    Path("c.yaml").write_text(
        "{datasets: [{name: dd-test, budgets: 10}], protocol: per-node-selection, folds: 2, "
        "methods: [fisher, all-features]}"
    )
    cli("run", "c.yaml", "--jobs", 1)
    cells = pd.DataFrame(json.loads(cli("compare", "results", "--format", "json").stdout))
    assert dict(zip(cells["method"], cells["caveat"], strict=True)) == {
        "fisher": "not ranked on the paper's training part",
        "all-features": "not the paper's settings",
    }
    errors = cells.query("method == 'fisher' and metric == 'tree_induced_error'")
    assert errors["quoted_mean"].item() == pytest.approx(93.8 / 60.5)


@pytest.mark.parametrize("options", [["--method", "hirr"], ["--per-node", "--method", "fisher"]])
def test_select_gives_a_ranking_per_node(project, cli, options):
    y = np.tile(["a/x", "a/y", "b/z", "b/z"], 30)
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 3)), columns=list("pqr"))
    table["r"] += np.tile([0, 0, 4, 4], 30)
    table["q"] += np.tile([4, -4, 0, 0], 30)
    table.assign(kind=y).to_csv("taxa.csv", index=False)
    options = [*options, "--target", "kind", "--scaling", "none"]
    shown = cli("select", "taxa.csv", "-k", 1, "--out", "top.csv", *options)
    assert "root: r\n├── a: q\n" in shown.stdout and "└── b\n" in shown.stdout
    saved = pd.read_csv("top.csv").drop(columns="score")
    assert saved.to_numpy().tolist() == [["root", 1, "r", 2], ["a", 1, "q", 1]]
    assert "one class per row" in cli("select", "toy.arff", "--per-node", status=2).stderr
