"""Centred features in the basis of their principal axes.

There the features Z satisfy Z'Z = diag(values), so a penalised least-squares problem is solved by a
division, for any penalty, and nothing that follows has to touch the rows again.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.errors import InputError
from wrapfs.numerics.linalg import (
    centred,
    column_means,
    column_ranges,
    inner_products,
    scatter,
    too_large_to_densify,
)
from wrapfs.numerics.units import warn_if_negligible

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
        """Return Z'Y for the training inputs, without forming Z."""
        centred_Y = Y - Y.mean(axis=0)
        # Z'Y = axes' (inputs - mean)' Y
        return self.axes.T @ (centred(inputs, self.mean).T @ centred_Y)

    def coefficients(self, V: Array) -> Array:
        """Convert the weights V on Z to the equivalent weights on the inputs."""
        return self.axes @ V


@dataclass(frozen=True)
class _FactoredSpectrum(Spectrum):
    """A spectrum whose true axes, rows' @ axes, are never formed: they would be a large array."""

    rows: Matrix

    def project(self, inputs: Matrix) -> Array:
        return (inner_products(inputs, self.rows) - self.rows @ self.mean) @ self.axes

    def correlate(self, inputs: Matrix, Y: Array) -> Array:
        centred_Y = Y - Y.mean(axis=0)
        return self.axes.T @ (self.rows @ (self.rows.T @ centred_Y))

    def coefficients(self, V: Array) -> Array:
        return self.rows.T @ (self.axes @ V)


def positive_part(S: Array, scale: float) -> tuple[Array, Array]:
    """Return the eigenpairs of S that are not within rounding error of zero. S is overwritten."""
    values, vectors = eigh(S.T, overwrite_a=True, check_finite=False, driver="evd")
    keep = values > max(values[-1], scale) * len(S) * np.finfo(S.dtype).eps
    return values[keep], vectors[:, keep]


def kernel_spectrum(K: Array) -> Spectrum:
    """Factor the centred K = R diag(f) R'. The training rows map to R diag(f)^(1/2)."""
    mean = K.mean(axis=0)
    # HKH = K - 1 mean' - mean 1' + mean(mean), where H = I - 11'/n
    centred_K = K - mean - (mean - mean.mean())[:, None]
    values, vectors = positive_part(centred_K, K.diagonal().max())
    # The axes are orthogonal to the ones vector, so new kernel rows need no centring.
    # axes = H R diag(f)^(-1/2)
    axes = (vectors - vectors.mean(axis=0)) / np.sqrt(values)
    return Spectrum(values, axes, mean)


def _stop_if_one_dominates(ranges: Array) -> None:
    if ranges.any() and ranges.max() > _WIDEST_RATIO * np.median(ranges[ranges > 0]):
        raise InputError(
            f"feature {ranges.argmax()} is so much larger than the others that it drowns them "
            "in rounding errors; scale the features"
        )


def linear_spectrum(X: Matrix) -> Spectrum:
    """Factor X'X, or XX' when that is smaller."""
    rank = min(X.shape)
    n_inputs = rank if too_large_to_densify(X) else X.shape[1]
    memory.require(5 * rank**2 + n_inputs * rank, "factoring the features")
    mean = column_means(X)
    ranges = column_ranges(X)
    warn_if_negligible(ranges)
    _stop_if_one_dominates(ranges)
    if X.shape[1] <= X.shape[0]:
        # X'HX = axes diag(values) axes'
        values, axes = positive_part(scatter(X), 0.0)
        return Spectrum(values, axes, mean)
    # HXX'H = R diag(f) R' gives axes = X'H R diag(f)^(-1/2)
    X = centred(X, mean)
    dual = kernel_spectrum(inner_products(X))
    if too_large_to_densify(X):
        return _FactoredSpectrum(dual.values, dual.axes, mean, X)
    return Spectrum(dual.values, X.T @ dual.axes, mean)
