"""The same matrices under other names, and in version 7.3 and .npz files."""

import struct
import zlib

import h5py
import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from wrapfs.data.load import load_dataset
from wrapfs.errors import InputError

X = np.array([[0.1 + 0.2, 0], [0, 2], [3, 4], [1, 0], [5, 6]])
Y = np.array([[1, 0, 1], [0, 1, 0], [0, 0, 0], [0, 1, 1], [1, 1, 0]])
SIGNS = np.array([1, -1, -1, 1, 1])
WORDS = ["oak", "birch", "oak", "élm", "birch"]


def save_7_3(path, variables):
    """As MATLAB lays it out: a header before the HDF5, and every matrix transposed."""
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, value in variables.items():
            if sparse.issparse(value):
                node = file.create_group(name)
                node["data"] = value.data
                node["ir"] = value.indices.astype(np.uint64)
                node["jc"] = value.indptr.astype(np.uint64)
                node.attrs["MATLAB_sparse"] = np.uint64(value.shape[0])
            else:
                node = file.create_dataset(name, data=value.T, compression="gzip")
            node.attrs["MATLAB_class"] = np.bytes_("double")
    with path.open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    return path


@pytest.fixture(params=["mat", "npz"])
def load(request, tmp_path):
    def load(variables, **options):
        path = tmp_path / f"toy.{request.param}"
        if request.param == "mat":
            savemat(path, variables, do_compression=True)
        else:
            np.savez_compressed(path, **variables)
        return load_dataset(path, **options)

    return load


@pytest.mark.parametrize(
    ("variables", "options"),
    [
        ({"X": X, "Y": Y}, {}),
        ({"x": X.T, "y": 2 * Y.T - 1}, {}),
        ({"Features": X.astype(">f8"), "LABELS": Y == 1}, {}),
        ({"data": X, "target": Y, "X": -X, "Y": 1 - Y}, {}),
        ({"a": X, "b": Y, "X": -X, "Y": 1 - Y}, {"features": "a", "labels": ["b"]}),
        ({"X": X, "Y": 1 - Y, "truth": Y}, {"labels": "truth"}),
        ({"X": -X, "x": X, "Y": Y}, {"features": "x"}),
    ],
)
def test_labels(load, variables, options):
    data = load(variables, **options)
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), Y.tolist())


@pytest.mark.parametrize(
    ("variables", "options", "classes"),
    [
        ({"X": X, "Y": SIGNS[:, None]}, {}, SIGNS),
        ({"X": X.T, "y": SIGNS == 1}, {}, [1, 0, 0, 1, 1]),
        ({"data": X, "target": SIGNS + 3}, {}, SIGNS + 3),
        ({"data": X, "target": SIGNS}, {"target": "target"}, SIGNS),
        ({"meas": X, "kind": WORDS}, {"features": "meas", "target": "kind"}, WORDS),
    ],
)
def test_classes(load, variables, options, classes):
    data = load(variables, **options)
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), list(classes))


def test_a_vector_is_one_label_if_it_is_called_target_or_named_as_labels(load):
    expected = [[1], [0], [0], [1], [1]]
    assert load({"data": X, "target": SIGNS}).y.tolist() == expected
    assert load({"X": X, "Y": SIGNS}, labels="Y").y.tolist() == expected


@pytest.mark.parametrize("spelling", ["{}_{}", "{1}{0}"])
def test_parts_come_in_the_order_of_their_roles(load, spelling):
    parts = {"test": slice(4, 5), "Val": slice(3, 4), "train": slice(3)}
    variables = {
        spelling.format(stem, part): matrix[rows]
        for stem, matrix in {"X": X, "y": Y}.items()
        for part, rows in parts.items()
    }
    data = load(variables)
    assert (data.X.tolist(), data.y.tolist(), data.n_train) == (X.tolist(), Y.tolist(), 4)


def test_a_part_beside_the_whole_is_pointed_out(load):
    data = load({"X": X, "Y": Y, "X_test": X[:1], "Y_test": Y[:1]})
    assert (len(data.y), data.notes) == (5, ("variables that are not read: 'X_test'",))


@pytest.mark.parametrize(
    ("variables", "options", "message"),
    [
        ({"a": X, "b": Y}, {}, "found 'a', 'b'; name the features with the option 'features'"),
        ({"X": X, "Y": Y, "labels": Y}, {}, "only one of 'Y', 'labels'"),
        ({"feats": X, "Y": Y}, {"features": "feat"}, "did you mean 'feats'"),
        ({"X": X, "Y": Y}, {"target": "Y"}, "use the option 'labels'"),
        ({"X": X, "Y": Y}, {"labels": 3}, "found 'X', 'Y'; name one variable"),
        ({"X": X, "Y": WORDS}, {"labels": "Y"}, "found text"),
        ({"X": X[:3], "Y": Y[:3]}, {}, "whether the examples are rows or columns"),
        ({"X": X, "Y": Y[:, :2]}, {}, "whether the examples are rows or columns"),
        ({"X": X[:2], "Y": SIGNS[:2]}, {}, "whether the examples are rows or columns"),
        ({"Xtr": X, "Ytr": Y, "Xte": X}, {}, "labels or classes of 'Xte' is absent"),
    ],
)
def test_what_is_in_doubt_is_refused(load, variables, options, message):
    with pytest.raises(InputError, match=message):
        load(variables, **options)


def test_a_cell_array_of_classes_beside_matlab_strings(tmp_path):
    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    path = tmp_path / "toy.mat"
    savemat(path, {"X": X, "Y": np.array(WORDS, object)}, do_compression=True)
    opaque_class = element(6, struct.pack("<II", 17, 0))
    names = b"".join(element(1, name) for name in (b"note", b"MCOS", b"string"))
    string = zlib.compress(element(14, opaque_class + names + element(14, b"")))
    variable = struct.pack("<II", 15, len(string)) + string
    raw = path.read_bytes()
    path.write_bytes(raw[:128] + variable + variable + raw[128:])
    assert load_dataset(path).y.tolist() == WORDS


def test_version_7_3_dense_and_sparse(tmp_path):
    data = load_dataset(save_7_3(tmp_path / "toy.mat", {"X": sparse.csc_matrix(X), "Y": Y}))
    assert (data.X.toarray().tolist(), data.y.tolist()) == (X.tolist(), Y.tolist())


def test_version_7_3_never_opens_another_file(tmp_path):
    other = save_7_3(tmp_path / "other.mat", {"X": X})
    path = save_7_3(tmp_path / "toy.mat", {"Y": Y})
    with h5py.File(path, "r+") as file:
        file["X"] = h5py.ExternalLink(str(other), "X")
    with pytest.raises(InputError, match="'X' is stored elsewhere"):
        load_dataset(path)


def test_npz_is_never_unpickled(tmp_path):
    path = tmp_path / "toy.npz"
    np.savez(path, X=X, Y=Y, settings={"a": 1})
    assert load_dataset(path).y.tolist() == Y.tolist()
    np.savez(path, X=sparse.csr_matrix(X), Y=Y)
    with pytest.raises(InputError, match="'X' holds Python objects"):
        load_dataset(path)
    sparse.save_npz(path, sparse.csr_matrix(X))
    with pytest.raises(InputError, match=r"alone.*'label_file'"):
        load_dataset(path)
