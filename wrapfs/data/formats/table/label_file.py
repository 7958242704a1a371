"""Pairing the rows of a table with those of a second one that holds their labels."""

from itertools import product
from typing import Any

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.columns import Role
from wrapfs.data.formats.columns import Labels, without_ignored
from wrapfs.data.formats.table.labels import is_label_column
from wrapfs.data.formats.table.rows import Rows
from wrapfs.data.ids import has_id_name
from wrapfs.data.notes import listed, note_listing, other_label_notes
from wrapfs.data.numerals import whole
from wrapfs.errors import InputError
from wrapfs.notes import Note

_INDEX = "column 1"  # pandas and R write the row names as a first column with no name


def pair_tables(
    rows: Rows, labels: Rows, chosen: Labels, options: Any
) -> tuple[Rows, list[str], dict[int, Role], list[Note]]:
    """Return the labels' rows in the data's order, the names to predict, roles and notes."""
    data, table = rows.sheets[0], labels.sheets[0]
    if len(labels.order) != len(rows.order):
        raise InputError(
            f"{table.path}: expected a row for each of the {len(rows.order):,} rows of the data, "
            f"found {len(labels.order):,}; 'header' applies to both, and blank rows are skipped"
        )
    named = set() if isinstance(chosen, int) else set(map(table.index, chosen))
    unnamed = [name for index, name in enumerate(table.header) if index not in named]
    others = [name for name in unnamed if not is_label_column(labels, name)]
    shared = [name for name in table.header if name in data and _is_own_name(name)]
    index = [_INDEX] if _INDEX in others and table.has_header else []
    keys = [name for name in others if name in shared or (name in index and name in data)]
    # An index is counted afresh after sorting, so an ID that tells the rows apart comes first.
    ours = theirs = [name for name in keys if name != _INDEX]
    if not _are_distinct(labels, theirs):
        ours, theirs = _renamed_ids(rows, labels, others, keys, options) or (keys, keys)
    ignored = [name for name in options.ignore if name in table]
    left_out = set(map(table.index, [*keys, *theirs, *ignored])) | ({0} if index else set())
    positions = without_ignored(table.path, sorted(named or range(len(table.header))), left_out)
    outputs = [table.header[position] for position in positions]
    if isinstance(chosen, int):
        if abs(chosen) > len(outputs):
            raise InputError(f"{table.path}: expected {abs(chosen)} labels, found {len(outputs)}")
        outputs = outputs[:chosen] if chosen > 0 else outputs[chosen:]
    copies = [name for name in outputs if name in shared]
    ignored = [name for name in options.ignore if name in data or name not in table]
    roles: dict[int, Role] = dict.fromkeys(map(data.index, [*keys, *ours]), "id")
    roles |= dict.fromkeys(map(data.index, copies), "target")
    roles |= dict.fromkeys(map(data.index, ignored), "ignored")
    settled = {*roles, *map(data.index, options.keep)}
    unused = [name for name in shared if data.index(name) not in settled]
    roles |= dict.fromkeys(map(data.index, unused), "unused")
    how = f"by {listed(ours)}, which is no feature" if ours else "in order"
    file = table.path.name
    notes = [Note("rows-paired", f"the rows of {file} are paired with the data's {how}", file)]
    text = "left out of the features, as they are predicted"
    notes += other_label_notes(unused) + note_listing("target-left-out", text, copies)
    return labels._replace(order=_order(rows, ours, labels, theirs)), outputs, roles, notes


def _is_own_name(name: str) -> bool:
    """Return whether a name is more than a position, which two tables may share by chance."""
    return not name.removeprefix("column ").isdigit()


def _keys(rows: Rows, names: list[str]) -> list[tuple[Any, ...]]:
    """Return each row's cells in these columns. 7.0 is 7."""
    columns = ([c if whole(c) is None else str(whole(c)) for c in rows.cells(n)] for n in names)
    return list(zip(*columns, strict=True))


def _are_distinct(rows: Rows, names: list[str]) -> bool:
    return len(set(_keys(rows, names))) == len(rows.order)


def _renamed_ids(
    rows: Rows, labels: Rows, others: list[str], keys: list[str], options: Any
) -> tuple[list[str], list[str]] | None:
    """Return the data's columns and the labels' that hold the same IDs under other names."""
    data, table = rows.sheets[0], labels.sheets[0]
    their_ids = [name for name in others if _are_distinct(labels, [name])]
    if not their_ids or len(table.header) == 1:
        return None
    kept = set(map(data.index, options.keep))
    free = [name for name in data.header if data.index(name) not in kept]
    pairs = list(product([name for name in free if _may_be_id(rows, name)], their_ids))
    same = [(a, b) for a, b in pairs if set(_keys(rows, [a])) == set(_keys(labels, [b]))]
    if found := [pair for pair in same if _INDEX not in pair] or (not keys and same):
        return [name for name, _ in found], [name for _, name in found]
    ignored = {table.index(name) for name in options.ignore if name in table}
    for ours, theirs in [] if keys else pairs:
        is_id = has_id_name(ours) or rows.numbers(ours) is None
        is_stated = table.index(theirs) in ignored or (theirs == _INDEX and table.has_header)
        if is_id and not is_stated and _ranks(rows, ours) != _ranks(labels, theirs):
            raise InputError(
                f"{table.path}: {theirs!r} and the data's {ours!r} look like IDs, but they differ; "
                f"make them equal, or add {theirs!r} to 'ignore' if the rows are in the same order"
            )
    return None


def _may_be_id(rows: Rows, name: str) -> bool:
    numbers = rows.numbers(name)
    return (numbers is None or not (numbers % 1).any()) and _are_distinct(rows, [name])


def _ranks(rows: Rows, name: str) -> list[int]:
    cells = rows.cells(name)
    return sorted(range(len(cells)), key=lambda row: (len(cells[row]), cells[row]))


def _order(rows: Rows, ours: list[str], labels: Rows, theirs: list[str]) -> Array:
    """Return the row of `labels` for each row of the data: by the keys, or else by position."""
    wanted = _keys(rows, ours)
    found = _keys(labels, theirs)
    if wanted == found:
        return labels.order
    known = set(wanted)
    positions: dict[tuple[str, ...], int] = {}
    for row, key in enumerate(found):
        if key in positions or key not in known:
            fault = "is repeated" if key in positions else f"is not in {rows.sheets[0].path.name}"
            problem = f"the rows are paired by {listed(ours)}, but {', '.join(key)!r} {fault}"
            raise labels.error(row, problem)
        positions[key] = row
    return np.array([positions[key] for key in wanted])
