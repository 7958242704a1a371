"""The tables that close a run: for each data set, methods by metrics or by budgets."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from wrapfs.metrics import METRICS, MULTILABEL, Metric
from wrapfs.report.document import Table, score_cells
from wrapfs.results.run import Run

_METRICS_PER_TABLE = 5


def summary_tables(run: Run) -> Iterator[Table]:
    scores = run.complete_scores().query("convention == 'standard'")
    for dataset, rows in scores.groupby("dataset", sort=False):
        data = run.info["datasets"][dataset]
        methods = {k: m for k, m in run.info["methods"].items() if m["task"] == data["task"]}
        count = len(data["folds"])
        spread = f"mean ± std over {count} folds" if count > 1 else "on its own test part"
        if data["task"] == MULTILABEL:
            yield from _by_metric(rows, list(methods), f"{dataset}: {spread}, standard convention")
            continue
        references = [name for name, method in methods.items() if method["reference"]]
        for name, some in rows.groupby("metric", sort=False):
            title = f"{dataset}: {METRICS[name].heading} by number of features, {spread}"
            yield budget_table(some, list(methods), references, METRICS[name], title)


def _by_metric(rows: pd.DataFrame, methods: list[str], title: str) -> Iterator[Table]:
    grouped = rows.groupby(["method", "metric"])["value"]
    means, stds = (table.unstack().reindex(methods) for table in (grouped.mean(), grouped.std()))
    metrics = [metric for metric in METRICS.values() if metric.name in means]
    for first in range(0, len(metrics), _METRICS_PER_TABLE):
        columns = {
            m.heading: score_cells(means[m.name], stds[m.name], m.higher_is_better)
            for m in metrics[first : first + _METRICS_PER_TABLE]
        }
        yield Table.of_columns("" if first else title, methods, columns)


def budget_table(
    rows: pd.DataFrame, methods: list[str], references: list[str], metric: Metric, title: str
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
        cells = score_cells(summary["mean"], summary["std"], metric.higher_is_better, references)
        columns[heading] = cells
    return Table.of_columns(title, methods, columns)


def fit_notes(run: Run) -> Iterator[str]:
    """Each distinct note once, with the number of folds that it came from."""
    for method, description in run.info["methods"].items():
        notes = Counter((f["dataset"], note) for f in description["fits"] for note in f["notes"])
        for (dataset, note), count in notes.items():
            folds = len(run.info["datasets"][dataset]["folds"])
            yield f"{method} on {dataset}, {count} of {folds} folds: {note}"
