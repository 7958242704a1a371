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


def fit_ridge(spectrum: Spectrum, inputs: Matrix, Y: Array, penalty: float | None) -> RidgeFit:
    """Fit with `penalty`, or with the best of PENALTIES."""
    Z, centred_Y = spectrum.project(inputs), Y - Y.mean(axis=0)
    G, squares = Z.T @ centred_Y, Z * Z
    errors = {}
    for candidate in PENALTIES if penalty is None else [penalty]:
        # The residual of a row that is left out is its residual over one minus its leverage.
        shrink = 1 / (spectrum.values + candidate)
        freedom = np.maximum(1 - 1 / len(Y) - squares @ shrink, 1e-12)
        residuals = (centred_Y - Z @ (shrink[:, None] * G)) / freedom[:, None]
        errors[float(candidate)] = float(np.mean(residuals**2))
    best = min(errors, key=errors.__getitem__)
    coef = spectrum.axes @ (G / (spectrum.values + best)[:, None])
    return RidgeFit(errors[best], best, coef, Y.mean(axis=0) - spectrum.mean @ coef)
