"""A tree or DAG from a table of edges, or from lines that each list a parent and its children."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from wrapfs.data.classes import ADDED_ROOT
from wrapfs.data.formats.origins import RowOrigin
from wrapfs.data.formats.table.sheet import Sheet, read_delimited
from wrapfs.data.hierarchy import Hierarchy, NodeError
from wrapfs.data.label_hierarchy import are_numbered, nodes_by_name
from wrapfs.data.notes import listed
from wrapfs.data.numerals import is_missing, whole
from wrapfs.data.spelling import spelling_key
from wrapfs.errors import InputError
from wrapfs.text import read_text, unpacked

_NO_PARENT = ("0", "0.0", "-1", "-1.0", "-", "none")
_PARENT_HEADINGS = ("parent", "parent_id", "parent id", "parentid", "superclass")
_NODE_HEADINGS = ("node", "child", "node_id", "child_id", "child id", "id", "subclass", "class")


class _Edges(NamedTuple):
    nodes: list[str]
    parents: list[str]
    names: list[str]  # empty if the file gives none
    origin: RowOrigin

    def error(self, row: int, message: str) -> InputError:
        path, numbers, unit = self.origin
        return InputError(f"{path}, {unit} {numbers[row]}: {message}")


def read_label_tree(
    path: Path | None, labels: Sequence[str], encoding: str | None, case_sensitive: bool
) -> Hierarchy | None:
    """Read the tree or DAG above these labels, if there is a file. It must have them all.

    Labels that have no names take the numbered nodes in rising order.
    """
    if path is None:
        return None
    hierarchy = read_tree(path, encoding, several_parents=True)
    nodes = hierarchy._below_root
    are_numbers = all(isinstance(node, int) for node in nodes)
    if are_numbered(labels) and are_numbers and len(nodes) == len(labels):
        return hierarchy._over(sorted(nodes))
    try:
        nodes_by_name(labels, hierarchy, case_sensitive)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return hierarchy


def read_tree(path: Path, encoding: str | None = None, several_parents: bool = False) -> Hierarchy:
    """Read a tree. Its nodes are integers if all are whole numbers, and otherwise strings."""
    found = _edges_by_heading(path, encoding) or _edges_by_line(path, encoding)
    nodes: list[Any] = found.nodes
    if "" in nodes:
        raise found.error(nodes.index(""), "expected a node, found an empty cell")
    parents = _parents(nodes, found.parents)
    if all(whole(cell) is not None for cell in nodes + parents if cell is not None):
        nodes = list(map(whole, nodes))
        parents = [cell and whole(cell) for cell in parents]
    rows: dict[Any, int] = {}
    above: dict[Any, list[Any]] = {}
    for row, node in enumerate(nodes):
        first = rows.setdefault(node, row)
        above.setdefault(node, []).append(parents[row])
        is_allowed = several_parents and None not in (parents[row], parents[first])
        if parents[row] != parents[first] and not is_allowed:
            raise found.error(
                row,
                f"node {node!r} has a second parent, {parents[row]!r}; {found.origin.unit} "
                f"{found.origin.numbers[first]} gives it {parents[first]!r}, and a tree allows one",
            )
    names = {node: name for node, name in zip(nodes, found.names, strict=False) if name}
    edges: dict[Any, Any] = {node: None if None in own else own for node, own in above.items()}
    declared = [node for node, parent in edges.items() if parent is None]
    implied = [node for node in dict.fromkeys(parents) if node is not None and node not in edges]
    _check_implied_tops(found, parents, declared, implied, list(edges))
    tops = declared or implied
    if len(tops) > 1:
        edges |= dict.fromkeys(tops, "")
        names[""] = ADDED_ROOT
    try:
        return Hierarchy(edges, names)
    except NodeError as error:
        row = rows[error.node] if error.node in rows else parents.index(error.node)
        raise found.error(row, str(error)) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _check_implied_tops(
    found: _Edges, parents: list[Any], declared: list[Any], implied: list[Any], nodes: list[Any]
) -> None:
    """Refuse a parent that has no row if it is probably a misspelling, and not another top."""
    if declared and implied:
        raise found.error(
            parents.index(implied[0]),
            f"the parent {implied[0]!r} has no row, though the top {declared[0]!r} has; if it is "
            "another top, give it a row with no parent",
        )
    spellings = {spelling_key(str(node)).rstrip("."): node for node in nodes}
    for top in implied if len(implied) > 1 else ():
        other = spellings.setdefault(spelling_key(str(top)).rstrip("."), top)
        if other != top:
            raise found.error(
                parents.index(top),
                f"the parent {top!r} is spelled {other!r} elsewhere; if they are two nodes, give "
                "the tree one root",
            )


def _edges_by_heading(path: Path, encoding: str | None) -> _Edges | None:
    """Return the edges of a table that has headings for the nodes and for their parents."""
    for parent in _PARENT_HEADINGS:
        with suppress(InputError):
            sheet = read_delimited(path, [parent], encoding)
            break
    else:
        return None
    node = next((name for name in (*_NODE_HEADINGS, "name") if name in sheet), None)
    if node is None:
        raise _no_headings_error(path, list(sheet.header))
    nodes = sheet.column(node)
    parents = _by_node(sheet, nodes, sheet.column(parent))
    names = sheet.column("name") if "name" in sheet else []
    return _Edges(nodes, parents, names, RowOrigin(path, sheet.lines, sheet.unit))


def _edges_by_line(path: Path, encoding: str | None) -> _Edges:
    """Return the edges of a file with no header: on each line a parent, and then its children.

    Pairs are a child and then its parent if only that order makes a tree.
    """
    lines, unit = _filled_cells(path, encoding)
    lines = {number: cells for number, cells in lines.items() if len(cells) > 1}
    first, *others = list(lines.values()) or [[]]
    if any(cell.lower() in _PARENT_HEADINGS for cells in lines.values() for cell in cells):
        read_delimited(path, (), encoding)  # It raises the fault of the table.
    heads = Counter(cells[0] for cells in lines.values())
    may_be_a_header = set(first).isdisjoint(cell for cells in others for cell in cells)
    may_be_paths = any(len(cells) > 2 and heads[cells[0]] > 1 for cells in lines.values())
    if may_be_a_header or may_be_paths:
        raise _no_headings_error(path, first)
    edges = [(number, cells[0], child) for number, cells in lines.items() for child in cells[1:]]
    numbers, parents, nodes = map(list, zip(*edges, strict=True))
    if len(set(nodes)) < len(set(parents)) == len(edges):
        nodes, parents = parents, nodes
    return _Edges(nodes, parents, [], RowOrigin(path, numbers, unit))


def _filled_cells(path: Path, encoding: str | None) -> tuple[dict[int, list[str]], str]:
    """Return the cells that are not empty by the number of their line, and what that is called."""
    rows: Any
    if unpacked(path).suffix.lower() in (".xlsx", ".parquet"):
        sheet = read_delimited(path, header=False)
        rows = zip(sheet.lines, zip(*map(sheet.column, sheet.header), strict=True), strict=True)
        unit = sheet.unit
    else:
        lines = unicodedata.normalize("NFC", read_text(path, encoding)).splitlines(keepends=True)
        counts = {mark: float(sum(mark in line for line in lines)) for mark in "\t;|, "}
        counts[" "] /= 2  # Names have spaces too.
        mark = max(counts, key=counts.__getitem__)
        try:
            rows = list(enumerate(csv.reader(lines, delimiter=mark, skipinitialspace=True), 1))
        except csv.Error as error:
            raise InputError(f"{path}: expected a class tree ({error})") from None
        unit = "line"
    return {line: [cell.strip() for cell in row if cell.strip()] for line, row in rows}, unit


def _no_headings_error(path: Path, first: list[str]) -> InputError:
    return InputError(
        f"{path}: expected the columns 'parent' and 'node' or 'child', or no header and lines of "
        f"a parent and its children that join up to one tree; found {listed(first) or 'neither'}"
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
