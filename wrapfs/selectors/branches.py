"""What selectors in a class tree share: each inner node's rows, and merging nodes' rankings."""

from typing import Any, NamedTuple

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.hierarchy import Hierarchy


class Branching(NamedTuple):
    rows: Array  # those whose class is strictly below the node
    children: Array  # for each of them, the child that it falls under, as a position in `nodes`

    @property
    def has_choice(self) -> bool:
        return bool((self.children != self.children[0]).any())


def branchings(hierarchy: Hierarchy, y: Array) -> dict[Any, Branching]:
    """For each node that has rows below it, parents first and otherwise in the tree's order."""
    classes = hierarchy._positions(y)
    nodes = hierarchy.nodes
    inner = set(nodes) - set(hierarchy.leaves)
    found = {}
    for node in sorted(nodes, key=lambda node: len(hierarchy.path(node))):
        if node not in inner:
            continue
        children = hierarchy._positions(hierarchy.children(node))
        rows, which = np.nonzero(hierarchy._on_path[:, children][classes])
        if len(rows):
            found[node] = Branching(rows, children[which])
    return found


def best_first(merit: Array) -> Array:
    """The features of positive merit, largest first."""
    order = np.argsort(-merit, kind="stable")
    return order[: np.count_nonzero(merit > 0)]


def interleave(rankings: list[Array], merits: Array) -> Array:
    """Every ranking's first feature, then every second, with larger merits first in a round."""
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
