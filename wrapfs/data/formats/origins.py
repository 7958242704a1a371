"""Where the rows of a data set came from, and whether its files make a training and a test part."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wrapfs.data.classes import Where
from wrapfs.data.dataset import Dataset
from wrapfs.data.numerals import is_missing, whole
from wrapfs.errors import InputError
from wrapfs.notes import Note

_ROLE = re.compile(r"(?<![a-z])(?:train|test)|Train|Test|TRAIN|TEST")  # but not "latest"
_VALIDATION = re.compile(r"(?<![a-z])(val|valid|validation|dev)(?![a-z])", re.IGNORECASE)


class RowOrigin(NamedTuple):
    """The file that some consecutive rows came from, and their places in it."""

    path: Path
    numbers: Sequence[int]  # of each row's line, or whatever else `unit` says
    unit: str = "line"


def row_locator(origins: Sequence[RowOrigin]) -> Where:
    """Return a function that names the file and line of a row, given its position."""

    def where(row: int) -> str:
        for origin in origins:
            if row < len(origin.numbers):
                return f"{origin.path}, {origin.unit} {origin.numbers[row]}"
            row -= len(origin.numbers)
        raise IndexError(row)

    return where


def with_groups(
    data: Dataset,
    column: str,
    cells: Sequence[str],
    where: Where,
    missing: Collection[str] | None = None,
) -> Dataset:
    """Record each row's group. 7 and 7.0 are one, since parts may be saved differently."""
    names = {}
    for cell in dict.fromkeys(cells):
        if is_missing(cell, missing):
            place = where(cells.index(cell))
            raise InputError(f"{place}: the group is missing; every row's group must be known")
        names[cell] = cell if whole(cell) is None else str(whole(cell))
    note = Note("groups", f"{column!r} gives the groups, each of which stays in one fold", column)
    notes = (*data.notes, note)
    return replace(data, groups=np.array([names[cell] for cell in cells]), notes=notes)


def with_own_split(data: Dataset, origins: Sequence[RowOrigin]) -> Dataset:
    """Record the last part as the test rows, unless the file names suggest another order."""
    if len(origins) not in (2, 3):
        return data
    named = [_roles(origin.path) for origin in origins]
    in_every_name = set.intersection(*named)
    first, *middle, last = (roles - in_every_name for roles in named)
    if "test" in first.union(*middle) or "train" in last:
        return data
    if middle and {"val"} in (first, last):
        return data
    notes = data.notes
    if middle:
        text = "of the three parts, 'own_split' trains on the first two and tests on the last"
        notes += (Note("three-parts", text),)
    return replace(data, n_train=len(data.y) - len(origins[-1].numbers), notes=notes)


def _roles(path: Path) -> set[str]:
    """Return which of "train", "val" and "test" a file's name has."""
    roles = {role.lower() for role in _ROLE.findall(path.name)}
    return roles | {"val"} if _VALIDATION.search(path.name) else roles
