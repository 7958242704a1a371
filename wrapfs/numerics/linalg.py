"""Products that do not care whether their operands are dense or sparse."""

import numpy as np
from scipy import sparse

from wrapfs import memory
from wrapfs.arrays import Array, Matrix

# Above this share of non-zeros, BLAS on a dense copy beats a sparse product.
_DENSE_IS_FASTER = 0.02
_LARGEST_DENSE_COPY = 2**25  # entries
_FAR = 100  # times a column's range; its squares then lose four digits


def dense(X: Matrix) -> Array:
    if not sparse.issparse(X):
        return np.asarray(X)
    memory.require(np.prod(X.shape, dtype=float), "a dense copy of a sparse matrix")
    return X.toarray()


def too_large_to_densify(X: Matrix) -> bool:
    return sparse.issparse(X) and X.shape[0] * X.shape[1] > _LARGEST_DENSE_COPY


def for_products(X: Matrix) -> Matrix:
    """X in the form that multiplies fastest, short of a dense copy that would be large."""
    size = X.shape[0] * X.shape[1]
    if sparse.issparse(X) and size <= _LARGEST_DENSE_COPY and X.nnz > _DENSE_IS_FASTER * size:
        return X.toarray()
    return X


def inner_products(A: Matrix, B: Matrix | None = None) -> Array:
    """A B' as a dense array; A A', at half the cost, without B."""
    rows = A.shape[0]
    columns = rows if B is None else B.shape[0]
    memory.require(2 * rows * columns, f"a matrix of {rows:,} by {columns:,} products")
    if _small_counts(A) and (B is None or _small_counts(B)):
        A = A.astype(np.float32)
        B = None if B is None else B.astype(np.float32)
    A = for_products(A)
    B = A if B is None else for_products(B)
    return dense(A @ B.T).astype(np.float64, copy=False)


def _small_counts(X: Matrix) -> bool:
    """Whether single precision, which is twice as fast, multiplies these rows exactly."""
    if not sparse.issparse(X) or (X.data != np.rint(X.data)).any():
        return False
    # |a . b| <= m max|x|^2, and single precision holds every whole number up to 2^24
    return X.shape[1] * np.abs(X.data).max(initial=0) ** 2 < 2**24


def column_means(X: Matrix) -> Array:
    return np.asarray(X.mean(axis=0)).ravel()


def squared_norms(X: Matrix) -> Array:
    """The squared length of each row."""
    if sparse.issparse(X):
        return np.asarray(X.multiply(X).sum(axis=1)).ravel()
    return np.einsum("ij,ij->i", X, X)


def never_zero(X: Matrix) -> Array:
    """Which columns hold no zero, and so can be moved without filling a sparse matrix."""
    if not sparse.issparse(X):
        return X.all(axis=0)
    return np.bincount(X.nonzero()[1], minlength=X.shape[1]) == X.shape[0]


def offsets(X: Matrix) -> Array:
    """The least value of each column that lies far from zero for its range; 0 for the others."""
    if not never_zero(X).any():
        return np.zeros(X.shape[1])
    least = dense(X.min(axis=0)).ravel()
    ranges = column_ranges(X)
    ranges = np.where(ranges > 0, ranges, ranges.max())  # a constant is held against the others
    return np.where(np.abs(least) > _FAR * ranges, least, 0.0)


def shifted(X: Matrix, origin: Array) -> Matrix:
    """X - origin. Sparse X stays sparse, and gains entries only where `origin` is not zero."""
    if not origin.any():
        return X
    if not sparse.issparse(X):
        return X - origin
    ones = sparse.csr_matrix(np.ones((X.shape[0], 1)))
    return X - ones @ sparse.csr_matrix(origin)


def centred(X: Matrix, origin: Array) -> Matrix:
    """X moved to `origin`, so that offsets cost no digits. If sparse, only columns with one."""
    return shifted(X, np.where(offsets(X), origin, 0.0)) if sparse.issparse(X) else X - origin


def scatter(X: Matrix) -> Array:
    """X'X of the centred columns, without densifying X."""
    X = centred(X, column_means(X))
    mean = column_means(X)
    # (X - 1 mean')' (X - 1 mean') = X'X - n mean mean'
    return inner_products(X.T) - X.shape[0] * np.outer(mean, mean)


def soft_threshold(A: Array, threshold: float) -> Array:
    """sign(a) max(|a| - threshold, 0) of each entry."""
    return A - np.clip(A, -threshold, threshold)


def indexed_by_int32(X: Matrix) -> Matrix:
    """scikit-learn's compiled solvers refuse the 64-bit indices that sparse arrays may have."""
    if not sparse.issparse(X):
        return X
    X = X.tocsr()
    return sparse.csr_matrix((X.data, X.indices.astype("i4"), X.indptr.astype("i4")), X.shape)


def canonical(X: Matrix) -> Matrix:
    """X with each sparse entry stored once, in order. The argument is not changed."""
    if sparse.issparse(X) and not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def column_extremes(X: Matrix) -> tuple[Array, Array]:
    """Each column's least and greatest value."""
    if sparse.issparse(X):
        X = X.tocsc()  # which SciPy would do once for each
    return dense(X.min(axis=0)).ravel(), dense(X.max(axis=0)).ravel()


def column_ranges(X: Matrix) -> Array:
    lowest, highest = column_extremes(X)
    return highest - lowest


def scaled(X: Matrix, *, rows: Array | None = None, columns: Array | None = None) -> Matrix:
    """X with each row or each column multiplied by its factor. Sparse stays CSR."""
    factors = columns if rows is None else rows[:, None]
    return X.multiply(factors).tocsr() if sparse.issparse(X) else X * factors
