"""Sparse regressions at the inner nodes of a tree, tied to their parents and siblings.

    J = sum_v (|X_v W_v - Y_v|^2 + lambda |W_v|_2,1)
        + alpha sum_v |W_v - W_parent(v)|^2 + beta sum_v sum_u |W_v' H W_u|^2

u runs over the siblings of v, H centres over the features, and |W|_2,1 sums the norms of W's rows.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.linalg import for_products, inner_products, scaled

_MIN_NORM = 1e-8
_JITTER = 1e-13  # keeps gram + I positive definite when gram is so large that I is lost


class Node(NamedTuple):
    X: Matrix
    Y: Array  # padded with zero columns to the same width at every node
    parent: int  # -1 at the root; parents come before their children


class Penalties(NamedTuple):
    sparsity: float  # lambda
    parent: float  # alpha
    siblings: float  # beta


def solve(nodes: list[Node], penalties: Penalties, rounds: int) -> tuple[Array, Array]:
    """Run reweighted least squares. Return each node's W, and J before and after every round."""
    n_features = nodes[0].X.shape[1]
    shape = (len(nodes), n_features, nodes[0].Y.shape[1])
    memory.require(2 * np.prod(shape, dtype=float), "a weight for each node, feature and child")
    parents = np.array([node.parent for node in nodes])
    regressions = [_Regression(node.X, node.Y) for node in nodes]
    W = np.zeros(shape)
    E = np.ones(shape[:2])
    siblings = _Siblings(W, parents, penalties.siblings)
    history = [_objective(nodes, W, siblings, penalties)]
    for _ in range(rounds):
        for v, regression in enumerate(regressions):
            # N(v): the parent and the children
            is_parent = np.arange(len(nodes)) == parents[v]
            is_child = parents == v
            neighbours = np.flatnonzero(is_parent | is_child)
            # D = lambda E_v + alpha |N(v)| I
            diagonal = penalties.sparsity * E[v] + penalties.parent * len(neighbours)
            # P = alpha sum_{p in N(v)} W_p
            pull = penalties.parent * W[neighbours].sum(axis=0)
            # W_v = (X'X + 2 G_v + D)^-1 (X'Y + P)
            if siblings.in_large_family(v):
                weights = regression.solve_in_features(diagonal, 2 * siblings.gram(v), pull)
            else:
                weights = regression.solve(diagonal, np.sqrt(2) * siblings.factor(v), pull)
            siblings.assign(v, weights)
            # E_v = diag(1 / (2 |w_j|))
            E[v] = 0.5 / np.maximum(np.linalg.norm(W[v], axis=1), _MIN_NORM)
        history.append(_objective(nodes, W, siblings, penalties))
    return W, np.array(history)


class _Siblings:
    """The term that ties node v to its siblings u: G_v = beta sum_u H W_u W_u' H.

    Usually it is given as a factor S, with S'S = G_v. In a large family S would have more rows than
    there are features, so the family's sum is kept instead, and G_v is taken from that.
    """

    def __init__(self, W: Array, parents: Array, beta: float) -> None:
        self._W = W
        self._parents = parents
        self._beta = beta
        _, n_features, width = W.shape
        families, sizes = np.unique(parents, return_counts=True)
        large = families[(sizes - 1) * width > n_features] if beta else []
        self._sums = {parent: np.zeros((n_features, n_features)) for parent in large}

    def in_large_family(self, v: int) -> bool:
        return self._parents[v] in self._sums

    def factor(self, v: int) -> Array:
        """Return S."""
        is_sibling = self._parents == self._parents[v]
        is_sibling[v] = False
        return self._rows_of(np.flatnonzero(is_sibling) if self._beta else [])

    def gram(self, v: int) -> Array:
        """Return G_v, for a node in a large family."""
        own = self._rows_of([v])
        return self._sums[self._parents[v]] - own.T @ own

    def penalty(self, v: int) -> float:
        """Return tr(W_v' G_v W_v)."""
        W = self._W[v]
        if self.in_large_family(v):
            return float(np.sum(W * (self.gram(v) @ W)))
        return float(np.sum((self.factor(v) @ W) ** 2))

    def assign(self, v: int, weights: Array) -> None:
        """Set W_v, and keep its family's sum up to date."""
        others = self.gram(v) if self.in_large_family(v) else None
        self._W[v] = weights
        if others is not None:
            own = self._rows_of([v])
            self._sums[self._parents[v]] = others + own.T @ own

    def _rows_of(self, nodes: Array | list[int]) -> Array:
        """Stack sqrt(beta) (H W_u)' for these nodes u, leaving out rows of zeros."""
        rows = self._W[nodes].transpose(0, 2, 1).reshape(-1, self._W.shape[1])
        rows = rows[rows.any(axis=1)]
        return np.sqrt(self._beta) * (rows - rows.mean(axis=1, keepdims=True))


def _objective(nodes: list[Node], W: Array, siblings: _Siblings, penalties: Penalties) -> float:
    total = penalties.sparsity * np.linalg.norm(W, axis=2).sum()
    for v, node in enumerate(nodes):
        total += np.sum((node.X @ W[v] - node.Y) ** 2)
        total += siblings.penalty(v)
        if node.parent >= 0:
            total += penalties.parent * np.sum((W[v] - W[node.parent]) ** 2)
    return float(total)


class _Regression:
    """W = (X'X + S'S + D)^-1 (X'Y + P) for a diagonal D, solved on the smaller side of [X; S]."""

    def __init__(self, X: Matrix, Y: Array) -> None:
        self._X = for_products(X)
        self._Y = Y
        is_tall = X.shape[0] >= X.shape[1]
        self._gram = inner_products(self._X.T) if is_tall else None  # kept only if smaller than X

    def solve_in_features(self, diagonal: Array, coupling: Array, pull: Array) -> Array:
        """Solve for W with one equation per feature. `coupling` is S'S, and `pull` is P."""
        # W = R (R (X'X + S'S) R + I)^-1 R (X'Y + P), where R = D^(-1/2)
        R = diagonal[:, None] ** -0.5
        gram = coupling + (inner_products(self._X.T) if self._gram is None else self._gram)
        gram *= R
        gram *= R.T
        return R * _solve_plus_identity(gram, R * (self._X.T @ self._Y + pull))

    def solve(self, diagonal: Array, S: Array, pull: Array) -> Array:
        """Solve for W with one equation per row of [X; S], or per feature if those are fewer."""
        if len(self._Y) + len(S) >= len(diagonal):
            return self.solve_in_features(diagonal, S.T @ S, pull)
        R = diagonal[:, None] ** -0.5
        # A = [X; S] R, B = [Y; 0]
        is_sparse = sparse.issparse(self._X)
        rows = sparse.vstack([self._X, sparse.csr_matrix(S)]) if is_sparse else np.r_[self._X, S]
        A = scaled(rows, columns=R[:, 0])
        B = np.pad(self._Y, ((0, len(S)), (0, 0)))
        # W = R (RP + A' (AA' + I)^-1 (B - ARP))
        start = R * pull
        return R * (start + A.T @ _solve_plus_identity(inner_products(A), B - A @ start))


def _solve_plus_identity(gram: Array, B: Array) -> Array:
    """Return (gram + I)^-1 B. This overwrites `gram`."""
    np.fill_diagonal(gram, gram.diagonal() * (1 + _JITTER) + 1)
    return cho_solve(cho_factor(gram.T, overwrite_a=True), B, check_finite=False)
