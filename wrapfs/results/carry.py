"""Keep the saved results of data sets that a new run had to skip."""

from collections.abc import Sequence
from typing import Any, TypeVar

import pandas as pd

from wrapfs.results.manifest import FailedTask, Fit
from wrapfs.results.run import Run

_SHARED_KEYS = {
    "folds",
    "holdout",
    "repeats",
    "first_folds",
    "seed",
    "stratify",
    "duplicates",
    "nominal",
    "budgets",
    "classifier",
    "tune_by",
}
_Record = TypeVar("_Record", Fit, FailedTask)


def carry_over(new: Run, old: Run, names: Sequence[str]) -> Run:
    """Add what `old` holds for the `names` that `new` lacks, where the settings are the same."""
    ours = new.manifest
    theirs = old.manifest
    datasets = [
        name
        for name in names
        if name not in ours.datasets and name in theirs.datasets
        if theirs.entry(name) == ours.entry(theirs.undamaged(name))
    ]
    if not datasets or _shared_settings(old) != _shared_settings(new):
        return new
    methods = [
        name
        for name, method in ours.methods.items()
        if name in theirs.methods and theirs.methods[name].settings() == method.settings()
    ]
    place = {name: position for position, name in enumerate(names)}

    def merged_records(fresh: list[_Record], saved: list[_Record]) -> list[_Record]:
        kept = [record for record in saved if record.dataset in datasets]
        return sorted(fresh + kept, key=lambda record: place[record.dataset])

    def merged_table(fresh: pd.DataFrame, saved: pd.DataFrame) -> pd.DataFrame:
        kept = saved[saved["dataset"].isin(datasets) & saved["method"].isin(methods)]
        both = pd.concat([fresh, kept]) if len(kept) else fresh
        return both.sort_values("dataset", key=lambda column: column.map(place), kind="stable")

    scores = merged_table(new.scores, old.scores)
    described = theirs.datasets | ours.datasets
    manifest = ours.model_copy(deep=True)
    manifest.scores = len(scores)
    manifest.datasets = {n: described[n] for n in names if n in datasets or n in ours.datasets}
    manifest.failed = merged_records(ours.failed, [t for t in theirs.failed if t.method in methods])
    for name in methods:
        method = manifest.methods[name]
        method.fits = merged_records(method.fits, theirs.methods[name].fits)
    if theirs.metrics:
        manifest.metrics = theirs.metrics | ours.metrics
    traces = merged_table(new.traces, old.traces)
    labels = merged_table(new.labels, old.labels)
    timings = merged_table(new.timings, old.timings)
    return Run(scores, manifest, traces, labels, timings)


def _shared_settings(run: Run) -> dict[str, Any]:
    return run.manifest.config.model_dump(include=_SHARED_KEYS)
