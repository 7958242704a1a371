"""Keep the saved results of data sets that a new run had to skip."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from wrapfs.errors import InputError
from wrapfs.results.read import read_run
from wrapfs.results.run import Run

_PROTOCOL = ("folds", "repeats", "seed", "stratify", "nominal", "classifier")


def carry_over(new: Run, folder: Path, names: Sequence[str]) -> tuple[Run, list[str]]:
    """Add what `folder` holds for the `names` that `new` lacks, where the settings are the same.

    Also returns the names of which some saved scores could not be kept.
    """
    skipped = [name for name in names if name not in new.info["datasets"]]
    try:
        old = read_run(folder) if skipped else None
    except InputError:
        old = None
    if old is None:
        return new, []
    alike = all(old.info["config"].get(key) == new.info["config"].get(key) for key in _PROTOCOL)
    whole = _merge(new, old, names, skipped) if alike else new
    before, after = (Counter(run.scores["dataset"]) for run in (old, whole))
    return whole, [name for name in skipped if after[name] < before[name]]


def _merge(new: Run, old: Run, names: Sequence[str], skipped: list[str]) -> Run:
    sets = [n for n in skipped if n in old.info["datasets"] and _entry(old, n) == _entry(new, n)]
    methods = [
        name
        for name, method in new.info["methods"].items()
        if old.info["methods"].get(name, {}) | {"fits": []} == method | {"fits": []}
    ]
    place = {name: position for position, name in enumerate(names)}

    def records(fresh: list[dict[str, Any]], kept: list[dict[str, Any]]) -> list[dict[str, Any]]:
        kept = [record for record in kept if record["dataset"] in sets]
        return sorted(fresh + kept, key=lambda record: place[record["dataset"]])

    def table(fresh: pd.DataFrame, kept: pd.DataFrame) -> pd.DataFrame:
        kept = kept[kept["dataset"].isin(sets) & kept["method"].isin(methods)]
        both = pd.concat([fresh, kept]) if len(kept) else fresh
        return both.sort_values("dataset", key=lambda column: column.map(place), kind="stable")

    described = {name: old.info["datasets"][name] for name in sets} | new.info["datasets"]
    info = new.info | {
        "datasets": {name: described[name] for name in names if name in described},
        "methods": new.info["methods"].copy(),
        "failed": records(
            new.info["failed"], [t for t in old.info["failed"] if t["method"] in methods]
        ),
    }
    for name in methods:
        fits = records(info["methods"][name]["fits"], old.info["methods"][name]["fits"])
        info["methods"][name] = info["methods"][name] | {"fits": fits}
    return Run(table(new.scores, old.scores), info, table(new.traces, old.traces))


def _entry(run: Run, name: str) -> list[dict[str, Any]]:
    return [entry for entry in run.info["config"]["datasets"] if entry.get("name") == name]
