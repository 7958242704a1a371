"""Hier-FS and HiRR: a ranking at each inner node of a class tree."""

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.errors import InputError
from wrapfs.numerics import hier_fs
from wrapfs.numerics.linalg import column_ranges
from wrapfs.params import Count, NonNegative, Positive, parameters
from wrapfs.selectors.base import Selector, one_hot, scores_of_order, significant
from wrapfs.selectors.branches import best_first, branchings, interleave


@parameters
class HierFS(Selector):
    """Rank the features at each inner node, by a sparse regression on the node's children.

    Hier-FS minimises ``|X_v W_v - Y_v|^2 + penalty |W_v|_2,1`` at each node v, where X_v holds the
    rows whose class is below v, and Y_v marks the child that each falls under. HiRR adds the terms
    of `alpha` and `beta`. There is no intercept, and the weights depend on the features' units.

    `order_` is one ranking for a flat classifier: the best feature of every node that has rows
    under two children or more, then the second best of each, and so on.

    Parameters
    ----------
    n_features_to_select : int, default=10
        How many features `transform` keeps, from the start of `order_`.
    hierarchy : Hierarchy or None, default=None
        The class tree. None puts every class directly under the root.
    penalty : float, default=10.0
        The papers' lambda. A larger one drives more rows of each W_v towards zero.
    alpha : float, default=0.0
        The weight of ``|W_v - W_parent|^2``, which is 1 in HiRR. It pairs a node's children with
        those of its parent by their order in the tree, so that order then matters.
    beta : float, default=0.0
        The weight of the dependence between the W of sibling nodes, which is 1 in HiRR.
    rounds : int, default=10
        How many rounds of reweighted least squares are run. As in the authors' code, there is no
        test of convergence.

    Attributes
    ----------
    node_orders_ : dict of node to ndarray of shape (n_features,)
        For each node with rows below it, all the columns by the norm of their weights, best
        first. Those that are constant on the node's rows come last.
    node_weights_ : dict of node to ndarray of shape (n_features, n_children)
        W_v, with a column for each child that has rows, in the order of the tree.
    scores_ : ndarray of shape (n_features,)
        Falls evenly from 1 along `order_`. 0 for a constant feature.
    objective_history_ : ndarray of shape (rounds + 1,)
        The objective at zero weights, then after each round.

    References
    ----------
    H. Zhao, P. Zhu, P. Wang and Q. Hu, "Hierarchical Feature Selection with Recursive
    Regularization", IJCAI, 2017.

    H. Zhao, Q. Hu, P. Zhu, Y. Wang and P. Wang, "A Recursive Regularization Based Feature
    Selection Framework for Hierarchical Classification", IEEE TKDE 33(7), 2021.

    Examples
    --------
    The first feature tells cats from dogs, and the last lions from lynxes.

    >>> from wrapfs import Hierarchy, HierFS
    >>> tree = Hierarchy({"cat": "animal", "dog": "animal", "lion": "cat", "lynx": "cat"})
    >>> X = [[1, 0, 1], [1, 0, -1], [-1, 0, 0]]
    >>> selector = HierFS(hierarchy=tree, penalty=1.0).fit(X, ["lion", "lynx", "dog"])
    >>> selector.node_orders_
    {'animal': array([0, 2, 1]), 'cat': array([2, 0, 1])}
    """

    hierarchy: Hierarchy | None = None
    penalty: Positive = 10.0
    alpha: NonNegative = 0.0
    beta: NonNegative = 0.0
    rounds: Count = 10

    def _score(self, X: Matrix, y: Array) -> Array:
        hierarchy = self.hierarchy or Hierarchy.flat(np.unique(y))
        branching = branchings(hierarchy, y)
        if not branching:
            raise InputError("some rows should have a class below the root of the tree")
        targets = [one_hot(each.children) for each in branching.values()]
        width = max(Y.shape[1] for Y in targets)
        position = {node: v for v, node in enumerate(branching)}
        nodes = [
            hier_fs.Node(
                X[each.rows],
                np.pad(Y, ((0, 0), (0, width - Y.shape[1]))),
                position.get(hierarchy.parent(node), -1),
            )
            for (node, each), Y in zip(branching.items(), targets, strict=True)
        ]
        penalties = hier_fs.Penalties(self.penalty, self.alpha, self.beta)
        padded, self.objective_history_ = hier_fs.solve(nodes, penalties, self.rounds)

        self.node_weights_ = {}
        self.node_orders_ = {}
        merits = np.zeros(padded.shape[:2])
        for node, v in position.items():
            W = padded[v, :, : targets[v].shape[1]]
            # A column that is constant at this node has weight only as an intercept.
            varies = column_ranges(nodes[v].X) > 0
            merits[v] = np.where(varies, significant(np.linalg.norm(W, axis=1)), 0)
            self.node_weights_[node] = self._for_all_columns(W)
            # Sort the varying columns before the constant ones, and then by falling merit.
            keys = self._for_all_columns(np.column_stack([merits[v], varies]))
            self.node_orders_[node] = np.lexsort(-keys.T)
        # A node whose rows all fall under one child takes no part in the flat ranking.
        merits[[not each.has_choice for each in branching.values()]] = 0
        return scores_of_order(interleave([best_first(merit) for merit in merits], merits))
