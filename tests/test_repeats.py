import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from wrapfs.errors import InputError
from wrapfs.repeats import fit_groups

REPEATED = np.random.default_rng(0).random((3, 8))[[0, 1, 0, 2]]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_equal_rows_form_the_groups_unless_some_are_given(form):
    assert fit_groups(form(REPEATED), None).tolist() == [0, 1, 0, 2]


@pytest.mark.parametrize(
    "groups",
    [
        ["b", "a", "a", "b"],
        [7, -1, -1, 7],
        [1, "1", "1", 1],
        [[0.5], [0.25], [0.25], [0.5]],
        pd.Series(["b", "a", "a", "b"], index=[3, 2, 1, 0], dtype="category"),
        pd.to_datetime(["2020-01-02", "2020-01-01", "2020-01-01", "2020-01-02"]),
    ],
)
def test_given_groups_of_any_type_are_numbered_as_they_occur(groups):
    assert fit_groups(REPEATED, groups).tolist() == [0, 1, 1, 0]


def test_there_are_no_groups_if_every_row_is_alone():
    assert fit_groups(np.eye(4), None) is None
    assert fit_groups(REPEATED, np.arange(4)) is None


def test_a_single_group_cannot_be_held_out():
    assert fit_groups(REPEATED, ["a"] * 4).tolist() == [0, 1, 0, 2]
    assert fit_groups(np.ones((4, 2)), None) is None


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("n_features", [1, 3, 6, 9])
def test_rows_of_a_few_binary_features_are_equal_by_chance(form, n_features):
    X = np.random.default_rng(0).integers(2, size=(300, n_features))
    assert fit_groups(form(X), None) is None


@pytest.mark.parametrize("rows", [np.arange(200) % 100, np.arange(200) // 2])
def test_copies_are_found_in_any_order(rows):
    X = np.random.default_rng(0).integers(2, size=(100, 30))
    assert fit_groups(X[rows], None).tolist() == rows.tolist()


def test_a_common_value_is_no_group_among_true_copies():
    X = np.vstack([np.zeros((30, 8)), np.random.default_rng(0).random((50, 8)).repeat(2, axis=0)])
    assert np.bincount(fit_groups(X, None)).tolist() == [1] * 30 + [2] * 50


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_a_missing_group_is_refused(missing):
    with pytest.raises(InputError, match="found none at index 2"):
        fit_groups(REPEATED, ["a", "a", missing, "b"])


def test_groups_of_another_length_are_refused():
    with pytest.raises(InputError, match=r"each of the 4 rows, found shape \(3,\)"):
        fit_groups(REPEATED, [1, 1, 2])
