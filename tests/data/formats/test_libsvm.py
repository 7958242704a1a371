"""LIBSVM text with counts, empty rows or a file of labels, and as new rows."""

from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from wrapfs.data.load import load_dataset
from wrapfs.data.new_rows import read_new_rows
from wrapfs.errors import InputError

X = [[0, 0], [0.5, 0], [0, 0], [3, 4], [0, 0]]
Y = [[0, 0, 0], [1, 0, 1], [0, 0, 0], [0, 1, 0], [0, 0, 0]]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(text, name="toy.txt"):
    Path(name).write_text(text)
    return Path(name)


def values(data):
    return data.X.toarray().tolist(), data.y.tolist()


@pytest.mark.parametrize("comment", [None, "generated"])
def test_empty_rows_as_scikit_learn_writes_them(comment):
    dump_svmlight_file(np.array(X), np.array(Y), "toy.svm", multilabel=True, comment=comment)
    data = load_dataset("toy.svm")
    assert values(data) == (X, Y)
    assert data.notes == ("rows with no labels and no features: 3, from row 1 on",)


@pytest.mark.parametrize(
    "text",
    [
        " \n4,  9 1:.5\n \n\n6 1:3 2:4\n \n  # the end\n",
        "5 2 3\n\n0, 2 0:.5\n\n1 0:3 1:4\n\n",
        "# sizes\n5 2 3\n \n1,3 0:.5\n \n2 0:3 1:4\n \n\n",
    ],
)
def test_spellings_of_one_data_set(text):
    assert values(load_dataset(write(text))) == (X, Y)


def test_a_stray_space_does_not_turn_classes_into_labels():
    path = write("1 1:5\n \n2 1:6\n")
    assert load_dataset(path).y.tolist() == [1, 2]
    assert load_dataset(path, labels=1).y.tolist() == [[1, 0], [0, 0], [0, 1]]


def test_every_counted_label_is_kept():
    data = load_dataset(write("2 1 5\n1,3 0:7\n1 0:8\n"))
    assert data.label_names == ("0", "1", "2", "3", "4")
    assert data.y.tolist() == [[0, 1, 0, 1, 0], [0, 1, 0, 0, 0]]


@pytest.mark.parametrize("labels", ["5 3\n\n0:1 1:0 2:1.0\n\n1:1\n\n", " \n0,2\n \n1\n \n"])
def test_labels_in_a_second_file(labels):
    features = write("5 2\n\n0:.5\n\n0:3 1:4\n\n")
    assert values(load_dataset(features, label_file=write(labels, "y.txt"))) == (X, Y)


@pytest.mark.parametrize(
    ("text", "labels", "message"),
    [
        ("2 1 3\n0,3 0:1\n3 0:2", None, "expected 3 labels.*from 0 to 3"),
        ("2 1 3\n-1,1 0:1\n1 0:2", None, "expected 3 labels.*from -1 to 1"),
        ("1 1 999999999999999\n0,1 0:1", None, "do not fit in memory"),
        ("2 1\n0:1\n0:2", None, "'label_file'"),
        ("2 1\n0:1\n0:2", "0,1", "y.txt: expected a row for each of the 2 rows"),
        ("2 1\n0:1\n0:2", "0:1\n1:4.5", "y.txt, line 2: expected 0 or 1 for label 1"),
    ],
)
def test_refusals(text, labels, message):
    with pytest.raises(InputError, match=message):
        load_dataset(write(text), label_file=labels and write(labels, "y.txt"))


def test_new_rows_are_matched_by_index():
    data = load_dataset(write("0,1 1:1 2:2 3:3\n1 1:4"), ignore=["f2"])
    rows = read_new_rows(write("2:8 3:5 9:1\n \n0 1:6\n", "new.svm"), data, {})
    assert rows.X.toarray().tolist() == [[0, 5], [0, 0], [6, 0]]
    assert rows.kept == {"f2": ["8", "0", "0"]}
    assert [note.code for note in rows.notes] == ["unseen-features"]


def test_new_rows_start_where_the_training_rows_do():
    from_zero = load_dataset(write("0,1 0:1 2:2\n1 1:4"))
    assert read_new_rows(write("1:7", "new.svm"), from_zero, {}).X.toarray().tolist() == [[0, 7, 0]]
    with pytest.raises(InputError, match="start at 0"):
        read_new_rows(write("0:7", "new.svm"), load_dataset(write("0,1 1:1\n1 2:4")), {})
    with pytest.raises(InputError, match="no column names"):
        read_new_rows(Path("new.svm"), load_dataset("emotions"), {})
