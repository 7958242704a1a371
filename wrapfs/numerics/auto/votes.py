"""The labels of a row's nearest training rows."""

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array
from wrapfs.numerics.neighbours import smallest


class Votes:
    """The mean labels of the k nearest rows, of which the i-th weighs 1 / (i + `offset`)."""

    def __init__(self, Y: Array, norms: Array, groups: Array, k: int, offset: int = 0) -> None:
        """Keep the rows' labels, squared lengths and groups."""
        self._Y = sparse.csr_matrix(Y, dtype=np.float32)
        self._norms = norms.astype(float)
        self._groups = groups
        self._weights = 1 / (np.arange(1, k + 1, dtype=np.float32) + offset)

    def __call__(self, products: Array, groups: Array | None = None) -> Array:
        """Return the votes for rows with these inner products, none from a row's own group."""
        own = np.full(len(products), -1) if groups is None else groups
        k = len(self._weights)
        found = smallest(products, -2.0, self._norms, k, 0.0, own, self._groups)
        weights = self._weights * (found >= 0)
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), self._weights[0])
        entries = (weights.ravel(), found.clip(0).ravel(), k * np.arange(len(found) + 1))
        return (sparse.csr_matrix(entries, products.shape) @ self._Y).toarray()
