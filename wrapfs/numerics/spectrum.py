"""Centred features in the basis of their principal axes.

There the features Z satisfy Z'Z = diag(values), so a penalised least-squares problem is solved by a
division, for any penalty, and nothing that follows has to touch the rows again.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics import memory
from wrapfs.numerics.linalg import centred, column_means, column_ranges, inner_products, scatter

_WIDEST_RATIO = 1e5


@dataclass(frozen=True)
class Spectrum:
    """The map Z = (inputs - mean) @ axes, from raw features or from rows of a kernel matrix."""

    values: Array  # (rank,), all positive
    axes: Array  # (n_inputs, rank)
    mean: Array  # (n_inputs,)

    def project(self, inputs: Matrix) -> Array:
        return inputs @ self.axes - self.mean @ self.axes

    def correlate(self, inputs: Matrix, Y: Array) -> Array:
        """Z'Y for the training inputs, without forming Z."""
        return self.axes.T @ (centred(inputs, self.mean).T @ (Y - Y.mean(axis=0)))


def _positive_part(S: Array, scale: float) -> tuple[Array, Array]:
    """The eigenpairs of S, less those within rounding error of zero. S is overwritten."""
    values, vectors = eigh(S.T, overwrite_a=True, check_finite=False, driver="evd")
    keep = values > max(values[-1], scale) * len(S) * np.finfo(S.dtype).eps
    return values[keep], vectors[:, keep]


def kernel_spectrum(K: Array) -> Spectrum:
    """Factor the centred K = R diag(f) R'. The training rows map to R diag(f)^(1/2)."""
    mean = K.mean(axis=0)
    values, vectors = _positive_part(K - mean - (mean - mean.mean())[:, None], K.diagonal().max())
    # The axes are orthogonal to the ones vector, which spares centring each new kernel row.
    return Spectrum(values, (vectors - vectors.mean(axis=0)) / np.sqrt(values), mean)


def linear_spectrum(X: Matrix) -> Spectrum:
    """Factor X'X, or XX' when that is smaller."""
    memory.require(5 * min(X.shape) ** 2 + X.shape[1] * min(X.shape), "factoring the features")
    mean, ranges = column_means(X), column_ranges(X)
    if ranges.any() and ranges.max() > _WIDEST_RATIO * np.median(ranges[ranges > 0]):
        message = f"feature {ranges.argmax()} is so much larger than the others that it drowns them"
        warnings.warn(f"{message} in rounding errors; scale the features", stacklevel=5)
    if X.shape[1] <= X.shape[0]:
        return Spectrum(*_positive_part(scatter(X), 0.0), mean)
    X = centred(X, mean)
    dual = kernel_spectrum(inner_products(X))
    return Spectrum(dual.values, X.T @ dual.axes, mean)
