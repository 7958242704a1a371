"""Mulan and MEKA data sets: one or more ARFF files, and the positions of their labels."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np

from wrapfs.data.arff_labels import find_xml, label_columns
from wrapfs.data.arff_rows import Table, read_table
from wrapfs.data.dataset import Dataset
from wrapfs.data.encoding import Nominal, column, encode_features, encode_labels, stack, truths
from wrapfs.data.notes import kept_ids, like_an_id, listed, missing_values
from wrapfs.errors import InputError


def read_arff(
    name: str, paths: Sequence[Path], nominal: Nominal, xml: Path | None = None
) -> Dataset:
    """Read the parts in `paths` and stack them in order."""
    tables = [read_table(path) for path in paths]
    first = tables[0]
    xml = xml or next(filter(None, map(find_xml, paths)), None)
    labels = label_columns(first, xml)
    for table in tables[1:]:
        _check_same_header(first, table)
        if xml is None and label_columns(table, None) != labels:
            raise InputError(f"{table.path}: -C in @relation differs from that of {first.path}")
    usable = {i for i, attribute in enumerate(first.attributes) if attribute.kind != "text"}
    features = sorted(usable.difference(labels))
    y = np.vstack([encode_labels(table, labels) for table in tables])
    if not features:
        raise InputError(f"{first.path}: expected a numeric or nominal feature, found none")
    encoded = (encode_features(t.values, t.attributes, features, nominal) for t in tables)
    blocks, names = zip(*encoded, strict=True)
    X = stack(blocks)
    label_names = tuple(first.attributes[index].name for index in labels)

    notes = list(_column_notes(first, features, labels))
    if any(table.weighted for table in tables):
        notes.append("row weights are left out: every row counts the same")
    notes += missing_values(X)
    if empty := [label_names[index] for index in np.flatnonzero(~y.any(axis=0))]:
        notes.append(f"labels with no positive row: {listed(empty)}")
    return Dataset(name, X, y, names[0], label_names, notes=tuple(notes))


def _check_same_header(first: Table, other: Table) -> None:
    for number, (expected, found) in enumerate(zip_longest(first.attributes, other.attributes), 1):
        if expected != found:
            raise InputError(
                f"{other.path}: expected attribute {number} to be {expected or 'absent'} as in "
                f"{first.path}, found {found or 'none'}"
            )


def _column_notes(table: Table, features: list[int], labels: list[int]) -> Iterator[str]:
    attributes = table.attributes
    if text := [attribute.name for attribute in attributes if attribute.kind == "text"]:
        yield f"string and date columns are left out: {listed(text)}"
    yield from kept_ids([attributes[index].name for index in features if _is_id(table, index)])
    among = [attributes[index] for index in features if labels[0] < index < labels[-1]]
    if 0 < len(among) < len(labels) and all(map(truths, among)):
        names = listed([attribute.name for attribute in among])
        yield f"kept as features, but they lie among the labels and the XML omits them: {names}"


def _is_id(table: Table, index: int) -> bool:
    n_rows = len(table.lines)
    if not like_an_id(len(table.attributes[index].values), n_rows):
        return False
    return like_an_id(np.unique(column(table.values, index)).size, n_rows)
