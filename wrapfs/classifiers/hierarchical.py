"""What the classifiers that can use a hierarchy of the labels share."""

import numpy as np

from wrapfs.arrays import Array
from wrapfs.classifiers.base import CUT
from wrapfs.classifiers.calibrated import Calibrated
from wrapfs.dag import Dag
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.data.label_hierarchy import in_order_of
from wrapfs.errors import InputError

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
        self._dag = in_order_of(names, self.hierarchy)._dag(Y.shape[1])
        return self._dag.lift(Y == 1).astype(np.float64)

    def _probabilities(self, scores: Array) -> Array:
        return np.clip(scores + CUT, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
