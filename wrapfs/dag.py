"""A hierarchy among the columns of a label matrix, as arrays of edges."""

from typing import NamedTuple

import numpy as np

from wrapfs.arrays import Array


class Dag(NamedTuple):
    """Edge i leads from the column `parents[i]` down to the column `children[i]`.

    The edges into a label come before those out of it.
    """

    parents: Array
    children: Array

    def lift(self, values: Array) -> Array:
        """Raise each label's value to the highest among its descendants, along the last axis.

        This closes 0/1 labels under their ancestors, and lets no child outscore its parent.

        >>> Dag(np.array([0, 1]), np.array([1, 2])).lift(np.array([[0.2, 0.1, 0.4]]))
        array([[0.4, 0.4, 0.4]])
        """
        by_label = np.moveaxis(values, -1, 0).copy()
        for parent, child in zip(self.parents[::-1], self.children[::-1], strict=True):
            by_label[parent] = np.maximum(by_label[parent], by_label[child])
        return np.ascontiguousarray(np.moveaxis(by_label, 0, -1))

    def violations(self, scores: Array) -> float:
        """Return the share of the pairs of a row and an edge whose child outscores its parent."""
        by_label = np.ascontiguousarray(scores.T)
        edges = zip(self.parents, self.children, strict=True)
        count = sum(np.count_nonzero(by_label[child] > by_label[parent]) for parent, child in edges)
        return count / max(len(scores) * len(self.children), 1)
