"""Data sets in MATLAB and .npz files: features with labels or classes, whole or in parts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.data.columns import BOTH_NEGATIVES, stack
from wrapfs.data.dataset import Dataset
from wrapfs.data.formats.assemble import check_label_room, hierarchical_dataset, multilabel_dataset
from wrapfs.data.formats.columns import Labels, check_width
from wrapfs.data.formats.matlab.layout import VariablePair, orient_by_row
from wrapfs.data.formats.matlab.names import DATA_AND_TARGET, Names, choose, wanted_pattern
from wrapfs.data.formats.matlab.npz import read_arrays
from wrapfs.data.formats.matlab.variables import read_variables
from wrapfs.data.formats.origins import RowOrigin, row_locator, with_own_split
from wrapfs.data.formats.tree import read_tree
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.errors import InputError
from wrapfs.notes import Note
from wrapfs.text import unpacked


class _Request(NamedTuple):
    """The variables that a user named, if any."""

    features: str | None
    labels: str | None
    classes: str | None


class _Block(NamedTuple):
    path: Path
    X: Matrix
    y: Array  # a vector of classes, or a matrix of labels
    tree: Hierarchy | None = None
    notes: Sequence[Note] = ()

    def __str__(self) -> str:
        targets = f"{self.y.shape[1]} labels" if self.y.ndim == 2 else "a class"
        return f"{self.X.shape[1]} features and {targets}"


def read_matrices(
    name: str,
    paths: Sequence[Path],
    tree: Path | None = None,
    features: str | None = None,
    labels: Labels | None = None,
    target: str | None = None,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    groups: str | None = None,
    case_sensitive: bool = False,
) -> Dataset:
    """Read the parts in `paths` and stack them in order. A tree file replaces their own tree."""
    if isinstance(labels, int) or (labels and len(labels) > 1):
        raise InputError(f"{paths[0]}: expected 'labels' to name one variable, found {labels!r}")
    request = _Request(features, labels[0] if labels else None, target)
    blocks = [block for path in paths for block in _read_file(path, request)]
    first = blocks[0]
    with_tree = next((block for block in blocks if block.tree), first)
    for block in blocks:
        _check_features(block.path, block.X)
        if str(block) != str(first):
            raise InputError(f"{block.path}: expected {first} as in {first.path}, found {block}")
        if block.tree and block.tree != with_tree.tree and not tree:
            raise InputError(f"{block.path}: its tree differs from that of {with_tree.path}")
    X = stack([block.X for block in blocks])
    y = np.concatenate([block.y for block in blocks])
    names = _numbered("f", X.shape[1])
    origins = [RowOrigin(block.path, range(1, len(block.y) + 1), "row") for block in blocks]
    where = row_locator(origins)
    notes = list(dict.fromkeys(note for block in blocks for note in block.notes))
    choices: dict[str, Any] = {
        "ignore": ignore,
        "keep": keep,
        "groups": groups,
        "case_sensitive": case_sensitive,
    }
    if y.ndim == 2:
        if tree:
            raise InputError(f"{first.path}: 'tree' needs one class per row, not a label matrix")
        data = multilabel_dataset(
            name, X, names, y, _numbered("label", y.shape[1]), notes, **choices
        )
    else:
        if tree and with_tree.tree:
            text = f"{tree.name} replaces the tree in {with_tree.path.name}"
            notes.append(Note("tree-replaced", text, tree.name))
        classes = y.tolist()
        hierarchy = read_tree(tree) if tree else with_tree.tree
        data = hierarchical_dataset(name, X, names, classes, hierarchy, where, notes, **choices)
    return with_own_split(data, origins)


def _numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}{number}" for number in range(1, count + 1)]


def _read_file(path: Path, request: _Request) -> list[_Block]:
    read = read_arrays if unpacked(path).suffix.lower() == ".npz" else read_variables
    target = request.labels or request.classes
    variables = read(path, wanted_pattern(request.features, target))
    if "data_array" in variables and not any(request):
        table = _floats(_matrix(path, variables, "data_array"))
        classes = _classes(path, table[:, -1:])
        return [_Block(path, table[:, :-1], classes, _own_tree(path, variables))]
    chosen, notes = choose(path, variables, request.features, target)
    stored = [_pair(path, variables, names) for names in chosen]
    has_classes = _has_classes(path, stored, request)
    pairs, layout_notes = orient_by_row(path, stored, has_classes)
    if has_classes:
        tree = _own_tree(path, variables)
        outputs = [_classes(path, pair.target) for pair in pairs]
    else:
        tree = None
        n_rows = sum(pair.target.shape[0] for pair in pairs)
        check_label_room(path, n_rows, pairs[0].target.shape[1])
        outputs = [_labels(path, pair.names.target, pair.target) for pair in pairs]
    return [
        _Block(path, _floats(pair.data), y, tree, notes + layout_notes)
        for pair, y in zip(pairs, outputs, strict=True)
    ]


def _pair(path: Path, variables: dict[str, Any], names: Names) -> VariablePair:
    data = _matrix(path, variables, names.features)
    target = variables[names.target]
    if target is not None and target.ndim == 1:
        target = target[:, np.newaxis]
    if target is None or target.ndim != 2 or 0 in target.shape:
        raise InputError(
            f"{path}: expected {names.target!r} to be a matrix of real numbers or a vector of "
            "classes, not empty"
        )
    return VariablePair(names, data, target)


def _has_classes(path: Path, pairs: Sequence[VariablePair], request: _Request) -> bool:
    """Return whether the target is a vector of classes. A binary `target` is one label."""
    matrix = next((pair for pair in pairs if 1 not in pair.target.shape), None)
    if matrix and request.classes:
        raise InputError(
            f"{path}: expected {matrix.names.target!r} to be a vector of classes, found shape "
            f"{matrix.target.shape}; for a matrix of labels, use the option 'labels'"
        )
    if matrix or request.labels:
        return False
    if request.classes or pairs[0].names not in DATA_AND_TARGET:
        return True
    value_sets = (set(_dense(pair.target).flat) for pair in pairs)
    return not all(values <= {0, 1} or values <= {-1, 1} for values in value_sets)


def _classes(path: Path, column: Matrix) -> Array:
    if column.dtype.kind == "U":
        return np.strings.strip(column.ravel())
    numbers = _dense(_floats(column)).ravel()
    return np.array(_integers(path, numbers, "as the class")).astype(str)


def _labels(path: Path, name: str, target: Matrix) -> Array:
    if target.dtype.kind == "U":
        raise InputError(f"{path}: expected {name!r} to hold labels as numbers, found text")
    entries = sparse.coo_matrix(_floats(target))
    bad = np.flatnonzero(~np.isin(entries.data, (-1, 0, 1)))
    if bad.size:
        raise InputError(
            f"{path}, row {entries.row[bad[0]] + 1}: not multi-label data: expected 0 and 1, or "
            f"-1 and +1, in {name!r}, found {entries.data[bad[0]]:g}"
        )
    has_zero = entries.count_nonzero() < np.prod(entries.shape)
    if has_zero and (entries.data == -1).any():
        raise InputError(f"{path}, {name!r}: {BOTH_NEGATIVES}")
    return (entries.astype(np.int8).toarray(order="C") == 1).astype(np.int8)


def _check_features(path: Path, X: Matrix) -> None:
    if not X.shape[1]:
        raise InputError(f"{path}: expected features before the column of classes, found none")
    check_width(path, X.shape[1])
    if np.isinf(X.data if sparse.issparse(X) else X).any():
        rows, columns = (abs(X) == np.inf).nonzero()
        raise InputError(
            f"{path}, row {rows[0] + 1}: expected a finite number for feature {columns[0] + 1}"
        )


def _matrix(path: Path, variables: dict[str, Any], name: str) -> Matrix:
    value = variables[name]
    if value is None or value.dtype.kind == "U" or value.ndim != 2 or 0 in value.shape:
        raise InputError(f"{path}: expected {name!r} to be a matrix of real numbers, not empty")
    return value


def _floats(value: Matrix) -> Matrix:
    if sparse.issparse(value):
        return sparse.csr_matrix(value, dtype=np.float64)
    return value.astype(np.float64, copy=False)


def _dense(matrix: Matrix) -> Array:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def _integers(path: Path, values: Array, role: str) -> list[int]:
    bad = np.flatnonzero((values != values.round()) | (abs(values) > 2**53))
    if bad.size:
        raise InputError(
            f"{path}, row {bad[0] + 1}: expected a whole number {role}, found {values[bad[0]]:g}"
        )
    return values.astype(np.int64).tolist()


def _own_tree(path: Path, variables: dict[str, Any]) -> Hierarchy | None:
    """Read `tree`, whose row i starts with the parent of node i. Its depths are unreliable."""
    if "tree" not in variables:
        return None
    table = _dense(_floats(_matrix(path, variables, "tree")))
    n_rows, n_columns = table.shape
    looks_transposed = n_rows == 2 and n_columns > 2
    if n_rows < 2 or looks_transposed:
        raise InputError(f"{path}: expected 'tree' to have a row per node, found {table.shape}")
    first_column = _integers(path, table[:, 0], "as the parent in 'tree'")
    parents = dict(enumerate(first_column, 1))
    for node, parent in parents.items():
        if not 0 <= parent <= len(parents):
            raise InputError(
                f"{path}: expected the parent of node {node} in 'tree' to be from 0 to "
                f"{len(parents)}, found {parent}"
            )
    try:
        return Hierarchy({node: parent or None for node, parent in parents.items()})
    except InputError as error:
        raise InputError(f"{path}: in 'tree', {error}") from None
