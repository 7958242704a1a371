"""One matrix that holds features and labels, or a file for each."""

from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from tests.data.formats.matlab.test_layouts import SIGNS, WORDS, X, Y
from wrapfs.data.formats.matlab.reader import read_matrices
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.data.load import load_dataset
from wrapfs.data.new_rows import read_new_rows
from wrapfs.errors import InputError

WRITERS = {
    "dense.npy": np.save,
    "named.npz": lambda path, value: np.savez(path, value, seed=1),
    "named.mat": lambda path, value: savemat(path, {"anything": value}),
    "csc.npz": lambda path, value: sparse.save_npz(path, sparse.csc_array(value)),
    "coo.npz": lambda path, value: sparse.save_npz(path, sparse.coo_matrix(value)),
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(stem, value, kind="dense.npy"):
    WRITERS[kind](f"{stem}-{kind}", value)
    return f"{stem}-{kind}"


def values(data):
    return sparse.csr_matrix(data.X).toarray().tolist(), data.y.tolist()


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize(
    ("table", "options", "y"),
    [
        (np.c_[X, Y], {"labels": -3}, Y),
        (np.c_[2 * Y - 1, X], {"labels": 3}, Y),
        (np.c_[X, Y[:, 0]], {"labels": -1}, Y[:, :1]),
        (np.c_[SIGNS + 3, X], {"target": "column 1"}, SIGNS + 3),
    ],
)
def test_side_by_side(kind, table, options, y):
    assert values(load_dataset(save("a", table, kind), **options)) == (X.tolist(), y.tolist())


@pytest.mark.parametrize("kind", WRITERS)
def test_a_file_of_labels_serves_all_parts(kind):
    parts = [save("train", X[:3], kind), save("test", X[3:], kind)]
    data = load_dataset(parts, label_file=save("y", Y, kind))
    assert (*values(data), data.n_train) == (X.tolist(), Y.tolist(), 3)
    new = read_new_rows(Path(parts[1]), data, {})
    assert sparse.csr_matrix(new.X).toarray().tolist() == X[3:].tolist()


def test_a_file_of_classes():
    assert load_dataset(save("x", X), label_file=save("y", WORDS)).y.tolist() == WORDS


@pytest.mark.parametrize("transposed", [False, True])
def test_transposed_settles_square_matrices(transposed):
    square = np.arange(9.0).reshape(3, 3)
    stored = [matrix.T if transposed else matrix for matrix in (square, Y[:3])]
    np.savez("both.npz", X=stored[0], Y=stored[1])
    np.save("x.npy", stored[0])
    np.save("y.npy", stored[1])
    np.save("one.npy", np.concatenate(stored, axis=0 if transposed else 1))
    ways = {"both.npz": {}, "x.npy": {"label_file": Path("y.npy")}, "one.npy": {"labels": -3}}
    for name, options in ways.items():
        data = read_matrices("toy", [Path(name)], transposed=transposed, **options)
        assert values(data) == (square.tolist(), Y[:3].tolist())
    new = read_new_rows(Path("x.npy"), data, {"transposed": transposed})
    assert new.X.tolist() == square.tolist()


def test_a_column_of_classes_is_placed_in_the_files_own_tree():
    savemat("a.mat", {"m": [[1, 0.5], [2, 0.7]], "tree": [[3, 1], [3, 1], [4, 1], [0, 0]]})
    data = load_dataset("a.mat", features="m", target="column 1")
    assert data.hierarchy == Hierarchy({1: 3, 2: 3, 3: 4})


@pytest.mark.parametrize(
    ("table", "labels", "message"),
    [
        (np.c_[X, Y], None, r"add labels: -3 \(--labels -3\)"),
        (np.c_[Y[:, :2], X], None, "add labels: 2 "),
        (np.c_[X, SIGNS + 3], None, "add target: column 3 "),
        (X, Y[:4], "y-dense.npy.*each of the 5 rows"),
        (X, 2 * Y, "y-dense.npy, row 1: not multi-label data"),
        (X, np.array([{}, 1]), "never unpickled"),
        (np.ones((2, 2, 2)), Y, "a matrix of real numbers"),
    ],
)
def test_refusals(table, labels, message):
    label_file = None if labels is None else save("y", labels)
    with pytest.raises(InputError, match=message):
        load_dataset(save("x", table), label_file=label_file)


def test_a_sparse_matrix_with_an_index_outside_it_is_damaged():
    np.savez("a.npz", format=b"csr", shape=[1, 2], data=[1.0], indices=[9], indptr=[0, 1])
    with pytest.raises(InputError, match="damaged"):
        load_dataset("a.npz", labels=1)
