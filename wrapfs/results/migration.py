"""Bring the run.json of an earlier release up to today's format. Nothing else knows old formats."""

import hashlib
import re
from typing import Any

from pydantic import BaseModel

from wrapfs.data.target import Kind
from wrapfs.notes import Note
from wrapfs.protocols.descriptions import protocol_for_data

_NUMBER = re.compile(r"0x[0-9a-f]+|[-+]?\d[\d.,]*(?:e[-+]?\d+)?")
_SAMPLE = re.compile(r"a stratified sample of [\d,]+ of the (\d[\d,]*) rows")
_GROUPS = re.compile(r"(.*) gives the groups, each of which stays in one fold")


class _Fit1(BaseModel):
    notes: list[str]


class _Method1(BaseModel):
    task: Kind
    fits: list[_Fit1]


class _Data1(BaseModel):
    folds: list[Any]
    notes: list[str]


class _Format1(BaseModel):
    """The keys that the migration reads. The manifest checks the others afterwards."""

    config: dict[str, Any]
    datasets: dict[str, _Data1]
    methods: dict[str, _Method1]


def migrate(content: dict[str, Any]) -> None:
    """Change the content to today's format, in place. A damaged key raises ValidationError."""
    if content.get("format_version") == 1:
        _from_format_1(content)


def _from_format_1(content: dict[str, Any]) -> None:
    """Give each note a code, and make fields of the facts that format 1 only implied."""
    _Format1.model_validate(content)
    partial = bool(content["config"].get("first_folds"))
    content["config"]["duplicates"] = "apart"
    for data in content["datasets"].values():
        data["groups_hash"] = _groups_hash(data["notes"])
        data["sample_of"] = _sample_of(data["notes"])
        data["own_split"] = len(data["folds"]) == 1 and not partial
        data["partial"] = partial
        data["notes"] = [_with_a_code(text) for text in data["notes"]]
    for method in content["methods"].values():
        # The first release had one protocol for each kind of data, and named none.
        method.setdefault("protocol", protocol_for_data(method["task"]).name)
        for fit in method["fits"]:
            fit["notes"] = [_with_a_code(text) for text in fit["notes"]]
    content["format_version"] = 2


def _sample_of(notes: list[str]) -> int | None:
    """Return the number of rows in the whole set, if a note says that the data is a sample."""
    for text in notes:
        if sample := _SAMPLE.match(text):
            return int(sample[1].replace(",", ""))
    return None


def _groups_hash(notes: list[str]) -> str:
    """Return a stand-in for the hash, from the note that names the column of groups."""
    for text in notes:
        if groups := _GROUPS.match(text):
            return f"earlier-{groups[1]}"
    return ""


def _with_a_code(text: str) -> Note:
    """Return the text as a note. Texts that differ only in their numbers get the same code."""
    wording = _NUMBER.sub("#", text).encode(errors="replace")
    return Note(f"earlier-{hashlib.sha256(wording).hexdigest()[:8]}", text)
