"""Notes on scores that share a data set's name but not its data, or its data but not its name."""

from collections.abc import Iterator

import pandas as pd

from wrapfs.data import catalog
from wrapfs.notes import Note
from wrapfs.results.manifest import Manifest

_OPTIONS = (
    "labels",
    "target",
    "levels",
    "label_file",
    "ignore",
    "tree",
    "own_split",
    "splits",
    "groups",
)


def catalog_difference(manifest: Manifest, name: str) -> str:
    """Say how a run's data differs from the catalog set of the same name, or return ""."""
    if manifest.datasets[name].catalog or name.casefold() not in catalog.entries():
        return ""
    entries = (entry for entry in manifest.config.datasets if entry.get("name") == name)
    entry = next(entries, None)
    if entry is None or "path" in entry or "data" in entry:
        return "your own data under the catalog's name"
    options = [repr(option) for option in _OPTIONS if entry.get(option)]
    return f"the catalog's set with {' and '.join(options)}" if options else ""


def variant_notes(scores: pd.DataFrame) -> Iterator[Note]:
    """Yield notes on a Pool's samples, and on scores that are compared though their data differ."""
    names = scores["dataset"].str.casefold()
    quoted = set(names[scores["quoted"]])
    ours = scores[~scores["quoted"]]
    differing: dict[str, list[str]] = {}
    for (dataset, saved_as), runs in ours.groupby(["dataset", "saved_as"], sort=False):
        if dataset != saved_as and (names == saved_as.casefold()).any():
            text = f"{dataset} is kept apart from the scores on the whole of {saved_as}."
            yield Note("sample-kept-apart", text, dataset)
        if runs["own_split"].nunique() > 1:
            text = f"On {dataset}, some runs used its own split and others cross-validation."
            yield Note("different-splits", text, dataset)
        if dataset.casefold() in quoted:
            for difference in filter(None, runs["difference"].unique()):
                differing.setdefault(difference, []).append(dataset)
    for difference, datasets in differing.items():
        where = ", ".join(datasets)
        text = f"On {where}, a run used {difference}; the quoted figures may not be comparable."
        yield Note("not-the-catalog-set", text, where)


def repeated_data(scores: pd.DataFrame) -> list[list[str]]:
    """Return each group of names in a Pool's scores that stand for one data set or its samples."""
    ours = scores[~scores["quoted"]]
    copies = ours.groupby("data", sort=False)["dataset"].unique()
    samples = scores.groupby("saved_as", sort=False)["dataset"].unique()
    groups = dict.fromkeys(tuple(names) for names in (*copies, *samples) if len(names) > 1)
    return [list(names) for names in groups]
