"""WRAP with a Gaussian kernel."""

from collections.abc import Iterator, Sequence
from typing import Any

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import CUT
from wrapfs.classifiers.wrap_base import BaseWRAP
from wrapfs.numerics.kernels import gaussian, kernel_times, squared_distances
from wrapfs.numerics.spectrum import kernel_spectrum
from wrapfs.numerics.wrap_solver import learned_embedding
from wrapfs.params import NonNegative, Positive, parameters


@parameters
class KernelWRAP(BaseWRAP):
    """WRAP on the kernel exp(-|x - z|^2 / sigma).

    The parameters and attributes are those of `WRAP`, but for `embed` and the following.

    Parameters
    ----------
    lambda1, lambda2, lambda3 : float, default 0.1
    sigma : float or None, default None
        The kernel's width. None takes the mean squared distance between training rows.

    Attributes
    ----------
    embedding_ : array of shape (n_training_rows, n_dimensions)
        The paper's H, which maps a row of the kernel matrix to the embedding.
    sigma_ : float

    Examples
    --------
    >>> from wrapfs import KernelWRAP, load_dataset
    >>> yeast = load_dataset("yeast")
    >>> KernelWRAP().fit(yeast.X[:500], yeast.y[:500]).predict(yeast.X[500:]).shape
    (1917, 14)
    """

    lambda1: NonNegative = 0.1
    lambda2: NonNegative = 0.1
    sigma: Positive | None = None

    def _width(self, distances: Array) -> float:
        return self.sigma or float(distances.mean()) or 1.0

    def _fit(self, X: Matrix, Y: Array) -> None:
        distances = squared_distances(X)
        self.sigma_ = self._width(distances)
        self._rows = X.copy()
        K = gaussian(distances, 1 / self.sigma_)
        del distances
        self._fit_spectrum(kernel_spectrum(K), K, X.shape[1], Y)

    def _scores(self, X: Matrix) -> Array:
        return kernel_times(X, self._rows, 1 / self.sigma_, self._coef) + (self.intercept_ - CUT)

    def _screen_grid(
        self, X: Matrix, Y: Array, held_out: Matrix, candidates: Sequence[dict[str, Any]]
    ) -> Iterator[tuple[int, Array]]:
        """Yield each candidate's position and held-out scores, factoring once per width."""
        distances, held_out_distances = squared_distances(X), squared_distances(held_out, X)
        by_width: dict[float, list[dict[int, KernelWRAP]]] = {}
        for batch in self._batches(candidates):
            by_width.setdefault(next(iter(batch.values()))._width(distances), []).append(batch)
        for sigma, batches in by_width.items():
            K = gaussian(distances, 1 / sigma)
            spectrum = kernel_spectrum(K)
            v_step = learned_embedding(spectrum.values, spectrum.correlate(K, Y))
            projected = spectrum.project(gaussian(held_out_distances, 1 / sigma))
            for batch in batches:
                yield from self._screen(batch, v_step, X.shape[1], Y, projected)
