"""A data set in memory."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features, targets and their names.

    Attributes
    ----------
    X : float64 array or CSR matrix of shape (n_rows, n_features)
        Missing values are NaN.
    y : int8 array of shape (n_rows, n_labels)
        1 where a label is relevant, else 0.
    hierarchy : None
        Multi-label data has no class tree.
    notes : tuple of str
        What a careful user should know about how the file was read.
    """

    name: str
    X: Matrix
    y: Array
    feature_names: tuple[str, ...]
    label_names: tuple[str, ...]
    hierarchy: None = None
    notes: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> str:
        """A hash of the values, whatever file they came from."""
        X = self.X
        arrays = [X.indptr, X.indices, X.data] if sparse.issparse(X) else [X]
        digest = hashlib.sha256(repr((X.shape, self.y.shape)).encode())
        for array in (*arrays, self.y):
            digest.update(np.ascontiguousarray(array, dtype="<f8").data)
        return digest.hexdigest()
