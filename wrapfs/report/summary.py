"""The tables that close a run: for each data set, methods by metrics."""

from collections import Counter
from collections.abc import Iterator

from wrapfs.metrics import METRICS
from wrapfs.report.table import Cell, Table, score_cells
from wrapfs.results.run import Run

_METRICS_PER_TABLE = 5


def summary_tables(run: Run) -> Iterator[Table]:
    scores = run.complete_scores().query("convention == 'standard'")
    methods = list(run.info["methods"])
    for dataset, rows in scores.groupby("dataset", sort=False):
        grouped = rows.groupby(["method", "metric"])["value"]
        means = grouped.mean().unstack().reindex(methods)
        stds = grouped.std().unstack().reindex(methods)
        metrics = [metric for metric in METRICS.values() if metric.name in means]
        folds = len(run.info["datasets"][dataset]["folds"])
        title = f"{dataset}: mean ± std over {folds} folds, standard convention, * marks the best"
        for first in range(0, len(metrics), _METRICS_PER_TABLE):
            shown = metrics[first : first + _METRICS_PER_TABLE]
            columns = [score_cells(means[m.name], stds[m.name], m.higher_is_better) for m in shown]
            yield Table(
                "" if first else title,
                ["Method", *(metric.heading for metric in shown)],
                [[Cell(name), *cells] for name, *cells in zip(methods, *columns, strict=True)],
            )


def fit_notes(run: Run) -> Iterator[str]:
    """Each distinct note once, with the number of folds that it came from."""
    for method, description in run.info["methods"].items():
        notes = Counter((f["dataset"], note) for f in description["fits"] for note in f["notes"])
        for (dataset, note), count in notes.items():
            folds = len(run.info["datasets"][dataset]["folds"])
            yield f"{method} on {dataset}, {count} of {folds} folds: {note}"
