"""Kernel features from all the training rows or, when there are too many, from a sample of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import eigh
from sklearn.utils import check_random_state

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.kernels import squared_distances
from wrapfs.numerics.linalg import scatter
from wrapfs.numerics.spectrum import Spectrum, kernel_spectrum

_JITTER = 1e-8  # keeps the landmarks' kernel matrix definite, even with duplicate rows


@dataclass(frozen=True)
class Landmarks:
    """The training rows that a kernel model is built on."""

    rows: Matrix
    positions: Array | None  # None: all of them, so the model is exact

    @classmethod
    def choose(cls, X: Matrix, count: int, random_state: Any, held_out: int = 0) -> "Landmarks":
        """All the rows, up to twice `count`: until about there, the exact model costs little more.

        An inner fold counts its `held_out` rows too, to tune the kind of model that is fitted.
        """
        n = X.shape[0]
        exact = n + held_out <= 2 * count or n <= count
        n_landmarks = n if exact else count
        numbers = 3 * (n + held_out) * n_landmarks + 4 * n_landmarks**2
        advice = "lower n_landmarks, or use a 'sample' of the rows"
        memory.require(numbers, f"a kernel on {n_landmarks:,} of {n:,} rows", advice)
        if exact:
            return cls(X.copy(), None)
        positions = np.sort(check_random_state(random_state).choice(n, count, replace=False))
        return cls(X[positions], positions)

    def training_distances(self, X: Matrix) -> Array:
        return squared_distances(X, None if self.positions is None else self.rows)

    def spectrum(self, K: Array) -> Spectrum:
        """From the kernel between the training rows and the landmarks."""
        if self.positions is None:
            return kernel_spectrum(K)
        # The Nystrom features are K M^(-1/2), M being the kernel among the landmarks. The
        # generalised eigenproblem finds their principal axes without forming them.
        M = K[self.positions]
        np.fill_diagonal(M, M.diagonal() + _JITTER * M.diagonal().max() + 1e-300)
        # scatter(K) axes = M axes diag(values), with axes' M axes = I
        values, axes = eigh(scatter(K), M, overwrite_a=True, overwrite_b=True, check_finite=False)
        keep = values > max(1e-12 * values[-1], 1e-30)
        return Spectrum(values[keep], axes[:, keep], K.mean(axis=0))

    def record(self) -> dict[str, Any]:
        exact = self.positions is None
        return {} if exact else {"notes": [f"Nystrom features on {self.rows.shape[0]} landmarks"]}
