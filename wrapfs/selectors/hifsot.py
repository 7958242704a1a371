"""Hierarchical feature selection with orthogonal transfer."""

import warnings
from typing import Any, Literal

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state

from wrapfs.arrays import Array, Matrix
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.errors import InputError
from wrapfs.numerics.hifsot import averaging, dual
from wrapfs.numerics.hifsot.problem import Problem, Tree
from wrapfs.params import Count, NonNegative, Positive, Seed, parameters
from wrapfs.selectors.base import Selector, scores_of_order


@parameters
class HiFSOT(Selector):
    """Learn a weight vector for each node of the class tree, and rank features by them.

    The method of Dong and Zhao. Each vector tells its node from that node's siblings, and is kept
    near orthogonal to its ancestors' vectors. The ranking takes every node's best feature, then
    every node's second best, and so on; `scores_` only reflects that order. Weights depend on the
    features' units, and so does the ranking.

    Parameters
    ----------
    n_features_to_select : int, default 10
    hierarchy : Hierarchy or None, default None
        None puts every class directly under the root.
    C : float, default 1
        The weight of the hinge loss.
    mu : float, default 1
        The weight of orthogonality. From a limit that the tree sets, the problem may not be
        convex; 0.9 times that limit is then used.
    loss : "sum" or "mean", default "sum"
        The paper sums the rows' losses. Zhou, Xiao and Wu average them.
    ranking : "absolute" or "paper", default "absolute"
        All nodes rank by |w|, or the leaves alone rank by w.
    solver : "dual" or "rda", default "dual"
        "rda" is the paper's dual averaging, which seldom gets near the optimum.
    tol : float, default 5e-4
        Stop when the objective is certain to be within this share of the optimum.
    max_rounds : int, default 2000
    random_state : int, RandomState or None, default 0

    Attributes
    ----------
    nodes_ : tuple
        Every node but the root.
    weights_ : array of shape (n_nodes, n_features)
    node_features_ : dict
        Each node's features, best first, without those of zero weight.
    objective_, duality_gap_ : float
        The gap is relative: the optimum is at least objective_ * (1 - duality_gap_).
    objective_history_ : array
    mu_ : float

    Examples
    --------
    >>> from wrapfs import HiFSOT, load_dataset
    >>> glass = load_dataset("glass")
    >>> selector = HiFSOT(hierarchy=glass.hierarchy, n_features_to_select=3)
    >>> selector.fit_transform(glass.X, glass.y).shape, selector.duality_gap_ <= 5e-4
    ((214, 3), True)
    """

    hierarchy: Hierarchy | None = None
    C: Positive = 1.0
    mu: NonNegative = 1.0
    loss: Literal["sum", "mean"] = "sum"
    ranking: Literal["absolute", "paper"] = "absolute"
    solver: Literal["dual", "rda"] = "dual"
    tol: Positive = 5e-4
    max_rounds: Count = 2000
    random_state: Seed = 0

    def _score(self, X: Matrix, y: Array) -> Array:
        hierarchy = self.hierarchy or Hierarchy.flat(np.unique(y))
        problem = self._problem(X, y, hierarchy)
        solve = dual.solve if self.solver == "dual" else averaging.solve
        rng = check_random_state(self.random_state)
        W, history, bound = solve(problem, self.tol, self.max_rounds, rng)
        self.weights_, self.objective_history_, self.objective_ = W, history, float(history[-1])
        self.duality_gap_ = float(max(0, 1 - bound / history[-1])) if history[-1] else 0.0
        self._warn_of_trouble()
        merits = np.abs(W) if self.ranking == "absolute" else W
        self.node_features_ = {
            node: np.argsort(-merit, kind="stable")[: np.count_nonzero(merit > 0)]
            for node, merit in zip(self.nodes_, merits, strict=True)
        }
        voters = self.nodes_ if self.ranking == "absolute" else hierarchy.leaves
        lists = [self.node_features_[node] for node in voters]
        return scores_of_order(_interleave(lists, merits[[self.nodes_.index(v) for v in voters]]))

    def _problem(self, X: Matrix, y: Array, hierarchy: Hierarchy) -> Problem:
        root = hierarchy.root
        self.nodes_ = tuple(node for node in hierarchy.nodes if node != root)
        if not self.nodes_:
            raise InputError("the class tree should have a node below its root")
        number = {node: i for i, node in enumerate(self.nodes_)}
        tree = Tree(np.array([number.get(hierarchy.parent(node), -1) for node in self.nodes_]))
        classes = np.array([number.get(node, len(number)) for node in hierarchy.nodes])
        limit = tree.largest_mu()
        self.mu_ = float(self.mu if self.mu < limit * (1 - 1e-9) else 0.9 * limit)
        C = self.C / len(y) if self.loss == "mean" else float(self.C)
        return Problem(X, classes[hierarchy._positions(y)], tree, C, self.mu_)

    def _warn_of_trouble(self) -> None:
        if self.duality_gap_ > self.tol:
            worse = self.objective_ >= self.objective_history_[0]
            warnings.warn(
                f"not converged: HiFSOT stopped at max_rounds={self.max_rounds}, with a duality "
                f"gap above {self.tol:g}{' and no better than zero weights' if worse else ''}",
                ConvergenceWarning,
                stacklevel=4,
            )
        if not self.weights_.any():
            warnings.warn("every weight is zero, so the ranking means nothing", stacklevel=4)

    def _fit_record(self) -> dict[str, Any]:
        lowered = f"mu was lowered to {self.mu_:.4g}, which keeps the problem convex on this tree"
        return {
            "mu": round(self.mu_, 6),
            "objective": float(f"{self.objective_:.6g}"),
            "duality_gap": float(f"{self.duality_gap_:.2g}"),
            "notes": [lowered] if self.mu_ != self.mu else [],
        }


def _interleave(lists: list[Array], merits: Array) -> Array:
    """Every list's first feature, then every list's second, with larger merits first in a round."""
    features = np.concatenate(lists)
    places = np.concatenate([np.arange(len(some)) for some in lists])
    strengths = np.concatenate([merit[some] for merit, some in zip(merits, lists, strict=True)])
    queue = np.append(features[np.lexsort((-strengths, places))], np.arange(merits.shape[1]))
    return np.argsort(np.unique(queue, return_index=True)[1])
