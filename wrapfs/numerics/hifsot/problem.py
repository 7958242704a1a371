"""Hierarchical classification with orthogonal transfer: a weight vector per node but the root.

    J(W) = 1/2 sum_v size_v |w_v|^2 + mu sum_{u above v} |w_u . w_v| + C sum_i loss_i
    loss_i = max(0, 1 - w_v . x_i + w_u . x_i  over nodes v on row i's path and siblings u of v)

size_v counts v and its descendants.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from wrapfs.arrays import Array, Matrix


class Contests(NamedTuple):
    """Class c has the pairs first[c]:first[c + 1], each of a node on its path and a sibling."""

    first: Array
    winner: Array
    loser: Array


class Tree:
    """The nodes below the root, numbered from 0. `parent` is -1 just below the root."""

    def __init__(self, parent: Array) -> None:
        self.parent = parent
        paths = [[node] for node in range(len(parent))]
        for path in paths:
            while parent[path[-1]] >= 0:
                path.append(parent[path[-1]])
        self.below, self.above = _columns([(path[0], u) for path in paths for u in path[1:]])
        self.sizes = 1.0 + np.bincount(self.above, minlength=len(parent))
        pairs = [
            [(v, u) for v in path for u in np.flatnonzero(parent == parent[v]) if u != v]
            for path in paths
        ]
        first = np.cumsum([0, *map(len, pairs), 0])  # the last class is the root, with no pairs
        self.contests = Contests(first, *_columns([pair for some in pairs for pair in some]))

    def coupling(self, between: Array | float) -> Array:
        """The node matrix with the sizes on its diagonal, and `between` for related nodes."""
        K = np.diag(self.sizes)
        K[self.above, self.below] = K[self.below, self.above] = between
        return K

    def factor(self, inverse: Array) -> Array:
        """P with PP' = `inverse`, of a coupling. Only entries [node, node or ancestor] are set."""
        order = np.argsort(-self.sizes, kind="stable")  # ancestors first
        P, place = np.zeros_like(inverse), np.ix_(order, order)
        P[place] = np.linalg.cholesky(inverse[place])
        return P * (self.coupling(1.0) != 0)  # the others hold rounding errors

    def largest_mu(self) -> float:
        """Below this mu, coupling(-mu) is positive definite, and so J is strictly convex."""
        if not len(self.above):
            return np.inf
        root = np.sqrt(self.sizes)
        return float(1 / (np.linalg.eigvalsh(self.coupling(1.0) / root / root[:, None])[-1] - 1))


def _columns(pairs: list[tuple[Any, Any]]) -> Array:
    return np.array(pairs, dtype=np.int64).reshape(-1, 2).T.copy()


@dataclass(frozen=True)
class Problem:
    X: Matrix
    classes: Array  # each row's node; the number of nodes stands for the root
    tree: Tree
    C: float
    mu: float

    def scores(self, W: Array) -> Array:
        """Of each row at each node. W has a row per node."""
        return np.ascontiguousarray(self.X @ W.T)

    def losses(self, scores: Array) -> tuple[Array, Array]:
        """Each row's loss, and the pair that causes it, or -1."""
        return _worst_pairs(scores, self.classes, *self.tree.contests)

    def penalty(self, W: Array) -> float:
        products, tree = W @ W.T, self.tree
        transfer = np.abs(products[tree.above, tree.below]).sum()
        return float(tree.sizes @ products.diagonal() / 2 + self.mu * transfer)

    def objective(self, W: Array, scores: Array) -> float:
        return self.penalty(W) + self.C * float(self.losses(scores)[0].sum())


class Solution(NamedTuple):
    W: Array
    history: Array  # the objective at W = 0, and after each round; the last is that of W
    bound: float  # no W has a lower objective


@njit(cache=True, nogil=True)
def _worst_pairs(
    scores: Array, classes: Array, first: Array, winner: Array, loser: Array
) -> tuple[Array, Array]:
    loss, worst = np.zeros(len(classes)), np.full(len(classes), -1)
    for i in range(len(classes)):
        for pair in range(first[classes[i]], first[classes[i] + 1]):
            violation = 1 - scores[i, winner[pair]] + scores[i, loser[pair]]
            if violation > loss[i]:
                loss[i], worst[i] = violation, pair
    return loss, worst
