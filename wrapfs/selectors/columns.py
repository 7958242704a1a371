"""Column statistics that stay accurate for any offset or unit, in dense or sparse storage."""

import numpy as np
from scipy import sparse
from sklearn.utils.sparsefuncs import mean_variance_axis

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.linalg import column_extremes


def range_scaled(X: Matrix) -> Matrix:
    """Shift each column just enough for its range to include zero, and divide it by that range.

    A column that has a zero does not move, so sparse X gains no entries.
    """
    lowest, highest = column_extremes(X)
    origins = np.clip(0, lowest, highest)
    ranges = np.where(highest > lowest, highest - lowest, 1)
    if not sparse.issparse(X):
        return (X - origins) / ranges
    values = (X.data - origins[X.indices]) / ranges[X.indices]
    return sparse.csr_matrix((values, X.indices, X.indptr), X.shape)


def means_and_variances(X: Matrix) -> tuple[Array, Array]:
    if sparse.issparse(X):
        return mean_variance_axis(X, axis=0)
    return X.mean(axis=0), X.var(axis=0)
