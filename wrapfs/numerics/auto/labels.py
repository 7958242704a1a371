"""The columns of a label matrix that are worth fitting, when there are thousands."""

from typing import NamedTuple, Self

import numpy as np

from wrapfs.arrays import Array
from wrapfs.dag import Dag

LEADING = 300
"""The number of labels, those of most variance, from which what all labels share is learned."""


class DistinctLabels(NamedTuple):
    """One of each set of equal columns that vary, in order of falling variance."""

    columns: Array
    places: Array  # of every label among `columns`, or -1 if it is constant

    @classmethod
    def of(cls, Y: Array) -> Self:
        packed = np.ascontiguousarray(np.packbits(Y == 1, axis=0).T)
        patterns = packed.view(f"V{packed.shape[1]}").ravel()
        _, first, kinds = np.unique(patterns, return_index=True, return_inverse=True)
        positives = Y.sum(axis=0)[first]
        minority = np.minimum(positives, len(Y) - positives)
        kept = np.argsort(-minority, kind="stable")[: np.count_nonzero(minority)]
        places = np.full(len(first), -1)
        places[kept] = np.arange(len(kept))
        return cls(first[kept], places[kinds])

    def edges(self, dag: Dag) -> Array:
        """Return the pairs of a parent and its child among the distinct labels."""
        pairs = np.unique(self.places[np.column_stack([dag.parents, dag.children])], axis=0)
        return pairs[(pairs.min(axis=1) >= 0) & (pairs[:, 0] != pairs[:, 1])]

    def sums(self, values: Array) -> Array:
        """Return for each distinct label the sum of `values` over its copies."""
        return np.bincount(self.places + 1, values)[1:]
