"""Products that do not care whether their operands are dense or sparse."""

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix

# Above this share of non-zeros, BLAS on a dense copy beats a sparse product.
_DENSE_IS_FASTER = 0.02
_LARGEST_DENSE_COPY = 2**25  # entries


def dense(X: Matrix) -> Array:
    return X.toarray() if sparse.issparse(X) else np.asarray(X)


def for_products(X: Matrix) -> Matrix:
    """X in the form that multiplies fastest, short of a dense copy that would be large."""
    size = X.shape[0] * X.shape[1]
    if sparse.issparse(X) and size <= _LARGEST_DENSE_COPY and X.nnz > _DENSE_IS_FASTER * size:
        return X.toarray()
    return X


def inner_products(A: Matrix, B: Matrix | None = None) -> Array:
    """A B' as a dense array; A A', at half the cost, without B."""
    A = for_products(A)
    return dense(A @ (A if B is None else for_products(B)).T)


def column_means(X: Matrix) -> Array:
    return np.asarray(X.mean(axis=0)).ravel()


def squared_norms(X: Matrix) -> Array:
    """The squared length of each row."""
    if sparse.issparse(X):
        return np.asarray(X.multiply(X).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", X, X)


def centred(X: Matrix, origin: Array) -> Matrix:
    """Dense X moved to `origin`, so that large offsets cost no digits. Sparse X is left alone."""
    return X if sparse.issparse(X) else X - origin


def scatter(X: Matrix) -> Array:
    """X'X of the centred columns, without densifying X."""
    X = centred(X, column_means(X))
    mean = column_means(X)
    return inner_products(X.T) - X.shape[0] * np.outer(mean, mean)
