"""Data sets in ARFF files, as Mulan, MEKA, Weka and Clus write them."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path

import numpy as np

from wrapfs.data.columns import (
    Column,
    Role,
    dense_column,
    encode_features,
    names_of_features,
    place_features,
    stack,
    truths,
)
from wrapfs.data.dataset import Dataset
from wrapfs.data.formats.arff.clus import clus_dataset
from wrapfs.data.formats.arff.header import describe
from wrapfs.data.formats.arff.labels import encode_labels, find_xml, label_columns
from wrapfs.data.formats.arff.rows import ArffFile, read_arff_file
from wrapfs.data.formats.assemble import check_label_room, hierarchical_dataset, multilabel_dataset
from wrapfs.data.formats.columns import Labels, label_positions, without_ignored
from wrapfs.data.formats.origins import RowOrigin, row_locator, with_groups, with_own_split
from wrapfs.data.formats.tree import read_tree
from wrapfs.data.notes import kept_ids, like_an_id, listed, note_listing
from wrapfs.data.options import Nominal
from wrapfs.errors import InputError, unknown
from wrapfs.notes import Note

_FEATURE_TYPES = ("number", "category")


def read_arff(
    name: str,
    paths: Sequence[Path],
    nominal: Nominal,
    xml: Path | None = None,
    labels: Labels | None = None,
    target: str | None = None,
    tree: Path | None = None,
    ignore: Sequence[str] = (),
    encoding: str | None = None,
    groups: str | None = None,
) -> Dataset:
    """Read the parts in `paths` and stack them in order."""
    ignore = ignore if groups is None else [*ignore, groups]
    files = [read_arff_file(path, encoding) for path in paths]
    first = files[0]
    attributes = first.attributes
    for file in files[1:]:
        _check_same_header(first, file)
    positions = {attribute.name: i for i, attribute in enumerate(attributes)}
    index = partial(_index, first.path, positions)
    ignored = set(map(index, ignore))
    given = [target] if target else labels
    if given:
        outputs = label_positions(first.path, given, len(attributes), index, ignored)
    else:
        outputs = without_ignored(first.path, _declared_outputs(files, xml), ignored)
    usable = {i for i, attribute in enumerate(attributes) if attribute.type in _FEATURE_TYPES}
    features = sorted(usable.difference(outputs, ignored))
    if not features:
        raise InputError(f"{first.path}: expected a numeric or nominal feature, found none")
    roles: dict[int, Role] = dict.fromkeys(features, "feature")
    roles |= dict.fromkeys(outputs, "target")
    roles |= dict.fromkeys(ignored, "ignored")
    if groups is not None:
        roles[index(groups)] = "group"
    with_roles = (each._replace(role=roles.get(i, "unused")) for i, each in enumerate(attributes))
    columns = place_features(with_roles, nominal)
    names = tuple(names_of_features(columns))
    X = stack([encode_features(file.values, columns) for file in files])
    origins = [RowOrigin(file.path, file.lines) for file in files]
    where = row_locator(origins)

    notes = _column_notes(first, columns, features)
    if given:
        notes += _labels_as_features(files, features)
    else:
        notes += _features_among_labels(first, features, outputs)
    notes += dict.fromkeys(note for file in files for note in file.header_notes)
    if any(file.weighted for file in files):
        notes.append(Note("row-weights", "row weights are left out: every row counts the same"))
    if first.first_index:
        text = "sparse indices are read as starting at 1, as Clus writes them"
        notes.append(Note("indices-from-one", text))
    output = attributes[outputs[0]]
    is_clus = output.type == "hierarchical" and len(outputs) == 1
    if tree and (is_clus or not target):
        raise InputError(f"{first.path}: 'tree' needs a 'target' that has no hierarchy of its own")
    if is_clus or target:
        cells = [cell for file in files for cell in _cells(file, outputs[0])]
        if is_clus:
            data = clus_dataset(name, X, columns, output.values, cells, where, notes)
        else:
            hierarchy = read_tree(tree, encoding) if tree else None
            data = hierarchical_dataset(name, X, names, cells, hierarchy, where, notes, columns)
    else:
        check_label_room(first.path, X.shape[0], len(outputs))
        y = np.vstack([encode_labels(file, outputs) for file in files])
        label_names = [attributes[i].name for i in outputs]
        data = multilabel_dataset(name, X, names, y, label_names, notes, columns)
    if groups is not None:
        cells = [cell for file in files for cell in _cells(file, index(groups), "group")]
        data = with_groups(data, groups, cells, where, missing=())
    return with_own_split(data, origins)


def _index(path: Path, positions: dict[str, int], name: str) -> int:
    if name not in positions:
        raise InputError(f"{path}: {unknown('attribute', name, positions)}")
    return positions[name]


def _declared_outputs(files: Sequence[ArffFile], xml: Path | None) -> list[int]:
    """Return the columns that the files themselves mark as labels or classes."""
    first = files[0]
    kinds = [attribute.type for attribute in first.attributes]
    classes = [index for index, kind in enumerate(kinds) if kind == "hierarchical"]
    if classes and not xml:
        if len(classes) > 1:
            names = listed([first.attributes[index].name for index in classes])
            raise InputError(f"{first.path}: choose one of {names} with the option 'target'")
        return classes
    if xml is None:
        candidates = (find_xml(file.path) for file in files)
        xml = next(filter(None, candidates), None)
    labels = label_columns(first, xml)
    for file in files[1:]:
        if xml is None and label_columns(file, None) != labels:
            raise InputError(f"{file.path}: -C in @relation differs from that of {first.path}")
    return labels


def _cells(file: ArffFile, index: int, what: str = "class") -> list[str]:
    """Return a column of classes or groups as text, empty where one is missing."""
    attribute = file.attributes[index]
    values = dense_column(file.values, index)
    words = attribute.values if attribute.type == "category" else file.words
    cells = []
    for line, value in zip(file.lines, values.tolist(), strict=True):
        if np.isnan(value):
            cells.append("")
        elif not float(value).is_integer():
            raise InputError(
                f"{file.path}, line {line}: expected a {what} for {attribute.name!r}, "
                f"found {value:g}"
            )
        elif attribute.type == "number":
            cells.append(str(int(value)))
        else:
            cells.append(words[int(value)].strip())
    return cells


def _check_same_header(first: ArffFile, other: ArffFile) -> None:
    for number, (expected, found) in enumerate(zip_longest(first.attributes, other.attributes), 1):
        if expected != found:
            wanted = describe(expected) if expected else "absent"
            raise InputError(
                f"{other.path}: expected attribute {number} to be {wanted} as in "
                f"{first.path}, found {describe(found) if found else 'none'}"
            )
    if other.first_index != first.first_index:
        raise InputError(
            f"{other.path}: its sparse indices seem to start at {other.first_index}, and those of "
            f"{first.path} at {first.first_index}"
        )


def _column_notes(file: ArffFile, columns: Sequence[Column], features: list[int]) -> list[Note]:
    unused = [column.name for column in columns if column.role == "unused"]
    notes = note_listing("text-left-out", "string, date and key columns are left out", unused)
    return notes + kept_ids([columns[index].name for index in features if _is_id(file, index)])


def _features_among_labels(file: ArffFile, features: list[int], labels: list[int]) -> list[Note]:
    """Point out the no/yes features that lie between labels, which the XML may have missed."""
    among = [file.attributes[index] for index in features if labels[0] < index < labels[-1]]
    if len(among) >= len(labels) or not all(truths(each.values) for each in among):
        return []
    text = "kept as features, but they lie among the labels and the XML omits them"
    return note_listing("feature-among-labels", text, [each.name for each in among])


def _labels_as_features(files: Sequence[ArffFile], features: list[int]) -> list[Note]:
    """Point out the file's own labels that an option has turned into features."""
    try:
        both = sorted(set(features).intersection(_declared_outputs(files, None)))
    except InputError:  # The file declares no labels.
        return []
    text = "kept as features, but the XML or -C makes them labels"
    return note_listing("label-as-feature", text, [files[0].attributes[i].name for i in both])


def _is_id(file: ArffFile, index: int) -> bool:
    n_rows = len(file.lines)
    if not like_an_id(len(file.attributes[index].values), n_rows):
        return False
    return like_an_id(np.unique(dense_column(file.values, index)).size, n_rows)
