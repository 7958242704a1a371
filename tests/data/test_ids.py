from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from wrapfs import Dataset, InputError, load_dataset
from wrapfs.data.new_rows import read_new_rows

pytestmark = pytest.mark.usefixtures("project")

RANDOM = np.random.RandomState(0)
X = RANDOM.rand(200, 2)
Y = RANDOM.randint(2, size=(200, 2))
NUMBERS = {
    "sorted": np.arange(200),
    "shuffled": 5001 + RANDOM.permutation(200),
    "with gaps": RANDOM.choice(600, 200, replace=False),
    "partly missing": np.r_[RANDOM.permutation(160), [np.nan] * 40],
    "counted twice": np.r_[1:141, 1:61],
}


def load_as(kind, values, **options):
    frame = pd.DataFrame(values, columns=["f1", "f2", "f3"])
    if kind in ("array", "sparse", "frame"):
        given = {"array": values, "sparse": sparse.csr_matrix(values), "frame": frame}
        return Dataset(given[kind], Y, **options)
    path = Path(f"a.{kind}")
    table = frame.assign(p=Y[:, 0], q=Y[:, 1])
    if kind == "npz":
        np.savez(path, X=values, Y=Y)
    elif kind == "svm":
        dump_svmlight_file(values, Y, str(path), multilabel=True, zero_based=False)
    else:
        header = "".join(f"@attribute {name} numeric\n" for name in table)
        rows = table.to_csv(index=False, header=kind == "csv")
        path.write_text(rows if kind == "csv" else f"@relation a\n{header}@data\n{rows}")
        options["labels"] = -2
    return load_dataset(path, **options)


@pytest.mark.parametrize(
    "kind, order",
    [("csv", order) for order in NUMBERS]
    + [(kind, "shuffled") for kind in ("array", "sparse", "frame", "arff", "npz", "svm")],
)
def test_a_running_number_is_left_out_unless_it_is_kept(kind, order):
    values = np.c_[X[:, 0], NUMBERS[order], X[:, 1]]
    data = load_as(kind, values)
    assert data.feature_names == ("f1", "f3")
    assert abs(data.X - X).max() < 1e-12
    assert data.columns[1].role == "id"
    assert [note.subject for note in data.notes if note.code == "id-left-out"] == ["f2"]
    assert replace(data, name="again").notes == data.notes
    assert replace(load_as(kind, values, keep=["f2"]), name="again").X.shape[1] == 3


def test_a_name_tells_an_id_from_a_year_or_a_measurement():
    scattered = RANDOM.choice(10**8, 200)
    years = np.arange(1820, 2020)
    frame = pd.DataFrame(
        {"RecordID": scattered, "price": scattered, "id": years, "t": years, "year": years},
    ).assign(sample_no=[f"{number:03}" for number in range(200)])
    assert Dataset(frame, Y).feature_names == ("price", "year")


def test_ranks_stay():
    assert Dataset(RANDOM.rand(200, 6).argsort(axis=0), Y).X.shape[1] == 6


def test_ids_are_carried_into_predictions_as_written():
    load_as("csv", np.c_[NUMBERS["sorted"], X])
    data = load_dataset("a.csv", labels=-2)
    Path("new.csv").write_text("f1,f2,f3\nNA,1,2\n007,3,4\n")
    rows = read_new_rows(Path("new.csv"), data, {})
    assert rows.kept == {"f1": ["NA", "007"]}
    assert rows.X.tolist() == [[1, 2], [3, 4]]


def test_a_matrix_of_new_rows_may_have_the_id():
    data = load_as("npz", np.c_[NUMBERS["sorted"], X])
    np.savez("new.npz", X=[[900, 1, 2]])
    rows = read_new_rows(Path("new.npz"), data, {})
    assert (rows.kept, rows.X.tolist()) == ({"f1": ["900"]}, [[1, 2]])


@pytest.mark.parametrize("kind", ["array", "frame", "csv", "arff"])
def test_keep_must_name_a_feature(kind):
    with pytest.raises(InputError, match="unknown column 'f9'"):
        load_as(kind, np.c_[X, X[:, 0]], keep=["f9"])
    with pytest.raises(InputError, match="'keep' to name features"):
        load_as(kind, np.c_[X, X[:, 0]], keep=["f1"], ignore=["f1"])


def test_labels_that_are_not_predicted_are_no_features():
    assert load_dataset("emotions", labels=["happy-pleased"]).X.shape[1] == 72
    kept = load_dataset("emotions", labels=["happy-pleased"], keep=["sad-lonely"])
    assert kept.feature_names[72:] == ("sad-lonely",)
    Path("a.csv").write_text("x,p,q\n1,0,1\n2,1,0\n")
    Path("b.csv").write_text("p,q\n0,1\n1,0\n")
    assert load_dataset("a.csv", label_file="b.csv", labels=["p"]).feature_names == ("x",)
