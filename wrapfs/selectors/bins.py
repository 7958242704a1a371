"""Features cut into a few states. Zero is always in state 0, so sparse input stays sparse."""

from typing import Literal

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.linalg import column_extremes, dense
from wrapfs.selectors.columns import range_scaled

Binning = Literal["frequency", "width"]

_ON_THE_CUT = 1e-12  # of a column's range


def binned(X: Matrix, n_bins: int, binning: Binning) -> Matrix:
    """Each value's state, for bins of equal frequency or of equal width."""
    if binning == "frequency":
        return states(X, _equal_frequency_cuts(X, n_bins))
    X = range_scaled(X)
    # A value on a cut goes to the upper bin.
    steps = np.arange(1, n_bins)[:, None] / n_bins - _ON_THE_CUT
    lowest, _ = column_extremes(X)
    return states(X, lowest + steps)


def states(X: Matrix, cuts: Array) -> Matrix:
    """How many of its column's cuts each value exceeds, counted cyclically from zero's bin."""
    is_sparse = sparse.issparse(X)
    values = X.data if is_sparse else X
    columns = X.indices if is_sparse else slice(None)
    levels = np.zeros(values.shape, np.int8)
    for cut in cuts:
        levels += values > cut[columns]
    level_of_zero = (cuts < 0).sum(axis=0, dtype=np.int8)
    levels -= level_of_zero[columns]
    levels %= len(cuts) + 1
    return sparse.csr_matrix((levels, X.indices, X.indptr), X.shape) if is_sparse else levels


def _equal_frequency_cuts(X: Matrix, n_bins: int) -> Array:
    """Cut j is the round(j n / n_bins)-th smallest value, but two values are always kept apart."""
    n, m = X.shape
    ranks = np.floor(np.arange(1, n_bins) * n / n_bins + 0.5).astype(int).clip(1)
    cuts = np.zeros((n_bins - 1, m))
    is_sparse = sparse.issparse(X)
    # The cuts of a column are all zero unless it has non-zeros enough to fill a bin.
    filled = np.bincount(X.indices, minlength=m) >= n // n_bins if is_sparse else slice(None)
    cuts[:, filled] = np.sort(dense(X[:, filled]), axis=0)[ranks - 1]
    lowest, highest = column_extremes(X)
    if is_sparse:
        is_inner = (X.data > lowest[X.indices]) & (X.data < highest[X.indices])
        has_inner = np.bincount(X.indices[is_inner], minlength=m) > 0
        has_unstored_zero = np.bincount(X.indices, minlength=m) < n
        has_inner |= has_unstored_zero & (lowest < 0) & (highest > 0)
    else:
        has_inner = ((lowest < X) & (highest > X)).any(axis=0)
    return np.where(has_inner, cuts, lowest)
