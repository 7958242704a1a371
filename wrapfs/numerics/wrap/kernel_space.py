"""The features on which kernel WRAP is linear WRAP, and the three ways of finding them.

With the centred K = R diag(f) R' (Eq. 21), Eq. 17 is Eq. 3 on the features Z = R diag(f)^(1/2).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import blas, eigh
from sklearn.utils import check_random_state

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.notes import Note
from wrapfs.numerics.gram import gram
from wrapfs.numerics.kernel_ridge import LANDMARKS_BEYOND, count_landmarks, nystrom_note
from wrapfs.numerics.kernels import gaussian_kernel, row_blocks
from wrapfs.numerics.krylov import ritz_pairs
from wrapfs.numerics.spectrum import kernel_spectrum

_FEW_ROWS = 500  # up to here, a whole eigendecomposition costs next to nothing
_LEAST_BLOCKS = 4  # the Krylov method needs room for this many blocks, of a column per label each
_LEAST_PENALTY = 0.01  # a smaller one does not outweigh the rounding errors of single precision
_FIT_TOLERANCE = 1e-3  # moves scores by about 1e-4
_FIT_RANK = 6000  # bounds the time and memory of the Krylov method's own eigendecomposition
_SEARCH_TOLERANCE = 0.03
_SEARCH_RANK = 3000
_SEARCH_EIGENVALUE = 10  # few eigenvalues of UU' are larger
_NOTED_RESIDUAL = 0.01
_SEARCH_LANDMARKS = 2000
_JITTER = 1e-8  # keeps the landmarks' kernel matrix definite, even with duplicate rows
_ADVICE = "lower n_landmarks, or use a 'sample' of the rows"


@dataclass(frozen=True)
class KernelSpace:
    rows: Matrix  # the training rows or landmarks that a new row is compared with
    mean: Array  # the training rows' mean kernel value with each of `rows`
    values: Array  # Z'Z = diag(values)
    G: Array  # Z'Y
    coefficients: Callable[[Array], Array]  # maps weights on Z to weights on kernel values
    notes: Callable[[Array], list[Note]] = lambda VU: []  # says if the model VU is inexact
    in_single: bool = False  # whether its kernel values were in single precision

    def embedder(self, X: Matrix, gamma: float) -> Callable[[Array], Array]:
        """Return the function from V to ZV, for the features Z of these new rows."""
        K = gram(X, self.rows, gamma) if self.in_single else gaussian_kernel(X, self.rows, gamma)
        K -= self.mean.astype(K.dtype)
        return lambda V: K @ self.coefficients(V).astype(K.dtype, copy=False)


def kernel_space(
    X: Matrix,
    Y: Array,
    gamma: float,
    lambda1: float,
    n_landmarks: int | None,
    random_state: Any,
    n_held_out: int = 0,
) -> KernelSpace:
    """Return the features of the kernel exp(-gamma |x - z|^2), for penalties of `lambda1` or more.

    An inner fold of a search gives `n_held_out`. Those rows count towards the choice of method, so
    that the search tunes the kind of model that is finally fitted. A search also needs less
    precision.
    """
    n, n_labels = Y.shape
    suits_krylov = lambda1 >= _LEAST_PENALTY and _LEAST_BLOCKS * n_labels <= min(n, _FIT_RANK)
    count = count_landmarks(n + n_held_out, n_landmarks)
    if n_landmarks is None:
        if not suits_krylov:
            count = min(count, LANDMARKS_BEYOND)
        if n_held_out and count < n + n_held_out:
            count = _SEARCH_LANDMARKS
    if count < n:
        positions = np.sort(check_random_state(random_state).choice(n, count, replace=False))
        return _nystrom(X, Y, gamma, X[positions])
    if n <= _FEW_ROWS or not suits_krylov:
        return _factored(X, Y, gamma)
    return _krylov(X, Y, gamma, lambda1, searching=n_held_out > 0)


def _factored(X: Matrix, Y: Array, gamma: float) -> KernelSpace:
    """Find the features from the kernel matrix's whole eigendecomposition."""
    memory.require(6 * len(Y) ** 2, f"factoring a kernel on {len(Y):,} rows", _ADVICE)
    K = gaussian_kernel(X, None, gamma)
    spectrum = kernel_spectrum(K)
    G = spectrum.correlate(K, Y)
    return KernelSpace(X, spectrum.mean, spectrum.values, G, spectrum.coefficients)


def _krylov(X: Matrix, Y: Array, gamma: float, lambda1: float, searching: bool) -> KernelSpace:
    """Find the features from the part of the spectrum that regression on Y can use."""
    n, n_labels = Y.shape
    tolerance = _SEARCH_TOLERANCE if searching else _FIT_TOLERANCE
    rank = min(n, max(_SEARCH_RANK, 3 * n_labels) if searching else _FIT_RANK)
    memory.require((n * n + n * rank + 3 * rank**2) / 2, f"a kernel on {n:,} rows", _ADVICE)
    K = gram(X, gamma=gamma)
    # The V step shifts K by l1 / g, for each eigenvalue g of UU'. Their sum is n_labels.
    shift = lambda1 / (min(n_labels, _SEARCH_EIGENVALUE) if searching else n_labels)
    pairs = ritz_pairs(K, Y, shift, tolerance, rank)
    roots = np.sqrt(pairs.values)[:, None]

    def notes(VU: Array) -> list[Note]:
        if pairs.residual(VU / roots) > _NOTED_RESIDUAL:
            message = f"the Krylov method left a residual above {_NOTED_RESIDUAL:.0%}"
            return [Note("krylov-residual", message)]
        return []

    return KernelSpace(
        rows=X,
        mean=K.mean(axis=0, dtype=float),
        values=pairs.values,
        G=roots * pairs.targets,
        # Eq. 23's H = R diag(f)^(-1/2) V
        coefficients=lambda V: pairs.combine(V / roots),
        notes=notes,
        in_single=True,
    )


def _nystrom(X: Matrix, Y: Array, gamma: float, landmarks: Matrix) -> KernelSpace:
    """Find the features from K M^(-1/2), for the kernel K with the landmarks and M among them."""
    n = len(Y)
    count = landmarks.shape[0]
    memory.require(5 * count**2, f"a kernel on {count:,} of {n:,} rows", _ADVICE)
    M = gaussian_kernel(landmarks, None, gamma)
    # K is computed in blocks. A guess at its mean is subtracted first, to reduce rounding errors.
    guess = M.mean(axis=0)
    excess = np.zeros(count)
    scatter = np.zeros((count, count), order="F")
    KY = np.zeros((count, Y.shape[1]))
    centred_Y = Y - Y.mean(axis=0)
    for rows in row_blocks(n, count):
        K = gaussian_kernel(X[rows], landmarks, gamma)
        K -= guess
        excess += K.sum(axis=0) / n
        KY += K.T @ centred_Y[rows]
        scatter = blas.dsyrk(1.0, K.T, beta=1.0, c=scatter, lower=True, overwrite_c=True)
    scatter = blas.dsyr(-n, excess, a=scatter, lower=True, overwrite_a=True)
    M.flat[:: count + 1] += _JITTER
    # The features' principal axes: scatter axes = M axes diag(values), with axes' M axes = I
    values, axes = eigh(scatter, M.T, overwrite_a=True, overwrite_b=True, check_finite=False)
    kept = values > max(1e-12 * values[-1], 1e-30)
    axes = axes[:, kept]
    return KernelSpace(
        rows=landmarks,
        mean=guess + excess,
        values=values[kept],
        G=axes.T @ KY,
        coefficients=axes.dot,
        notes=lambda VU: [nystrom_note(count)],
    )
