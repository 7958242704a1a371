"""LLSF's accelerated proximal gradient, from the ridge solution.

minimise  1/2 |XW - Y|^2 + alpha/2 tr(R W'W) + beta |W|_1
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import cho_factor, cho_solve, eigvalsh
from sklearn.preprocessing import normalize

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.linalg import inner_products, soft_threshold
from wrapfs.numerics.scatter import Scatter

_START_PENALTY = 0.1
_TOL = 1e-6


@dataclass(frozen=True)
class Problem:
    """The parts of the problem that do not depend on alpha and beta."""

    XX: Scatter
    XX_norm: float
    XY: Array
    R: Array
    R_norm: float
    n_positives: float
    start: Array

    @classmethod
    def of(cls, X: Matrix, Y: Array) -> Self:
        unit_labels = normalize(Y, axis=0)
        # R_jk = 1 - cos(y_j, y_k)
        R = 1 - unit_labels.T @ unit_labels
        R_norm = float(np.abs(eigvalsh(R)).max())
        XY = np.ascontiguousarray(X.T @ Y)
        # The ridge solution: W = (X'X + cI)^-1 X'Y = X' (XX' + cI)^-1 Y
        wide = X.shape[1] > X.shape[0]
        penalised = inner_products(X if wide else X.T)
        penalised.flat[:: len(penalised) + 1] += _START_PENALTY
        factor = cho_factor(penalised.T, overwrite_a=True)
        start = X.T @ cho_solve(factor, Y) if wide else cho_solve(factor, XY)
        XX = Scatter(X, centre=False)
        return cls(XX, XX.norm(), XY, R, R_norm, float(Y.sum()), np.ascontiguousarray(start))

    def in_single(self) -> Self:
        single = np.float32
        return replace(
            self,
            XX=self.XX.astype(single),
            XY=self.XY.astype(single),
            R=self.R.astype(single),
            start=self.start.astype(single),
        )


def solve(problem: Problem, alpha: float, beta: float, max_rounds: int) -> tuple[Array, bool]:
    """Return W, and whether the fit was stopped because the loss fell below zero."""
    # The gradient's Lipschitz constant: L = |X'X| + alpha |R|, in spectral norms
    L = float(problem.XX_norm + alpha * problem.R_norm) or 1.0
    coupling = float(alpha / L) * problem.R

    def step_at(W: Array) -> Array:
        # gradient / L = (X'XW - X'Y + alpha WR) / L
        step = problem.XX @ W
        step -= problem.XY
        step *= 1 / L
        step += W @ coupling
        return step

    W = W_previous = problem.start
    step = step_previous = step_at(W)
    t = t_previous = 1.0
    for _ in range(max_rounds):
        # Z = W + (t_previous - 1) / t (W - W_previous)
        # The gradient is affine in W, so the same combination gives the gradient at Z.
        momentum = (t_previous - 1) / t
        Z = W + momentum * (W - W_previous)
        step_at_Z = step + momentum * (step - step_previous)
        # W = soft(Z - gradient / L, beta / L)
        W_previous = W
        W = soft_threshold(Z - step_at_Z, float(beta / L))
        step_previous = step
        step = step_at(W)
        # t = (1 + sqrt(1 + 4 t^2)) / 2
        t_previous = t
        t = (1 + (1 + 4 * t * t) ** 0.5) / 2
        # loss = |XW - Y|^2 + alpha tr(R W'W) = <W, gradient - X'Y> + |Y|^2
        loss = L * float(np.vdot(W, step)) - float(np.vdot(W, problem.XY)) + problem.n_positives
        if loss < 0:
            return W, True
        if np.abs(W - Z).max() < _TOL:
            break
    return W, False
