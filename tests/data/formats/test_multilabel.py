"""One multi-label data set, as tables, MATLAB files and LIBSVM text hold it."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.io import savemat

from wrapfs.data.load import load_dataset
from wrapfs.errors import InputError

X = np.array([[0.5, 0], [0, 2], [3, 4], [1, 0]])
Y = np.array([[1, 0, 1], [0, 1, 0], [0, 0, 0], [0, 1, 1]])
COLUMNS = "x,a,b,z,c\n.5,1,0,0,1\n0,0,1,2,0\n3,0,0,4,0\n1,0,1,0,1\n"
LISTS = 'x,z,t\n.5,0,"{}"\n0,2,{}\n3,4,{}\n1,0,"{}"\n'
SVM = "0,7 1:0.5\n2 2:2\n 1:3 2:4 # no label\n\n2,7 1:1\n"
ABC = {"labels": ["c", "a", "b"]}
PARTS = {"train_data": X[:3], "train_target": Y[:3], "test_data": X[3:], "test_target": Y[3:]}


def spelled(no, yes):
    rows = (",".join([*map(str, x), *np.where(y, yes, no)]) for x, y in zip(X, Y, strict=True))
    return "x,z,a,b,c\n" + "\n".join(rows)


@pytest.fixture
def load(tmp_path):
    def load(suffix, content, **options):
        path = tmp_path / f"toy.{suffix}"
        if suffix == "mat":
            savemat(path, content, do_compression=True)
        else:
            path.write_text(content)
        return load_dataset(path, **options)

    return load


@pytest.mark.parametrize(
    ("suffix", "content", "options"),
    [
        ("csv", COLUMNS, ABC),
        ("tsv", "Photos\n\n" + COLUMNS.replace(",", "\t"), ABC),
        ("csv", spelled("0.0", "1.0").replace(",", ";").replace(".", ","), {"labels": -3}),
        ("csv", spelled("FALSE", "TRUE"), ABC),
        ("csv", spelled(" no", "Yes "), ABC),
        ("csv", spelled("-1", "+1"), ABC),
        ("csv", LISTS.format("a; c", "b", "", "c;b;"), {"labels": "t"}),
        ("csv", LISTS.format("a a|c", "b", "", "c|b"), {"labels": "t"}),
        ("csv", LISTS.format("1,10", "2", "", "2, 10"), {"labels": -1}),
        ("csv", LISTS.format("a c", "b", "", "b c"), {"labels": ["t"]}),
        ("csv", LISTS.format("['a', 'c']", "['b']", "[]", "[b, c]"), {"labels": "t"}),
        ("mat", {"data": X, "target": Y.T}, {}),
        ("mat", {"data": X, "target": 2 * Y - 1}, {}),
        ("mat", {"data": sparse.csc_matrix(X.T), "target": sparse.csc_matrix(Y.T == 1)}, {}),
        ("mat", PARTS, {}),
        ("mat", PARTS | {"data": X, "target": Y}, {}),
        ("svm", SVM, {}),
        ("libsvm", SVM.replace("1:", "0:").replace("2:", "1:"), {}),
        ("txt", "4 2 3\n" + SVM.replace("1:", "0:").replace("2:", "1:"), {}),
    ],
)
def test_every_form_gives_the_same_data(load, suffix, content, options):
    data = load(suffix, content, **options)
    assert sparse.csr_matrix(data.X).toarray().tolist() == X.tolist()
    assert (data.y.tolist(), data.y.dtype, data.hierarchy) == (Y.tolist(), np.int8, None)
    assert (len(data.feature_names), len(data.label_names)) == (2, 3)
    assert data.n_train == (3 if "test_data" in content else None)


def test_a_choice_that_the_file_leaves_open_is_noted(load):
    square = load("mat", {"data": X[:3], "target": Y[:3].T})
    assert square.y.tolist() == Y[:3].tolist() and "square" in square.notes[0]


def test_one_column_of_truths_is_one_label(load):
    assert load("csv", COLUMNS, labels="a").y.tolist() == Y[:, :1].tolist()
    assert load("csv", "x;a\n2,5;1,0\n3,5;0,0", labels="a").y.tolist() == [[1], [0]]


def test_libsvm_with_one_label_per_row_has_classes(load):
    assert load("svm", "+1 1:1\n-1 3:1").y.tolist() == [1, -1]


def test_libsvm_with_one_label_per_row_has_labels_on_request(load):
    data = load("svm", "10 1:1\n2 3:1\n10 2:1", labels=1)
    assert (data.hierarchy, data.label_names) == (None, ("2", "10"))
    assert data.y.tolist() == [[0, 1], [1, 0], [0, 1]]
    assert load("svm", SVM, labels=1).y.tolist() == Y.tolist()


def test_libsvm_parts_share_their_columns(tmp_path):
    (tmp_path / "a.svm").write_text("1,2 1:5")
    (tmp_path / "b.svm").write_text("3 0:6 2:7")
    data = load_dataset([tmp_path / "a.svm", tmp_path / "b.svm"])
    assert data.X.toarray().tolist() == [[0, 5, 0], [6, 0, 7]]
    assert (data.y.tolist(), data.feature_names) == ([[1, 1, 0], [0, 0, 1]], ("f0", "f1", "f2"))


@pytest.mark.parametrize(
    ("suffix", "content", "options", "message"),
    [
        ("csv", COLUMNS + "1,,0,0,0", ABC, "line 6: the label 'a' is missing"),
        ("csv", COLUMNS + "1,2,0,0,0", {"labels": "a"}, "line 6: expected 0/1.*'target'"),
        ("csv", COLUMNS + "1,-1,0,0,0", ABC, "line 6: .*with all three"),
        ("csv", COLUMNS, {"labels": 5}, "from 1 to 4 labels"),
        (
            "csv",
            LISTS.format("a;b", "?", "", ""),
            {"labels": "t"},
            "line 3: the labels are missing",
        ),
        ("mat", {"data": X, "target": Y[:3]}, {}, "each of the 4 rows"),
        ("mat", {"data": X, "target": Y * 2}, {}, "row 1: not multi-label data"),
        ("mat", {"data": X, "target": Y * np.nan}, {}, "found nan"),
        ("mat", {"data": X, "target": Y - Y[::-1]}, {}, "with all three"),
        ("mat", PARTS | {"test_target": Y[3:, :2]}, {}, "3 labels.*found 2 features and 2"),
        ("svm", SVM + "1 2:1 1:1\n1 1:1", {}, "line 6: expected a LIBSVM row"),
        ("svm", SVM + "0.5 1:1", {}, "line 6"),
        ("svm", SVM + "1 1:inf", {}, "line 6"),
        ("svm", SVM + "1 99999999999999999999:1", {}, "line 6"),
        ("txt", "6 3 3\n" + SVM, {}, "expected 6 rows"),
        ("svm", COLUMNS, {}, "line 1"),
        ("svm", "1\n2", {}, "expected features"),
        ("svm", "1:1", {}, "expected labels"),
        ("svm", SVM, {"labels": 3}, "expected 'labels' to be 1"),
        ("svm", SVM, {"labels": ["0", "1"]}, "expected 'labels' to be 1"),
    ],
    ids=lambda value: str(value)[-15:],
)
def test_refusals(load, suffix, content, options, message):
    with pytest.raises(InputError, match=rf"toy\.{suffix}.*{message}"):
        load(suffix, content, **options)


@pytest.mark.parametrize("container", [list, tuple, set, np.array])
def test_collections_of_labels_as_pandas_saves_them(load, container):
    names = np.array([letter * 40 for letter in "abc"])  # long enough for NumPy to wrap its lines
    cells = [container(names[row == 1].tolist()) for row in Y]
    data = load("csv", pd.DataFrame({"x": X[:, 0], "t": cells}).to_csv(), labels=["t"])
    assert (data.y == Y).all() and data.feature_names == ("x",)


@pytest.mark.parametrize("cells", [Y.tolist(), list(Y)])
def test_a_column_of_vectors_is_read_by_position(load, cells):
    frame = pd.DataFrame({"x": X[:, 0], "t": cells}, index=[90, 3, 41, 7])
    data = load("csv", frame.to_csv(), labels=["t"])
    assert (data.y == Y).all() and data.feature_names == ("x",)


@pytest.mark.parametrize(
    "suffix, content, options, message",
    [
        ("csv", "0.5,0.7,1,0\n0.1,0.2,0,1\n", {"labels": -2}, "option .header."),
        (
            "mat",
            {k: v for k, v in PARTS.items() if k != "test_target"},
            {},
            "of 'test_data' is absent",
        ),
        ("svm", "2 2 2\n0,1 0:1\n1 9:1\n", {}, "expected 2 features"),
    ],
)
def test_part_of_a_file_is_never_lost_in_silence(load, suffix, content, options, message):
    with pytest.raises(InputError, match=message):
        load(suffix, content, **options)
