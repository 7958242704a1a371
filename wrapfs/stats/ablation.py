"""Ablations: each variant of a method as its difference from the full method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from scipy import stats

from wrapfs.results.manifest import Manifest
from wrapfs.results.metric_table import MetricTable
from wrapfs.results.run import PAIR
from wrapfs.stats.paired import paired_tests

_REDUCED_FROM = {"wrap-degenerate": "wrap"}  # each is the other method with a part removed


def families(manifest: Manifest) -> list[list[str]]:
    """Return the run's groups of variants, each with its full method first."""
    methods = {
        name: record
        for name, record in manifest.methods.items()
        if not (record.sweep or record.reference or record.as_published)
    }
    is_convergence_study = all(entry.get("trace") for entry in manifest.config.methods or [{}])
    all_are_variants = manifest.role == "analysis" and not is_convergence_study
    alike: dict[tuple[str, str], list[str]] = {}
    for name in sorted(methods, key=lambda name: methods[name].method in _REDUCED_FROM):
        record = methods[name]
        source = record.method or record.class_ or name
        family = "" if all_are_variants else _REDUCED_FROM.get(source, source)
        alike.setdefault((record.protocol, family), []).append(name)
    return [names for names in alike.values() if len(names) > 1]


@dataclass(frozen=True, eq=False)
class Ablation:
    """A full method and its variants, compared by one metric. `table` holds no other method."""

    table: MetricTable
    full: str
    alpha: float

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Return each variant's difference from the full method on each data set, with tests.

        `margin` is half of the paired test's interval. `paired` and `corrected` are 1 where that
        test finds the variant better, -1 worse, 0 neither, and NaN with a single fold.
        """
        per_fold = self.table.per_fold
        full = per_fold[per_fold["method"] == self.full]
        others = per_fold[per_fold["method"] != self.full]
        pairs = others.merge(full, on=["dataset", "repeat", "fold"], suffixes=("", "_full"))
        pairs["difference"] = pairs["value"] - pairs["value_full"]
        cells = pairs.groupby(PAIR, sort=False)["difference"].agg(["mean", "sem", "count"])
        cells["margin"] = cells["sem"] * stats.t.isf(self.alpha / 2, cells["count"] - 1)
        tests = paired_tests(per_fold, self.full, self.table.metric.higher_is_better)
        outcomes = {
            (t.dataset, t.method): [self._outcome(t.gain, p) for p in (t.p, t.corrected_p)]
            for t in tests
        }
        rows = [outcomes.get(cell, [math.nan, math.nan]) for cell in cells.index]
        return cells.join(pd.DataFrame(rows, cells.index, ["paired", "corrected"], float))

    def _outcome(self, gain_of_full: float, p: float) -> int:
        if p >= self.alpha:
            return 0
        return -1 if gain_of_full > 0 else 1


def variants_of(ablations: Sequence[Ablation]) -> list[str]:
    names = dict.fromkeys(name for a in ablations for name in a.table.means.index)
    return [name for name in names if name != ablations[0].full]


def datasets_of(ablations: Sequence[Ablation]) -> list[str]:
    return list(dict.fromkeys(name for a in ablations for name in a.table.means.columns))
