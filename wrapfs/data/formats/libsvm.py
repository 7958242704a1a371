"""LIBSVM text, which scikit-learn parses: a line per row, as in `0,3 1:0.5 7:2`."""

import io
import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from wrapfs.arrays import Matrix
from wrapfs.data.columns import stack
from wrapfs.data.dataset import Dataset
from wrapfs.data.formats.assemble import (
    check_label_room,
    hierarchical_dataset,
    indicators,
    multilabel_dataset,
)
from wrapfs.data.formats.columns import Labels, check_width
from wrapfs.data.formats.origins import RowOrigin, row_locator, with_own_split
from wrapfs.data.formats.tree import read_label_tree, read_tree
from wrapfs.errors import InputError
from wrapfs.notes import Note
from wrapfs.text import lines_of, read_text

# The extreme classification repository starts a file with its rows, columns and any labels.
_SIZES = re.compile(r"(\d{1,18})\s+(\d{1,18})(?:\s+(\d{1,18}))?")
_ROW_START = re.compile(r"\s*([-+.\deE]+(, *[-+.\deE]+)*\s+)?(qid|\d+):[^\s:,;]+(\s|$)")
_EMPTY_ROW = " "  # as scikit-learn writes a row with no labels and no features


class _File(NamedTuple):
    origin: RowOrigin
    X: Matrix
    labels: list[set[int]]
    declared_width: int
    declared_labels: int


def is_libsvm(path: Path, encoding: str | None) -> bool:
    """Return whether one of the first thousand lines starts as a LIBSVM row does."""
    lines = lines_of(read_text(path, encoding))
    return any(map(_ROW_START.match, islice(lines, 1000)))


def read_libsvm(
    name: str,
    paths: Sequence[Path],
    labels: Labels | None = None,
    label_file: Path | None = None,
    tree: Path | None = None,
    encoding: str | None = None,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    groups: str | None = None,
    case_sensitive: bool = False,
) -> Dataset:
    """Read the parts in `paths` and stack them in order. Features keep their own numbers."""
    if labels not in (None, 1):
        raise InputError(
            f"{paths[0]}: expected 'labels' to be 1, as the first column of a LIBSVM file lists "
            f"all of a row's labels; found {labels!r}"
        )
    files = [_read_file(path, encoding) for path in paths]
    if labels is None and label_file is None:
        files = _without_gaps_among_classes(files)
    if not any(file.X.nnz for file in files):
        raise InputError(f"{paths[0]}: expected features such as 1:0.5, found none")
    zero_based = any(file.declared_width or 0 in file.X.indices for file in files)
    first = 0 if zero_based else 1
    width = max(max(file.X.shape[1], file.declared_width) for file in files)
    check_width(paths[0], width - first)
    for file in files:
        file.X.resize(file.X.shape[0], width)
    X = stack([file.X[:, first:] for file in files])
    names = [f"f{index}" for index in range(first, width)]
    origins = [file.origin for file in files]
    labelled = [_read_label_file(label_file, encoding, X.shape[0])] if label_file else files
    rows = [row for file in labelled for row in file.labels]
    where = row_locator([file.origin for file in labelled])
    choices: dict[str, Any] = {
        "ignore": ignore,
        "keep": keep,
        "groups": groups,
        "case_sensitive": case_sensitive,
    }
    if labels is None and all(len(row) == 1 for row in rows):
        classes = [str(row.pop()) for row in rows]
        hierarchy = read_tree(tree, encoding) if tree else None
        note = Note(
            "labels-as-classes",
            "every row has exactly one label, so the labels are read as classes; "
            "for multi-label data, set the option 'labels' to 1 (--labels 1)",
        )
        data = hierarchical_dataset(name, X, names, classes, hierarchy, where, [note], **choices)
        return with_own_split(data, origins)
    numbers = _label_numbers(labelled)
    y = indicators(rows, numbers, where)
    empty = np.flatnonzero(~y.any(axis=1) & (np.diff(X.indptr) == 0))
    notes = []
    if empty.size:
        text = f"rows with no labels and no features: {empty.size:,}, from row {empty[0] + 1:,} on"
        notes.append(Note("empty-rows", text))
    label_names = list(map(str, numbers))
    hierarchy = read_label_tree(tree, label_names, encoding, case_sensitive)
    data = multilabel_dataset(name, X, names, y, label_names, notes, hierarchy=hierarchy, **choices)
    return with_own_split(data, origins)


def read_libsvm_features(
    path: Path, encoding: str | None, names: Sequence[str]
) -> tuple[Matrix, list[Note]]:
    """Read new rows for data whose columns have these names. Index 7 is the column f7."""
    first = 0 if names[0] == "f0" else 1
    end = first + len(names)
    if list(names) != [f"f{index}" for index in range(first, end)]:
        raise InputError(
            f"{path}: LIBSVM rows have no column names, and the training data has; give the new "
            "rows as a table or an ARFF file"
        )
    file = _read_file(path, encoding)
    if first and (file.declared_width or 0 in file.X.indices):
        raise InputError(f"{path}: its indices start at 0, and those of the training data at 1")
    notes = []
    if (file.X.indices >= end).any():
        text = f"indices above {end - 1}, which no training row has, are left out"
        notes.append(Note("unseen-features", text))
    file.X.resize(file.X.shape[0], end)
    return file.X[:, first:], notes


def _without_gaps_among_classes(files: list[_File]) -> list[_File]:
    """Drop the empty rows if every other row has one label, since a row must have a class."""
    shortened = []
    for file in files:
        has_features = np.diff(file.X.indptr) > 0
        kept = [row for row, labels in enumerate(file.labels) if labels or has_features[row]]
        labels = [file.labels[row] for row in kept]
        is_counted = file.declared_width and len(kept) < len(file.labels)
        if is_counted or any(len(row) != 1 for row in labels):
            return files
        origin = file.origin._replace(numbers=[file.origin.numbers[row] for row in kept])
        shortened.append(file._replace(origin=origin, X=file.X[kept], labels=labels))
    return shortened


def _label_numbers(files: Sequence[_File]) -> Sequence[int]:
    """Return as many labels as a first line counts, or else those that occur."""
    used = sorted(set().union(*(row for file in files for row in file.labels)))
    counted = max(files, key=lambda file: file.declared_labels)
    path = counted.origin.path
    count = counted.declared_labels
    if not used:
        raise InputError(
            f"{path}: expected labels before the features, found none; if another file holds "
            "them, name it with the option 'label_file' (--label-file)"
        )
    if count in (0, len(used)):
        return used
    numbers = range(1, count + 1) if used[-1] == count else range(count)
    if used[0] not in numbers or used[-1] not in numbers:
        raise InputError(
            f"{path}: expected {count} labels, from 0 to {count - 1}, as its first line says; "
            f"found labels from {used[0]} to {used[-1]}"
        )
    check_label_room(path, sum(len(file.labels) for file in files), count)
    return numbers


def _read_label_file(path: Path, encoding: str | None, n_rows: int) -> _File:
    """Read a file whose rows list labels, as `0,3` or as `0:1 3:1`."""
    file = _read_file(path, encoding)
    if len(file.labels) != n_rows:
        raise InputError(
            f"{path}: expected a row for each of the {n_rows:,} rows of the data, "
            f"found {len(file.labels):,}"
        )
    entries = sparse.coo_matrix(file.X)
    for row, label, value in zip(entries.row, entries.col.tolist(), entries.data, strict=True):
        if value not in (0, 1):
            where = row_locator([file.origin])
            raise InputError(f"{where(row)}: expected 0 or 1 for label {label}, found {value:g}")
        if value:
            file.labels[row].add(label)
    return file._replace(declared_labels=file.declared_labels or file.declared_width)


def _read_rows(path: Path, encoding: str | None) -> tuple[dict[int, str], re.Match[str] | None]:
    """Return the rows by their line numbers, and the sizes on any first line of counts."""
    *ended, last = read_text(path, encoding).split("\n")
    lines = dict(enumerate([*ended, last] if last.strip() else ended, 1))
    texts = {number: line.partition("#")[0].strip() for number, line in lines.items()}
    filled = [number for number, text in texts.items() if text]
    if not filled:
        raise InputError(f"{path}: expected rows such as '0,3 1:0.5 7:2', found none")
    numbers = [number for number in lines if texts[number] or lines[number] == _EMPTY_ROW]
    top = filled[0]
    if sizes := _SIZES.fullmatch(texts[top]):
        # The count shows which blank lines are rows: editors trim the space of an empty one.
        uncommented = [number for number in lines if texts[number] or not lines[number].strip()]
        readings = [each[each.index(top) + 1 :] for each in (numbers, filled, uncommented)]
        numbers = next((each for each in readings if len(each) == int(sizes[1])), [])
        if not numbers:
            raise InputError(
                f"{path}: expected {sizes[1]} rows, as line {top} says, found {len(readings[0])}"
            )
    return {number: texts[number] for number in numbers}, sizes


def _read_file(path: Path, encoding: str | None) -> _File:
    rows, sizes = _read_rows(path, encoding)
    origin = RowOrigin(path, list(rows))
    texts = list(rows.values())
    parsed = _parse(texts)
    if parsed is None:
        # scikit-learn does not say where it failed, so find the shortest start that fails.
        bad = bisect_left(range(len(texts)), True, key=lambda end: not _parse(texts[: end + 1]))
        where = row_locator([origin])
        raise InputError(
            f"{where(bad)}: expected a LIBSVM row such as '0,3 1:0.5 7:2', with whole "
            f"labels, rising indices and finite values; found {texts[bad][:60]!r}"
        )
    X, labels = parsed
    declared_width = int(sizes[2]) if sizes else 0
    last_index = X.shape[1] - 1
    if sizes and last_index > declared_width:
        found = f"found the index {last_index}"
        raise InputError(f"{path}: expected {sizes[2]} features, as its first line says, {found}")
    declared_labels = int(sizes[3] or 0) if sizes else 0
    return _File(origin, X, labels, declared_width, declared_labels)


def _parse(rows: list[str]) -> tuple[Matrix, list[set[int]]] | None:
    """Return the features and labels, or None if any row is bad."""
    from sklearn.datasets import load_svmlight_file

    # scikit-learn skips an empty line, but takes one with only a query's number for a row.
    lines = (row or "qid:0" for row in rows)
    content = re.sub(", +", ",", "\n".join(lines)).encode()
    try:
        X, labels = load_svmlight_file(io.BytesIO(content), multilabel=True, zero_based=True)
    except (ValueError, OverflowError, IndexError):
        return None
    all_integers = all(label.is_integer() for row in labels for label in row)
    if not all_integers or np.isinf(X.data).any() or b"_" in content:  # float() reads 1_0 as 10
        return None
    return X, [set(map(int, row)) for row in labels]
