"""LIBSVM text, which scikit-learn parses: a line per row, as in `0,3 1:0.5 7:2`."""

import io
import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wrapfs.arrays import Matrix
from wrapfs.data.columns import stack
from wrapfs.data.dataset import Dataset
from wrapfs.data.formats.assemble import hierarchical_dataset, indicators, multilabel_dataset
from wrapfs.data.formats.columns import Labels, check_width
from wrapfs.data.formats.origins import RowOrigin, row_locator, with_own_split
from wrapfs.data.formats.tree import read_tree
from wrapfs.errors import InputError
from wrapfs.notes import Note
from wrapfs.text import lines_of, read_text

# The extreme classification repository starts a file with its rows, features and labels.
_SIZES = re.compile(r"(\d{1,18})\s+(\d{1,18})\s+(\d{1,18})")
_ROW_START = re.compile(r"\s*([-+.,\deE]+\s+)?(qid|\d+):[^\s:,;]+(\s|$)")


class _File(NamedTuple):
    origin: RowOrigin
    X: Matrix
    labels: list[set[int]]
    declared_width: int


def is_libsvm(path: Path, encoding: str | None) -> bool:
    """Return whether one of the first thousand lines starts as a LIBSVM row does."""
    lines = lines_of(read_text(path, encoding))
    return any(map(_ROW_START.match, islice(lines, 1000)))


def read_libsvm(
    name: str,
    paths: Sequence[Path],
    labels: Labels | None = None,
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
    rows = [row for file in files for row in file.labels]
    origins = [file.origin for file in files]
    where = row_locator(origins)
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
    if tree:
        raise InputError(
            f"{paths[0]}: 'tree' needs one class per row, and this is multi-label data"
        )
    numbers = sorted(set().union(*rows))
    if not numbers:
        raise InputError(f"{paths[0]}: expected labels before the features, found none")
    y = indicators(rows, numbers, where)
    data = multilabel_dataset(name, X, names, y, list(map(str, numbers)), **choices)
    return with_own_split(data, origins)


def _read_file(path: Path, encoding: str | None) -> _File:
    lines = (line.partition("#")[0].strip() for line in read_text(path, encoding).split("\n"))
    rows = {number: line for number, line in enumerate(lines, 1) if line}
    if sizes := _SIZES.fullmatch(rows.get(1, "")):
        del rows[1]
        if int(sizes[1]) != len(rows):
            raise InputError(f"{path}: expected {sizes[1]} rows, as line 1 says, found {len(rows)}")
    if not rows:
        raise InputError(f"{path}: expected rows such as '0,3 1:0.5 7:2', found none")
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
        raise InputError(f"{path}: expected {sizes[2]} features, as line 1 says, {found}")
    return _File(origin, X, labels, declared_width)


def _parse(rows: list[str]) -> tuple[Matrix, list[set[int]]] | None:
    """Return the features and labels, or None if any row is bad."""
    from sklearn.datasets import load_svmlight_file

    content = "\n".join(rows).encode()
    try:
        X, labels = load_svmlight_file(io.BytesIO(content), multilabel=True, zero_based=True)
    except (ValueError, OverflowError, IndexError):
        return None
    all_integers = all(label.is_integer() for row in labels for label in row)
    if not all_integers or np.isinf(X.data).any() or b"_" in content:  # float() reads 1_0 as 10
        return None
    return X, [set(map(int, row)) for row in labels]
