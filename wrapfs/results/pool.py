"""Gather the scores of runs and files into one table, with one source per method and data set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from wrapfs.errors import InputError
from wrapfs.results.files import PRECISION
from wrapfs.results.quoted import QuotedFile, quoted_scores, read_quoted
from wrapfs.results.read import find_runs, read_run
from wrapfs.results.run import PAIR, SCORE_KEY, TASK_COLUMNS, Run
from wrapfs.results.variants import departure, variant_notes


@dataclass(eq=False)
class Pool:
    """`scores` has the columns of scores.csv, and these.

    saved_as    the data set's name in its source; in `dataset`, a sample is marked as one
    protocol    its name; scores of two protocols are never ranked together
    std         of a quoted mean
    source      the run's folder, or the CSV file
    quoted      whether that is a CSV file
    reference   whether the method stays out of rank tests
    data, folds hashes that are equal for the same data, and for the same folds of it; "" if quoted
    classifier  the config's, for selected features
    select_on   the hash of the data that features were ranked on; "" for the training folds
    test_share  test rows over training rows
    own_split   whether the run used the data's own test part
    departure   how the run's data differs from the catalog set of its name, if it does
    """

    scores: pd.DataFrame
    runs: dict[Path, Run]  # all that were found, the analyses too
    notes: list[str] = field(default_factory=list)
    depths: Mapping[Path, int] | None = None
    files: Sequence[QuotedFile] = ()
    waiting: list[Path] = field(default_factory=list)  # tables whose metric is yet to be said

    def holding(self, metrics: Sequence[str]) -> "Pool":
        """With the tables that name no metric, which hold the one that is asked for."""
        if not self.waiting:
            return self
        if len(metrics) != 1 or metrics[0] == "all":
            raise InputError(_ask_for_metric(self.waiting[0]))
        return pool_of(self.runs, self.depths, self.files, metrics[0])

    def of_tasks(self, tables: Mapping[Path, pd.DataFrame]) -> pd.DataFrame:
        """From a table for each run, the rows of the tasks that count, with the columns above."""
        tasks = self.scores[~self.scores["quoted"]].drop_duplicates([*TASK_COLUMNS, "protocol"])
        tasks = tasks.drop(columns=["metric", "value"]).assign(convention="", n_features=pd.NA)
        parts = [table.assign(source=str(folder)) for folder, table in tables.items() if len(table)]
        if not parts:
            return tasks[:0]
        rows = pd.concat(parts).rename(columns={"dataset": "saved_as"})
        return tasks.astype({"n_features": "Int64"}).merge(
            rows.astype(tasks.dtypes[["repeat", "fold"]])
        )

    def times(self) -> pd.DataFrame:
        """The tasks' seconds, as scores."""
        return self.of_tasks({folder: _seconds(run) for folder, run in self.runs.items()})


def _seconds(run: Run) -> pd.DataFrame:
    """A method with nothing to search took no time over it, so the clock's jitter is not ranked."""
    searching = [
        name
        for name, record in run.manifest.methods.items()
        if any(len(values) > 1 for values in record.grid.values())
    ]
    times = run.timings.melt(TASK_COLUMNS, var_name="metric")
    idle = (times["metric"] == "search_seconds") & ~times["method"].isin(searching)
    times.loc[idle & times["value"].notna(), "value"] = 0.0
    return times


def gather(paths: Sequence[Path]) -> Pool:
    """From folders with runs beneath them, and from CSV files of scores."""
    places: dict[Path, tuple[int, Path]] = {}  # each run's least depth, and its folder as given
    files: list[Path] = []
    for path in paths:
        found = list(find_runs(path))
        if not found and path.is_dir():
            raise InputError(f"{path}: found no run (a scores.csv with its run.json) beneath it")
        if not found:
            files.append(path)
        for folder, depth in found:
            place = depth, folder
            places[folder.resolve()] = min(place, places.get(folder.resolve(), place))
    depths = {folder: depth for depth, folder in places.values()}
    runs = {folder: read_run(folder) for folder in depths}
    quoted = [read_quoted(path, runs.values()) for path in dict.fromkeys(files)]
    return pool_of(runs, depths, quoted)


def pool_of(
    runs: dict[Path, Run],
    depths: Mapping[Path, int] | None = None,
    files: Sequence[QuotedFile] = (),
    metric: str = "",
) -> Pool:
    """A run at depth 0 was named itself, as all are where no `depths` are given."""
    pool = Pool(pd.DataFrame(), runs, depths=depths, files=files)
    depths = depths or dict.fromkeys(runs, 0)
    counted = [f for f in runs if depths[f] == 0 or runs[f].manifest.role == "benchmark"]
    ours = [
        _run_scores(runs[folder], folder, pool.notes).assign(depth=depths[folder])
        for folder in sorted(counted, key=depths.__getitem__)
    ]
    ours = [part for part in ours if len(part)]
    quoted = []
    for file in files:
        if file.lacks_metric and not metric:
            pool.waiting.append(file.sheet.path)
            pool.notes.append(f"{_ask_for_metric(file.sheet.path)}. Until then it is left out.")
        else:
            quoted.append(quoted_scores(file, metric, ours, len(files) > 1, pool.notes))
    if ours or quoted:
        scores = pd.concat([*ours, *(part.assign(depth=0) for part in quoted)], ignore_index=True)
        for column in PAIR:
            scores[column] = _one_spelling(scores[column], scores["quoted"])
        pool.scores = _one_source_each(scores, pool.notes)
        pool.notes += variant_notes(pool.scores)
    return pool


def _ask_for_metric(path: Path) -> str:
    return (
        f"{path} does not say which metric it holds; give one with --metric (in Python, `metric`), "
        "or name the file after it, as in one_error.csv"
    )


def _run_scores(run: Run, folder: Path, notes: list[str]) -> pd.DataFrame:
    manifest = run.manifest
    for dataset, method in dict.fromkeys((task.dataset, task.method) for task in manifest.failed):
        notes.append(f"{folder}: {method} on {dataset} is left out, as some of its folds failed.")
    scores = run.complete_scores()
    if manifest.folds_run:
        methods, sets = (", ".join(scores[column].unique()) for column in ("method", "dataset"))
        notes.append(f"{folder} has only {manifest.folds_run} of {sets}, for {methods}.")
    datasets = [manifest.datasets[name] for name in scores["dataset"]]
    departures = {name: departure(manifest, name) for name in manifest.datasets}
    return scores.assign(
        dataset=scores["dataset"].map(manifest.marked),
        saved_as=scores["dataset"],
        departure=scores["dataset"].map(departures),
        own_split=[data.own_split for data in datasets],
        std=np.nan,
        source=str(folder),
        quoted=False,
        classifier=repr(manifest.config.classifier),
        select_on=[data.select_on.data_hash if data.select_on else "" for data in datasets],
        reference=[manifest.methods[name].reference for name in scores["method"]],
        data=[data.data_hash for data in datasets],
        folds=[data.data_hash + data.split_hash for data in datasets],
        test_share=scores["dataset"].map({n: d.test_share for n, d in manifest.datasets.items()}),
    )


def _one_spelling(names: pd.Series, quoted: pd.Series) -> pd.Series:
    """In a quoted table, 'Yeast' is the 'yeast' that came before it."""
    return names.where(~quoted, names.groupby(names.str.casefold()).transform("first"))


def _one_source_each(scores: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Merge identical duplicates. Of differing ones the shallower wins, and a draw is an error."""
    # Quoted tables may each give some of a method's metrics; a run gives them all.
    part = (scores["metric"] + scores["convention"]).where(scores["quoted"], "")
    cell = [*PAIR, "protocol", part]
    contested = scores[scores.groupby(cell)["source"].transform("nunique") > 1]
    beaten: list[int] = []
    overruled: dict[tuple[str, str], list[str]] = {}
    for (dataset, method, *_), rows in contested.groupby(cell, sort=False):
        (kept, winner), *rivals = rows.groupby("source", sort=False)
        for source, rival in rivals:
            shared = rival[rival["metric"].isin(winner["metric"])]
            if _identical(winner[winner["metric"].isin(rival["metric"])], shared):
                beaten += list(shared.index)  # a metric that only the rival has joins the others
                continue
            beaten += list(rival.index)
            if winner["depth"].iloc[0] == rival["depth"].iloc[0]:
                raise InputError(
                    f"{kept} and {source} hold different scores for {method} on {dataset}; name "
                    "only one of them, or give the method or the data set another name in one"
                )
            overruled.setdefault((kept, source), []).append(f"{method} on {dataset}")
    for (kept, source), cells in overruled.items():
        more = f" and {len(cells) - 1} more" if len(cells) > 1 else ""
        notes.append(f"{kept} is used instead of {source}, which differs for {cells[0]}{more}.")
    return scores.drop(index=beaten, columns="depth").reset_index(drop=True)


def _identical(a: pd.DataFrame, b: pd.DataFrame) -> bool:
    both = a.merge(b, on=[*SCORE_KEY, "folds"])
    if not len(both) == len(a) == len(b):
        return False
    return bool(np.allclose(both["value_x"], both["value_y"], PRECISION, 0, equal_nan=True))
