"""Ridge regression with an intercept, its penalty chosen by leave-one-out in closed form."""

from typing import NamedTuple

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.spectrum import Spectrum

PENALTIES = 10 ** np.arange(-3, 4.1, 0.25)


class RidgeFit(NamedTuple):
    error: float  # mean squared leave-one-out error
    penalty: float
    coef: Array  # on the spectrum's inputs
    intercept: Array


class LeftOut:
    """Some of n rows, Z, of centred features whose scatter matrix is diag(values)."""

    def __init__(self, values: Array, Z: Array, n: int) -> None:
        self._values, self._Z, self._squares, self._n = values, Z, Z * Z, n

    def residuals(self, G: Array, targets: Array, penalties: Array | float) -> Array:
        """Of each row if it is left out, for G = F'Y and one penalty, or one for each target."""
        # That is its usual residual over one minus its leverage.
        shrink = 1 / (self._values[:, None] + penalties)
        freedom = np.maximum(1 - 1 / self._n - self._squares @ shrink, 1e-9)
        return (targets - self._Z @ (G * shrink)) / freedom


def fit_ridge(spectrum: Spectrum, inputs: Matrix, Y: Array, penalty: float | None) -> RidgeFit:
    """Fit with `penalty`, or with the best of PENALTIES."""
    Z, centred_Y = spectrum.project(inputs), Y - Y.mean(axis=0)
    G, left_out = Z.T @ centred_Y, LeftOut(spectrum.values, Z, len(Y))
    errors = {
        float(candidate): float(np.mean(left_out.residuals(G, centred_Y, candidate) ** 2))
        for candidate in (PENALTIES if penalty is None else [penalty])
    }
    best = min(errors, key=errors.__getitem__)
    coef = spectrum.axes @ (G / (spectrum.values + best)[:, None])
    return RidgeFit(errors[best], best, coef, Y.mean(axis=0) - spectrum.mean @ coef)
