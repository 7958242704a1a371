from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from wrapfs.data.formats.table import parquet
from wrapfs.data.formats.table.sheet import read_delimited
from wrapfs.data.load import load_dataset
from wrapfs.errors import InputError

Y = [[1, 0], [0, 0], [1, 1]]


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_BATCH_ROWS", 2)

    def load(columns, index=None, **options):
        pd.DataFrame(columns, index).to_parquet(tmp_path / "a.parquet")
        return load_dataset(tmp_path / "a.parquet", **options)

    return load


def test_every_digit_and_every_gap_is_kept(load):
    columns = {
        "double": [0.1 + 0.2, np.nan, 1e-300],
        "single": np.array([0.1, 1.234, 3], np.float32),
        "whole": pd.array([2**53, None, -1], "Int64"),
        "colour": pd.Categorical(["red;\n'a'", None, 'grün "b"']),
        "p": [True, False, True],
        "q": pd.Categorical([0, 0, 1]),
    }
    data = load(columns, labels=-2)
    expected = [columns["double"], columns["single"], [2**53, np.nan, -1]]
    expected += [[0, 0, 1], [1, 0, 0], [0, 1, 0]]
    assert_array_equal(data.X.T, expected)
    assert data.y.tolist() == Y


@pytest.mark.parametrize("lists", [Y, [["a, b"], [], ["it's", "a, b"]], [[3], [], [3, 12]]])
def test_a_column_of_lists(load, lists):
    assert load({"x": [1, 2, 4], "tags": lists}, labels="tags").y.tolist() == Y


def test_a_stored_index_comes_first_or_is_left_out(load):
    columns = {"x": [1, 2, 4], "p": [1, 0, 1], "q": [0, 0, 1]}
    assert load(columns, [7, 3, 7], labels=-2).feature_names == ("x",)
    named = pd.Index([7, 3, 9], name="site")
    assert load(columns, named, labels=-2).feature_names == ("site", "x")


def test_its_names_are_the_header_whatever_they_look_like(load):
    data = load({"400.5": [1, 2, 4], "410.5": [0, 1, 3], "7": [1, 0, 1]}, labels=-1)
    assert (data.feature_names, len(data.y)) == (("400.5", "410.5"), 3)


def test_unknown_labels_are_refused_with_their_row(load):
    with pytest.raises(InputError, match=r"a\.parquet, row 2: the labels are missing"):
        load({"x": [1, 2, 4], "tags": [["a"], None, ["b"]]}, labels="tags")


def test_a_named_range_index_is_a_column(tmp_path):
    frame = pd.DataFrame({"x": [1, 2, 4]}, pd.RangeIndex(30, 0, -10, name="case"))
    frame.to_parquet(tmp_path / "a.parquet")
    sheet = read_delimited(tmp_path / "a.parquet")
    assert (sheet.header, sheet.column("case")) == (("case", "x"), ["30", "20", "10"])


def test_typed_cells_as_text(tmp_path):
    columns = {
        "id": pd.array([2**60 + 1, None], "Int64"),
        "when": pd.to_datetime(["2024-03-01 00:00", "2024-03-02 08:30"]),
        "code": [b"a", None],
        "size": [2.0, 0.25],
    }
    pd.DataFrame(columns).to_parquet(tmp_path / "a.parquet")
    assert list(map(read_delimited(tmp_path / "a.parquet").column, columns)) == [
        [str(2**60 + 1), ""],
        ["2024-03-01", "2024-03-02 08:30:00"],
        ["a", ""],
        ["2", "0.25"],
    ]


def test_a_folder_of_parts_is_one_table(project):
    for number, kind in ((10, "b"), (2, "a%20b"), (1, "a%20b")):
        folder = Path("parts", f"kind={kind}")
        folder.mkdir(parents=True, exist_ok=True)
        pd.DataFrame({"x": [number + 0.5]}).to_parquet(folder / f"part.{number}.parquet")
    Path("parts/_SUCCESS").touch()
    data = load_dataset("parts", target="kind")
    assert (data.X.tolist(), data.y.tolist()) == ([[1.5], [2.5], [10.5]], ["a b", "a b", "b"])
    pd.DataFrame({"z": [1]}).to_parquet(folder / "other.parquet")
    with pytest.raises(InputError, match=r"expected the columns of .*other\.parquet"):
        load_dataset("parts", target="kind")


def test_a_duration_is_a_number_in_its_stored_unit(load):
    stay = np.array([60, "NaT", 5], "timedelta64[ms]")
    assert_array_equal(load({"stay": stay, "c": list("aba")}, target="c").X.T, [[60, np.nan, 5]])
