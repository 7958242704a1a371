"""Tests on the ranks of k methods over n data sets, after Demsar (JMLR 7, 2006)."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import pandas as pd
from scipy import stats

from wrapfs.results.files import PRECISION

Ranks = Mapping[str, float]


@dataclass(frozen=True)
class Friedman:
    chi2: float
    F: float  # infinite if every data set gives the same strict ranking
    p: float
    critical: float


@dataclass(frozen=True)
class HolmStep:
    method: str
    z: float  # negative where the control ranks better
    p: float  # two-sided
    threshold: float
    significant: bool


def mean_ranks(scores: pd.DataFrame, higher_is_better: bool) -> dict[str, float]:
    """Return the mean ranks, best first, from a frame of methods by data sets.

    Tied methods share their ranks, and a missing score ranks last.
    """
    ranks = scores.apply(rank_scores, higher_is_better=higher_is_better)
    return ranks.mean(axis=1).sort_values(kind="stable").to_dict()


def rank_scores(scores: pd.Series, higher_is_better: bool) -> pd.Series:
    """Rank unrounded scores. Every rank, and every mark for the best in a table, comes from it."""
    return _levels(scores).rank(ascending=not higher_is_better, na_option="bottom")


def _levels(scores: pd.Series) -> pd.Series:
    """Number the distinct scores. Scores within the precision of scores.csv count as equal."""
    ordered = scores.dropna().sort_values()
    return (ordered.diff() > PRECISION * ordered.abs()).cumsum().reindex(scores.index)


def friedman(ranks: Ranks, n: int, alpha: float) -> Friedman:
    """Compute Friedman's statistic, with no correction for ties, and Iman and Davenport's F."""
    k = len(ranks)
    chi2 = 12 * n / (k * (k + 1)) * sum((rank - (k + 1) / 2) ** 2 for rank in ranks.values())
    distribution = stats.f(k - 1, (k - 1) * (n - 1))
    denominator = n * (k - 1) - chi2
    if denominator < 1e-9:  # F is infinite, but the chance of such agreement is known exactly
        F = math.inf
        p = math.exp(-(n - 1) * math.lgamma(k + 1))
    else:
        F = (n - 1) * chi2 / denominator
        p = float(distribution.sf(F))
    return Friedman(chi2, F, p, float(distribution.isf(alpha)))


def _standard_error(k: int, n: int) -> float:
    return math.sqrt(k * (k + 1) / (6 * n))


def n_comparisons(k: int, picked: bool) -> int:
    """Count the comparisons that tests of a control among k methods must allow for.

    A control that was `picked` for its scores could have been any method, so all pairs count.
    """
    return math.comb(k, 2) if picked else k - 1


def holm(ranks: Ranks, control: str, n: int, alpha: float, picked: bool = False) -> list[HolmStep]:
    """Test the control against each other method, in order of rising p."""
    error = _standard_error(len(ranks), n)
    z = {name: (ranks[control] - rank) / error for name, rank in ranks.items() if name != control}
    rising = sorted(z, key=lambda name: -abs(z[name]))
    p = {name: float(2 * stats.norm.sf(abs(z[name]))) for name in rising}
    return [
        HolmStep(name, z[name], p[name], threshold, significant)
        for name, threshold, significant in step_down(p, alpha, picked)
    ]


def step_down(
    p: Mapping[str, float], alpha: float, picked: bool = False
) -> Iterator[tuple[str, float, bool]]:
    """Yield each name by rising p, with Holm's threshold and whether its test is significant.

    After the first p that misses its threshold, none is significant.
    """
    significant = True
    for done, name in enumerate(sorted(p, key=p.__getitem__)):
        threshold = alpha / (n_comparisons(len(p) + 1, picked) - done)
        significant = significant and p[name] < threshold
        yield name, threshold, significant


@cache
def nemenyi_cd(k: int, n: int, alpha: float) -> float:
    q = stats.studentized_range.ppf(1 - alpha, k, math.inf) / math.sqrt(2)
    return float(q * _standard_error(k, n))


def bonferroni_dunn_cd(k: int, n: int, alpha: float, picked: bool = False) -> float:
    return float(stats.norm.isf(alpha / (2 * n_comparisons(k, picked))) * _standard_error(k, n))


def groups(ranks: Ranks, cd: float) -> list[list[str]]:
    """Return the longest runs of methods, in rank order, whose ranks differ by less than `cd`."""
    ordered = sorted(ranks, key=ranks.__getitem__)
    found: list[list[str]] = []
    for first, name in enumerate(ordered):
        run = [other for other in ordered[first:] if ranks[other] - ranks[name] < cd]
        if not found or run[-1] != found[-1][-1]:
            found.append(run)
    return found
