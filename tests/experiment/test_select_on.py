import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import wrapfs
from tests import generated
from wrapfs import Dataset, Hierarchy, InputError
from wrapfs.experiment.select_on import check_select_on

TREE = Hierarchy(generated.PARENTS)
X, Y = generated.hierarchical()
FRESH = generated.hierarchical(seed=1)[0]
NEAR = np.nextafter(X, 9)


def data(X=FRESH, y=Y, **options):
    return Dataset(X, y, **{"name": "other", "hierarchy": TREE} | options)


@pytest.mark.parametrize(
    "other, cause",
    [
        (data(X), "every row of data is also in other"),
        (data(sparse.csr_matrix(X[::-1])), "every row"),
        (data(NEAR), "every row"),
        (data(np.r_[FRESH[:58], X[7:9]]), "repeats 2 of the rows of data, the first being row 7"),
        (data(FRESH[:, :5]), "has 5 features instead of 6"),
        (data(feature_names=["f2", "f1", *"abcd"]), "'f2' in the place of 'f1'"),
        (data(hierarchy=Hierarchy(generated.PARENTS | {7: 1})), "class tree, as at the node 7"),
        (Dataset(FRESH, FRESH > 0), "is multi-label data"),
        (data(groups=np.arange(59, 119)), "the group '59' is in both"),
    ],
)
def test_what_is_refused(other, cause):
    with pytest.raises(InputError, match=cause):
        check_select_on(Dataset(X, Y, hierarchy=TREE, groups=np.arange(60)), other)


def write(name, seed, telling):
    y = np.tile(["a/x", "a/y", "b"], 20)
    table = pd.DataFrame(np.random.default_rng(seed).normal(size=(60, 4)), columns=list("pqrs"))
    table[telling] += np.tile([0, 5, 10], 20)
    table.assign(kind=y).to_csv(name, index=False)


@pytest.mark.parametrize("protocol", ["selection", "per-node-selection"])
def test_it_is_recorded_and_an_edit_to_it_is_not_served_from_the_cache(project, cli, protocol):
    write("test.csv", 0, "p")
    Path("c.yaml").write_text(
        "datasets: [{path: test.csv, target: kind, select_on: train.csv, budgets: 1}]\n"
        f"protocol: {protocol}\nmethods: [fisher]\nfolds: 2"
    )
    hashes = set()
    for telling in "qs":
        write("train.csv", 1, telling)
        cli("run", "c.yaml", "--jobs", 1)
        run = json.loads(Path("results/c/run.json").read_text())
        for fit in run["methods"]["fisher"]["fits"]:
            assert (fit.get("selected") or fit["selected_by_node"]["a"]) == [telling]
        hashes.add(run["datasets"]["test"]["select_on"]["data_hash"])
    assert len(hashes) == 2
    assert run["config"]["datasets"][0]["select_on"] == {"path": ["train.csv"]}


def test_label_sets_in_memory():
    X, Y = generated.multilabel(120)
    other = Dataset(np.c_[X[60:, :7], Y[60:, 0]], Y[60:], name="other", keep=["f8"])
    entry = {"data": Dataset(X[:60], Y[:60]), "select_on": other, "budgets": 1}
    ranked = wrapfs.run(datasets=[entry], methods=["fisher"], folds=2, jobs=1, out=None)
    del entry["select_on"]
    usual = wrapfs.run(datasets=[entry], methods=["fisher"], folds=2, jobs=1, out=None)
    precision = [r.table("average_precision").to_numpy().item() for r in (ranked, usual)]
    assert precision[0] != precision[1]


@pytest.mark.parametrize(
    "entry, method, cause",
    [
        ("{name: glass, select_on: glass}", "fisher", "every row of glass is also in glass"),
        ("{name: glass, select_on: {name: glass, sample: 50}}", "fisher", "repeats 5"),
        ("{name: glass, select_on: {name: bridges, budgets: 2}}", "fisher", "no effect inside"),
        ("{name: glass, select_on: absent.csv}", "fisher", "absent.csv"),
        ("{path: toy.arff, select_on: more.arff}", "ridge", "is for feature selection"),
    ],
)
def test_a_config_is_refused_at_its_line(project, cli, entry, method, cause):
    generated.write_arff(project / "more.arff", *generated.multilabel(seed=1))
    Path("c.yaml").write_text(f"methods: [{method}]\ndatasets:\n  - {entry}")
    message = cli("run", "c.yaml", status=2).stderr
    assert cause in message and "line 3" in message


def test_a_set_is_skipped_with_the_one_that_ranks_for_it(project, cli, monkeypatch):
    monkeypatch.delenv("WRAPFS_DATA", raising=False)
    write("test.csv", 0, "p")
    Path("c.yaml").write_text(
        "datasets: [glass, {path: test.csv, target: kind, select_on: dd-train}]\n"
        "methods: [fisher]\nfolds: 2"
    )
    assert "Skipped: test" in cli("run", "c.yaml", "--skip-unavailable", "--jobs", 1).stderr


def test_levels_that_lack_a_class_are_refused_with_advice_that_works(project, cli):
    species = ["cat,animal", "dog,animal", "oak,plant", "elm,plant"]
    for name, kinds, start in [("a.csv", 4, 0.5), ("b.csv", 3, 100.5)]:
        rows = [f"{start + i},{species[i % kinds]}" for i in range(24)]
        Path(name).write_text("\n".join(["x,species,kind", *rows]))
    Path("tree.csv").write_text("\n".join(["node,parent", *species]))
    config = "{datasets: [{path: a.csv, select_on: b.csv, %s}], methods: [hier-fs]}"
    Path("c.yaml").write_text(config % "levels: [kind, species]")
    with pytest.raises(InputError, match="with 'target' instead of any 'levels'"):
        wrapfs.run("c.yaml")
    Path("c.yaml").write_text(config % "target: species, ignore: [kind], tree: tree.csv")
    assert "5 to run" in cli("run", "c.yaml", "--dry-run").stdout
