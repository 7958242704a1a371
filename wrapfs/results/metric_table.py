"""From pooled scores to one table of methods by data sets for each metric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from wrapfs.errors import InputError, unknown
from wrapfs.metrics import STABILITY, TIME_METRICS, UNSAVED_METRICS, Metric, metric_name
from wrapfs.notes import Note
from wrapfs.protocols.descriptions import DESCRIPTIONS, Description, known_metrics, protocol_named
from wrapfs.results.pool import Pool
from wrapfs.results.quoted import QUOTED, QuotedFile
from wrapfs.results.quoted.headings import known_metric
from wrapfs.results.run import PAIR, Run
from wrapfs.results.unlike import on_shared_folds, require_alike, require_known_convention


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
    notes: list[Note]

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
    """Return a table for each of the `metrics`, or for every metric in the pool.

    `directions` says, for each metric that wrapfs does not know, whether higher is better.
    """
    pool = pool.holding(metrics)
    failed = [task for run in pool.runs.values() for task in run.manifest.failed]
    if pool.scores.empty and failed:
        raise InputError(f"found no scores, as {failed[0].method} failed: {failed[0].cause}")
    if pool.scores.empty:
        raise InputError("found no benchmark scores; an analysis run counts only if it is named")
    scores = pool.scores
    named = {metric_name(name).rpartition("/")[2] for name in metrics}
    if named & TIME_METRICS.keys():
        scores = _with_times(pool)
    if STABILITY.name in named:
        scores = _with_stability(pool, scores)
    if protocol:
        present = list(scores["protocol"].unique())
        if protocol not in present:
            raise InputError(f"in these results, {unknown('protocol', protocol, present)}")
        scores = scores[scores["protocol"] == protocol]
    method_order = _method_order(pool, scores)
    dataset_order = list(scores["dataset"].unique())
    if methods:
        known = list(scores["method"].unique())
        method_order = list(dict.fromkeys(find_method(name, known) for name in methods))
        scores = pd.concat(scores[scores["method"] == name] for name in method_order)
    tables = []
    by_metric = scores.groupby(["protocol", "metric"])
    for each, name in _wanted(scores, metrics):
        rows = by_metric.get_group((each.name, name))
        tables.append(_table(each, _metric(pool, each, name, directions or {}), rows, convention))
    if not any(tables):
        raise InputError(f"none of these scores is under the {convention} convention")
    return [_in_order(table, method_order, dataset_order) for table in tables if table]


def _method_order(pool: Pool, scores: pd.DataFrame) -> list[str]:
    """Return the methods in the order of their configs.

    The scores are in another order if a method has none on the first data set.
    """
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


def _with_stability(pool: Pool, scores: pd.DataFrame) -> pd.DataFrame:
    stabilities = pool.stabilities()
    if len(stabilities):
        return pd.concat([scores, stabilities], ignore_index=True)
    if not (scores["metric"] == STABILITY.name).any():
        raise InputError(
            "these results have no stability: it needs a selector that kept some of the features "
            "in two folds or more, without 'select_on', and a run.json that lists them"
        )
    return scores


def _wanted(scores: pd.DataFrame, metrics: Sequence[str]) -> list[tuple[Description, str]]:
    """Return the protocol and metric of each name or protocol/metric; without names, all pairs."""
    pairs = scores[["protocol", "metric"]].drop_duplicates().itertuples(index=False)
    described = {
        name: protocol_named(name).for_scores(rows) for name, rows in scores.groupby("protocol")
    }
    present = [(described[protocol], name) for protocol, name in pairs]
    protocols = [described.get(protocol.name, protocol) for protocol in DESCRIPTIONS]
    usual = [(protocol, metric.name) for protocol in protocols for metric in protocol.all_metrics]
    present = list(dict.fromkeys([*(pair for pair in usual if pair in present), *present]))
    wanted = []
    for written in metrics:
        known = known_metric(written)
        found = [
            (protocol, name)
            for protocol, name in present
            if metric_name(written) in (name, metric_name(f"{protocol.name}/{name}"))
            or known == (protocol_named(protocol.name), protocol.metric(name))
        ]
        if not found:
            names = [name for _, name in present]
            meant = known[1].name if known else metric_name(written)
            optional = (m for p in described.values() for m in p.knowing([meant]).optional_metrics)
            if meant not in names and any(metric.name == meant for metric in optional):
                raise InputError(
                    f"these results have no {meant}; a run scores it if its config lists it under "
                    "'metrics'"
                )
            raise InputError(f"in these results, {unknown('metric', written, names)}")
        wanted += found
    return list(dict.fromkeys(wanted)) or present


def find_method(name: str, known: Sequence[str]) -> str:
    """Return the known method that the user means, preferring an exact match and our own run."""
    for spelling in (str, str.casefold):
        for candidate in (name, name + QUOTED):
            for method in known:
                if spelling(method) == spelling(candidate):
                    return method
    raise InputError(f"in these results, {unknown('method', name, known)}")


def _metric(pool: Pool, protocol: Description, name: str, directions: Mapping[str, bool]) -> Metric:
    """Return the metric of this name: a built-in one, a source's own, or one given a direction."""
    sources: list[Run | QuotedFile] = [*pool.runs.values(), *pool.files]
    own = [metric for source in sources for metric in source.own_metrics if metric.name == name]
    if len({metric.higher_is_better for metric in own}) > 1:
        raise InputError(f"these results disagree on whether a higher {name!r} is better")
    if metric := protocol.metric(name) or next(iter(own), None) or UNSAVED_METRICS.get(name):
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
    notes: list[Note] = []
    if not convention and len(protocol.conventions) > 1:
        require_known_convention(scores, metric.name)
    stated = set(scores["convention"].unique()) - {""}
    default = "paper" if stated == {"paper"} else "standard"
    convention = protocol.convention(convention or default)
    scores = _under_convention(scores, protocol, convention, notes)
    if scores.empty:
        return None
    scores = on_shared_folds(scores, notes)
    require_alike(scores)
    methods = scores["method"].unique()
    datasets = scores["dataset"].unique()
    scores = scores.dropna(subset="value")
    per_fold = _over_budgets(_on_shared_budgets(scores, notes))
    cells = per_fold.groupby(["method", "dataset"])
    # A quoted deviation describes one budget, and says nothing about a mean over several.
    quoted_spread = cells["std"].first().where(cells["count"].max() == 1)
    spread = cells["value"].std().fillna(quoted_spread)
    means = cells["value"].mean().unstack().reindex(index=methods, columns=datasets)
    stds = spread.unstack().reindex(index=methods, columns=datasets)
    references = list(scores["method"][scores["reference"].astype(bool)].unique())
    shown = convention if stated else "unstated"
    return MetricTable(protocol, metric, shown, means, stds, per_fold, scores, references, notes)


def _over_budgets(scores: pd.DataFrame) -> pd.DataFrame:
    """Return one row for each fold, with the mean over its budgets and their count."""
    folds = scores.groupby([*PAIR, "repeat", "fold", "folds"], dropna=False, sort=False)
    columns = {
        "value": folds["value"].mean(),
        "std": folds["std"].first(),
        "count": folds.size(),
        "test_share": folds["test_share"].first(),
    }
    return pd.DataFrame(columns).reset_index()


def _under_convention(
    scores: pd.DataFrame, protocol: Description, convention: str, notes: list[Note]
) -> pd.DataFrame:
    """Keep the scores that follow the convention. A score that states none is taken to."""
    if len(protocol.conventions) == 1:
        return scores
    usable = scores["convention"].isin([convention, ""])
    for source in sorted(set(scores["source"].unique()) - set(scores["source"][usable].unique())):
        other = scores["convention"][scores["source"] == source].iloc[0]
        text = f"{source} is left out: its figures need --convention {other}."
        notes.append(Note("other-convention", text, source))
    return scores[usable]


def _on_shared_budgets(scores: pd.DataFrame, notes: list[Note]) -> pd.DataFrame:
    """Keep the budgets that our own runs share, as means over different ones cannot be compared.

    A method that lacks one of those budgets gets no score.
    """
    keep = pd.Series(True, scores.index)
    selects = scores["n_features"].notna() & ~scores["reference"].astype(bool)
    for dataset, rows in scores[[*PAIR, "n_features", "quoted"]][selects].groupby("dataset"):
        by_method = rows.groupby("method", sort=False)["n_features"]
        budgets = {name: set(own.unique()) for name, own in by_method}
        of_runs = [budgets[name] for name in rows["method"][~rows["quoted"]].unique()]
        deciding = of_runs or list(budgets.values())
        shared = set.intersection(*deciding) or deciding[0]
        if any(own != shared for own in budgets.values()):
            listed = ", ".join(map(str, sorted(shared)))
            text = f"On {dataset}, methods are compared at these budgets only: {listed}."
            notes.append(Note("shared-budgets-only", text, dataset))
            complete = [name for name, own in budgets.items() if own >= shared]
            usable = rows["method"].isin(complete) & rows["n_features"].isin(shared)
            keep[rows.index] = usable.to_numpy(bool)
    return scores[keep]
