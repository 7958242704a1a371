"""Ridge regression with an intercept, its penalty chosen by leave-one-out in closed form."""

from typing import NamedTuple

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.spectrum import Spectrum

PENALTIES = 10 ** np.arange(-3, 4.1, 0.25)


class RidgeFit(NamedTuple):
    penalty: float
    coef: Array  # on the spectrum's inputs
    intercept: Array


class LeftOut:
    """Some of n rows, Z, of centred features whose scatter matrix is diag(values)."""

    def __init__(self, values: Array, Z: Array, n: int) -> None:
        self._values = values
        self._Z = Z
        self._squares = Z * Z
        self._n = n

    def residuals(self, G: Array, targets: Array, penalties: Array | float) -> Array:
        """Of each row if it is left out, for G = F'Y and one penalty, or one for each target."""
        # (F'F + penalty I)^-1 = diag(shrink), F being all n rows
        shrink = 1 / (self._values[:, None] + penalties)
        # e_i = y_i - z_i diag(shrink) G
        residuals = targets - self._Z @ (G * shrink)
        # The leverage is h_i = 1/n + sum_j z_ij^2 shrink_j.
        one_minus_leverage = 1 - 1 / self._n - self._squares @ shrink
        # Left out, row i has the residual e_i / (1 - h_i).
        return residuals / np.maximum(one_minus_leverage, 1e-9)


def fit_ridge(spectrum: Spectrum, inputs: Matrix, Y: Array, penalty: float | None) -> RidgeFit:
    """Fit with `penalty`, or with the best of PENALTIES."""
    Z = spectrum.project(inputs)
    centred_Y = Y - Y.mean(axis=0)
    G = Z.T @ centred_Y
    left_out = LeftOut(spectrum.values, Z, len(Y))
    errors = {
        float(candidate): float(np.mean(left_out.residuals(G, centred_Y, candidate) ** 2))
        for candidate in (PENALTIES if penalty is None else [penalty])
    }
    best = min(errors, key=errors.__getitem__)
    # coef = axes (diag(values) + penalty I)^-1 Z'Y
    coef = spectrum.coefficients(G / (spectrum.values + best)[:, None])
    # intercept = mean(Y) - mean(inputs) coef
    intercept = Y.mean(axis=0) - spectrum.mean @ coef
    return RidgeFit(best, coef, intercept)
