"""What selectors in a class tree share: each inner node's rows, and merging nodes' rankings."""

from typing import Any, NamedTuple

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.hierarchy import Hierarchy


class Branching(NamedTuple):
    rows: Array  # the rows whose class is strictly below the node
    children: Array  # the child that each row falls under, as a position in `Hierarchy.nodes`

    @property
    def has_choice(self) -> bool:
        """Return whether the rows fall under more than one child."""
        return bool((self.children != self.children[0]).any())


def branchings(hierarchy: Hierarchy, y: Array) -> dict[Any, Branching]:
    """Return the branching of each node that has rows below it, by depth and then tree order."""
    classes = hierarchy._positions(y)
    nodes = hierarchy.nodes
    inner = set(nodes) - set(hierarchy.leaves)
    found = {}
    for node in sorted(nodes, key=lambda node: len(hierarchy.path(node))):
        if node not in inner:
            continue
        children = hierarchy._positions(hierarchy.children(node))
        is_under_child = hierarchy._on_path[:, children][classes]
        rows, which = np.nonzero(is_under_child)
        if len(rows):
            found[node] = Branching(rows, children[which])
    return found


def best_first(merit: Array) -> Array:
    """Return the features of positive merit, largest first."""
    order = np.argsort(-merit, kind="stable")
    return order[: np.count_nonzero(merit > 0)]


def interleave(rankings: list[Array], merits: Array) -> Array:
    """Merge rankings: the first feature of each, then the second of each, and so on.

    Among features of the same rank, the one of larger merit comes first.
    """
    features = np.concatenate(rankings)
    ranks = np.concatenate([np.arange(len(ranking)) for ranking in rankings])
    feature_merits = np.concatenate(
        [merit[ranking] for merit, ranking in zip(merits, rankings, strict=True)]
    )
    in_turns = features[np.lexsort((-feature_merits, ranks))]
    # Features that no node ranks come last, and each feature counts where it first appears.
    sequence = np.append(in_turns, np.arange(merits.shape[1]))
    _, first_appearance = np.unique(sequence, return_index=True)
    return np.argsort(first_appearance)
