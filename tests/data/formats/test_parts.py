"""Data in several files: their order, and ARFF headers that differ."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from wrapfs.data.formats.origins import in_split_order
from wrapfs.data.load import load_dataset
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.loader import Loader

WRITERS = {
    "csv": lambda path, x: path.write_text(f"x,c\n{x},1\n{x},2\n"),
    "svm": lambda path, x: path.write_text(f"1 1:{x}\n2 1:{x}\n"),
    "npz": lambda path, x: np.savez(path, X=[[x], [x]], c=[1, 2]),
    "arff": lambda path, x: path.write_text(
        f"@attribute x real\n@attribute c {{1,2}}\n@data\n{x},1\n{x},2"
    ),
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    ("own_split", "order", "n_train"), [(True, [1, 2, 3], 4), (False, [3, 1, 2], None)]
)
def test_only_an_own_split_reorders_a_glob(suffix, own_split, order, n_train):
    for x, role in enumerate(["train", "valid", "test"], 1):
        WRITERS[suffix](Path(f"toy_{role}.{suffix}"), x)
    entry = {"path": sorted(map(str, Path().glob("toy*"))), "own_split": own_split}
    entry |= {} if suffix == "svm" else {"target": "c"}
    Path("c.yaml").write_text(json.dumps({"datasets": [entry], "methods": ["fisher"]}))
    config = load_config(Path("c.yaml"))
    data = Loader(False, False).load(config, config.settings.datasets[0])
    assert sparse.csr_matrix(data.X).toarray()[::2, 0].tolist() == order
    assert (data.name, data.n_train) == ("toy", n_train)


@pytest.mark.parametrize(
    ("given", "options", "ordered"),
    [
        ("dev.csv test.csv train.csv", {}, "train.csv dev.csv test.csv"),
        ("VOCTest.mat VOCTrain.mat", {}, "VOCTrain.mat VOCTest.mat"),
        ("test/rows.svm train/rows.svm", {}, "train/rows.svm test/rows.svm"),
        ("test.csv extra.csv train.csv", {}, None),
        ("test1.csv test2.csv train.csv", {}, None),
        ("test.npy train.npy", {"label_file": "y.npy"}, None),
    ],
)
def test_the_names_give_the_order(given, options, ordered):
    assert in_split_order(given.split(), options) == (ordered or given).split()


@pytest.mark.parametrize("rows", ["tan,1,5\nred,0,6\n?,1,7", "{2 5}\n{0 red,1 0,2 6}\n{0 ?,2 7}"])
def test_arff_parts_are_matched_by_value(rows):
    header = "@attribute hue {{{}}}\n@attribute p {{{}}}\n@attribute x real\n@data\n"
    Path("a.arff").write_text(header.format("red,blue", "0,1") + "{0 blue,2 4}")
    Path("b.arff").write_text(header.format("tan,red", "1,0") + rows)
    data = load_dataset(["a.arff", "b.arff"], labels=["p"], nominal="codes")
    assert data.columns[0].values == ("red", "blue", "tan", "?")
    assert data.X.toarray().tolist() == [[1, 4], [2, 5], [0, 6], [3, 7]]
    assert data.y.tolist() == [[0], [1], [0], [1]]
    assert [note.code for note in data.notes] == ["values-merged"]
