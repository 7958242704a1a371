"""A ranking at each node of a class tree that has to choose among its children."""

import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.notes import Note
from wrapfs.protocols.base import GridPoint, Setup
from wrapfs.protocols.preprocessing import known_ranges
from wrapfs.protocols.ranking import checked_order, constants_last, fit_selector, rank_features
from wrapfs.selectors.branches import Branching, branchings


class NodeRankings(NamedTuple):
    selector: Any  # None, unless one was fitted to the whole tree
    orders: dict[Any, Array]  # by node, parents first: columns, from the best down
    record: dict[str, Any]


def rank_at_nodes(setup: Setup, point: GridPoint, X: Matrix, y: Array) -> NodeRankings:
    """A selector that takes `hierarchy` and sets `node_orders_` is fitted once; others per node."""
    assert setup.hierarchy
    choosing = {node: b for node, b in branchings(setup.hierarchy, y).items() if b.has_choice}
    if "hierarchy" in setup.build(point).get_params():
        selector, record = fit_selector(setup, point, X, y)
        if hasattr(selector, "node_orders_"):
            return NodeRankings(selector, _own_orders(setup, selector, X, choosing), record)
    return _rank_one_by_one(setup, point, X, choosing)


def nearest_order(hierarchy: Hierarchy, orders: dict[Any, Array], node: Any) -> Array:
    """The node's own ranking, or else that of the nearest node above it."""
    upwards = reversed([hierarchy.root, *hierarchy.path(node)])
    ranked = [each for each in upwards if each in orders]
    name = hierarchy.name(node)
    if not ranked:
        raise ValueError(f"no features were ranked at the node {name!r}, or at any above it")
    if ranked[0] != node:
        message = f"{name!r} has no ranking, and takes that of {hierarchy.name(ranked[0])!r}"
        warnings.warn(Note("inherited-ranking", message, name), stacklevel=2)
    return orders[ranked[0]]


def _own_orders(
    setup: Setup, selector: Any, X: Matrix, choosing: dict[Any, Branching]
) -> dict[Any, Array]:
    orders = {}
    for node, branching in choosing.items():
        if node in selector.node_orders_:
            given = np.asarray(selector.node_orders_[node])
            order = checked_order(given, X.shape[1], max(setup.budgets), "each of node_orders_")
            orders[node] = constants_last(order, X[branching.rows])
    return orders


def _rank_one_by_one(
    setup: Setup, point: GridPoint, X: Matrix, choosing: dict[Any, Branching]
) -> NodeRankings:
    assert setup.hierarchy
    orders: dict[Any, Array] = {}
    notes = []
    for node, (rows, children) in choosing.items():
        X_node = X[rows]
        if not known_ranges(X_node).any():
            orders[node] = np.arange(X.shape[1])
            continue
        one_level = replace(setup, hierarchy=Hierarchy.flat(np.unique(children)))
        try:
            ranking = rank_features(one_level, point, X_node, children)
        except ValueError as error:
            # Deep nodes may have too few rows for a selector. The topmost has no such excuse.
            if not orders:
                raise
            name = setup.hierarchy.name(node)
            message = f"it failed on the {len(rows)} rows of {name!r}: {error}"
            warnings.warn(Note("failed-at-node", message, name), stacklevel=2)
            continue
        orders[node] = ranking.order
        notes += ranking.record.get("notes", ())
    return NodeRankings(None, orders, {"notes": list(dict.fromkeys(notes))})
