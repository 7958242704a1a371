"""Metrics for predictions in a class tree."""

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.hierarchy import Hierarchy


def evaluate(hierarchy: Hierarchy, truth: Array, predicted: Array) -> dict[str, float]:
    """Return all metrics, from positions in `hierarchy.nodes`. Each is a mean over the rows."""
    # T and P hold the true and the predicted node with their ancestors, but not the root.
    true_path = hierarchy._on_path[truth]
    predicted_path = hierarchy._on_path[predicted]
    shared = (true_path & predicted_path).sum(axis=1)
    sizes = true_path.sum(axis=1) + predicted_path.sum(axis=1)
    # F1 = 2 |T & P| / (|T| + |P|), or 1 if both are empty: the root was rightly predicted
    f1 = np.divide(2 * shared, sizes, out=np.ones(len(sizes)), where=sizes > 0)
    # The edges between the two nodes number |T| + |P| - 2 |T & P|.
    edges = sizes - 2 * shared
    # With the root in both paths, F1 = 2 (|T & P| + 1) / (|T| + |P| + 2)
    f1_with_root = 2 * (shared + 1) / (sizes + 2)
    # Paths that start at the lowest common ancestor share only it, so F1 = 2 / (2 + edges)
    lca_f1 = 2 / (2 + edges)
    return {
        "accuracy": float((truth == predicted).mean()),
        "hierarchical_f1": float(f1.mean()),
        "tree_induced_error": float(edges.mean()),
        "hierarchical_f1_with_root": float(f1_with_root.mean()),
        "lca_f1": float(lca_f1.mean()),
    }
