"""Hierarchical classification with orthogonal transfer: each non-root node has a weight vector.

    J(W) = 1/2 sum_v k(v, v) |w_v|^2 + sum_{u above v} k(u, v) |w_u . w_v| + C sum_i xi_i   (Eq. 3)
    xi_i = max(0, 1 - w_v . x_i + w_u . x_i  over nodes v on row i's path and siblings u of v)
    k(v, v) = |D+(v)|, which counts v and its descendants, and k(u, v) = mu                 (Eq. 2)

Eq. 1 is the same problem with a constraint w_v . x_i - w_u . x_i >= 1 - xi_i for each pair (v, u).
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.compiled import compiled


class SiblingPairs(NamedTuple):
    """The constraints of Eq. 1. Class c has the pairs first[c]:first[c + 1]."""

    first: Array
    on_path: Array  # v in A+(c): the class or one of its ancestors
    sibling: Array  # u in S(v), which v should outscore


class Tree:
    """The nodes below the root, numbered from 0. `parent` is -1 just below the root."""

    def __init__(self, parent: Array) -> None:
        self.parent = parent
        paths = [[node] for node in range(len(parent))]
        for path in paths:
            while parent[path[-1]] >= 0:
                path.append(parent[path[-1]])
        related = [(path[0], ancestor) for path in paths for ancestor in path[1:]]
        self.descendant, self.ancestor = _columns(related)
        # Eq. 2: k(v, v) = |D+(v)|
        self.sizes = 1.0 + np.bincount(self.ancestor, minlength=len(parent))
        pairs_by_class = [
            [(v, u) for v in path for u in np.flatnonzero(parent == parent[v]) if u != v]
            for path in paths
        ]
        pairs_by_class.append([])  # the last class is the root
        first = np.cumsum([0, *map(len, pairs_by_class)])
        on_path, sibling = _columns([pair for pairs in pairs_by_class for pair in pairs])
        self.pairs = SiblingPairs(first, on_path, sibling)

    def coupling(self, between: Array | float) -> Array:
        """Return the matrix k of Eq. 2, with `between` in place of mu for the related nodes."""
        K = np.diag(self.sizes)
        K[self.ancestor, self.descendant] = between
        K[self.descendant, self.ancestor] = between
        return K

    def factor(self, inverse: Array) -> Array:
        """Return P with PP' = `inverse`, which is the inverse of a coupling matrix.

        A node's row of P is zero except at the node itself and at its ancestors.
        """
        order = np.argsort(-self.sizes, kind="stable")  # ancestors first
        permuted = np.ix_(order, order)
        P = np.zeros_like(inverse)
        P[permuted] = np.linalg.cholesky(inverse[permuted])
        return P * (self.coupling(1.0) != 0)  # the other entries are only rounding errors

    def largest_mu(self) -> float:
        """Return the mu below which coupling(-mu) is positive definite and J strictly convex."""
        if not len(self.ancestor):
            return np.inf
        # mu_max = 1 / (largest eigenvalue of D^-1/2 A D^-1/2), where coupling(mu) = D + mu A
        root_sizes = np.sqrt(self.sizes)
        normalised = self.coupling(1.0) / root_sizes / root_sizes[:, None]
        largest = np.linalg.eigvalsh(normalised)[-1] - 1
        return float(1 / largest)


def _columns(pairs: list[tuple[Any, Any]]) -> Array:
    return np.array(pairs, dtype=np.int64).reshape(-1, 2).T.copy()


@dataclass(frozen=True)
class Problem:
    X: Matrix
    classes: Array  # each row's node; the root is numbered last, after the tree's nodes
    tree: Tree
    C: float
    mu: float

    def scores(self, W: Array) -> Array:
        """Return w_v . x_i for each row i and node v. W has a row per node."""
        return np.ascontiguousarray(self.X @ W.T)

    def losses(self, scores: Array) -> tuple[Array, Array]:
        """Return each row's loss xi_i, and the pair that causes it (-1 if there is no loss)."""
        return _worst_pairs(scores, self.classes, *self.tree.pairs)

    def penalty(self, W: Array) -> float:
        """Return the first two terms of Eq. 3."""
        products = W @ W.T
        # 1/2 sum_v k(v, v) |w_v|^2
        norms = self.tree.sizes @ products.diagonal() / 2
        # sum_{u above v} |w_u . w_v|
        transfer = np.abs(products[self.tree.ancestor, self.tree.descendant]).sum()
        return float(norms + self.mu * transfer)

    def objective(self, W: Array, scores: Array) -> float:
        losses, _ = self.losses(scores)
        # Eq. 3: J = penalty + C sum_i xi_i
        return self.penalty(W) + self.C * float(losses.sum())


class Solution(NamedTuple):
    W: Array
    history: Array  # the objective at W = 0, and after each round; the last is that of W
    bound: float  # no W has a lower objective

    def relative_gap(self) -> float:
        """Return (J - bound) / J."""
        objective = self.history[-1]
        return float(max(0, 1 - self.bound / objective)) if objective else 0.0


@compiled()
def _worst_pairs(
    scores: Array, classes: Array, first: Array, on_path: Array, sibling: Array
) -> tuple[Array, Array]:
    loss = np.zeros(len(classes))
    worst = np.full(len(classes), -1)
    for i in range(len(classes)):
        for pair in range(first[classes[i]], first[classes[i] + 1]):
            # Eq. 3: xi_i = max(0, 1 - w_v . x_i + w_u . x_i over the pairs)
            violation = 1 - scores[i, on_path[pair]] + scores[i, sibling[pair]]
            if violation > loss[i]:
                loss[i] = violation
                worst[i] = pair
    return loss, worst
