"""Gather the scores beneath some paths into one table, with one source per method and data set."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from wrapfs.data import catalog
from wrapfs.errors import InputError
from wrapfs.metrics import METRICS, MULTILABEL
from wrapfs.results.files import PRECISION
from wrapfs.results.read import find_runs, read_run
from wrapfs.results.run import PAIR, Run
from wrapfs.results.score_file import KEY, read_scores

QUOTED = " (quoted)"


@dataclass(eq=False)
class Pool:
    """`scores` has the columns of scores.csv, and these.

    std         of a quoted mean
    source      the run's folder, or the CSV file
    reference   whether the method stays out of rank tests
    data, folds hashes that are equal for the same data, and for the same folds of it; "" if quoted
    judge       the classifier that judged selected features
    test_share  test rows over training rows
    """

    scores: pd.DataFrame
    runs: dict[Path, Run]  # all that were found, the analyses too
    notes: list[str] = field(default_factory=list)


def gather(paths: Sequence[Path]) -> Pool:
    depths: dict[Path, tuple[int, Path]] = {}
    files: list[Path] = []
    for path in paths:
        found = list(find_runs(path))
        if not found and path.is_dir():
            raise InputError(f"{path}: found no run (a scores.csv with its run.json) beneath it")
        files += [] if found else [path]
        for folder, depth in found:
            depths[folder.resolve()] = min(
                (depth, folder), depths.get(folder.resolve(), (depth, folder))
            )
    pool = Pool(pd.DataFrame(), {folder: read_run(folder) for _, folder in depths.values()})
    ours = [
        _of_run(pool.runs[folder], folder, depth, pool.notes)
        for depth, folder in sorted(depths.values(), key=lambda place: place[0])
        if depth == 0 or pool.runs[folder].info["role"] == "benchmark"
    ]
    parts = [part for part in ours if len(part)]
    quoted = [_of_file(file, parts, len(files) > 1, pool.notes) for file in dict.fromkeys(files)]
    if parts or quoted:
        scores = pd.concat([*parts, *quoted], ignore_index=True)
        scores["dataset"] = _one_spelling(scores["dataset"], scores["data"] == "")
        scores["method"] = _one_spelling(scores["method"], scores["data"] == "")
        pool.scores = _one_source_each(scores, pool.notes)
    return pool


def _of_run(run: Run, folder: Path, depth: int, notes: list[str]) -> pd.DataFrame:
    for dataset, method in dict.fromkeys((t["dataset"], t["method"]) for t in run.info["failed"]):
        notes.append(f"{folder}: {method} on {dataset} is left out, as some of its folds failed.")
    scores, datasets = run.complete_scores(), run.info["datasets"]
    shares = {
        name: sum(f["test"] for f in data["folds"]) / sum(f["train"] for f in data["folds"])
        for name, data in datasets.items()
    }
    return scores.assign(
        std=np.nan,
        source=str(folder),
        depth=depth,
        judge=repr(run.info["config"].get("classifier")),
        reference=[run.info["methods"][name]["reference"] for name in scores["method"]],
        data=[datasets[name]["data_hash"] for name in scores["dataset"]],
        folds=[
            datasets[name]["data_hash"] + datasets[name]["split_hash"] for name in scores["dataset"]
        ],
        test_share=scores["dataset"].map(shares),
    )


def _of_file(path: Path, ours: list[pd.DataFrame], others: bool, notes: list[str]) -> pd.DataFrame:
    scores = read_scores(path)
    fractions = scores["metric"].isin(set(METRICS) - {"tree_induced_error"})
    for _, row in scores[fractions & (scores["value"] > 1)].head(1).iterrows():
        if ours or others:
            raise InputError(
                f"{path}: {row.metric} of {row.method} on {row.dataset} is {row.value:g}; beside "
                "other results it should be a fraction, from 0 to 1"
            )
    multilabel = {name for name, entry in catalog.entries().items() if entry.task == MULTILABEL}
    multilabel.update(name for part in ours for name in part["dataset"][part["n_features"].isna()])
    known = scores["dataset"].str.casefold().isin({name.casefold() for name in multilabel})
    if ours and (known & (scores["metric"] == "accuracy")).any():
        raise InputError(
            f"{path}: 'accuracy' is the selectors' metric here; for multi-label data call it "
            "subset_accuracy if it is that, or else give it a name of its own"
        )
    scores["reference"] = scores["method"].str.casefold().isin(["all-features", "random-features"])
    if ours:
        scores["method"] += QUOTED
    else:
        notes.append(f"The figures are quoted from {path.name}, not computed by wrapfs.")
    blank = {"judge": "", "data": "", "folds": "", "test_share": np.nan}
    return scores.assign(source=str(path), depth=0, **blank)


def _one_spelling(names: pd.Series, quoted: pd.Series) -> pd.Series:
    """In a quoted table, 'Yeast' is the 'yeast' that came before it."""
    return names.where(~quoted, names.groupby(names.str.casefold()).transform("first"))


def _one_source_each(scores: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Merge identical duplicates. Of differing ones the shallower wins, and a draw is an error."""
    # Quoted tables may each give some of a method's metrics; a run gives them all.
    part = (scores["metric"] + scores["convention"]).where(scores["data"] == "", "")
    groups = scores.groupby([*PAIR, part], sort=False)
    contested = scores[groups["source"].transform("nunique") > 1]
    beaten: list[int] = []
    overruled: dict[tuple[str, str], list[str]] = {}
    for (dataset, method, _), rows in contested.groupby([*PAIR, part], sort=False):
        (kept, winner), *rivals = rows.groupby("source", sort=False)
        for source, rival in rivals:
            beaten += list(rival.index)
            if _identical(winner, rival):
                continue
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
    both = a.merge(b, on=[*KEY, "folds"])
    return len(both) == len(a) == len(b) and np.allclose(
        both["value_x"], both["value_y"], PRECISION, 0, equal_nan=True
    )
