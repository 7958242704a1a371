"""Cut features into bins. The bin that holds zero is state 0, so sparse input stays sparse."""

from typing import Literal

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.linalg import column_extremes, dense
from wrapfs.selectors.columns import range_scaled

Binning = Literal["frequency", "width"]

_ON_THE_CUT = 1e-12  # a value this near to a cut, as a share of the column's range, is on it


def binned(X: Matrix, n_bins: int, binning: Binning) -> Matrix:
    """Return each value's state, for bins of equal frequency or of equal width."""
    if binning == "frequency":
        return states(X, _equal_frequency_cuts(X, n_bins))
    X = range_scaled(X)
    # A value on a cut goes to the upper bin.
    steps = np.arange(1, n_bins)[:, None] / n_bins - _ON_THE_CUT
    lowest, _ = column_extremes(X)
    return states(X, lowest + steps)


def states(X: Matrix, cuts: Array) -> Matrix:
    """Return the bin of each value, given a row of `cuts` for each boundary between bins.

    A value on a cut is in the lower bin. The bins are numbered upwards from the one that holds
    zero, and the numbers wrap round from the highest bin to the lowest.
    """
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
    """Return the cuts of each column: cut j is its round(j n / n_bins)-th smallest value.

    A column with only two values is cut at the lower one, which keeps them apart.
    """
    n, m = X.shape
    ranks = np.floor(np.arange(1, n_bins) * n / n_bins + 0.5).astype(int).clip(1)
    cuts = np.zeros((n_bins - 1, m))
    is_sparse = sparse.issparse(X)
    # A column's cuts are all zero unless it has enough stored values to fill a bin.
    n_stored = np.bincount(X.indices, minlength=m) if is_sparse else np.full(m, n)
    filled = n_stored >= n // n_bins if is_sparse else slice(None)
    cuts[:, filled] = np.sort(dense(X[:, filled]), axis=0)[ranks - 1]
    lowest, highest = column_extremes(X)
    # An inner value lies strictly between its column's lowest and highest.
    if is_sparse:
        is_inner = (X.data > lowest[X.indices]) & (X.data < highest[X.indices])
        has_inner = np.bincount(X.indices[is_inner], minlength=m) > 0
        has_unstored_zero = n_stored < n
        has_inner |= has_unstored_zero & (lowest < 0) & (highest > 0)
    else:
        has_inner = ((lowest < X) & (highest > X)).any(axis=0)
    return np.where(has_inner, cuts, lowest)
