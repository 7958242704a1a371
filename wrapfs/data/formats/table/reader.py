"""Data sets in tables: a row per example with its class or labels."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wrapfs.data.classes import check_level_order, tree_of_levels
from wrapfs.data.columns import Column, Role
from wrapfs.data.dataset import Dataset
from wrapfs.data.formats.assemble import hierarchical_dataset, multilabel_dataset
from wrapfs.data.formats.columns import Labels, label_positions, no_labels_error
from wrapfs.data.formats.origins import RowOrigin, row_locator, with_groups, with_own_split
from wrapfs.data.formats.table.delimited import Sheet, read_delimited
from wrapfs.data.formats.table.features import cells_of, table_features
from wrapfs.data.formats.table.label_file import pair_tables
from wrapfs.data.formats.table.labels import table_labels
from wrapfs.data.formats.tree import read_tree
from wrapfs.data.notes import listed
from wrapfs.data.numerals import looks_numeric
from wrapfs.data.options import Nominal
from wrapfs.data.spelling import respelled
from wrapfs.errors import InputError
from wrapfs.notes import Note


def read_csv(
    name: str,
    paths: Sequence[Path],
    nominal: Nominal,
    labels: Labels | None = None,
    target: str | None = None,
    tree: Path | None = None,
    ignore: Sequence[str] = (),
    label_file: Path | None = None,
    levels: Sequence[str] = (),
    tag_separator: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    missing: Sequence[str] | None = None,
    sheet: str | int | None = None,
    groups: str | None = None,
    keep: Sequence[str] = (),
    case_sensitive: bool = False,
) -> Dataset:
    """Read the parts in `paths` and stack them in order."""
    ignore = ignore if groups is None else [*ignore, groups]
    given = [target] if target else levels or labels or []
    required = [] if isinstance(given, int) else given
    read = partial(read_delimited, encoding=encoding, header=header, missing=missing)
    sheets = [read(path, [] if label_file else required, sheet=sheet) for path in paths]
    first = sheets[0]
    if not given and not label_file:
        raise no_labels_error(first.path, first.header[-1], "; or the one column that lists them")
    if tree and not target:
        raise InputError(f"{first.path}: 'tree' needs a 'target', the column of classes")
    if len(set(levels)) < len(levels):
        raise InputError(f"{first.path}: expected each of the 'levels' once, found {levels}")
    for table in sheets[1:]:
        if differing := sorted(set(first.header) ^ set(table.header)):
            raise InputError(
                f"{table.path}: expected the columns of {first.path}; "
                f"only one of the two has {listed(differing)}"
            )
    roles: dict[int, Role]
    if label_file:
        label_sheets = [read(label_file, required)]
        outputs, roles, order, notes = pair_tables(sheets, label_sheets[0], given, ignore, keep)
    else:
        label_sheets = sheets
        ignored = set(map(first.index, ignore))
        positions = label_positions(first.path, given, len(first.header), first.index, ignored)
        outputs = [first.header[index] for index in positions]
        roles = dict.fromkeys(positions, "target")
        roles |= dict.fromkeys(ignored, "ignored")
        order = np.arange(sum(len(table.lines) for table in sheets))
        notes = []
    if groups is not None and groups in first:
        roles[first.index(groups)] = "group"
    X, names, columns, feature_notes = table_features(sheets, roles, nominal, keep, case_sensitive)
    if label_file:
        columns = (*columns, *_label_file_columns(first, outputs, ignore, groups))
    notes += feature_notes
    for table in dict.fromkeys([*sheets, *label_sheets]):
        if table.titles:
            text = f"rows skipped above the header of {table.path.name}: {table.titles}"
            notes.append(Note("title-rows", text, table.path.name))
    if header is None and all(map(looks_numeric, first.header)):
        text = "the first row is taken for a header, though it is all numbers"
        notes.append(Note("numeric-header", text))
    where = row_locator([RowOrigin(table.path, table.lines, table.unit) for table in label_sheets])
    choices: dict[str, Any] = {"keep": keep, "case_sensitive": case_sensitive}
    if target or levels:
        if target:
            classes = cells_of(label_sheets, target)
            hierarchy = read_tree(tree, encoding) if tree else None
        else:
            cells = {}
            for level in levels:
                written = cells_of(label_sheets, level)
                cells[level], level_notes = respelled(written, level, case_sensitive)
                notes += level_notes
            classes, hierarchy = tree_of_levels(cells, where, missing)
            notes += check_level_order(cells, where, missing)
        classes = [classes[row] for row in order]
        data = hierarchical_dataset(
            name,
            X,
            names,
            classes,
            hierarchy,
            lambda row: where(order[row]),
            notes,
            columns,
            missing,
            **choices,
        )
    else:
        y, label_names, label_notes = table_labels(
            label_sheets, outputs, tag_separator, where, case_sensitive
        )
        data = multilabel_dataset(
            name, X, names, y[order], label_names, notes + label_notes, columns, **choices
        )
    origins = [RowOrigin(table.path, table.lines) for table in sheets]
    if groups is not None and groups in first:
        data = with_groups(data, groups, cells_of(sheets, groups), row_locator(origins), missing)
    elif groups is not None:
        beside_labels = cells_of(label_sheets, groups)
        paired = [beside_labels[row] for row in order]
        data = with_groups(data, groups, paired, lambda row: where(order[row]), missing)
    return with_own_split(data, origins)


def _label_file_columns(
    data: Sheet, outputs: list[str], ignore: Sequence[str], groups: str | None
) -> tuple[Column, ...]:
    """Return the columns in use that only the label file has."""
    roles: dict[str, Role] = dict.fromkeys(outputs, "target")
    roles |= {name: "group" if name == groups else "ignored" for name in ignore}
    return tuple(Column(name, "text", role=roles[name]) for name in roles if name not in data)
