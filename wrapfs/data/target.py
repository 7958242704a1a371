"""What a data set asks to predict: a set of labels for each row, or one class."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np
import pandas as pd

from wrapfs.arrays import Array
from wrapfs.data.hierarchy import MAX_CLASS_NODES, Hierarchy
from wrapfs.errors import InputError

Kind = Literal["multilabel", "hierarchical"]
"""The kinds of target, as run.json spells them."""
LABEL_SETS: Kind = "multilabel"
CLASSES: Kind = "hierarchical"
KINDS: dict[str, str] = {
    LABEL_SETS: "multi-label data",
    CLASSES: "data with one class per row",
}
"""What messages call each kind."""


@dataclass(frozen=True, eq=False)
class Target(ABC):
    """The values to predict. Ask it for its `kind`: neither a hierarchy nor a shape tells that."""

    kind: ClassVar[Kind]
    plural: ClassVar[str]  # what messages call its `names`

    y: Array
    names: tuple[str, ...]
    hierarchy: Hierarchy | None = None

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Array) -> Self:
        """Return the target of these rows, with the same names and hierarchy."""
        return replace(self, y=self.y[rows])

    def scored(self) -> Array | slice:
        """Return the columns of `y` that metrics count."""
        return slice(None)

    @abstractmethod
    def strata(self) -> Array:
        """Return a boolean matrix with a column for each label or class that folds balance."""

    @abstractmethod
    def as_numbers(self) -> list[Array]:
        """Return the arrays that identify it in a data set's digest."""

    @abstractmethod
    def figures(self) -> dict[str, Any]:
        """Return the figures that run.json records about it."""


@dataclass(frozen=True, eq=False)
class LabelSets(Target):
    """`y` is an int8 matrix of 0 and 1, with a column for each label.

    Under a hierarchy, the columns are its nodes but the root, and a row has each label's ancestors.
    """

    kind = LABEL_SETS
    plural = "labels"

    also_score: tuple[str, ...] = ()  # labels that are scored although every row has them

    def strata(self) -> Array:
        return self.y.astype(bool)

    def as_numbers(self) -> list[Array]:
        if self.hierarchy is None:
            return [self.y]
        return [self.y, *self.hierarchy._dag(len(self.names)), self._is_scored()]

    def scored(self) -> Array | slice:
        if self.hierarchy is None or not self._is_scored().any():
            return slice(None)
        return np.flatnonzero(self._is_scored())

    def unscored(self) -> list[str]:
        """Return the labels that metrics leave out."""
        return np.delete(np.array(self.names, dtype=object), self.scored()).tolist()

    def _is_scored(self) -> Array:
        """Mark the labels that count under a hierarchy: those that some row lacks."""
        return np.isin(self.names, self.also_score) | ~self.y.all(axis=0)

    def figures(self) -> dict[str, Any]:
        figures = {
            "cardinality": float(self.y.sum() / len(self.y)),
            "label_sets": len({row.tobytes() for row in self.y}),
        }
        return figures | ({"depth": self.hierarchy._depth} if self.hierarchy else {})


@dataclass(frozen=True, eq=False)
class Classes(Target):
    """`y` holds each row's node of the hierarchy, which is flat if the data has no class tree."""

    kind = CLASSES
    plural = "classes"

    hierarchy: Hierarchy

    def __post_init__(self) -> None:
        nodes = self.hierarchy.nodes
        if len(nodes) > MAX_CLASS_NODES:
            raise InputError(f"a class tree may have {MAX_CLASS_NODES:,} nodes, not {len(nodes):,}")
        for node in nodes:
            self.hierarchy.parent(node)  # This refuses a node that has several.

    def strata(self) -> Array:
        return pd.get_dummies(self.y).to_numpy()

    def as_numbers(self) -> list[Array]:
        tree = self.hierarchy
        parents = [tree.parent(node) for node in tree.nodes if node != tree.root]
        return [tree._positions(self.y), tree._positions([tree.root, *parents])]

    def figures(self) -> dict[str, Any]:
        return {"depth": self.hierarchy._depth}
