"""A class tree."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from wrapfs.arrays import Array
from wrapfs.errors import InputError

MAX_NODES = 5_000
MAX_DEPTH = 100


class NodeError(InputError):
    """A fault in a tree that lies with one node, so that a reader can say where that node is."""

    def __init__(self, message: str, node: Any = None) -> None:
        super().__init__(message)
        self.node = node


class Hierarchy:
    """An immutable tree of classes.

    It comes with the data, never from the labels of a fold. Two trees are equal if they give every
    node the same parent, whatever their names.

    Parameters
    ----------
    parents : mapping
        Each node's parent; None for the root. A root that appears only as a parent is added.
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
        If there is a cycle, not exactly one root, more than 5,000 nodes or more than 100 levels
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
        self._parents = {_plain(node): _plain(parent) for node, parent in parents.items()}
        for parent in list(self._parents.values()):
            if parent is not None:
                self._parents.setdefault(parent, None)
        if len(self._parents) > MAX_NODES:
            raise InputError(f"a tree may have {MAX_NODES:,} nodes, not {len(self._parents):,}")
        self._names = {_plain(node): str(name) for node, name in (names or {}).items()}
        self._paths = {node: self._walk_up(node) for node in self._parents}
        roots = [node for node, parent in self._parents.items() if parent is None]
        if len(roots) != 1:
            found = ", ".join(map(repr, roots[:5])) or "none"
            message = f"expected one root, a node with no parent; found {found}"
            if roots:
                raise NodeError(message, roots[1])
            raise InputError(message)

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

    def _walk_up(self, node: Hashable) -> tuple[Any, ...]:
        path: list[Hashable] = []
        while (parent := self._parents[node]) is not None:
            if node in path:
                start = path.index(node)
                cycle = " -> ".join(map(repr, [*path[start:], node]))
                raise NodeError(f"node {node!r} is its own ancestor: {cycle}", node)
            if len(path) == MAX_DEPTH:
                raise NodeError(f"node {path[0]!r} is more than {MAX_DEPTH} levels deep", path[0])
            path.append(node)
            node = parent
        return tuple(reversed(path))

    @property
    def nodes(self) -> tuple[Any, ...]:
        """Every node, in the order of `parents`; a root that was only a parent there is last."""
        return tuple(self._parents)

    @property
    def root(self) -> Any:
        """The node that has no parent."""
        return next(node for node, parent in self._parents.items() if parent is None)

    @property
    def leaves(self) -> tuple[Any, ...]:
        """The nodes that have no children, in the order of `nodes`."""
        inner = set(self._parents.values())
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
        return tuple(child for child, parent in self._parents.items() if parent == node)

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
        return self._paths[node]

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
        for row, path in zip(matrix, self._paths.values(), strict=True):
            row[[position[node] for node in path]] = True
        matrix.flags.writeable = False
        return matrix

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hierarchy) and self._parents == other._parents

    def __hash__(self) -> int:
        return hash(frozenset(self._parents.items()))

    def __repr__(self) -> str:
        return f"<Hierarchy of {len(self._parents)} nodes, {len(self.leaves)} of them leaves>"


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value
