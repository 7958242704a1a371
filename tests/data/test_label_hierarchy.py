from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from wrapfs import Dataset, Hierarchy, InputError, load_dataset, run
from wrapfs.data.dataset import as_label_sets
from wrapfs.data.profile import figures
from wrapfs.data.sample import sample_rows
from wrapfs.experiment.exchange.data_files import data_files
from wrapfs.experiment.resampling.base import Split
from wrapfs.experiment.select_on import check_select_on

X = np.arange(8).reshape(4, 2) / 3
PARENTS = {"flier": "", "mammal": "", "bat": ["flier", "mammal"], "cat": "mammal"}
DAG = Hierarchy(PARENTS)
CLOSED = [[1, 1, 1, 0], [0, 1, 0, 1], [0, 1, 0, 1], [1, 0, 0, 0]]
TAGS = "x,tags\n0.5,bat\n1.5,cat\n2.5,cat;mammal\n3.5,flier\n"
TREE = "node,parent\nbat,flier\nbat,mammal\ncat,mammal\ncod,fish\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def edges(data):
    names = data.label_names
    dag = data.hierarchy._dag(len(names))
    return {(names[parent], names[child]) for parent, child in zip(*dag, strict=True)}


def codes(data):
    return [note.code for note in data.notes]


def columns(data, names):
    return data.y[:, [data.label_names.index(name) for name in names]].tolist()


EDGES = {("flier", "bat"), ("mammal", "bat"), ("mammal", "cat")}


def test_labels_without_names_take_the_nodes_in_order():
    for y in (CLOSED, pd.DataFrame(CLOSED)):
        data = Dataset(X, y, hierarchy=DAG)
        assert (data.label_names, data.hierarchy, data.notes) == (tuple(PARENTS), DAG, ())


def test_named_labels_find_their_nodes_and_get_their_ancestors():
    y = pd.DataFrame({"Cat": [0, 1, 1, 0], "bat": [1, 0, 0, 0], "flier": [0, 0, 0, 1]})
    data = Dataset(X, y, hierarchy=DAG)
    assert data.label_names == ("Cat", "bat", "flier", "mammal")
    assert data.hierarchy == DAG and data.hierarchy.nodes[:4] == ("cat", "bat", "flier", "mammal")
    assert columns(data, ["flier", "mammal", "bat", "Cat"]) == CLOSED
    assert codes(data) == ["ancestor-labels", "labels-closed"]
    again = replace(data, name="other")
    assert (again._digest, again.notes) == (data._digest, data.notes)


def test_a_label_that_the_hierarchy_lacks_is_named():
    with pytest.raises(InputError, match="lacks a label: unknown node 'cats'; did you mean 'cat'"):
        Dataset(X, CLOSED, label_names=["flier", "mammal", "bat", "cats"], hierarchy=DAG)


def test_the_root_is_not_offered_for_a_label_that_the_tree_lacks(write):
    tree = write("tree.csv", TREE)
    with pytest.raises(InputError, match=r"one of: bat, cat, cod(, (flier|mammal|fish)){3}$"):
        load_dataset(write("a.csv", TAGS + "4.5,wren\n"), labels=["tags"], tree=tree)


def test_parts_that_are_named_as_in_clus_give_their_common_name(write):
    parts = [write(f"zoo.{role}.csv", TAGS) for role in ("train", "test")]
    assert load_dataset(parts, labels=["tags"]).name == "zoo"


def test_a_label_that_is_not_scored_has_no_scores_of_its_own(project):
    tree = Hierarchy({"animal": "", "cat": "animal"})
    data = Dataset(X, [[1, 0], [1, 1], [1, 0], [1, 1]], hierarchy=tree)
    results = run(datasets=[data], methods=["prior"], folds=2, per_label=True)
    assert set(results.label_scores["label"]) == {"cat"}


def test_violations_cannot_choose_from_a_grid(project):
    with pytest.raises(InputError, match="violations ignores the true labels"):
        run(datasets=[Dataset(X, CLOSED)], methods=["prior"], folds=2, tune_by="violations")


def test_the_hierarchy_survives_rare_labels_and_samples():
    data = Dataset(X, CLOSED, hierarchy=DAG, also_score=["bat"], min_label_rows=2)
    assert (data.label_names, edges(data)) == (("flier", "mammal", "cat"), {("mammal", "cat")})
    assert sample_rows(replace(data, min_label_rows=1), 3).hierarchy == data.hierarchy


def test_a_label_that_every_row_has_is_scored_only_on_request():
    y = pd.DataFrame({"animal": 1, "cat": [1, 0, 1, 0], "dog": [0, 1, 0, 1]})
    data = Dataset(X, y, hierarchy=Hierarchy({"cat": "animal", "dog": "animal"}))
    assert data.target.scored().tolist() == [1, 2]
    assert [(note.code, note.subject) for note in data.notes] == [("label-not-scored", "animal")]
    stated = replace(data, also_score=["animal"])
    assert (stated.target.scored().tolist(), stated.notes) == ([0, 1, 2], ())
    with pytest.raises(InputError, match="unknown label 'animals'"):
        replace(data, also_score=["animals"])


def test_tags_under_a_tree_file(write):
    data = load_dataset(write("a.csv", TAGS), labels=["tags"], tree=write("tree.csv", TREE))
    assert data.label_names == ("bat", "cat", "flier", "mammal")
    assert (edges(data), columns(data, PARENTS)) == (EDGES, CLOSED)
    assert "unused-nodes" in codes(data)
    assert figures(data)["Hierarchy"] == "a DAG; labels with several parents: 1"
    assert data.target.figures()["depth"] == 2


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ("node,parent\nbat,flier\nbat,mammal\n", "tree.csv: the hierarchy lacks a label.*'cat'"),
        (TREE + "mammal,cat\n", "tree.csv, line.*is its own ancestor"),
    ],
)
def test_a_tree_file_that_does_not_fit_is_refused(write, tree, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write("a.csv", TAGS), labels=["tags"], tree=write("tree.csv", tree))


def test_a_parent_that_its_children_fill_is_not_called_empty(write):
    table = write("a.csv", "x,mammal,cat\n0.5,0,1\n1.5,0,0\n")
    data = load_dataset(table, labels=-2, tree=write("tree.csv", TREE))
    assert data.y.tolist() == [[1, 1], [0, 0]] and "empty-label" not in codes(data)


@pytest.mark.parametrize(("mark", "written"), [("/", "/"), (">", " > "), ("|", "|")])
@pytest.mark.parametrize("last", ["b~x", "b~x;a~y"])
def test_tags_that_are_paths(write, mark, written, last):
    table = write("a.csv", f"x,tags\n0.5,a~x\n1.5,a~y\n2.5,{last}\n".replace("~", written))
    data = load_dataset(table, labels=["tags"], path_separator=mark)
    assert edges(data) == {(a, f"{a}{written}{b}") for a, b in ("ax", "ay", "bx")}
    assert columns(data, "ab") == [[1, 0], [1, 0], [int(";" in last), 1]]


def test_mulans_nested_labels(write):
    attributes = "".join(f"@attribute {name} {{0,1}}\n" for name in "cbad")
    path = write(
        "a.arff", f"@relation a\n@attribute x real\n{attributes}@data\n1,1,0,0,0\n2,0,0,0,1\n"
    )
    nested = '<label name="a"><label name="b"><label name="c"/></label></label><label name="d"/>'
    write("a.xml", f"<labels>{nested}</labels>")
    data = load_dataset(path)
    assert (data.label_names, edges(data)) == (tuple("cbad"), {("a", "b"), ("b", "c")})
    assert data.y.tolist() == [[1, 1, 1, 0], [0, 0, 0, 1]]
    assert edges(load_dataset(path, ignore=["b"])) == {("a", "c")}
    assert edges(load_dataset(path, labels=["b", "c"])) == {("b", "c")}
    assert load_dataset(path, labels=["a", "d"]).hierarchy is None
    tree = write("tree.csv", "node,parent\na,d\nb,d\nc,d\n")
    assert edges(load_dataset(path, tree=tree)) == {("d", "a"), ("d", "b"), ("d", "c")}


def test_matrices_and_libsvm_under_numbered_nodes(write, tmp_path):
    tree = write("tree.csv", "node,parent\n3,2\n2,0\n1,0\n")
    savemat(tmp_path / "a.mat", {"X": X, "Y": [[1, 0, 0], [0, 0, 1], [0, 1, 0], [1, 0, 1]]})
    lines = write("a.svm", "1 1:1\n3 1:2\n2 1:3\n1,3 1:4\n")
    for path in (tmp_path / "a.mat", lines):
        data = load_dataset(path, tree=tree)
        assert data.y.tolist() == [[1, 0, 0], [0, 1, 1], [0, 1, 0], [1, 1, 1]]


def test_classes_as_label_sets():
    data = as_label_sets(Dataset(X, ["a/x", "a/y", "a", "b"]))
    assert (data.label_names, edges(data)) == (
        ("a", "a/x", "a/y", "b"),
        {("a", "a/x"), ("a", "a/y")},
    )
    assert data.y.tolist() == [[1, 1, 0, 0], [1, 0, 1, 0], [1, 0, 0, 0], [0, 0, 0, 1]]
    assert codes(data) == ["classes-as-labels"] and as_label_sets(data) is data
    assert as_label_sets(Dataset(X, list("abab"))).hierarchy is None
    assert load_dataset("glass", label_sets=True).y.shape == (214, 11)


@pytest.mark.parametrize("data_format", ["csv", "arff"])
@pytest.mark.parametrize("bat", [["flier", "mammal"], "flier"])
def test_exported_folds_keep_the_hierarchy(write, tmp_path, data_format, bat):
    data = Dataset(X, CLOSED, hierarchy=Hierarchy(PARENTS | {"bat": bat}))
    split = Split(0, 0, np.arange(3), np.array([3]))
    for name, content in data_files(data, [split], data_format):
        write(name, content)
    path = tmp_path / f"0-0-train.{data_format}"
    read = load_dataset(path, labels=list(PARENTS), tree=tmp_path / "tree.csv")
    assert edges(read) == edges(data)
    if data_format == "arff" and bat == "flier":
        assert edges(load_dataset(path, xml=tmp_path / "labels.xml")) == edges(data)


def test_select_on_needs_the_same_hierarchy():
    data = Dataset(X, CLOSED, hierarchy=DAG)
    check_select_on(data, replace(data, X=X + 9))
    with pytest.raises(InputError, match="another hierarchy, as at the label 'bat'"):
        check_select_on(data, replace(data, X=X + 9, hierarchy=None))


@pytest.mark.parametrize(("name", "n_unscored"), [("eisen-go", 3), ("enron-tree", 0)])
def test_catalog_sets_score_what_the_papers_do(larger_sets, name, n_unscored):
    data = load_dataset(name)
    assert (len(data.target.unscored()), data._doubts) == (n_unscored, ())
