"""Paired t-tests over the folds of one data set."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from wrapfs.arrays import Array
from wrapfs.results.files import PRECISION

TEST_NAMES = {"corrected": "corrected paired t-test", "plain": "plain paired t-test"}


@dataclass(frozen=True)
class PairedTest:
    dataset: str
    method: str
    gain: float  # of the control over the method; positive is better
    plain_p: float
    corrected_p: float

    def p(self, paired: str) -> float:
        return self.corrected_p if paired == "corrected" else self.plain_p

    def outcome(self, alpha: float, paired: str) -> int:
        """Return 1 if the control wins, -1 if it loses, and 0 for a tie."""
        return int(np.sign(self.gain)) if self.p(paired) < alpha else 0


def t_test(differences: Array, test_share: float = 0.0) -> float:
    """Return the two-sided p of a paired t-test.

    Given `test_share`, the test rows over the training rows, it is Nadeau and Bengio's corrected p.
    """
    n = len(differences)
    mean = differences.mean()
    if np.ptp(differences) < PRECISION:
        return 1.0 if abs(mean) < PRECISION else 0.0
    t = mean / math.sqrt((1 / n + test_share) * differences.var(ddof=1))
    return float(2 * special.stdtr(n - 1, -abs(t)))


def with_quoted_folds(per_fold: pd.DataFrame) -> pd.DataFrame:
    """Fill in `folds` and `test_share` for quoted scores that are given by fold.

    They are taken for k-fold cross-validation. Methods are paired if they list the same folds.
    """
    quoted = per_fold[(per_fold["folds"] == "") & per_fold["fold"].notna()]
    filled = per_fold.copy()
    for _, rows in quoted.groupby(["dataset", "method"]):
        # Folds may be numbered on through the repeats, so count those of one repeat.
        k = rows.groupby("repeat", dropna=False).size().max()
        if k > 1:
            listed = sorted(map(str, zip(rows["repeat"], rows["fold"], strict=True)))
            filled.loc[rows.index, ["folds", "test_share"]] = f"quoted {listed}", 1 / (k - 1)
    return filled


def paired_tests(per_fold: pd.DataFrame, control: str, higher_is_better: bool) -> list[PairedTest]:
    """Test the control against each method, on each data set where both had the same folds."""
    ours = per_fold[per_fold["folds"] != ""]
    pairs = ours[ours["method"] != control].merge(
        ours[ours["method"] == control],
        on=["dataset", "folds", "repeat", "fold"],
        suffixes=("", "_0"),
    )
    scores = pairs[["value_0", "value"]].to_numpy(float)
    test_shares = pairs["test_share"].to_numpy()
    rows_of: dict[tuple[str, str], list[int]] = {}
    for row, pair in enumerate(zip(pairs["dataset"], pairs["method"], strict=True)):
        rows_of.setdefault(pair, []).append(row)
    tests = []
    for (dataset, method), rows in rows_of.items():
        gains = (scores[rows, 0] - scores[rows, 1]) * (1 if higher_is_better else -1)
        if len(gains) > 1:
            # Scores are saved to a relative precision, and a user's metric may have any scale.
            scale = abs(scores[rows]).max() or 1.0
            p = t_test(gains / scale)
            corrected = t_test(gains / scale, test_shares[rows[0]])
            tests.append(PairedTest(dataset, method, float(gains.mean()), p, corrected))
    return tests


def tally(tests: Iterable[PairedTest], alpha: float, paired: str) -> tuple[int, int, int]:
    """Count the control's wins, ties and losses."""
    outcomes = [test.outcome(alpha, paired) for test in tests]
    return outcomes.count(1), outcomes.count(0), outcomes.count(-1)
