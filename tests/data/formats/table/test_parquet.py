import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from wrapfs.data.formats.table import parquet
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
