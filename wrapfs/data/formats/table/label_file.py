"""Pairing the rows of a table with those of a second one that holds their labels."""

from collections.abc import Sequence

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.columns import Role
from wrapfs.data.formats.columns import Labels, without_ignored
from wrapfs.data.formats.table.delimited import Sheet
from wrapfs.data.formats.table.features import cells_of
from wrapfs.data.formats.table.labels import numeric_truths, truth
from wrapfs.data.notes import listed, note_listing, other_label_notes
from wrapfs.data.numerals import whole
from wrapfs.errors import InputError
from wrapfs.notes import Note

_INDEX = "column 1"  # pandas and R write the row names as a first column with no name


def pair_tables(
    sheets: Sequence[Sheet],
    labels: Sheet,
    given: Labels,
    ignore: Sequence[str],
    keep: Sequence[str],
) -> tuple[list[str], dict[int, Role], Array, list[Note]]:
    """Pair the data's rows with those of `labels`.

    Return the names to predict, the roles of the data's columns that are no features, each row's
    position in `labels`, and notes.
    """
    data = sheets[0]
    named = set() if isinstance(given, int) else set(map(labels.index, given))
    unnamed = [name for index, name in enumerate(labels.header) if index not in named]
    keys = [name for name in unnamed if name in data and _is_key(labels, name)]
    # An index is counted afresh after sorting, so an ID that tells the rows apart comes first.
    ids = [name for name in keys if name != _INDEX]
    pairing = ids if len(set(_keys([labels], ids))) == len(labels.lines) else keys
    order = _label_rows(sheets, labels, pairing)
    if not keys and 0 not in named:
        _check_first_columns(sheets, labels)
    left_out = {labels.index(name) for name in [*keys, *ignore] if name in labels}
    width = len(labels.header)
    if labels.header[0] == _INDEX and _is_key(labels, _INDEX):
        left_out |= {0} - named
    positions = sorted(named or range(width))
    outputs = [labels.header[i] for i in without_ignored(labels.path, positions, left_out)]
    if isinstance(given, int):
        if abs(given) > len(outputs):
            raise InputError(f"{labels.path}: expected {abs(given)} labels, found {len(outputs)}")
        outputs = outputs[:given] if given > 0 else outputs[given:]
    copies = [name for name in outputs if name in data and _is_own_name(name)]
    ignored = [name for name in ignore if name in data or name not in labels]
    shared = [name for name in labels.header if name in data and _is_own_name(name)]
    settled = set(map(data.index, [*keys, *copies, *ignored, *keep]))
    other_labels = [name for name in shared if data.index(name) not in settled]
    roles: dict[int, Role] = dict.fromkeys(map(data.index, other_labels), "unused")
    roles |= dict.fromkeys(map(data.index, keys), "id")
    roles |= dict.fromkeys(map(data.index, copies), "target")
    roles |= dict.fromkeys(map(data.index, ignored), "ignored")
    how = f"by {listed(pairing)}, which is no feature" if keys else "in order"
    file = labels.path.name
    notes = [Note("rows-paired", f"the rows of {file} are paired with the data's {how}", file)]
    notes += other_label_notes(other_labels)
    text = "left out of the features, as they are predicted"
    return outputs, roles, order, notes + note_listing("target-left-out", text, copies)


def _is_own_name(name: str) -> bool:
    """Whether a name is more than a position, which two tables may have in common by chance."""
    return not name.removeprefix("column ").isdigit()


def _keys(sheets: Sequence[Sheet], names: Sequence[str]) -> list[tuple[str, ...]]:
    """Each row's cells in these columns. 7.0 is 7."""
    columns = (
        [cell if whole(cell) is None else str(whole(cell)) for cell in cells_of(sheets, name)]
        for name in names
    )
    return list(zip(*columns, strict=True))


def _check_first_columns(sheets: Sequence[Sheet], labels: Sheet) -> None:
    """Refuse to pair in order if the tables start with the same IDs in another order."""
    ours = sheets[0].header[0]
    theirs = labels.header[0]
    found = _keys([labels], [theirs])
    if not _is_key(labels, theirs) or len(set(found)) < len(found):
        return
    wanted = _keys(sheets, [ours])
    if wanted != found and set(wanted) == set(found):
        raise InputError(
            f"{labels.path}: {theirs!r} has the values of the data's {ours!r} in another order; "
            "give both columns one name to pair the rows by them, or else remove one"
        )


def _is_key(labels: Sheet, name: str) -> bool:
    """Whether a column can be an index or ID: it is no label, nor one of pandas' 0, 1 and so on."""
    has_header = not all(own.startswith("column ") for own in labels.header)
    if not has_header or name.isdigit() or numeric_truths([labels], name) is not None:
        return False
    return None in map(truth, labels.column(name))


def _label_rows(sheets: Sequence[Sheet], labels: Sheet, keys: list[str]) -> Array:
    """For each row of the data, its row in `labels`: by the keys, or else by position."""
    n_rows = sum(len(sheet.lines) for sheet in sheets)
    if len(labels.lines) != n_rows:
        raise InputError(
            f"{labels.path}: expected a row for each of the {n_rows:,} rows of the data, found "
            f"{len(labels.lines):,}; 'header' applies to both files, and blank rows are skipped"
        )
    wanted = _keys(sheets, keys)
    found = _keys([labels], keys)
    if wanted == found:
        return np.arange(n_rows)
    known = set(wanted)
    rows: dict[tuple[str, ...], int] = {}
    for row, key in enumerate(found):
        if key in rows or key not in known:
            fault = "is repeated" if key in rows else f"is not in {sheets[0].path.name}"
            raise labels.error(
                row, f"the rows are paired by {listed(keys)}, but {', '.join(key)!r} {fault}"
            )
        rows[key] = row
    return np.array([rows[key] for key in wanted])
