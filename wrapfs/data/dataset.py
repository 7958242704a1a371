"""A data set in memory."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.data.hierarchy import Hierarchy


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features, targets and their names.

    Attributes
    ----------
    X : float64 array or CSR matrix of shape (n_rows, n_features)
        Missing values are NaN.
    y : array of shape (n_rows, n_labels) or (n_rows,)
        For multi-label data, 1 where a label is relevant and else 0. For hierarchical data, each
        row's node of the class tree.
    label_names : tuple of str
        The names of the labels; or of the leaves, and of any inner nodes that have rows.
    hierarchy : Hierarchy or None
        The class tree, which multi-label data does not have.
    notes : tuple of str
        What a careful user should know about how the file was read.
    n_train : int or None
        For data that came as a training part and a test part: how many rows, from the top, are
        the training part.
    """

    name: str
    X: Matrix
    y: Array
    feature_names: tuple[str, ...]
    label_names: tuple[str, ...]
    hierarchy: Hierarchy | None = None
    notes: tuple[str, ...] = ()
    n_train: int | None = None

    @cached_property
    def _digest(self) -> str:
        """A hash of the values, whatever file they came from."""
        X = self.X
        arrays = [X.indptr, X.indices, X.data] if sparse.issparse(X) else [X]
        if tree := self.hierarchy:
            parents = [tree.parent(node) for node in tree.nodes if node != tree.root]
            arrays += [tree._positions(self.y), tree._positions([tree.root, *parents])]
        else:
            arrays.append(self.y)
        digest = hashlib.sha256(repr((X.shape, self.y.shape)).encode())
        for array in arrays:
            digest.update(np.ascontiguousarray(array, dtype="<f8").data)
        return digest.hexdigest()
