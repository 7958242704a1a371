"""What closes a run: for each data set, methods by metrics or by budgets; and the notes."""

from collections import Counter
from collections.abc import Iterator, Sequence

import pandas as pd

from wrapfs.data.target import LABEL_SETS
from wrapfs.metrics import Metric
from wrapfs.protocols.descriptions import Description, protocol_named
from wrapfs.report.document import Table, score_cells
from wrapfs.report.names import Names
from wrapfs.results.metric_table import MetricTable
from wrapfs.results.run import Run, kind_of_note

_METRICS_PER_TABLE = 5


def summary_tables(run: Run, convention: str = "standard") -> Iterator[Table]:
    names = Names.of([run])
    for (dataset, name), rows in run.complete_scores().groupby(["dataset", "protocol"], sort=False):
        protocol = protocol_named(name)
        shown = protocol.convention(convention)
        rows = names.rows(rows[rows["convention"] == shown])
        methods = {
            names.method(n): m for n, m in run.manifest.methods.items() if m.protocol == name
        }
        n_folds = len(run.manifest.datasets[dataset].folds)
        over = f"mean ± std over {n_folds} folds" if n_folds > 1 else "on its own test part"
        if run.manifest.folds_run:
            over = f"on {run.manifest.folds_run} only"
        over = protocol.qualified(over, shown)
        metrics = [*protocol.all_metrics, *run.own_metrics]
        marked = protocol.titled(run.manifest.marked(dataset))
        if rows["n_features"].isna().all():
            yield from _by_metric(rows, list(methods), metrics, f"{marked}: {over}")
            continue
        references = [method for method, record in methods.items() if record.reference]
        scored = [metric for metric in metrics if (rows["metric"] == metric.name).any()]
        by_budget = [metric for metric in scored if is_shown_by_budget(protocol, metric)]
        for metric in by_budget or scored[:1]:  # with one label, the headline is undefined
            some = rows[rows["metric"] == metric.name]
            title = f"{marked}: {metric.heading} by number of features, {over}"
            yield budget_table(some, list(methods), references, metric, title)
        if protocol.data_kind == LABEL_SETS:
            folds = rows.groupby(["method", "metric", "repeat", "fold"], as_index=False)
            title = f"{marked}: averaged over feature budgets, {over}"
            yield from _by_metric(folds["value"].mean(), list(methods), metrics, title, references)


def is_shown_by_budget(protocol: Description, metric: Metric) -> bool:
    """Unasked. Label sets have too many metrics for a table each, on each data set."""
    return metric.name == protocol.headline or protocol.data_kind != LABEL_SETS


def _by_metric(
    rows: pd.DataFrame,
    methods: list[str],
    metrics: list[Metric],
    title: str,
    references: Sequence[str] = (),
) -> Iterator[Table]:
    grouped = rows.groupby(["method", "metric"])["value"]
    means = grouped.mean().unstack().reindex(methods)
    stds = grouped.std().unstack().reindex(methods)
    metrics = [metric for metric in metrics if metric.name in means]
    for first in range(0, len(metrics), _METRICS_PER_TABLE):
        columns = {
            m.heading: score_cells(means[m.name], stds[m.name], m.higher_is_better, references)
            for m in metrics[first : first + _METRICS_PER_TABLE]
        }
        yield Table.of_columns("" if first else title, methods, columns)


def budget_tables(table: MetricTable, digits: int | None = None) -> dict[str, Table]:
    """By data set, for those with scores at some numbers of features."""
    tables = {}
    budgeted = table.per_budget.dropna(subset="n_features")
    for dataset, rows in budgeted.groupby("dataset", sort=False):
        title = f"{dataset}: {table.heading} by number of features"
        methods = list(rows["method"].unique())
        tables[dataset] = budget_table(rows, methods, table.references, table.metric, title, digits)
    return tables


def budget_table(
    rows: pd.DataFrame,
    methods: list[str],
    references: list[str],
    metric: Metric,
    title: str,
    digits: int | None = None,
) -> Table:
    """Methods by numbers of features, and their mean, for one data set and metric."""
    whole = rows.groupby("method")["n_features"].transform("nunique") == 1
    whole &= rows["method"].isin(references)  # all-features: one score, whatever the budget
    chosen = rows if whole.all() else rows[~whole]
    parts = {str(budget): some for budget, some in chosen.groupby("n_features")}
    if len(parts) > 1 or whole.any():
        folds = rows.groupby(["method", "repeat", "fold"], as_index=False, dropna=False)
        parts["Mean"] = folds["value"].mean()
    columns = {}
    for heading, some in parts.items():
        summary = some.groupby("method")["value"].agg(["mean", "std"]).reindex(methods)
        if "std" in some:  # quoted means bring their own
            summary["std"] = summary["std"].fillna(some.groupby("method")["std"].first())
        columns[heading] = score_cells(
            summary["mean"], summary["std"], metric.higher_is_better, references, digits
        )
    return Table.of_columns(title, methods, columns)


def fit_notes(run: Run) -> Iterator[str]:
    """The first note of each kind, with the number of folds that had one like it."""
    for name, method in run.manifest.methods.items():
        alike: dict[tuple[str, str], dict[tuple[int, int], str]] = {}
        for fit in method.fits:
            for note in fit.notes:
                by_fold = alike.setdefault((fit.dataset, kind_of_note(note)), {})
                by_fold.setdefault((fit.repeat, fit.fold), note)
        for (dataset, _), by_fold in alike.items():
            first, *others = dict.fromkeys(by_fold.values())
            such_as = ", such as" if others else ""
            yield f"{_folds(run, name, dataset, len(by_fold))}{such_as}: {first}"


def failure_notes(run: Run) -> Iterator[str]:
    causes = Counter((task.method, task.dataset, task.cause) for task in run.manifest.failed)
    for (method, dataset, cause), count in causes.items():
        yield f"{_folds(run, method, dataset, count)} failed: {cause}"


def _folds(run: Run, method: str, dataset: str, count: int) -> str:
    return f"{method} on {dataset}, {count} of {len(run.manifest.datasets[dataset].folds)} folds"
