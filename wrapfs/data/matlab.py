"""Hierarchical data sets in MATLAB files: `data_array` with `tree`, or `fea` with `gnd`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.data.classes import hierarchical_dataset
from wrapfs.data.dataset import Dataset
from wrapfs.data.encoding import stack
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.data.matlab_file import read_variables
from wrapfs.data.notes import listed
from wrapfs.data.tree_file import read_tree
from wrapfs.errors import InputError

_VARIABLES = ("data_array", "tree", "fea", "gnd")


class _Part(NamedTuple):
    path: Path
    X: Matrix
    labels: list[str]
    tree: Hierarchy | None


def read_matlab(name: str, paths: Sequence[Path], tree: Path | None = None) -> Dataset:
    """Read the parts in `paths` and stack them in order. A tree file replaces their own tree."""
    parts = [_read_part(path) for path in paths]
    width = parts[0].X.shape[1]
    own = next((part for part in parts if part.tree), parts[0])
    for part in parts:
        if part.X.shape[1] != width:
            raise InputError(
                f"{part.path}: expected {width} features as in {paths[0]}, found {part.X.shape[1]}"
            )
        if part.tree and part.tree != own.tree and not tree:
            raise InputError(f"{part.path}: its tree differs from that of {own.path}")
    places = [(part.path, row) for part in parts for row in range(1, len(part.labels) + 1)]
    return hierarchical_dataset(
        name,
        stack([part.X for part in parts]),
        [f"f{number}" for number in range(1, width + 1)],
        [label for part in parts for label in part.labels],
        read_tree(tree) if tree else own.tree,
        lambda row: "{}, row {}".format(*places[row]),
        [f"{tree.name} replaces the tree in {own.path.name}"] if tree and own.tree else [],
    )


def _read_part(path: Path) -> _Part:
    variables = read_variables(path, _VARIABLES)
    if "data_array" in variables:
        table = _matrix(path, variables, "data_array")
        X, classes = table[:, :-1], _dense(table[:, -1:])
    elif "fea" in variables and "gnd" in variables:
        X, classes = _matrix(path, variables, "fea"), _dense(_matrix(path, variables, "gnd"))
        if 1 not in classes.shape or classes.size != X.shape[0]:
            raise InputError(
                f"{path}: expected 'gnd' to hold a class for each of the {X.shape[0]} rows of "
                f"'fea', found shape {classes.shape}"
            )
    else:
        raise InputError(
            f"{path}: expected the variables 'data_array' and 'tree', or 'fea' and 'gnd'; "
            f"found {listed(list(variables)) or 'none'}"
        )
    if not X.shape[1]:
        raise InputError(f"{path}: expected features before the column of classes, found none")
    if np.isinf(X.data if sparse.issparse(X) else X).any():
        row, column = np.transpose((abs(X) == np.inf).nonzero())[0] + 1
        raise InputError(f"{path}, row {row}: expected a finite number for feature {column}")
    labels = _whole(path, classes.ravel(), "as the class")
    tree = _tree(path, _dense(_matrix(path, variables, "tree"))) if "tree" in variables else None
    return _Part(path, X, list(map(str, labels)), tree)


def _matrix(path: Path, variables: dict[str, Any], name: str) -> Matrix:
    value = variables[name]
    if value is None or value.ndim != 2 or 0 in value.shape:
        raise InputError(f"{path}: expected {name!r} to be a matrix of real numbers, not empty")
    if sparse.issparse(value):
        return sparse.csr_matrix(value, dtype=np.float64)
    return value.astype(np.float64, copy=False)


def _dense(matrix: Matrix) -> Array:
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def _whole(path: Path, values: Array, role: str) -> list[int]:
    if (bad := np.flatnonzero((values != values.round()) | (abs(values) > 2**53))).size:
        raise InputError(
            f"{path}, row {bad[0] + 1}: expected a whole number {role}, found {values[bad[0]]:g}"
        )
    return values.astype(np.int64).tolist()


def _tree(path: Path, table: Array) -> Hierarchy:
    """Row i starts with the parent of node i. The depths beside it are unreliable, and unused."""
    if len(table) < 2 or table.shape[1] > 2 >= len(table):
        raise InputError(f"{path}: expected 'tree' to have a row per node, found {table.shape}")
    parents = dict(enumerate(_whole(path, table[:, 0], "as the parent in 'tree'"), 1))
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
