"""A class tree from a table of edges: a node, its parent and optionally its name."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from wrapfs.data.classes import ADDED_ROOT
from wrapfs.data.formats.table.delimited import Sheet, read_delimited
from wrapfs.data.hierarchy import Hierarchy, NodeError
from wrapfs.data.notes import listed
from wrapfs.data.numerals import is_missing, whole
from wrapfs.errors import InputError

_NO_PARENT = ("0", "0.0", "-1", "-1.0", "-", "none")
_PARENT_HEADINGS = ("parent", "parent_id", "parent id", "parentid", "superclass")
_NODE_HEADINGS = ("node", "child", "node_id", "child_id", "child id", "id", "subclass", "class")


def read_tree(path: Path, encoding: str | None = None) -> Hierarchy:
    """Read a tree. Its nodes are integers if all are whole numbers, and otherwise strings."""
    sheet, node_heading, parent_heading = _read_edges(path, encoding)
    nodes: list[Any] = sheet.column(node_heading)
    if "" in nodes:
        raise sheet.error(nodes.index(""), "expected a node, found an empty cell")
    parents = _parents(nodes, _by_node(sheet, nodes, sheet.column(parent_heading)))
    if all(whole(cell) is not None for cell in nodes + parents if cell is not None):
        nodes = list(map(whole, nodes))
        parents = [cell and whole(cell) for cell in parents]
    rows: dict[Any, int] = {}
    for row, node in enumerate(nodes):
        first = rows.setdefault(node, row)
        if parents[row] != parents[first]:
            raise sheet.error(
                row,
                f"node {node!r} has a second parent, {parents[row]!r}; {sheet.unit} "
                f"{sheet.lines[first]} gives it {parents[first]!r}, and a tree allows one",
            )
    names = dict(zip(nodes, sheet.column("name"), strict=True)) if "name" in sheet else {}
    edges = dict(zip(nodes, parents, strict=True))
    declared = [node for node, parent in edges.items() if parent is None]
    implied = [node for node in dict.fromkeys(parents) if node is not None and node not in edges]
    if declared and implied:  # probably a misspelling
        raise sheet.error(
            parents.index(implied[0]),
            f"the parent {implied[0]!r} has no row, though the top {declared[0]!r} has; if it is "
            "another top, give it a row with no parent",
        )
    tops = declared or implied
    if len(tops) > 1:
        edges |= dict.fromkeys(tops, "")
        names[""] = ADDED_ROOT
    try:
        return Hierarchy(edges, names)
    except NodeError as error:
        row = rows[error.node] if error.node in rows else parents.index(error.node)
        raise sheet.error(row, str(error)) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_edges(path: Path, encoding: str | None) -> tuple[Sheet, str, str]:
    """Return the table, and its headings for the nodes and for their parents."""
    for parent in _PARENT_HEADINGS:
        with suppress(InputError):
            sheet = read_delimited(path, [parent], encoding)
            if node := next((name for name in (*_NODE_HEADINGS, "name") if name in sheet), None):
                return sheet, node, parent
    raise InputError(
        f"{path}: expected the columns 'parent' and 'node' or 'child', "
        f"found {listed(list(read_delimited(path, (), encoding).header))}"
    )


def _by_node(sheet: Sheet, nodes: list[str], parents: list[str]) -> list[str]:
    """Return the parents as nodes, where the table gives all of them by name."""
    are_nodes = set(parents) & set(nodes) or any(whole(cell) is not None for cell in parents)
    if are_nodes or "name" not in sheet:
        return parents
    names = sheet.column("name")
    named = {name: node for name, node in zip(names, nodes, strict=True) if name}
    for name in dict.fromkeys(parents):
        if name in named and names.count(name) > 1:
            raise sheet.error(parents.index(name), f"several nodes are called {name!r}")
    return [named.get(cell, cell) for cell in parents]


def _parents(nodes: list[str], cells: list[str]) -> list[Any]:
    """Return the parents, with None for the root's.

    A cell such as 0 or -1 stands for no parent if it is not a listed node and occurs once.
    """
    known = set(nodes)
    numbers = set(map(whole, nodes)) - {None}

    def is_placeholder(cell: str) -> bool:
        if cell in known or whole(cell) in numbers:
            return False
        return is_missing(cell) or (cell.lower() in _NO_PARENT and cells.count(cell) == 1)

    return [None if is_placeholder(cell) else cell for cell in cells]
