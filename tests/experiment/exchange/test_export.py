from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tests import generated
from wrapfs import Dataset, Hierarchy, InputError, load_dataset
from wrapfs.experiment.cache.keys import key_of
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.exchange.export import export_folds
from wrapfs.experiment.plan import make_plans
from wrapfs.experiment.resampling.base import digest
from wrapfs.numerics.linalg import dense

AWKWARD = ["it's, a \\ name", 'é "%{x}"', "y", "<&>"]


def export(datasets, data_format=None, **keys):
    config = load_config(None, {"datasets": datasets, "methods": "absent", "folds": 2} | keys)
    written = export_folds(config, Path("out"), data_format)
    return [(given.data, given.splits, folder) for given, folder in written]


def read_back(folder, data_format, **options):
    if data_format == "mat":
        return load_dataset(folder / "0-1.mat")
    return load_dataset([folder / f"0-1-{p}.{data_format}" for p in ("train", "test")], **options)


@pytest.mark.parametrize("data_format", ["csv", "mat", "arff"])
@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("n_labels", [1, 4])
def test_label_files_read_back_as_the_same_data(project, data_format, container, n_labels):
    X, Y = generated.multilabel(n=8, m=4, labels=n_labels, density=0.5)  # every part is square
    X *= [1e-20, -1, 1e20, 1234]
    X[3, 1] = np.nan
    X[5] = Y[5] = 0
    names = {"feature_names": ["a b", "y", "y", "c'"], "label_names": AWKWARD[:n_labels]}
    data = Dataset(container(X), Y, name="a: -C 2", **names)
    ((_, splits, folder),) = export([data], data_format)
    options = {"labels": -n_labels} if data_format == "csv" else {}
    back = read_back(folder, data_format, **options)
    rows = [*sorted(splits[1].train), *sorted(splits[1].test)]
    np.testing.assert_array_equal(dense(back.X), X[rows])
    np.testing.assert_array_equal(back.y, Y[rows])
    assert back.n_train == 4
    assert data_format == "csv" or sparse.issparse(back.X) == sparse.issparse(data.X)
    assert data_format == "mat" or back.label_names == data.label_names
    if data_format == "arff":
        assert read_back(folder, "arff", xml=folder / "labels.xml")._digest == back._digest


@pytest.mark.parametrize("data_format", ["csv", "mat", "arff"])
@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
def test_class_files_read_back_in_the_same_tree(project, data_format, container):
    X, y = generated.hierarchical(density=0.5)
    X[X == 0] = 0  # not -0, which a sparse matrix drops
    tree = Hierarchy(generated.PARENTS)
    ((_, splits, folder),) = export([Dataset(container(X), y, hierarchy=tree)], data_format)
    back = read_back(folder, data_format, target="class", tree=folder / "tree.csv")
    rows = np.concatenate([splits[1].train, splits[1].test])
    back = Dataset(dense(back.X), back.y, hierarchy=back.hierarchy)
    assert back._digest == Dataset(X[rows], y[rows], hierarchy=tree)._digest


def test_names_stay_inside_the_folder_and_apart(project):
    names = ["../up", "..", "/etc", "~", "C:\\x", "nul", "é" * 200]
    written = export([{"path": "toy.arff", "name": name} for name in names])
    folders = [folder.name for _, _, folder in written]
    assert folders == ["_._up", "__", "_etc", "_", "C__x", "_nul", "é" * 100]
    assert len(list(Path("out").glob("*/folds.csv"))) == len(names)
    with pytest.raises(InputError, match="would share the folder"):
        export([{"path": "toy.arff", "name": name} for name in ("a/b", "A_b")])


def test_other_folds_are_not_overwritten(project):
    export(["toy.arff"])
    export(["toy.arff"], "csv", repeats=2)
    with pytest.raises(InputError, match="holds other folds"):
        export(["toy.arff"], seed=1)


def test_written_folds_are_those_of_a_run_and_serve_as_splits(project):
    keys = {"folds": 3, "repeats": 2, "stratify": True}
    export(["toy.arff"], **keys)
    own = {"path": "toy.arff", "splits": "out/toy/folds.csv"}
    settings = [{"datasets": "toy.arff", **keys}, {"datasets": own}]
    made, read = make_plans([load_config(None, {"methods": "ridge"} | each) for each in settings])
    assert digest(read.inputs[0].splits) == digest(made.inputs[0].splits)
    assert list(map(key_of, read.tasks)) == list(map(key_of, made.tasks))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.assign(row=t.row + 1), "line 61: .* 0 to 59, found 60; subtract 1"),
        (lambda t: pd.concat([t, t[3:4]]), "line 62: row 3 is tested twice"),
        (lambda t: t.assign(fold=0), "expected 2 training rows"),
        (lambda t: t.assign(fold=t.fold - 1), "line 2: expected a whole number from 0"),
        (lambda t: t.assign(repaet=0), "found 'repaet'"),
        (lambda t: t[:0], "a header and rows below it, found only one line$"),
    ],
)
def test_bad_splits_are_refused(project, change, message):
    table = pd.DataFrame({"row": range(60), "fold": np.arange(60) % 3})
    change(table).to_csv("mine.csv", index=False)
    with pytest.raises(InputError, match=message):
        export([{"path": "toy.arff", "splits": "mine.csv"}])
