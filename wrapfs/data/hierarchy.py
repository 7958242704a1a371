"""A hierarchy of classes or labels: a tree, or a directed acyclic graph (DAG)."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from wrapfs.arrays import Array
from wrapfs.dag import Dag
from wrapfs.errors import InputError

MAX_NODES = 50_000
MAX_CLASS_NODES = 5_000  # for one class per row, where a matrix holds every path
MAX_DEPTH = 100


class NodeError(InputError):
    """A fault in a tree that lies with one node, so that a reader can say where that node is."""

    def __init__(self, message: str, node: Any = None) -> None:
        super().__init__(message)
        self.node = node


class Hierarchy:
    """An immutable tree of classes, or a tree or DAG of labels.

    It comes with the data, never from the labels of a fold. Two are equal if they give every
    node the same parents, whatever their names. Over a label matrix, the columns are the
    nodes other than the root, in order.

    Parameters
    ----------
    parents : mapping
        Each node's parent, or a list of its parents; None for the root. A root that appears
        only as a parent is added.
        Nodes are the values that the labels hold, and any node can be a label.
    names : mapping, optional
        Names to show instead of the nodes themselves, by node.

    Attributes
    ----------
    nodes : tuple
        Every node, in the order of `parents`.
    root : hashable
        The node that has no parent.
    leaves : tuple
        The nodes that have no children.

    Raises
    ------
    InputError
        If there is a cycle, not exactly one root, more than 50,000 nodes or more than 100 levels
        below the root.

    See Also
    --------
    load_dataset : Reads a class tree with its data.

    Examples
    --------
    >>> from wrapfs import Hierarchy
    >>> tree = Hierarchy({"window": "glass", "lamp": "glass", "float": "window"})
    >>> tree.root, tree.children("glass"), tree.path("float"), tree.leaves
    ('glass', ('window', 'lamp'), ('window', 'float'), ('lamp', 'float'))
    """

    def __init__(self, parents: Mapping[Any, Any], names: Mapping[Any, str] | None = None) -> None:
        self._parents = {_plain(node): _as_tuple(above) for node, above in parents.items()}
        for above in list(self._parents.values()):
            for parent in above:
                self._parents.setdefault(parent, ())
        if len(self._parents) > MAX_NODES:
            count = len(self._parents)
            raise InputError(f"a hierarchy may have {MAX_NODES:,} nodes, not {count:,}")
        self._names = {_plain(node): str(name) for node, name in (names or {}).items()}
        self._depths = _depths(self._parents)

        roots = [node for node, above in self._parents.items() if not above]
        if len(roots) != 1:
            found = ", ".join(map(repr, roots[:5])) or "none"
            message = f"expected one root, a node with no parent; found {found}"
            if roots:
                raise NodeError(message, roots[1])
            raise InputError(message)
        self._root = roots[0]

    @classmethod
    def flat(cls, classes: Iterable[Any]) -> "Hierarchy":
        """Build the tree that has every class directly under the root.

        Parameters
        ----------
        classes : iterable
            The leaves. A class that is repeated counts once.

        Returns
        -------
        Hierarchy
            A tree whose root is the empty string, with the name "root".

        Examples
        --------
        >>> Hierarchy.flat(["cat", "dog", "cat"]).nodes
        ('cat', 'dog', '')
        """
        return cls(dict.fromkeys(classes, ""), {"": "root"})

    @property
    def nodes(self) -> tuple[Any, ...]:
        """Every node, in the order of `parents`; a root that was only a parent there is last."""
        return tuple(self._parents)

    @property
    def root(self) -> Any:
        """The node that has no parent."""
        return self._root

    @property
    def leaves(self) -> tuple[Any, ...]:
        """The nodes that have no children, in the order of `nodes`."""
        inner = {parent for above in self._parents.values() for parent in above}
        return tuple(node for node in self._parents if node not in inner)

    def parent(self, node: Any) -> Any:
        """Return the node directly above a node.

        Parameters
        ----------
        node : hashable
            A node of the tree.

        Returns
        -------
        hashable or None
            Its parent; None for the root.

        Raises
        ------
        KeyError
            If `node` is not in the tree.

        Examples
        --------
        >>> Hierarchy({"cat": "mammal", "mammal": "animal"}).parent("cat")
        'mammal'
        """
        above = self._parents[node]
        if len(above) > 1:
            raise InputError(f"node {node!r} has {len(above)} parents, where a tree is needed")
        return above[0] if above else None

    def parents(self, node: Any) -> tuple[Any, ...]:
        """Return the nodes directly above a node, of which a DAG may have several.

        Parameters
        ----------
        node : hashable
            A node of the hierarchy.

        Returns
        -------
        tuple
            Its parents; empty for the root.

        Examples
        --------
        >>> Hierarchy({"bat": ["flier", "mammal"], "flier": 0, "mammal": 0}).parents("bat")
        ('flier', 'mammal')
        """
        return self._parents[node]

    def children(self, node: Any) -> tuple[Any, ...]:
        """Return the nodes directly below a node.

        Parameters
        ----------
        node : hashable
            A node of the tree.

        Returns
        -------
        tuple
            Its children, in the order of `nodes`; empty for a leaf.

        Examples
        --------
        >>> Hierarchy({"cat": "mammal", "dog": "mammal"}).children("mammal")
        ('cat', 'dog')
        """
        return tuple(child for child, above in self._parents.items() if node in above)

    def path(self, node: Any) -> tuple[Any, ...]:
        """Return the nodes from just below the root down to a node.

        Parameters
        ----------
        node : hashable
            A node of the tree.

        Returns
        -------
        tuple
            The path, which ends with `node`. Its length is the node's depth, so the root's path
            is empty.

        Raises
        ------
        KeyError
            If `node` is not in the tree.

        Examples
        --------
        >>> Hierarchy({"cat": "mammal", "mammal": "animal"}).path("cat")
        ('mammal', 'cat')
        """
        upwards = []
        while (parent := self.parent(node)) is not None:
            upwards.append(node)
            node = parent
        return tuple(reversed(upwards))

    def name(self, node: Any) -> str:
        """Return the name to show for a node.

        Parameters
        ----------
        node : hashable
            A node of the tree.

        Returns
        -------
        str
            Its entry in `names`, or else the node itself as text.

        Examples
        --------
        >>> tree = Hierarchy({1: 0, 2: 0}, names={1: "cat"})
        >>> tree.name(1), tree.name(2)
        ('cat', '2')
        """
        return self._names.get(node) or str(node)

    def _positions(self, labels: Iterable[Any]) -> Array:
        """Return where each label is in `nodes`. A label outside the tree is an error."""
        position = {node: i for i, node in enumerate(self._parents)}
        try:
            return np.array([position[label] for label in labels], dtype=np.int64)
        except KeyError as error:
            label = _plain(error.args[0])
            raise InputError(f"the label {label!r} is not a node of the class tree") from None

    @cached_property
    def _on_path(self) -> Array:
        """Return a matrix whose [i, j] says whether nodes[j] is on the path of nodes[i]."""
        n_nodes = len(self._parents)
        matrix = np.zeros((n_nodes, n_nodes), dtype=bool)
        position = {node: i for i, node in enumerate(self._parents)}
        for row, end in zip(matrix, self._parents, strict=True):
            row[[position[node] for node in self.path(end)]] = True
        matrix.flags.writeable = False
        return matrix

    @cached_property
    def _below_root(self) -> tuple[Any, ...]:
        return tuple(node for node in self._parents if node != self._root)

    @property
    def _depth(self) -> int:
        """Return the number of levels below the root, along the longest way."""
        return max(self._depths.values())

    def _ancestors(self, nodes: Iterable[Any]) -> set[Any]:
        """Return every node that lies above one of these."""
        found: set[Any] = set()
        level = set(nodes)
        while level:
            level = {parent for node in level for parent in self._parents[node]} - found
            found |= level
        return found

    def _over(self, labels: Sequence[Any], names: Mapping[Any, str] | None = None) -> "Hierarchy":
        """Return the hierarchy of these nodes, in this order. They must include their ancestors.

        If the root is among them, a new one is put above it.
        """
        names = self._names | dict(names or {})
        if tuple(labels) == self._below_root and names == self._names:
            return self
        root = self._root
        if root in labels:
            root = "" if "" not in labels else ("",)
            names[root] = "root"
        parents = {label: list(self._parents[label]) or [root] for label in labels}
        return Hierarchy(parents, names)

    def _dag(self, n_labels: int) -> Dag:
        """Return the edges between the columns of a label matrix: every node but the root."""
        labels = self._below_root
        if len(labels) != n_labels:
            raise InputError(
                f"expected a label for each of the hierarchy's {len(labels):,} nodes below its "
                f"root, found {n_labels:,}"
            )
        column = {label: position for position, label in enumerate(labels)}
        edges = [
            (column[parent], column[child])
            for child in sorted(labels, key=self._depths.__getitem__)
            for parent in self._parents[child]
            if parent != self._root
        ]
        return Dag(*np.array(edges, dtype=np.intp).reshape(-1, 2).T)

    @cached_property
    def _links(self) -> frozenset[tuple[Any, frozenset[Any]]]:
        return frozenset((node, frozenset(above)) for node, above in self._parents.items())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hierarchy) and self._links == other._links

    def __hash__(self) -> int:
        return hash(self._links)

    def __repr__(self) -> str:
        return f"<Hierarchy of {len(self._parents)} nodes, {len(self.leaves)} of them leaves>"


def _depths(parents: Mapping[Any, tuple[Any, ...]]) -> dict[Any, int]:
    """Return the length of the longest way from the root to each node. A cycle is refused."""
    try:
        downwards = list(TopologicalSorter(parents).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        way = " -> ".join(map(repr, cycle))
        raise NodeError(f"node {cycle[0]!r} is its own ancestor: {way}", cycle[0]) from None
    depths: dict[Any, int] = {}
    for node in downwards:
        depths[node] = max((depths[parent] + 1 for parent in parents[node]), default=0)
        if depths[node] > MAX_DEPTH:
            raise NodeError(f"node {node!r} is more than {MAX_DEPTH} levels deep", node)
    return depths


def _as_tuple(above: Any) -> tuple[Any, ...]:
    """Return a node's parents, each once. A tuple is one parent, since a node may be a tuple."""
    if isinstance(above, set | frozenset):
        above = sorted(above, key=str)
    if isinstance(above, list):
        return tuple(dict.fromkeys(map(_plain, above)))
    return () if above is None else (_plain(above),)


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value
