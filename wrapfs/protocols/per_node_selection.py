"""Rank the features at each inner node, and fit a top-down classifier at every budget."""

import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.notes import Note
from wrapfs.protocols.base import GridPoint, Model, Predictions, Setup
from wrapfs.protocols.descriptions import PER_NODE_SELECTION
from wrapfs.protocols.node_ranking import nearest_order, rank_at_nodes
from wrapfs.protocols.ranking import rows_to_rank
from wrapfs.protocols.selection import Judge, Selection
from wrapfs.protocols.stopwatch import untimed
from wrapfs.selectors.branches import Branching, branchings


class _Step(NamedTuple):
    """Sends a node's rows on to its children. Nodes are positions in `Hierarchy.nodes`."""

    node: int
    children: Array  # only the children that have training rows
    # With only one such child there is nothing to decide, and these two stay None.
    columns: Array | None = None
    classifier: Judge | None = None


class PerNodeSelection(Selection):
    description = PER_NODE_SELECTION

    def fit_model(self, setup: Setup, point: GridPoint, X: Matrix, y: Array) -> Model:
        hierarchy = setup.hierarchy
        assert hierarchy
        ranking_setup, X_ranked, y_ranked = rows_to_rank(setup, X, y)
        rankings = rank_at_nodes(ranking_setup, point, X_ranked, y_ranked)
        branching = branchings(hierarchy, y)
        has_rows_on_inner_nodes = not branching.keys().isdisjoint(y.tolist())
        if has_rows_on_inner_nodes:
            message = "some rows are on inner nodes, but a prediction goes down as far as it can"
            warnings.warn(Note("rows-on-inner-nodes", message), stacklevel=2)
        orders = {
            node: nearest_order(hierarchy, rankings.orders, node)[: max(setup.budgets)]
            for node, each in branching.items()
            if each.has_choice
        }
        steps = [_fit_steps(setup, X, branching, orders, budget) for budget in setup.budgets]
        selected = {node: order.tolist() for node, order in orders.items()}
        return Model(rankings.selector, steps, rankings.record | {"selected_by_node": selected})

    def apply_model(self, setup: Setup, model: Model, X: Matrix) -> Predictions:
        """Pass each row down from the root. The result is laid out as in `Selection`."""
        assert setup.hierarchy
        root = setup.hierarchy.nodes.index(setup.hierarchy.root)
        predicted = np.full((len(model.parts), X.shape[0]), root)
        for current_nodes, steps in zip(predicted, model.parts, strict=True):
            for step in steps:
                rows = np.flatnonzero(current_nodes == step.node)
                if len(rows):
                    current_nodes[rows] = _predict_children(step, X[rows])
        return {"predicted": predicted}


@untimed()
def _fit_steps(
    setup: Setup, X: Matrix, branching: dict[Any, Branching], orders: dict[Any, Array], budget: int
) -> list[_Step]:
    """Fit the step of every inner node at one budget. Parents come before their children."""
    assert setup.hierarchy
    steps = []
    for node, (rows, classes) in branching.items():
        position = setup.hierarchy.nodes.index(node)
        children = np.unique(classes)
        if len(children) == 1:
            steps.append(_Step(position, children))
            continue
        columns = np.sort(orders[node][:budget])
        node_setup = replace(setup.for_rows(rows), hierarchy=_subtree(setup.hierarchy, children))
        classifier = Judge(node_setup, X[:, columns][rows], classes)
        steps.append(_Step(position, children, columns, classifier))
    return steps


def _subtree(tree: Hierarchy, children: Array) -> Hierarchy:
    """Return a flat tree of these positions in `tree.nodes`, with their names."""
    nodes = tree.nodes
    names = {child: tree.name(nodes[child]) for child in children}
    return Hierarchy(dict.fromkeys(children, ""), {**names, "": "root"})


def _predict_children(step: _Step, X: Matrix) -> Array:
    if step.classifier is None:
        return step.children
    chosen = step.classifier.predict(X[:, step.columns])
    if not set(chosen) <= set(step.children):
        raise ValueError("predict returned a class that it was not fitted to")
    return np.array(chosen)
