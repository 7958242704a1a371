"""From pooled scores to one table of methods by data sets for each metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from wrapfs.errors import InputError, unknown
from wrapfs.metrics import HIERARCHICAL, METRICS, Metric
from wrapfs.results.pool import QUOTED, Pool
from wrapfs.results.read import metric_name

_PAIR = ["dataset", "method"]


@dataclass(frozen=True, eq=False)
class MetricTable:
    metric: Metric
    convention: str
    means: pd.DataFrame  # methods by data sets; NaN where a cell is missing
    stds: pd.DataFrame
    per_fold: pd.DataFrame  # selectors are averaged over their budgets
    per_budget: pd.DataFrame  # the scores that all of this was made from
    references: list[str]
    notes: list[str]


def metric_tables(
    pool: Pool,
    metrics: Sequence[str] = (),
    methods: Sequence[str] = (),
    convention: str | None = None,
    directions: Mapping[str, bool] | None = None,
) -> list[MetricTable]:
    """`directions` says, for each metric that wrapfs does not know, whether higher is better."""
    if pool.scores.empty:
        raise InputError("found no benchmark scores; an analysis run counts only if it is named")
    scores = pool.scores
    if methods:
        wanted = dict.fromkeys(
            find_method(name, list(scores["method"].unique())) for name in methods
        )
        scores = pd.concat(scores[scores["method"] == name] for name in wanted)
    present = list(scores["metric"].unique())
    for name in metrics:
        if metric_name(name) not in present:
            raise InputError(f"in these results, {unknown('metric', name, present)}")
    names = [*map(metric_name, metrics)] or [*(m for m in METRICS if m in present), *present]
    found = [
        _table(_metric(name, directions or {}), scores[scores["metric"] == name], convention)
        for name in dict.fromkeys(names)
    ]
    if not any(found):
        raise InputError(f"none of these scores is under the {convention} convention")
    return [table for table in found if table]


def find_method(name: str, known: Sequence[str]) -> str:
    for candidate in (name, name + QUOTED):
        if candidate in known:
            return candidate
    raise InputError(f"in these results, {unknown('method', name, known)}")


def _metric(name: str, directions: Mapping[str, bool]) -> Metric:
    if name in METRICS:
        if directions.get(name, METRICS[name].higher_is_better) != METRICS[name].higher_is_better:
            raise InputError(f"the direction of {name} is fixed: {METRICS[name].heading}")
        return METRICS[name]
    if name not in directions:
        raise InputError(
            f"is a higher or a lower {name!r} better? Say so with --higher-is-better {name} or "
            f"--lower-is-better {name}. The metrics that wrapfs knows are {', '.join(METRICS)}"
        )
    return Metric(name, name, directions[name], "")


def _table(metric: Metric, scores: pd.DataFrame, convention: str | None) -> MetricTable | None:
    notes: list[str] = []
    stated = set(scores["convention"]) - {""}
    if metric.task == HIERARCHICAL:
        convention = None  # there is only one
    convention = convention or ("paper" if stated == {"paper"} else "standard")
    usable = scores["convention"].isin([convention, ""])
    for source in set(scores["source"]) - set(scores["source"][usable]):
        other = "paper" if convention == "standard" else "standard"
        notes.append(f"{source} is left out: its figures need --convention {other}.")
    if not usable.any():
        return None
    scores = scores[usable]
    if stated and metric.task != HIERARCHICAL:
        for source in scores["source"][scores["convention"] == ""].unique():
            notes.append(f"{source} states no convention, and is taken to follow {convention}.")
    for dataset, hashes in scores[scores["data"] != ""].groupby("dataset")["data"]:
        if hashes.nunique() > 1:
            notes.append(f"The runs on {dataset} did not all use the same data.")
    methods, datasets = scores["method"].unique(), scores["dataset"].unique()
    per_fold = (
        _on_shared_budgets(scores, notes)
        .groupby([*_PAIR, "repeat", "fold", "folds"], dropna=False, sort=False)
        .agg(
            value=("value", "mean"),
            std=("std", "first"),
            count=("value", "size"),
            test_share=("test_share", "first"),
        )
        .reset_index()
    )
    cells = per_fold.groupby(["method", "dataset"])
    # A quoted deviation describes one budget, and says nothing about a mean over several.
    spread = cells["value"].std().fillna(cells["std"].first().where(cells["count"].max() == 1))
    means, stds = (
        values.unstack().reindex(index=methods, columns=datasets)
        for values in (cells["value"].mean(), spread)
    )
    references = list(scores["method"][scores["reference"].astype(bool)].unique())
    shown = convention if stated else "unstated"
    return MetricTable(metric, shown, means, stds, per_fold, scores, references, notes)


def _on_shared_budgets(scores: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Means over different budgets cannot be compared, so keep those that every rival has."""
    keep, rivals = pd.Series(True, scores.index), scores[~scores["reference"].astype(bool)]
    for dataset, rows in rivals.dropna(subset="n_features").groupby("dataset"):
        counts = rows.groupby("n_features")["method"].nunique()
        shared = counts.index[counts == rows["method"].nunique()]
        if len(shared) < len(counts):
            listed = ", ".join(map(str, shared)) or "there are none"
            notes.append(f"On {dataset}, only the budgets that all methods share count: {listed}.")
            keep[rows.index] = rows["n_features"].isin(shared).to_numpy(bool)
    return scores[keep]
