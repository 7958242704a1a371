"""Rank the features at each node of a class tree that has rows under two children or more."""

import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.data.target import CLASSES
from wrapfs.isolation import is_ours
from wrapfs.notes import Note
from wrapfs.protocols.base import GridPoint, Setup
from wrapfs.protocols.preprocessing import known_ranges
from wrapfs.protocols.ranking import (
    checked_order,
    constants_last,
    fit_selector,
    rank_features,
    read_scores,
)
from wrapfs.selectors.branches import Branching, branchings


class NodeRankings(NamedTuple):
    selector: Any  # None, unless one was fitted to the whole tree
    orders: dict[Any, Array]  # each node's columns, best first; parents come before children
    scores: dict[Any, Array]  # each column's score, at the nodes where the selector gives any
    record: dict[str, Any]


def rank_at_nodes(setup: Setup, point: GridPoint, X: Matrix, y: Array) -> NodeRankings:
    """Rank the features at every node that has a choice to make.

    A selector that takes `hierarchy` and sets `node_orders_` is fitted once, to the whole tree.
    Any other is fitted at each node.
    """
    assert setup.hierarchy
    inner_nodes = branchings(setup.hierarchy, y)
    choices = {node: each for node, each in inner_nodes.items() if each.has_choice}
    if "hierarchy" in setup.build(point).get_params():
        selector, record = fit_selector(setup, point, X, y, CLASSES)
        if hasattr(selector, "node_orders_"):
            orders = _read_node_orders(setup, selector, X, choices)
            return NodeRankings(selector, orders, _node_scores(selector, X, choices), record)
    return _fit_at_each_node(setup, point, X, choices)


def nearest_order(hierarchy: Hierarchy, orders: dict[Any, Array], node: Any) -> Array:
    """Return the node's own ranking, or else that of its nearest ancestor that has one."""
    upwards = reversed([hierarchy.root, *hierarchy.path(node)])
    ranked = [each for each in upwards if each in orders]
    name = hierarchy.name(node)
    if not ranked:
        raise ValueError(f"no features were ranked at the node {name!r}, or at any above it")
    if ranked[0] != node:
        message = f"{name!r} has no ranking, and takes that of {hierarchy.name(ranked[0])!r}"
        warnings.warn(Note("inherited-ranking", message, name), stacklevel=2)
    return orders[ranked[0]]


def _read_node_orders(
    setup: Setup, selector: Any, X: Matrix, choices: dict[Any, Branching]
) -> dict[Any, Array]:
    orders = {}
    for node, branching in choices.items():
        if node in selector.node_orders_:
            given = np.asarray(selector.node_orders_[node])
            order = checked_order(given, X.shape[1], max(setup.budgets), "each of node_orders_")
            orders[node] = constants_last(order, X[branching.rows])
    return orders


def _node_scores(selector: Any, X: Matrix, choices: dict[Any, Branching]) -> dict[Any, Array]:
    """Return the norms of the features' weights at each node, if one of ours ranks by those.

    A feature that is constant at a node gets 0, as its weight is only an intercept.
    """
    weights = getattr(selector, "node_weights_", {}) if is_ours(selector) else {}
    return {
        node: np.linalg.norm(weights[node], axis=1) * (known_ranges(X[each.rows]) > 0)
        for node, each in choices.items()
        if node in weights
    }


def _fit_at_each_node(
    setup: Setup, point: GridPoint, X: Matrix, choices: dict[Any, Branching]
) -> NodeRankings:
    assert setup.hierarchy
    orders: dict[Any, Array] = {}
    scores = {}
    notes = []
    for node, (rows, children) in choices.items():
        X_node = X[rows]
        if not known_ranges(X_node).any():
            orders[node] = np.arange(X.shape[1])
            continue
        node_setup = replace(setup.for_rows(rows), hierarchy=Hierarchy.flat(np.unique(children)))
        try:
            ranking = rank_features(node_setup, point, X_node, children, CLASSES)
        except ValueError as error:
            # A deep node may have too few rows for the selector, and then takes an ancestor's
            # ranking. A failure at the topmost node is an error.
            if not orders:
                raise
            name = setup.hierarchy.name(node)
            message = f"it failed on the {len(rows)} rows of {name!r}: {error}"
            warnings.warn(Note("failed-at-node", message, name), stacklevel=2)
            continue
        orders[node] = ranking.order
        scores[node] = read_scores(ranking.selector, X.shape[1])
        notes += ranking.record.get("notes", ())
    return NodeRankings(None, orders, scores, {"notes": list(dict.fromkeys(notes))})
