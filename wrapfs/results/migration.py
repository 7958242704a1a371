"""Bring the run.json of an earlier release up to today's format. Nothing else knows old formats."""

import hashlib
import re
from contextlib import suppress
from typing import Any

from wrapfs.notes import Note
from wrapfs.protocols.descriptions import protocol_for_data

_NUMBER = re.compile(r"0x[0-9a-f]+|[-+]?\d[\d.,]*(?:e[-+]?\d+)?")
_SAMPLE = re.compile(r"a stratified sample of [\d,]+ of the ([\d,]+) rows")


def migrated(content: Any) -> Any:
    """Return the content in today's format. A damaged file is left for its reader to refuse."""
    with suppress(AttributeError, LookupError, TypeError, StopIteration):
        if content["format_version"] == 1:
            _from_format_1(content)
    return content


def _from_format_1(content: dict[str, Any]) -> None:
    """Format 1 had notes of plain text, and only their wording said that a run was a sample."""
    partial = bool(content["config"].get("first_folds"))
    for data in content["datasets"].values():
        sample = next(filter(None, map(_SAMPLE.match, data["notes"])), None)
        data["sample_of"] = int(sample[1].replace(",", "")) if sample else None
        data["own_split"] = len(data["folds"]) == 1 and not partial
        data["partial"] = partial
        data["notes"] = [_with_a_code(text) for text in data["notes"]]
    for method in content["methods"].values():
        # The first release had one protocol for each kind of data, and named none.
        method.setdefault("protocol", protocol_for_data(method["task"]).name)
        for fit in method["fits"]:
            fit["notes"] = [_with_a_code(text) for text in fit["notes"]]
    content["format_version"] = 2


def _with_a_code(text: str) -> Note:
    """Give one code to the notes that differ only in their numbers."""
    wording = _NUMBER.sub("#", text)
    return Note(f"earlier-{hashlib.sha256(wording.encode()).hexdigest()[:8]}", text)
