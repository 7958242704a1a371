"""From pooled scores to one table of methods by data sets for each metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from wrapfs.errors import InputError, unknown
from wrapfs.metrics import HIERARCHICAL, METRICS, Metric
from wrapfs.results.pool import QUOTED, Pool
from wrapfs.results.run import PAIR
from wrapfs.results.score_file import metric_name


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


def controls_for(
    tables: Sequence[MetricTable], given: Sequence[str], pool: Pool
) -> list[str | None]:
    """For each table, the one of the `given` methods that it has; failing that, the first."""
    rivals = [[name for name in t.means.index if name not in t.references] for t in tables]
    known = list(dict.fromkeys(name for some in rivals for name in some))
    others = [*pool.scores["method"].unique()] if len(given) > 1 else []  # of the other task
    names = list(dict.fromkeys(find_method(name, [*known, *others]) for name in given))
    found = [[name for name in names if name in some] for some in rivals]
    for first, second, *_ in (some for some in found if len(some) > 1):
        raise InputError(f"a test has one control, but both {first} and {second} are given")
    return [next(iter(some or names), None) for some in found]


def find_method(name: str, known: Sequence[str]) -> str:
    for fold in (str, str.casefold):
        for candidate in (name, name + QUOTED):
            if found := [method for method in known if fold(method) == fold(candidate)]:
                return found[0]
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
    for dataset, runs in scores[scores["data"] != ""].groupby("dataset"):
        if runs["data"].nunique() > 1:
            notes.append(f"The runs on {dataset} did not all use the same data.")
        if metric.task == HIERARCHICAL and runs["judge"].nunique() > 1:
            notes.append(f"The selectors on {dataset} were not all judged by the same classifier.")
    methods, datasets = scores["method"].unique(), scores["dataset"].unique()
    scores = scores.dropna(subset="value")
    per_fold = (
        _on_shared_budgets(scores, notes)
        .groupby([*PAIR, "repeat", "fold", "folds"], dropna=False, sort=False)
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
    """Means over different budgets cannot be compared, so all rivals use one set of them.

    It is the set that our own runs share. A method that lacks one of those has no score.
    """
    keep, rivals = pd.Series(True, scores.index), scores[~scores["reference"].astype(bool)]
    for dataset, rows in rivals.dropna(subset="n_features").groupby("dataset"):
        budgets = {name: set(own["n_features"]) for name, own in rows.groupby("method", sort=False)}
        setters = [budgets[m] for m in rows["method"][rows["data"] != ""].unique()]
        setters = setters or list(budgets.values())
        shared = set.intersection(*setters) or setters[0]
        if any(own != shared for own in budgets.values()):
            listed = ", ".join(map(str, sorted(shared)))
            notes.append(f"On {dataset}, methods are compared at these budgets only: {listed}.")
            whole = rows["method"].isin([name for name, own in budgets.items() if own >= shared])
            keep[rows.index] = (whole & rows["n_features"].isin(shared)).to_numpy(bool)
    return scores[keep]
