"""From pooled scores to one table of methods by data sets for each metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from wrapfs.errors import InputError, unknown
from wrapfs.metrics import TIME_METRICS, Metric
from wrapfs.protocols.descriptions import DESCRIPTIONS, Description, known_metrics, protocol_named
from wrapfs.results.pool import Pool
from wrapfs.results.quoted import QUOTED
from wrapfs.results.quoted.headings import known_metric, metric_name
from wrapfs.results.run import PAIR


@dataclass(frozen=True, eq=False)
class MetricTable:
    protocol: Description
    metric: Metric
    convention: str
    means: pd.DataFrame  # methods by data sets; NaN where a cell is missing
    stds: pd.DataFrame
    per_fold: pd.DataFrame  # selectors are averaged over their budgets
    per_budget: pd.DataFrame  # the scores that all of this was made from
    references: list[str]
    notes: list[str]

    @property
    def key(self) -> str:
        return self.protocol.key(self.metric.name)

    @property
    def heading(self) -> str:
        return self.protocol.titled(self.metric.heading)

    @property
    def rivals(self) -> list[str]:
        return [name for name in self.means.index if name not in self.references]


def metric_tables(
    pool: Pool,
    metrics: Sequence[str] = (),
    methods: Sequence[str] = (),
    convention: str | None = None,
    directions: Mapping[str, bool] | None = None,
    protocol: str | None = None,
) -> list[MetricTable]:
    """`directions` says, for each metric that wrapfs does not know, whether higher is better."""
    pool = pool.holding(metrics)
    failed = [task for run in pool.runs.values() for task in run.manifest.failed]
    if pool.scores.empty and failed:
        raise InputError(f"found no scores, as {failed[0].method} failed: {failed[0].cause}")
    if pool.scores.empty:
        raise InputError("found no benchmark scores; an analysis run counts only if it is named")
    scores = pool.scores
    if any(metric_name(name).rpartition("/")[2] in TIME_METRICS for name in metrics):
        scores = _with_times(pool)
    if protocol:
        present = list(scores["protocol"].unique())
        if protocol not in present:
            raise InputError(f"in these results, {unknown('protocol', protocol, present)}")
        scores = scores[scores["protocol"] == protocol]
    method_order = _configs_order(pool, scores)
    dataset_order = list(scores["dataset"].unique())
    if methods:
        known = list(scores["method"].unique())
        method_order = list(dict.fromkeys(find_method(name, known) for name in methods))
        scores = pd.concat(scores[scores["method"] == name] for name in method_order)
    tables = []
    for each, name in _wanted(scores, metrics):
        rows = scores[(scores["protocol"] == each.name) & (scores["metric"] == name)]
        tables.append(_table(each, _metric(pool, each, name, directions or {}), rows, convention))
    if not any(tables):
        raise InputError(f"none of these scores is under the {convention} convention")
    return [_in_order(table, method_order, dataset_order) for table in tables if table]


def _configs_order(pool: Pool, scores: pd.DataFrame) -> list[str]:
    """Of the methods. That of the scores differs if one has none on the first data set."""
    listed = {str(folder): list(run.manifest.methods) for folder, run in pool.runs.items()}
    order: list[str] = []
    for source, methods in scores.groupby("source", sort=False)["method"]:
        order += listed.get(source, list(methods.unique()))
    return list(dict.fromkeys(order))


def _in_order(table: MetricTable, methods: list[str], datasets: list[str]) -> MetricTable:
    rows = [name for name in methods if name in table.means.index]
    columns = [name for name in datasets if name in table.means.columns]
    return replace(table, means=table.means.loc[rows, columns], stds=table.stds.loc[rows, columns])


def _with_times(pool: Pool) -> pd.DataFrame:
    times = pool.times()
    if len(times):
        return pd.concat([pool.scores, times], ignore_index=True)
    if not pool.scores["metric"].isin(TIME_METRICS).any():
        raise InputError(
            "these results have no running times: those stay where a config was run, and "
            "imported methods have none"
        )
    return pool.scores


def _wanted(scores: pd.DataFrame, metrics: Sequence[str]) -> list[tuple[Description, str]]:
    """The protocols and metrics that are asked for, by name or as protocol/metric; else all."""
    pairs = scores[["protocol", "metric"]].drop_duplicates().itertuples(index=False)
    present = [(protocol_named(protocol), name) for protocol, name in pairs]
    usual = [
        (protocol, metric.name) for protocol in DESCRIPTIONS for metric in protocol.all_metrics
    ]
    present = list(dict.fromkeys([*(pair for pair in usual if pair in present), *present]))
    wanted = []
    for written in metrics:
        known = known_metric(written)
        found = [
            (protocol, name)
            for protocol, name in present
            if metric_name(written) in (name, metric_name(f"{protocol.name}/{name}"))
            or known == (protocol, protocol.metric(name))
        ]
        if not found:
            names = (name for _, name in present)
            raise InputError(f"in these results, {unknown('metric', written, names)}")
        wanted += found
    return list(dict.fromkeys(wanted)) or present


def find_method(name: str, known: Sequence[str]) -> str:
    for fold in (str, str.casefold):
        for candidate in (name, name + QUOTED):
            if found := [method for method in known if fold(method) == fold(candidate)]:
                return found[0]
    raise InputError(f"in these results, {unknown('method', name, known)}")


def _metric(pool: Pool, protocol: Description, name: str, directions: Mapping[str, bool]) -> Metric:
    own = [
        metric for run in pool.runs.values() for metric in run.own_metrics if metric.name == name
    ]
    if len({metric.higher_is_better for metric in own}) > 1:
        raise InputError(f"these runs disagree on whether a higher {name!r} is better")
    if metric := protocol.metric(name) or TIME_METRICS.get(name) or next(iter(own), None):
        if directions.get(name, metric.higher_is_better) != metric.higher_is_better:
            raise InputError(f"the direction of {name} is fixed: {metric.heading}")
        return metric
    if name not in directions:
        raise InputError(
            f"is a higher or a lower {name!r} better? Say so with --higher-is-better {name} or "
            f"--lower-is-better {name}. The metrics that wrapfs knows are "
            f"{', '.join(known_metrics())}"
        )
    return Metric(name, name, directions[name], is_fraction=False)


def _table(
    protocol: Description, metric: Metric, scores: pd.DataFrame, convention: str | None
) -> MetricTable | None:
    notes: list[str] = []
    stated = set(scores["convention"]) - {""}
    convention = protocol.convention(convention or ("paper" if stated == {"paper"} else "standard"))
    scores = _under_convention(scores, protocol, convention, notes)
    if scores.empty:
        return None
    for dataset, runs in scores[~scores["quoted"]].groupby("dataset"):
        if runs["data"].nunique() > 1:
            notes.append(f"The runs on {dataset} did not all use the same data.")
        if runs["n_features"].notna().any() and runs["classifier"].nunique() > 1:
            notes.append(f"The selectors on {dataset} were not all judged by the same classifier.")
        if runs["n_features"].notna().any() and runs["select_on"].nunique() > 1:
            notes.append(f"The selectors on {dataset} did not all have the same 'select_on'.")
    methods = scores["method"].unique()
    datasets = scores["dataset"].unique()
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
    means = cells["value"].mean().unstack().reindex(index=methods, columns=datasets)
    stds = spread.unstack().reindex(index=methods, columns=datasets)
    references = list(scores["method"][scores["reference"].astype(bool)].unique())
    shown = convention if stated else "unstated"
    return MetricTable(protocol, metric, shown, means, stds, per_fold, scores, references, notes)


def _under_convention(
    scores: pd.DataFrame, protocol: Description, convention: str, notes: list[str]
) -> pd.DataFrame:
    """With the scores that state none, which are taken to follow it."""
    if len(protocol.conventions) == 1:
        return scores
    usable = scores["convention"].isin([convention, ""])
    for source in sorted(set(scores["source"]) - set(scores["source"][usable])):
        other = scores["convention"][scores["source"] == source].iloc[0]
        notes.append(f"{source} is left out: its figures need --convention {other}.")
    if (scores["convention"] != "").any():
        for source in scores["source"][scores["convention"] == ""].unique():
            notes.append(f"{source} states no convention, and is taken to follow {convention}.")
    return scores[usable]


def _on_shared_budgets(scores: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Means over different budgets cannot be compared, so all rivals use one set of them.

    It is the set that our own runs share. A method that lacks one of those has no score.
    """
    keep = pd.Series(True, scores.index)
    rivals = scores[~scores["reference"].astype(bool)]
    for dataset, rows in rivals.dropna(subset="n_features").groupby("dataset"):
        budgets = {name: set(own["n_features"]) for name, own in rows.groupby("method", sort=False)}
        setters = [budgets[m] for m in rows["method"][~rows["quoted"]].unique()]
        setters = setters or list(budgets.values())
        shared = set.intersection(*setters) or setters[0]
        if any(own != shared for own in budgets.values()):
            listed = ", ".join(map(str, sorted(shared)))
            notes.append(f"On {dataset}, methods are compared at these budgets only: {listed}.")
            whole = rows["method"].isin([name for name, own in budgets.items() if own >= shared])
            keep[rows.index] = (whole & rows["n_features"].isin(shared)).to_numpy(bool)
    return scores[keep]
