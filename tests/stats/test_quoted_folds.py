"""Scores by fold in a CSV file get the paired t-test."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wrapfs
from tests.generated import ladder, write_run

SCORES = pd.DataFrame(
    np.random.default_rng(0).normal([0.2, 0.23], 0.02, (10, 2)), columns=["a", "b"]
)


def analysed(*others, **columns):
    long = SCORES.assign(**columns).melt(list(columns), var_name="method", value_name="one_error")
    long.assign(dataset="mine", convention="standard").to_csv("t.csv", index=False)
    return wrapfs.load_results("t.csv", *others).stats("one_error", "a")


@pytest.mark.parametrize(
    ("columns", "k"),
    [
        ({"fold": range(10)}, 10),
        ({"repeat": [1] * 5 + [2] * 5, "fold": [1, 2, 3, 4, 5] * 2}, 5),
        ({"repeat": [1] * 5 + [2] * 5, "fold": range(10)}, 5),
    ],
)
def test_the_correction_takes_its_ratio_from_the_number_of_folds(project, columns, k):
    result = analysed(**columns)
    gains = SCORES["b"] - SCORES["a"]
    t = gains.mean() / np.sqrt((1 / 10 + 1 / (k - 1)) * gains.var())
    (test,) = result["paired_tests"]
    assert (test["gain"], test["p"]) == pytest.approx((gains.mean(), 2 * stats.t.sf(abs(t), 9)))
    assert (result["bayesian"], result["rope"]) == ([], None)


def test_a_wide_table_of_folds_is_tested_too(project, cli):
    SCORES.rename(index="Fold {}".format).to_csv("one_error.csv", index_label="dataset")
    assert "corrected paired t-test" in cli("stats", "one_error.csv").stdout


def test_repeats_alone_get_no_test_and_say_why(project):
    result = analysed(seed=range(10))
    assert not result["paired_tests"]
    assert any("without folds" in note for note in result["notes"])


def test_quoted_folds_are_not_paired_with_a_run(project):
    write_run("r", ladder(["ours"], ["mine"]))
    tests = analysed("r", repeat=[0] * 5 + [1] * 5, fold=[0, 1, 2, 3, 4] * 2)["paired_tests"]
    assert [test["method"] for test in tests] == ["b (quoted)"]
