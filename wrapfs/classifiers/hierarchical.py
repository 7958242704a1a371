"""What the classifiers that can use a hierarchy of the labels share."""

import numpy as np

from wrapfs.arrays import Array
from wrapfs.classifiers.base import CUT
from wrapfs.classifiers.calibrated import Calibrated
from wrapfs.dag import Dag
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.errors import InputError, unknown

_LEAST_PROBABILITY = 1e-15  # scikit-learn expects no label to be certain


class Hierarchical(Calibrated):
    """A classifier that is fitted to labels closed under their ancestors, along the edges `_dag`.

    Its scores are probabilities minus 0.5, unless it overrides `_probabilities`.
    """

    hierarchy: Hierarchy | None

    def _encode(self, y: Array, names: list[str]) -> Array:
        Y = super()._encode(y, names)
        if self.hierarchy is None:
            self._dag = Dag(*np.empty((2, 0), dtype=np.intp))
            return Y
        if self._label_dtype is None:
            raise InputError(
                "with a hierarchy, y should be a 0/1 matrix with a column for each node below the "
                "root, not a vector of classes"
            )
        self._dag = _in_order_of(names, self.hierarchy)._dag(Y.shape[1])
        return self._dag.lift(Y == 1).astype(np.float64)

    def _probabilities(self, scores: Array) -> Array:
        return np.clip(scores + CUT, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)


def _in_order_of(names: list[str], hierarchy: Hierarchy) -> Hierarchy:
    """Return the hierarchy with its nodes in the order of y's columns, if those name any."""
    nodes = hierarchy._below_root
    known = {spell(node): node for spell in (hierarchy.name, str) for node in nodes}
    if known.keys().isdisjoint(names):
        return hierarchy
    if strange := [name for name in names if name not in known]:
        raise InputError(f"in the columns of y: {unknown('node', strange[0], known)}")
    named = [known[name] for name in names]
    if lacking := set(nodes).difference(named):
        raise InputError(f"y has no column for the node {min(lacking, key=nodes.index)!r}")
    return hierarchy._over(named)
