"""Ridge regression with an intercept, its penalty chosen by leaving out each group in turn."""

from typing import NamedTuple

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics import left_out
from wrapfs.numerics.groups import Groups
from wrapfs.numerics.spectrum import Spectrum

PENALTIES = 10 ** np.arange(-3, 4.1, 0.25)


class RidgeFit(NamedTuple):
    penalty: float
    coef: Array  # the weights of the inputs, not of their projections
    intercept: Array


def fit_ridge(
    spectrum: Spectrum, inputs: Matrix, Y: Array, penalty: float | None, groups: Groups
) -> RidgeFit:
    """Fit with `penalty`, or with the best of PENALTIES."""
    Z = spectrum.project(inputs)
    centred_Y = Y - Y.mean(axis=0)
    G = Z.T @ centred_Y
    squares = Z * Z

    def error(candidate: float) -> float:
        # (Z'Z + penalty I)^-1 = diag(shrink)
        shrink = 1 / (spectrum.values[:, None] + candidate)
        # e_i = y_i - z_i diag(shrink) G
        residuals = centred_Y - Z @ (G * shrink)
        if not groups.are_single:
            roots = np.sqrt(shrink.T)

            def fitted(rows: Array) -> tuple[Array, Array]:
                return Z[rows] * roots, residuals[rows]

            return groups.error(left_out.from_features(fitted, Z.shape[1], len(Y), groups))
        # The leverage is h_i = 1/n + sum_j z_ij^2 shrink_j.
        one_minus_leverage = 1 - 1 / len(Y) - squares @ shrink
        # Left out, row i has the residual e_i / (1 - h_i).
        return groups.error(residuals / np.maximum(one_minus_leverage, left_out.LEAST_FREEDOM))

    best = float(min(PENALTIES, key=error) if penalty is None else penalty)
    # coef = axes (diag(values) + penalty I)^-1 Z'Y
    coef = spectrum.coefficients(G / (spectrum.values + best)[:, None])
    # intercept = mean(Y) - mean(inputs) coef
    intercept = Y.mean(axis=0) - spectrum.mean @ coef
    return RidgeFit(best, coef, intercept)
