"""Metrics for predictions in a class tree."""

from wrapfs.arrays import Array
from wrapfs.data.hierarchy import Hierarchy


def evaluate(hierarchy: Hierarchy, truth: Array, predicted: Array) -> dict[str, float]:
    """All metrics, from positions in `hierarchy.nodes`. Each is a mean over the rows."""
    true_path, predicted_path = hierarchy._on_path[truth], hierarchy._on_path[predicted]
    shared = (true_path & predicted_path).sum(axis=1)
    sizes = true_path.sum(axis=1) + predicted_path.sum(axis=1)
    at_root = sizes == 0  # the root, predicted rightly, has an empty path
    return {
        "accuracy": float((truth == predicted).mean()),
        "hierarchical_f1": float(((2 * shared + at_root) / (sizes + at_root)).mean()),
        "tree_induced_error": float((sizes - 2 * shared).mean()),
    }
