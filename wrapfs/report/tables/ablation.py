"""The tables of an ablation: differences from the full method, and wins and losses."""

from collections.abc import Iterator, Sequence

import pandas as pd

from wrapfs.report.document import Cell, Table, digits_for, score_cell, spread
from wrapfs.report.tables.paper import DEFAULT_STYLE, Style
from wrapfs.stats.ablation import Ablation, datasets_of, variants_of

_MARKS = {-1: " •", 0: "", 1: " ◦"}


def difference_tables(
    ablations: Sequence[Ablation], style: Style = DEFAULT_STYLE
) -> Iterator[Table]:
    """Yield variants by data sets for each metric or, for one data set, variants by metrics."""
    first = ablations[0]
    methods = [first.full, *variants_of(ablations)]
    datasets = datasets_of(ablations)
    kind = "mean ± std" if style.std else "the mean"
    legend = (
        f"{kind} of {first.full}, and each variant's mean with its difference from that. "
        f"•/◦: {first.full} is better/worse by {first.test_name}"
    )
    if len(datasets) == 1:
        columns = {
            a.table.metric.heading: _column(a, datasets[0], methods, style) for a in ablations
        }
        yield Table.of_columns(f"{datasets[0]}: {legend}", methods, columns)
        return
    for ablation in ablations:
        columns = {name: _column(ablation, name, methods, style) for name in datasets}
        yield Table.of_columns(f"{ablation.table.metric.heading}: {legend}", methods, columns)


def _column(ablation: Ablation, dataset: str, methods: list[str], style: Style) -> list[Cell]:
    means = ablation.table.means.reindex(index=methods, columns=[dataset])[dataset]
    stds = ablation.table.stds.reindex(index=methods, columns=[dataset])[dataset]
    digits = digits_for(means.abs().max()) if style.digits is None else style.digits
    std = stds[ablation.full] if style.std else float("nan")
    cells = [score_cell(spread(means[ablation.full], std, digits))]
    for variant in methods[1:]:
        difference = mark = ""
        if (dataset, variant) in ablation.differences.index:
            row = ablation.differences.loc[(dataset, variant)]
            difference = f"{row['mean']:+.{digits}f}"
            mark = _MARKS.get(row["outcome"], "")
        cells.append(score_cell(spread(means[variant], digits=digits), False, difference, mark))
    return cells


def record_table(ablations: Sequence[Ablation]) -> Table:
    """Count each variant's wins, ties and losses."""
    first = ablations[0]
    outcomes = pd.concat(a.counted_outcomes() for a in ablations).dropna()
    rows = []
    for variant, own in outcomes.groupby("method", sort=False):
        counts = [int((own == outcome).sum()) for outcome in (1, 0, -1)]
        rows.append([variant, *counts, f"{(own >= 0).mean():.1%}"])
    title = f"Against {first.full} on each data set and metric, by {first.test_name}"
    return Table.of_rows(title, ["Method", "Wins", "Ties", "Losses", "No worse"], rows)
