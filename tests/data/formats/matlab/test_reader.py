import struct
import zlib
from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from wrapfs.data.formats.matlab.variables import read_variables
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.data.load import load_dataset
from wrapfs.errors import InputError

TREE = np.array([[3, 9], [4, 9], [4, 9], [0, 9]], dtype=np.uint8)
ROWS = np.array([[0.5, 0, 1], [0, 2, 3]])


@pytest.fixture
def save(tmp_path):
    def save(name="toy.mat", **variables):
        savemat(tmp_path / name, variables, do_compression=True)
        return tmp_path / name

    return save


def test_data_array_with_its_tree(save):
    data = load_dataset([save(data_array=ROWS, tree=TREE), save("b.mat", data_array=ROWS[:1])])
    assert (data.X.tolist(), data.y.tolist()) == ([[0.5, 0], [0, 2], [0.5, 0]], [1, 3, 1])
    assert data.hierarchy == Hierarchy({1: 3, 2: 4, 3: 4})
    assert (data.feature_names, data.label_names) == (("f1", "f2"), ("1", "2", "3"))


def test_sparse_fea_stays_sparse(save, tmp_path):
    path = save(fea=sparse.csc_matrix(ROWS), gnd=[1, 2])
    (tmp_path / "tree.csv").write_text("node,parent\n1,a\n2,a")
    data = load_dataset(path, tree=tmp_path / "tree.csv")
    assert (data.X.format, data.X.dtype, data.X.has_canonical_format) == ("csr", np.float64, True)
    assert (data.X.toarray().tolist(), data.y.tolist()) == (ROWS.tolist(), ["1", "2"])
    assert load_dataset(path).hierarchy == Hierarchy.flat([1, 2])


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"X": ROWS}, "found 'X'"),
        ({"data_array": "text"}, "matrix of real numbers"),
        ({"data_array": ROWS * 1j}, "matrix of real numbers"),
        ({"data_array": [[1, 1.5]]}, "row 1: expected a whole number as the class"),
        ({"data_array": [[1, np.nan]]}, "found nan"),
        ({"data_array": [[1, 1], [np.inf, 1]]}, "row 2: expected a finite number"),
        ({"data_array": [[1, 7]], "tree": TREE}, "row 1: the label '7' is not a node"),
        ({"data_array": ROWS, "tree": [[2, 0], [1, 0], [0, 0]]}, "node 1 is its own ancestor"),
        ({"data_array": ROWS, "tree": TREE * 2}, "parent of node 1"),
        ({"data_array": ROWS, "tree": TREE.T}, "a row per node"),
        ({"fea": ROWS, "gnd": [1, 2, 3, 4]}, "each of the 2 rows"),
    ],
)
def test_bad_variables_are_refused(save, variables, message):
    with pytest.raises(InputError, match=message):
        load_dataset(save(**variables))


def test_parts_must_agree(save):
    first = save(data_array=ROWS, tree=TREE)
    with pytest.raises(InputError, match="expected 2 features"):
        load_dataset([first, save("b.mat", data_array=ROWS[:, 1:])])
    with pytest.raises(InputError, match="tree differs"):
        load_dataset([first, save("b.mat", data_array=ROWS, tree=[[3, 1], [3, 1], [0, 0]])])


def test_an_uncompressed_file_is_read_and_its_damage_survived(tmp_path):
    path = tmp_path / "toy.mat"
    savemat(path, {"fea": sparse.csc_matrix(ROWS), "gnd": [1.0, 2.0], "other": {"a": 1}})
    assert load_dataset(path).X.toarray().tolist() == ROWS.tolist()
    raw = bytearray(path.read_bytes())
    raw[raw.index(b"gnd\0") + 4] = 8  # A data type that does not exist.
    path.write_bytes(raw)
    with pytest.raises(InputError, match="damaged"):
        load_dataset(path)


def test_a_file_cut_short_is_refused(save):
    path = save(tree=TREE, data_array=ROWS)
    raw = path.read_bytes()
    for size in range(0, len(raw), 20):
        path.write_bytes(raw[:size])
        with pytest.raises(InputError, match=r"toy\.mat"):
            load_dataset(path)


@pytest.mark.parametrize("compress", [False, True])
def test_no_damaged_tag_crashes_the_reader(tmp_path, compress):
    """A compressed variable is damaged before it is packed, so that its checksum holds."""
    path = tmp_path / "toy.mat"
    for value in (ROWS, sparse.csc_matrix(ROWS), np.array(["oak", "pine tree"], object)):
        savemat(path, {"x": value})
        header, variable = path.read_bytes()[:128], path.read_bytes()[128:]
        for place, byte in product(range(len(variable)), (8, 14)):
            damaged = variable[:place] + bytes([byte]) + variable[place + 1 :]
            if compress:
                packed = zlib.compress(damaged)
                damaged = struct.pack("<II", 15, len(packed)) + packed
            path.write_bytes(header + damaged + variable)
            try:
                assert "x" in read_variables(path, ".*")
            except InputError as error:
                assert str(error).startswith(f"{path}: not a MATLAB file, or a damaged one")


def test_version_4(tmp_path):
    savemat(tmp_path / "toy.mat", {"fea": ROWS, "gnd": [1.0, 2.0], "other": ROWS}, format="4")
    assert load_dataset(tmp_path / "toy.mat").X.tolist() == ROWS.tolist()
