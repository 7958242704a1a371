"""The data sets known by name: their facts, and where their files are."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from wrapfs.errors import InputError
from wrapfs.shipped import DATASETS


class Unavailable(InputError):
    """A catalog set whose files are not on this machine."""


@dataclass(frozen=True)
class File:
    """A published file, with its address, if it has a public one, and whichever hash is known."""

    name: str
    url: str | None = None
    bytes: int | None = None
    sha256: str | None = None
    git_blob_sha1: str | None = None


@dataclass(frozen=True)
class Entry:
    """A data set in the catalog.

    `features` counts a nominal feature once, as papers do; `onehot_features` is set where one-hot
    encoding gives more. `files` are the published files, parts in stacking order; `bundled` names
    the converted copies that come with wrapfs.

    A "multilabel" set has `labels`, `cardinality` and `label_sets`. A "hierarchical" one has
    `nodes`, `leaves` and `budgets`, the numbers of features to select; `target` is its column of
    classes and `tree` its bundled tree file, where it needs them.
    """

    name: str
    task: str
    rows: int
    features: int
    credit: str
    files: tuple[File, ...]
    labels: int | None = None
    cardinality: float | None = None
    label_sets: int | None = None
    nodes: int | None = None
    leaves: int | None = None
    budgets: tuple[int, ...] = ()
    target: str | None = None
    tree: str | None = None
    bundled: tuple[str, ...] = ()
    onehot_features: int | None = None
    note: str = ""


@cache
def entries() -> dict[str, Entry]:
    """Every entry, by name."""
    catalog = yaml.safe_load((DATASETS / "catalog.yaml").read_bytes())
    for facts in catalog.values():
        facts["files"] = tuple(File(**file) for file in facts["files"])
        facts["bundled"] = tuple(facts.get("bundled", ()))
        facts["budgets"] = tuple(facts.get("budgets", ()))
    return {name: Entry(name, **facts) for name, facts in catalog.items()}


def locate(entry: Entry) -> list[Path]:
    """The entry's files, bundled or under WRAPFS_DATA. Raises `Unavailable` if any is absent."""
    if entry.bundled:
        return [DATASETS / entry.name / name for name in entry.bundled]
    root = os.environ.get("WRAPFS_DATA")
    folder = Path(os.path.expanduser(root or "$WRAPFS_DATA"), entry.name)  # noqa: PTH111
    absent = [file for file in entry.files if not root or not (folder / file.name).is_file()]
    if absent:
        advice = "save" if root else "set WRAPFS_DATA to a folder and save"
        own = "your own copy (it has no public address)"
        steps = " and ".join(f"{file.url or own} as {folder / file.name}" for file in absent)
        raise Unavailable(f"the data set {entry.name!r} is not bundled: {advice} {steps}")
    return [folder / file.name for file in entry.files]
