from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from wrapfs import Dataset, Hierarchy, load_dataset
from wrapfs.data.new_rows import read_new_rows

pytestmark = pytest.mark.usefixtures("project")

ROWS = ["Red,P1,Sea;sun", "red,p1,sea", "Red,P 1,sea;Sun", "blue,P2,", "NA,P2,sea"]


def load(rows, **options):
    Path("a.csv").write_text("\n".join(["colour,who,tags", *rows]))
    return load_dataset("a.csv", labels=["tags"], groups="who", **options)


@pytest.mark.parametrize("rows", [ROWS, ROWS[::-1]])
def test_the_most_frequent_spelling_is_shown_in_any_order_of_rows(rows):
    data = load(rows)
    assert data.feature_names == ("colour=Red", "colour=blue", "colour=?")
    assert data.X.sum(axis=0).tolist() == [3, 1, 1]
    assert data.label_names == ("Sun", "sea")
    assert data.y.sum(axis=0).tolist() == [2, 4]
    assert set(data.groups) == {"P 1", "P2"}
    apart = load(rows, case_sensitive=True)
    assert (apart.X.shape[1], len(apart.label_names), len(set(apart.groups))) == (4, 4, 4)


def test_new_rows_have_the_categories_of_the_training_rows():
    Path("new.csv").write_text("n,colour\n1,RED\n2,NA\n3,\n")
    rows = read_new_rows(Path("new.csv"), load(ROWS), {})
    assert rows.X.tolist() == [[1, 0, 0], [0, 0, 1], [0, 0, 1]]
    apart = read_new_rows(Path("new.csv"), load(ROWS, case_sensitive=True), {})
    assert [note.code for note in apart.notes] == ["unseen-category"]


def test_in_memory():
    X = pd.DataFrame({"colour": ["red", "Red ", None]})
    y = ["Cat/lion", "cat/lynx", "cat/Lynx"]
    data = Dataset(X, y, groups=["a", "A", "b"])
    assert data.X.ravel().tolist() == [0, 0, 1]
    assert data.y.tolist() == ["cat/lion", "cat/Lynx", "cat/Lynx"]
    assert data.groups.tolist() == ["A", "A", "b"]
    apart = Dataset(X, y, groups=["a", "A", "b"], case_sensitive=True)
    assert (apart.X.shape[1], apart.y.tolist(), len(set(apart.groups))) == (3, y, 3)


def test_a_tree_decides_how_classes_are_spelt():
    tree = Hierarchy({"a": "root", "A": "root", "Frog": "root"})
    assert Dataset(np.eye(3), ["a", "A", "frog"], hierarchy=tree).y.tolist() == ["a", "A", "Frog"]


def test_a_sparse_arff_file():
    header = "@relation 'a: -C 1'\n@attribute p {0,1}\n@attribute c {red,blue,Red}\n@data\n"
    Path("a.arff").write_text(header + "{0 1}\n{1 Red}\n{1 blue}\n{1 ?}\n")
    assert_array_equal(load_dataset("a.arff", nominal="codes").X.toarray().ravel(), [0, 0, 1, 2])
