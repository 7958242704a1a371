"""Average a data set's levels of damage, which are not independent, so that it counts once."""

from dataclasses import replace

import pandas as pd

from wrapfs.results.levels import levels_by_dataset
from wrapfs.results.metric_table import MetricTable


def with_level_means(table: MetricTable, missing: str) -> tuple[MetricTable, dict[str, list[str]]]:
    """Add each data set's mean after its levels, and return the levels of each such mean.

    If `missing` is "drop", a mean leaves out the levels at which some rival has no score.
    """
    averaged = {}
    for dataset, levels in levels_by_dataset(table.means.columns).items():
        scores = table.means.loc[table.rivals, [level.name for level in levels]]
        names = list(scores.dropna(axis=1, how="any" if missing == "drop" else "all").columns)
        if len(names) > 1:
            name = f"{dataset}[mean of {len(names)} levels]"
            averaged[name] = names
            table = _with_mean(table, name, names)
    return table, averaged


def _with_mean(table: MetricTable, name: str, levels: list[str]) -> MetricTable:
    rows = table.per_fold[table.per_fold["dataset"].isin(levels)]
    by_fold = rows.groupby(["method", "repeat", "fold", "folds"], dropna=False, sort=False).agg(
        value=("value", "mean"), count=("value", "size"), test_share=("test_share", "first")
    )
    by_fold = by_fold[by_fold["count"] == len(levels)].reset_index().assign(dataset=name)
    place = table.means.columns.get_loc(levels[-1]) + 1
    means = table.means.copy()
    means.insert(place, name, means[levels].mean(axis=1, skipna=False))
    stds = table.stds.copy()
    stds.insert(place, name, by_fold.groupby("method")["value"].std())
    per_fold = pd.concat([table.per_fold, by_fold], ignore_index=True)
    return replace(table, means=means, stds=stds, per_fold=per_fold)
