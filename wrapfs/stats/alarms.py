"""Find scores that are too perfect to believe, or no better than ignoring the features."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd

from wrapfs.data.target import CLASSES, LABEL_SETS
from wrapfs.metrics import METRICS
from wrapfs.notes import Note
from wrapfs.results.manifest import DataRecord
from wrapfs.results.metric_table import MetricTable
from wrapfs.results.pool import Pool
from wrapfs.results.run import PAIR
from wrapfs.stats.paired import paired_tests

TOO_PERFECT = "too-perfect"
NO_BETTER = "no-better-than-baseline"
BASELINES = {LABEL_SETS: "the labels' frequencies", CLASSES: "the most frequent class"}

_PERFECT = 0.9995  # prints as 1.000
# A loss is no sign of a leak: with many rare labels, honest ones lie near 0.
_TELLING_METRICS = ["average_precision", "macro_auc", "accuracy"]


@dataclass(frozen=True)
class Alarm:
    code: str
    dataset: str
    method: str
    finding: str  # what the sentence says of the method

    @property
    def note(self) -> Note:
        return Note(self.code, f"On {self.dataset}, {self.method} {self.finding}", self.dataset)


def perfect_scores(pool: Pool) -> pd.DataFrame:
    """Return the protocol, data set, method and metric of each of our means that prints as 1."""
    scores = pool.scores[pool.scores["metric"].isin(_TELLING_METRICS) & ~pool.scores["quoted"]]
    scores = scores[scores["convention"] == "standard"]
    means = scores.groupby(["protocol", *PAIR, "metric"], sort=False)["value"].mean()
    return means[means >= _PERFECT].index.to_frame(index=False)


def too_perfect(table: MetricTable, perfect: pd.DataFrame) -> Iterator[Alarm]:
    """Yield an alarm for each data set on which one of the table's runs has a `perfect` score.

    A leak spoils every metric, so that score may be of another metric than the table's.
    """
    shown = perfect["dataset"].isin(table.means.columns) & perfect["method"].isin(table.means.index)
    own = perfect[shown & (perfect["protocol"] == table.protocol.name)].drop_duplicates("dataset")
    for _, dataset, method, metric in own.itertuples(index=False):
        finding = (
            f"scores 1.000 ({METRICS[metric].title}), which is too perfect to believe. Look for a "
            "column that gives the answer away, or for rows that belong together."
        )
        yield Alarm(TOO_PERFECT, dataset, method, finding)


def no_better(
    table: MetricTable, pool: Pool, ranks: Mapping[str, float], alpha: float, paired: str
) -> Iterator[Alarm]:
    """Yield an alarm for each data set on which the winner does not beat the constant predictor.

    The winner is the best ranked of the methods that were run there, or else the best scoring.
    """
    higher_is_better = table.metric.higher_is_better
    ours = table.per_fold[table.per_fold["folds"] != ""]
    origins = table.per_budget.drop_duplicates(PAIR).set_index(PAIR)
    manifests = {str(folder): run.manifest for folder, run in pool.runs.items()}
    for dataset, rows in ours.groupby("dataset", sort=False):
        means = rows.groupby("method")["value"].mean().sort_values(ascending=not higher_is_better)
        winner = next((name for name in ranks if name in means), means.index[0])
        own = rows[rows["method"] == winner]
        origin = origins.loc[dataset, winner]
        data = manifests[origin["source"]].datasets[origin["saved_as"]]
        constant = _baseline_rows(table, data, own)
        if constant.empty:
            continue
        baseline = constant["value"].mean()
        is_ahead = (means[winner] - baseline) * (1 if higher_is_better else -1) > 0
        tests = paired_tests(pd.concat([own, constant]), winner, higher_is_better)
        level = 2 * alpha / len(means)  # one-sided, and any of the methods could have won
        if is_ahead and all(test.outcome(level, paired) > 0 for test in tests):
            continue
        finding = (
            f"does not {'significantly ' if is_ahead else ''}beat "
            f"{BASELINES[table.protocol.data_kind]} ({table.metric.heading}: {means[winner]:.3f} "
            f"against {baseline:.3f}), so this metric does not show that it learns anything."
        )
        yield Alarm(NO_BETTER, dataset, winner, finding)


def _baseline_rows(table: MetricTable, data: DataRecord, own: pd.DataFrame) -> pd.DataFrame:
    """Return a method's rows of `per_fold` with the constant predictor's scores, if it has any."""
    values = (data.baseline or {}).get(table.convention, {}).get(table.metric.name, [])
    folds = [(fold.repeat, fold.fold) for fold in data.folds]
    by_fold = dict(zip(folds, values, strict=False))
    scores = [by_fold.get(fold) for fold in zip(own["repeat"], own["fold"], strict=True)]
    return own.assign(method="", value=pd.Series(scores, own.index, float)).dropna(subset="value")
