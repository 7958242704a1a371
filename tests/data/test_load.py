import gzip

import numpy as np
import pytest
from scipy import sparse

from wrapfs.data.catalog import Unavailable, entries
from wrapfs.data.load import load_dataset
from wrapfs.errors import InputError

HEADER = "@relation 'toy: -C 1'\n@attribute p {0,1}\n@attribute café {0,1}\n@data\n"
BUNDLED = [name for name, entry in entries().items() if entry.bundled]
NAMED_CLASSES = {"anuran", "diatoms", "imclef07a", "imclef07d"}
INNER_CLASSES = {"diatoms", "saiapr"}
SPARSE = {
    "medical",
    "langlog",
    "enron",
    "slashdot",
    "corel5k",
    "bibtex",
    "delicious",
    "tmc2007-500",
    "20newsgroups",
}


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def check_figures(name):
    entry = entries()[name]
    data = load_dataset(name, nominal="codes")
    assert data.name == name
    assert data.X.shape == (entry.rows, entry.features) == (len(data.y), len(data.feature_names))
    assert sparse.issparse(data.X) or (name not in SPARSE and data.X.flags.c_contiguous)
    if entry.kind == "hierarchical":
        tree = data.hierarchy
        assert (len(tree.nodes), len(tree.leaves)) == (entry.nodes, entry.leaves)
        assert data.X.dtype == np.float64
        assert (data.y.dtype == np.int64) == (name not in NAMED_CLASSES)
        assert (set(data.y) <= set(tree.leaves)) == (name not in INNER_CLASSES)
        assert all(0 < budget <= entry.features for budget in entry.budgets)
        return
    assert data.y.shape[1] == entry.labels == len(data.label_names)
    if entry.cardinality is None:
        return
    assert data.y.sum(axis=1).mean() == pytest.approx(entry.cardinality, abs=5e-4)
    assert len({row.tobytes() for row in data.y}) == entry.label_sets


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_sets_have_the_published_figures(name, monkeypatch):
    monkeypatch.delenv("WRAPFS_DATA", raising=False)
    check_figures(name)


@pytest.mark.parametrize("name", [name for name in entries() if name not in BUNDLED])
def test_larger_sets_have_the_published_figures(name, larger_sets):
    try:
        check_figures(name)
    except Unavailable:
        pytest.skip(f"{name} is not under WRAPFS_DATA")


def test_a_catalog_sets_id_is_never_a_feature(larger_sets):
    for options in ({"ignore": ["MFCCs_22"]}, {"target": "Family"}):
        assert "RecordID" not in load_dataset("anuran", **options).feature_names


def test_flags_has_a_column_per_value_by_default(larger_sets):
    assert load_dataset("flags").X.shape == (194, 43)


@pytest.mark.parametrize(
    ("declaration", "xml_encoding"),
    [("", "gbk"), ('<?xml version="1.0" encoding="UTF-8"?>', "utf-8")],
)
def test_arff_in_a_named_encoding(tmp_path, declaration, xml_encoding):
    path = tmp_path / "toy.arff"
    path.write_text(HEADER.replace("café", "海滩") + "1,0", encoding="gbk")
    xml = declaration + '<labels><label name="海滩"/></labels>'
    path.with_suffix(".xml").write_text(xml, encoding=xml_encoding)
    assert load_dataset(path, encoding="gbk").label_names == ("海滩",)


def test_libsvm_in_a_named_encoding(tmp_path):
    path = tmp_path / "toy.svm"
    path.write_text("0,1 1:5 # 海滩\n1 1:7", encoding="utf-32")
    assert load_dataset(path, encoding="utf-32").X.toarray().tolist() == [[5], [7]]


def test_birds_has_a_column_per_location_by_default(larger_sets):
    assert load_dataset("birds").X.shape == (645, 259 + 12)


@pytest.mark.parametrize("is_set", [False, True])
def test_an_absent_set_says_which_file_goes_where(is_set, tmp_path, monkeypatch):
    monkeypatch.setenv("WRAPFS_DATA", str(tmp_path) if is_set else "")
    monkeypatch.setenv("WRAPFS_CACHE", str(tmp_path / "cache"))
    with pytest.raises(Unavailable, match=r"https://\S+ as \S+langlog.llog\.arff"):
        load_dataset("langlog")


def test_a_catalog_set_of_another_shape_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("WRAPFS_DATA", str(tmp_path))
    (tmp_path / "slashdot").mkdir()
    write(tmp_path / "slashdot" / "SLASHDOT-F.arff", HEADER + "1,0")
    with pytest.raises(InputError, match=r"3782 rows.*found 1 rows"):
        load_dataset("slashdot")


def test_parts_stack_in_order_and_share_a_label_file(tmp_path):
    write(tmp_path / "toy.xml", '<labels><label name="café"/></labels>')
    train = write(tmp_path / "toy-train.arff", HEADER + "1,0")
    test = write(tmp_path / "toy-test.arff", HEADER + "{1 1}")
    data = load_dataset([train, str(test)])
    assert (data.name, data.label_names) == ("toy", ("café",))
    assert (data.X.toarray().tolist(), data.y.tolist()) == ([[1], [0]], [[0], [1]])


def test_a_label_file_can_be_named(tmp_path):
    xml = write(tmp_path / "other.xml", '<labels><label name="café"/></labels>')
    data = load_dataset(write(tmp_path / "toy.arff", HEADER + "1,0"), xml=xml)
    assert data.label_names == ("café",)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("café", "tea", "attribute 2 to be 'café'"), ("-C 1", "-C -1", "-C in @relation differs")],
)
def test_parts_must_agree(tmp_path, old, new, message):
    first = write(tmp_path / "a.arff", HEADER + "1,0")
    second = write(tmp_path / "b.arff", HEADER.replace(old, new) + "1,0")
    with pytest.raises(InputError, match=message):
        load_dataset([first, second])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_line_endings_and_gzip(tmp_path, encoding, newline):
    path = tmp_path / "toy.arff.gz"
    path.write_bytes(gzip.compress((HEADER + "1,0").replace("\n", newline).encode(encoding)))
    data = load_dataset(path)
    assert (data.name, data.feature_names) == ("toy", ("café",))
    assert np.array_equal(data.y, [[1]])


@pytest.mark.parametrize(
    "content", [gzip.compress(HEADER.encode())[:30], b"PK\x03\x04\0\0"], ids=["cut gzip", "zip"]
)
def test_unreadable_files_are_refused(tmp_path, content):
    (tmp_path / "toy.arff").write_bytes(content)
    with pytest.raises(InputError, match=r"cannot be read|binary data"):
        load_dataset(tmp_path / "toy.arff")


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("emotion", {}, "did you mean 'emotions'"),
        ("emotions", {"nominal": "one-hot"}, "did you mean 'onehot'"),
        ("absent.arff", {}, "absent.arff: cannot be read"),
        ("data.json", {}, "expected a .arff"),
        ([], {}, "at least one"),
        (["a.csv", "b.mat"], {}, "every part"),
        ("emotions", {"tree": "tree.csv"}, "tree.csv: cannot be read"),
        ("a.mat", {"header": True}, "header. applies only to"),
        ("glass", {"sample": 215}, "cannot sample 215 rows from 214"),
        ("glass", {"sample": 0.5}, "a number of rows"),
        ("sun", {}, r"no public address\) as \S+SUN\.mat"),
    ],
)
def test_bad_arguments_are_refused(source, options, message):
    with pytest.raises(InputError, match=message):
        load_dataset(source, **options)
