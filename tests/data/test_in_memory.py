import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from wrapfs import Dataset, Hierarchy, InputError, load_dataset

X = np.array([[0.0, 1], [2, 0], [4, 5]])
Y = np.array([[1, 0], [0, 1], [1, 1]])
FRAME = pd.DataFrame(X, columns=["a", "b"])


@pytest.mark.parametrize(
    "features",
    [
        X.tolist(),
        X.astype(int),
        np.asfortranarray(X, "f4"),
        X.astype(object),
        FRAME,
        FRAME.astype("Int64"),
        FRAME.astype(pd.SparseDtype(float, 0)),
        sparse.coo_array(X),
        sparse.csr_matrix(([1, 1, 1, 5, 4], [1, 0, 0, 1, 0], [0, 1, 3, 5])),
    ],
    ids=lambda value: type(value).__name__,
)
def test_features_in_any_container(features):
    found = Dataset(features, Y).X
    assert found.dtype == float
    assert found.has_canonical_format if sparse.issparse(found) else found.flags.c_contiguous
    assert_array_equal(sparse.csr_matrix(found).toarray(), X)


@pytest.mark.parametrize(
    "labels",
    [Y.tolist(), Y == 1, 2.0 * Y - 1, sparse.csr_array(Y), pd.DataFrame(Y).astype({0: "boolean"})],
    ids=lambda value: type(value).__name__,
)
def test_labels_in_any_container(labels):
    data = Dataset(X, labels)
    assert (data.y.dtype, data.y.tolist(), data.hierarchy) == (np.int8, Y.tolist(), None)


@pytest.mark.parametrize("option", [{"labels": ["p", "q"]}, {"target": "kind"}])
def test_a_frame_is_the_data_set_that_its_file_is(tmp_path, option):
    frame = pd.DataFrame(
        {
            "size": [1.5, None, 3, 4],
            "hue": ["red", "blue", None, "green"],
            "wet": ["Yes", "no", "yes", "No"],
            "p": [0, 1, 1, 0],
            "q": [True, True, False, False],
            "kind": ["a/x", "a/y", "b", "a/x"],
        }
    )
    (outputs,) = option.values()
    frame.to_csv(tmp_path / "t.csv", index=False)
    read = load_dataset(tmp_path / "t.csv", **option)
    given = Dataset(frame.drop(columns=outputs), frame[outputs])
    assert_array_equal(given.X, read.X)
    assert_array_equal(given.y, read.y)
    assert (given.feature_names, given.label_names) == (read.feature_names, read.label_names)
    assert given.hierarchy == read.hierarchy


def test_classes_are_placed_in_their_tree():
    tree = Hierarchy({1: 3, 2: 3}, {1: "oak", 2: "elm"})
    for classes in ([1, 2, 1], [1.0, 2.0, 1.0], ["oak", "elm", "oak"], [[1], [2], [1]]):
        assert Dataset(X, classes, hierarchy=tree).y.tolist() == [1, 2, 1]
    assert Dataset(X, pd.DataFrame({"kind": list("aba")})).hierarchy.leaves == ("a", "b")
    assert Dataset(X, Y[:, :1]).hierarchy is None


def test_a_masked_value_is_missing():
    assert np.isnan(Dataset(np.ma.masked_equal(X, 5), Y).X[2, 1])


@pytest.mark.parametrize(
    "features, targets, options, message",
    [
        (X, Y[:2], {}, "mine: X has 3 rows, and y has 2"),
        (X[:, 0], Y, {}, r"found shape \(3,\)"),
        (X[:, :0], Y, {}, "rows and features"),
        (X + 1j, Y, {}, "hold numbers"),
        (X.astype(str), Y, {}, "need a data frame"),
        (np.where(X == 4, np.inf, X), Y, {}, "infinite in row 2 of 'f1'"),
        (sparse.csr_array(np.where(X == 4, np.inf, X)), Y, {}, "infinite in row 2 of 'f1'"),
        (FRAME.assign(a=["1", "2", "?"]), Y, {}, "'a' of X holds numbers as text"),
        (FRAME.assign(a=pd.Timedelta(0)), Y, {}, "in the column 'a' of X, found timedelta"),
        (FRAME, pd.DataFrame(Y)[::-1], {}, "different orders"),
        (FRAME.set_axis([2, 0, 1]), pd.DataFrame(Y, [1, 2, 3]), {}, "different orders"),
        (FRAME.assign(p=Y[:, 0]), pd.DataFrame(Y, columns=["p", "q"]), {}, "holds the column 'p'"),
        (X, np.ma.masked_equal(Y, 0), {}, "found nan in row 0"),
        (X, Y, {"feature_names": 2}, "a list of feature names"),
        (X, Y, {"notes": "hello"}, "a list of texts"),
        (X, Y, {"n_train": 1.5}, "a number of rows"),
        (X, 2 * Y, {}, "found 2 in row 0, column 0"),
        (X, np.where(Y, 1, np.nan), {}, "found nan in row 0, column 1"),
        (X, [[1, 0], [0, -1], [1, 1]], {}, "with all three"),
        (X, [[0], [0, 1], []], {}, "MultiLabelBinarizer"),
        (X, pd.Series([["a"], ["a", "b"], []]), {}, "MultiLabelBinarizer"),
        (X, [0.5, 1, 2], {}, "hold classes, found 0.5"),
        (X, ["a", None, "b"], {}, "row 1 is missing"),
        (X, [1, 2, 9], {"hierarchy": Hierarchy({1: 0, 2: 0})}, "row 2 of y.*not a node"),
        (X, Y, {"hierarchy": Hierarchy({1: 0})}, "1 nodes below its root, found 2"),
        (X, Y[:, :1], {"hierarchy": Hierarchy({1: 2, 0: 2})}, "2 nodes below its root, found 1"),
        (X, [1, 1, 1], {"hierarchy": {1: 0}}, "a Hierarchy"),
        (X, Y, {"label_names": ["a"]}, "2 label names, found 1"),
    ],
)
def test_what_cannot_be_used_is_named(features, targets, options, message):
    with pytest.raises(InputError, match=message):
        Dataset(features, targets, name="mine", **options)
