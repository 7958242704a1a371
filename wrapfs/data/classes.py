"""From the class that each row states to a node of a class tree."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.data.ids import like_an_id
from wrapfs.data.notes import listed, note_listing
from wrapfs.data.numerals import is_missing, whole
from wrapfs.data.spelling import respelling_notes, spelling_key, usual_spellings
from wrapfs.errors import InputError
from wrapfs.notes import Note

Where = Callable[[int], str]
"""Names the file and the line or row of a label, given its position."""

ADDED_ROOT = "added root"  # the name of the root above a tree file's several tops


def place_in_tree(
    labels: Sequence[str],
    tree: Hierarchy | None,
    where: Where,
    missing: Collection[str] | None = None,
    case_sensitive: bool = False,
) -> tuple[Array, Hierarchy, list[Note]]:
    """Return each row's node, the tree and any notes.

    Without a `tree`, the labels' paths spell one, or else it is flat.
    """
    notes = []
    if not tree and not case_sensitive:
        spellings = _usual_paths(labels, missing)
        labels = [spellings.get(label, label) for label in labels]
        notes += respelling_notes(spellings, "classes")
    first_rows: dict[str, int] = {}
    for row, label in enumerate(labels):
        first_rows.setdefault(label, row)
    for label, row in first_rows.items():
        if not is_missing(label, missing):
            continue
        names_a_node = label and tree and label in map(tree.name, tree.nodes)
        if not names_a_node:
            problem = "the class is missing; every row's class must be known"
            if label.isalpha():
                problem += f"; if {label!r} is a class of a table, give 'missing' without it"
            raise InputError(f"{where(row)}: {problem}")
    if tree:
        nodes = _match_nodes(first_rows, tree, where, case_sensitive)
        if tree.name(tree.root) == ADDED_ROOT:
            tops = [tree.name(node) for node in tree.children(tree.root)]
            text = f"a root is added above the tree's {len(tops)} tops"
            notes += note_listing("root-added", text, tops)
    else:
        tree, nodes = _infer_tree(first_rows, len(labels), where)
        if all(len(tree.path(node)) == 1 for node in tree.leaves):
            text = "there is no class tree, so every class lies directly under the root"
            notes.append(Note("flat-classes", text))
    used = set(nodes.values())
    leaves = set(tree.leaves)
    empty = [tree.name(leaf) for leaf in tree.leaves if leaf not in used]
    notes += note_listing("empty-class", "leaves with no rows", empty)
    inner = [tree.name(node) for node in tree.nodes if node in used and node not in leaves]
    notes += note_listing("inner-class", "inner nodes that have rows", inner)
    return np.array([nodes[label] for label in labels]), tree, notes


def _usual_paths(labels: Sequence[str], missing: Collection[str] | None) -> dict[str, str]:
    """Map each class to its usual spelling. Each step of a path is respelled on its own."""
    counts = Counter(label for label in labels if not is_missing(label, missing))
    steps: Counter[str] = Counter()
    for label, count in counts.items():
        steps.update(dict.fromkeys(label.split("/"), count))
    usual = usual_spellings(steps, case_sensitive=False)
    return {label: "/".join(usual[step] for step in label.split("/")) for label in counts}


def tree_of_levels(
    columns: dict[str, list[str]], where: Where, missing: Collection[str] | None
) -> tuple[list[str], Hierarchy]:
    """Return each row's node and the tree, from a column per level. A path may end early."""
    rows = list(zip(*columns.values(), strict=True))
    parents = {}
    names = {"": "root"}
    nodes = {}
    for row in dict.fromkeys(rows):
        path = ["" if is_missing(cell, missing) else cell for cell in row]
        depth = max((level for level, cell in enumerate(path, 1) if cell), default=1)
        node = ""
        for level, cell in zip(columns, path[:depth], strict=False):
            if not cell:
                raise InputError(
                    f"{where(rows.index(row))}: {level!r} is missing; only the last levels may "
                    "be, and 'levels' go from the top down"
                )
            name = cell if whole(cell) is None else str(whole(cell))
            step = name.replace("/", r"\/")
            parent = node
            node = f"{parent}/{step}" if parent else step
            parents[node] = parent
            names[node] = name
        nodes[row] = node
    try:
        return [nodes[row] for row in rows], Hierarchy(dict(sorted(parents.items())), names)
    except InputError as error:
        raise InputError(f"{where(0)} and below: {error}") from None


def check_level_order(
    columns: dict[str, list[str]], where: Where, missing: Collection[str] | None
) -> list[Note]:
    """Refuse levels that go from the bottom up, and note those that only may."""
    notes = []
    for upper, lower in pairwise(columns):
        pairs = set(zip(columns[upper], columns[lower], strict=True))
        known = [pair for pair in pairs if not is_missing(pair[0], missing)]
        above = {cell for cell, _ in known}
        below = {cell for _, cell in known}
        if len(below) >= len(above) or any(is_missing(cell, missing) for cell in below):
            continue
        if len(known) == len(above):
            raise InputError(
                f"{where(0)} and below: expected 'levels' from the top down, but each {upper!r} "
                f"lies within one {lower!r}; put {lower!r} first, or leave it out"
            )
        text = f"{lower!r} is put below {upper!r}, though it has fewer different values"
        notes.append(Note("level-order", text, lower))
    return notes


def class_names(tree: Hierarchy, y: Array) -> tuple[str, ...]:
    """Return the names of the leaves and of the inner nodes with rows, in the tree's order."""
    classes = {*tree.leaves, *y.tolist()}
    return tuple(tree.name(node) for node in tree.nodes if node in classes)


def _match_nodes(
    first_rows: dict[str, int], tree: Hierarchy, where: Where, case_sensitive: bool
) -> dict[str, Any]:
    """Return each label's node, found by its id, or by name if some label is not an id.

    Another spelling is accepted only where none matches exactly.
    """
    ids = {str(node): node for node in tree.nodes}
    by_id = {}
    for label in first_rows:
        number = whole(label)
        if label in ids:
            by_id[label] = ids[label]
        elif number is not None and str(number) in ids:
            by_id[label] = ids[str(number)]
    if len(by_id) == len(first_rows):
        return by_id
    named: dict[str, list[Any]] = {}
    alike: dict[str, set[Any]] = {}
    for node in tree.nodes:
        named.setdefault(tree.name(node), []).append(node)
        for spelling in (str(node), tree.name(node)):
            alike.setdefault(spelling_key(spelling, case_sensitive), set()).add(node)
    nodes = {}
    for label, row in first_rows.items():
        found = set(named.get(label, ()))
        if label in by_id:
            found.add(by_id[label])
        found = found or set(alike.get(spelling_key(label, case_sensitive), ()))
        if not found:
            near = get_close_matches(label, named, n=1) if whole(label) is None else []
            hint = f"; did you mean {near[0]!r}?" if near else ""
            raise InputError(
                f"{where(row)}: the label {label!r} is not a node of the class tree{hint}"
            )
        if len(found) > 1:
            raise InputError(
                f"{where(row)}: the label {label!r} is ambiguous: it fits the nodes "
                f"{listed(sorted(map(str, found)))}; label the rows by node instead of by name"
            )
        nodes[label] = found.pop()
    return nodes


def _infer_tree(
    first_rows: dict[str, int], n_rows: int, where: Where
) -> tuple[Hierarchy, dict[str, Any]]:
    """Return the tree that the labels' paths spell, or a flat one, and each label's node."""
    nodes: dict[str, Any] = {label: whole(label) for label in first_rows}
    parents: dict[str, str] = {}
    if None in nodes.values():
        for label, row in first_rows.items():
            parts = [part.strip() for part in label.strip("/").split("/")]
            if not all(parts):
                raise InputError(f"{where(row)}: expected a path such as a/b, found {label!r}")
            node = ""
            for part in parts:
                parent = node
                node = f"{parent}/{part}" if parent else part
                parents[node] = parent
            nodes[label] = node
    if like_an_id(len(first_rows), n_rows) and not any(parents.values()):
        found = f"{len(first_rows)} different values in {n_rows} rows"
        raise InputError(f"{where(0)}: expected classes, found {found}")
    try:
        if not parents:
            return Hierarchy.flat(sorted(nodes.values())), nodes
        names = {node: node.rpartition("/")[2] for node in parents} | {"": "root"}
        return Hierarchy(dict(sorted(parents.items())), names), nodes
    except InputError as error:
        raise InputError(f"{where(0)} and below: {error}") from None
