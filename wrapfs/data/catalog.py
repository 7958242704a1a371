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
    """A published file, with its address and whichever hash is known."""

    name: str
    url: str
    bytes: int | None = None
    sha256: str | None = None
    git_blob_sha1: str | None = None


@dataclass(frozen=True)
class Entry:
    """A data set in the catalog.

    `features` counts a nominal feature once, as papers do; `onehot_features` is set where one-hot
    encoding gives more. `files` are the published files, parts in stacking order; `bundled` names
    the converted copies that come with wrapfs.
    """

    name: str
    task: str
    rows: int
    features: int
    labels: int
    cardinality: float
    label_sets: int
    credit: str
    files: tuple[File, ...]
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
        steps = " and ".join(f"{file.url} as {folder / file.name}" for file in absent)
        raise Unavailable(f"the data set {entry.name!r} is not bundled: {advice} {steps}")
    return [folder / file.name for file in entry.files]
