"""Check that a second data set can rank the features for the first, and gives nothing away."""

import hashlib
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from wrapfs.arrays import Matrix
from wrapfs.data.dataset import Dataset
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.data.target import KINDS, Classes
from wrapfs.errors import InputError


def check_select_on(data: Dataset, other: Dataset) -> None:
    if data.text or other.documents:
        raise InputError(
            "'select_on' cannot rank the words of free text, since each fold has its own; "
            "'ignore' the text, or remove 'select_on'"
        )
    problem = _mismatch(data, other)
    if problem:
        raise InputError(f"'select_on' needs data like {data.name}, but {other.name} {problem}")
    overlap = _overlap(data, other)
    if overlap:
        raise InputError(
            f"'select_on' needs other rows than those that are tested, but {overlap}; without "
            "'select_on', features are selected inside each training fold"
        )


def _mismatch(data: Dataset, other: Dataset) -> str:
    if other.target.kind != data.target.kind:
        return f"is {KINDS[other.target.kind]}"
    problem = _other_names("feature", data.feature_names, other.feature_names)
    if isinstance(data.target, Classes) and isinstance(other.target, Classes):
        return problem or _other_tree(data.target.hierarchy, other.target.hierarchy)
    problem = problem or _other_names("label", data.label_names, other.label_names)
    if not problem and (differing := _label_edges(data) ^ _label_edges(other)):
        _, label = min(differing)
        return f"has another hierarchy, as at the label {label!r}; give both the same 'tree'"
    return problem


def _label_edges(data: Dataset) -> set[tuple[str, str]]:
    """Return each pair of a label and a label directly below it."""
    if data.hierarchy is None:
        return set()
    names = data.label_names
    edges = zip(*data.hierarchy._dag(len(names)), strict=True)
    return {(names[parent], names[child]) for parent, child in edges}


def _other_names(kind: str, ours: Sequence[str], theirs: Sequence[str]) -> str:
    if len(ours) != len(theirs):
        return f"has {len(theirs):,} {kind}s instead of {len(ours):,}"
    for our_name, their_name in zip(ours, theirs, strict=True):
        if our_name != their_name:
            return f"has the {kind} {their_name!r} in the place of {our_name!r}"
    return ""


def _other_tree(ours: Hierarchy, theirs: Hierarchy) -> str:
    our_links = {(node, ours.parent(node)) for node in ours.nodes}
    their_links = {(node, theirs.parent(node)) for node in theirs.nodes}
    differing = sorted(repr(node) for node, _ in our_links ^ their_links)
    if not differing:
        return ""
    return (
        f"has another class tree, as at the node {differing[0]}; give both the same 'tree', a file "
        "that may also list classes with no rows, with 'target' instead of any 'levels'"
    )


def _overlap(data: Dataset, other: Dataset) -> str:
    theirs = set(_row_hashes(other.X))
    shared = np.flatnonzero([row in theirs for row in _row_hashes(data.X)])
    if len(shared) == len(data.y):
        return f"every row of {data.name} is also in {other.name}"
    if len(shared):
        return (
            f"{other.name} repeats {len(shared):,} of the rows of {data.name}, the first being row "
            f"{shared[0]}, counted from 0"
        )
    if data.groups is None or other.groups is None:
        return ""
    groups = sorted(set(map(str, data.groups)) & set(map(str, other.groups)))
    return f"the group {groups[0]!r} is in both {data.name} and {other.name}" if groups else ""


def _row_hashes(X: Matrix) -> Iterator[bytes]:
    """Hash each row in single precision, so that a copy made through a text file still matches."""
    rows = sparse.csr_matrix(X, dtype=np.float32, copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    values = np.nan_to_num(rows.data, nan=np.inf)  # NaN has many bit patterns
    for start, end in zip(rows.indptr[:-1], rows.indptr[1:], strict=True):
        columns = rows.indices[start:end].astype(np.int64)
        yield hashlib.sha256(columns.tobytes() + values[start:end].tobytes()).digest()
