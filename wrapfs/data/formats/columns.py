"""Choosing the columns of a file: how many there may be, and which hold the labels."""

import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

from wrapfs.data.notes import note_listing
from wrapfs.errors import InputError
from wrapfs.notes import Note

MAX_COLUMNS = 1_000_000

Labels: TypeAlias = int | Sequence[str]
"""The names of the label columns, or their count: n for the first n, -n for the last n."""


def check_width(where: str | Path, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{where}: a data file may have at most {MAX_COLUMNS:,} columns")


def repeated(names: Sequence[str]) -> list[str]:
    return [name for name, uses in Counter(names).items() if uses > 1]


def numbered(names: Sequence[str]) -> list[str]:
    """Number every use of a repeated name, so that no option can pick one of them by chance."""
    uses = {name: itertools.count(1) for name in repeated(names)}
    return [f"{name}#{next(uses[name])}" if name in uses else name for name in names]


def repeated_notes(names: list[str]) -> list[Note]:
    return note_listing("repeated-name", "repeated names end in #1, #2 and so on", names)


def positions_by_count(path: Path, count: int, width: int, source: str) -> list[int]:
    """Return the first `count` positions, or the last ones if it is negative."""
    if not 0 < abs(count) < width:
        raise InputError(
            f"{path}: expected {source} to count from 1 to {width - 1} labels, found {count}"
        )
    return list(range(count) if count > 0 else range(width + count, width))


def label_positions(
    path: Path, labels: Labels, width: int, index: Callable[[str], int], ignored: set[int]
) -> list[int]:
    """Return the positions that `labels` stands for, in order and without the ignored ones."""
    if isinstance(labels, int):
        return without_ignored(path, positions_by_count(path, labels, width, "'labels'"), ignored)
    return without_ignored(path, sorted(set(map(index, labels))), ignored)


def without_ignored(path: Path, positions: list[int], ignored: set[int]) -> list[int]:
    kept = [position for position in positions if position not in ignored]
    if not kept:
        raise InputError(f"{path}: what is to be predicted cannot be ignored")
    return kept


def no_labels_error(path: Path, last: str, also: str = "") -> InputError:
    """Return the error for a file that does not say what is to be predicted."""
    return InputError(
        f"{path}: not multi-label data, or nothing says which columns are labels. Give the option "
        f"'labels' (--labels): their names, or n for the first n and -n for the last n{also}. "
        "For one class per row, name its column with the option 'target' (--target). "
        f"The last column is {last!r}"
    )
