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

_LEAST_NORM = 1e-8
_JITTER = 1e-13  # keeps a matrix positive definite whose 1 is below its rounding error


class Node(NamedTuple):
    X: Matrix
    Y: Array  # as wide at every node
    parent: int  # -1 at the root; parents come before their children


class Penalties(NamedTuple):
    sparsity: float  # lambda
    parent: float  # alpha
    siblings: float  # beta


def solve(nodes: list[Node], penalties: Penalties, rounds: int) -> tuple[Array, Array]:
    """Each node's W, and J at the start and after each round of reweighted least squares."""
    n_features = nodes[0].X.shape[1]
    shape = (len(nodes), n_features, nodes[0].Y.shape[1])
    memory.require(2 * np.prod(shape, dtype=float), "a weight for each node, feature and child")
    parents = np.array([node.parent for node in nodes])
    regressions = [_Regression(node.X, node.Y) for node in nodes]
    W = np.zeros(shape)
    E = np.ones(shape[:2])
    history = [_objective(nodes, parents, W, penalties)]
    for _ in range(rounds):
        for v, regression in enumerate(regressions):
            # N(v): the parent and the children
            neighbours = np.flatnonzero((np.arange(len(nodes)) == parents[v]) | (parents == v))
            # D = lambda E_v + alpha |N(v)| I
            diagonal = penalties.sparsity * E[v] + penalties.parent * len(neighbours)
            # P = alpha sum_{p in N(v)} W_p
            pull = penalties.parent * W[neighbours].sum(axis=0)
            # S'S = 2 beta sum_u H W_u W_u' H
            S = np.sqrt(2) * _sibling_rows(W, parents, v, penalties.siblings)
            W[v] = regression.solve(diagonal, S, pull)
            # E_v = diag(1 / (2 |w_j|))
            E[v] = 0.5 / np.maximum(np.linalg.norm(W[v], axis=1), _LEAST_NORM)
        history.append(_objective(nodes, parents, W, penalties))
    return W, np.array(history)


def _sibling_rows(W: Array, parents: Array, v: int, beta: float) -> Array:
    """sqrt(beta) (H W_u)' of each sibling u of v, one below the other."""
    n_features = W.shape[1]
    if beta == 0:
        return np.zeros((0, n_features))
    siblings = (parents == parents[v]) & (np.arange(len(W)) != v)
    rows = W[siblings].transpose(0, 2, 1).reshape(-1, n_features)
    rows = rows[rows.any(axis=1)]
    return np.sqrt(beta) * (rows - rows.mean(axis=1, keepdims=True))


def _objective(nodes: list[Node], parents: Array, W: Array, penalties: Penalties) -> float:
    total = penalties.sparsity * np.linalg.norm(W, axis=2).sum()
    for v, node in enumerate(nodes):
        total += np.sum((node.X @ W[v] - node.Y) ** 2)
        total += np.sum((_sibling_rows(W, parents, v, penalties.siblings) @ W[v]) ** 2)
        if node.parent >= 0:
            total += penalties.parent * np.sum((W[v] - W[node.parent]) ** 2)
    return float(total)


class _Regression:
    """W = (X'X + S'S + D)^-1 (X'Y + P) for a diagonal D, solved on the smaller side of X."""

    def __init__(self, X: Matrix, Y: Array) -> None:
        self._X = for_products(X)
        self._Y = Y
        self._is_tall = X.shape[0] >= X.shape[1]
        if self._is_tall:
            self._gram = inner_products(self._X.T)
            self._moments = self._X.T @ Y

    def solve(self, diagonal: Array, S: Array, pull: Array) -> Array:
        # R = D^(-1/2)
        R = diagonal[:, None] ** -0.5
        if self._is_tall:
            # W = R (R (X'X + S'S) R + I)^-1 R (X'Y + P)
            gram = self._gram + S.T @ S
            gram *= R
            gram *= R.T
            return R * _solve_plus_identity(gram, R * (self._moments + pull))
        # A = [X; S] R, B = [Y; 0]
        is_sparse = sparse.issparse(self._X)
        rows = sparse.vstack([self._X, sparse.csr_matrix(S)]) if is_sparse else np.r_[self._X, S]
        A = scaled(rows, columns=R[:, 0])
        B = np.pad(self._Y, ((0, len(S)), (0, 0)))
        # W = R (RP + A' (AA' + I)^-1 (B - ARP))
        start = R * pull
        return R * (start + A.T @ _solve_plus_identity(inner_products(A), B - A @ start))


def _solve_plus_identity(gram: Array, B: Array) -> Array:
    """(gram + I)^-1 B. Overwrites `gram`."""
    np.fill_diagonal(gram, gram.diagonal() * (1 + _JITTER) + 1)
    return cho_solve(cho_factor(gram.T, overwrite_a=True), B, check_finite=False)
