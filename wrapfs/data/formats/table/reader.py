"""Data sets in tables: a row per example with its class or labels."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from wrapfs.data.classes import check_one_class_each, classes_of_levels
from wrapfs.data.columns import Column, Role
from wrapfs.data.dataset import Dataset
from wrapfs.data.features import Choices, Features
from wrapfs.data.formats.assemble import hierarchical_dataset, multilabel_dataset
from wrapfs.data.formats.columns import Labels, label_positions, no_labels_error
from wrapfs.data.formats.origins import with_groups, with_own_split
from wrapfs.data.formats.table.delimited import read_delimited
from wrapfs.data.formats.table.features import table_features
from wrapfs.data.formats.table.label_file import pair_tables
from wrapfs.data.formats.table.labels import table_labels
from wrapfs.data.formats.table.rows import Rows
from wrapfs.data.formats.tree import read_tree
from wrapfs.data.formats.unknown import settle_labels, without_unknown_rows
from wrapfs.data.notes import listed
from wrapfs.data.numerals import looks_numeric
from wrapfs.data.options import OPTIONS
from wrapfs.errors import InputError
from wrapfs.notes import Note

_FOR_A_DATASET = ("keep", "categories", "case_sensitive")


def read_csv(name: str, paths: Sequence[Path], **given: Any) -> Dataset:
    """Read the parts in `paths` and stack them in order. `OPTIONS` lists what may be given."""
    options = SimpleNamespace(**{option.name: option.default for option in OPTIONS} | given)
    if options.groups is not None:
        options.ignore = [*options.ignore, options.groups]
    chosen = [options.target] if options.target else options.levels or options.labels or []
    rows, targets = _read_tables(paths, chosen, options)
    first = rows.sheets[0]
    roles: dict[int, Role]
    if options.label_file:
        targets, outputs, roles, notes = pair_tables(rows, targets, chosen, options)
    else:
        ignored = set(map(first.index, options.ignore))
        positions = label_positions(first.path, chosen, len(first.header), first.index, ignored)
        outputs = [first.header[index] for index in positions]
        roles = dict.fromkeys(positions, "target")
        roles |= dict.fromkeys(ignored, "ignored")
        notes = []
    features = _features(rows, roles, outputs, options)
    notes += features.notes + _header_notes(rows, targets, options)
    if options.target or options.levels:
        data = _with_classes(name, features, targets, notes, options)
        dropped: list[int] = []
    else:
        y, names, label_notes = table_labels(targets, outputs, options)
        y, dropped = settle_labels(y, names, options.unknown_labels, targets.where)
        notes += label_notes
        choices = {option: getattr(options, option) for option in _FOR_A_DATASET}
        choices["documents"] = features.documents
        X, feature_names, columns = features.X, features.names, features.columns
        data = multilabel_dataset(name, X, feature_names, y, names, notes, columns, **choices)
    if options.groups is not None:
        source = rows if options.groups in first else targets
        cells = source.cells(options.groups)
        data = with_groups(data, options.groups, cells, source.where, options.missing)
    return without_unknown_rows(with_own_split(data, rows.origins()), dropped)


def _read_tables(paths: Sequence[Path], chosen: Labels, options: Any) -> tuple[Rows, Rows]:
    """Return the rows of the data, and those of the table that has the labels or classes."""
    required = [] if isinstance(chosen, int) else chosen
    in_data = [] if options.label_file else required
    read = partial(
        read_delimited, encoding=options.encoding, header=options.header, missing=options.missing
    )
    first, *others = [read(path, in_data, sheet=options.sheet) for path in paths]
    if not chosen and not options.label_file:
        raise no_labels_error(first.path, first.header[-1], "; or the one column that lists them")
    for option in ("tree", "path_separator"):
        if getattr(options, option) and not options.target:
            raise InputError(f"{first.path}: {option!r} needs a 'target', the column of classes")
    for table in others:
        if differing := sorted(set(first.header) ^ set(table.header)):
            problem = f"only one of the two has {listed(differing)}"
            raise InputError(f"{table.path}: expected the columns of {first.path}; {problem}")
    rows = Rows.of(first, *others)
    return rows, Rows.of(read(options.label_file, required)) if options.label_file else rows


def _features(rows: Rows, roles: dict[int, Role], outputs: list[str], options: Any) -> Features:
    """Return the features, with a record of every column in use, a label file's too."""
    first = rows.sheets[0]
    if options.groups is not None and options.groups in first:
        roles[first.index(options.groups)] = "group"
    choices = Choices(**{option: getattr(options, option) for option in Choices._fields})
    found = table_features(rows.sheets, roles, choices)
    in_use: dict[str, Role] = dict.fromkeys(outputs, "target")
    in_use |= {name: "group" if name == options.groups else "ignored" for name in options.ignore}
    others = [Column(name, "text", role=in_use[name]) for name in in_use if name not in first]
    return found._replace(columns=(*found.columns, *others))


def _header_notes(rows: Rows, targets: Rows, options: Any) -> list[Note]:
    notes = []
    for table in dict.fromkeys([*rows.sheets, *targets.sheets]):
        if table.titles:
            text = f"rows skipped above the header of {table.path.name}: {table.titles}"
            notes.append(Note("title-rows", text, table.path.name))
    if options.header is None and all(map(looks_numeric, rows.sheets[0].header)):
        text = "the first row is taken for a header, though it is all numbers"
        notes.append(Note("numeric-header", text))
    return notes


def _with_classes(
    name: str, features: Features, targets: Rows, notes: list[Note], options: Any
) -> Dataset:
    where = targets.where
    if options.levels:
        levels = [(level, targets.cells(level)) for level in options.levels]
        classes, tree, found = classes_of_levels(
            levels, where, options.missing, options.case_sensitive
        )
        notes = notes + found
    else:
        classes = targets.cells(options.target)
        tree = read_tree(options.tree, options.encoding) if options.tree else None
    if tree is None:
        check_one_class_each(options.target, classes, options.path_separator, where)
    names = ("missing", "path_separator", *_FOR_A_DATASET)
    choices = {option: getattr(options, option) for option in names}
    choices["documents"] = features.documents
    return hierarchical_dataset(
        name, features.X, features.names, classes, tree, where, notes, features.columns, **choices
    )
