"""Ridge and kernel ridge regression on the label matrix."""

from typing import Any

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import CUT, MultiLabelClassifier
from wrapfs.numerics.kernels import gaussian, kernel_times
from wrapfs.numerics.nystrom import LANDMARKS, Landmarks
from wrapfs.numerics.ridge import fit_ridge
from wrapfs.numerics.spectrum import linear_spectrum
from wrapfs.params import Count, Positive, Seed, parameters

_RELATIVE_WIDTHS = (0.125, 0.25, 0.5, 1, 2, 4, 8)


@parameters
class MultiLabelRidge(MultiLabelClassifier):
    """Ridge regression on the 0/1 labels. Scores are its predictions, minus 0.5.

    Parameters
    ----------
    alpha : float or None, default None
        The penalty. None picks one for all labels, by squared leave-one-out error.

    Attributes
    ----------
    alpha_ : float
    """

    alpha: Positive | None = None

    def _fit(self, X: Matrix, Y: Array) -> None:
        _, self.alpha_, self._coef, self._intercept = fit_ridge(
            linear_spectrum(X), X, Y, self.alpha
        )

    def _scores(self, X: Matrix) -> Array:
        return X @ self._coef + (self._intercept - CUT)

    def _fit_record(self) -> dict[str, Any]:
        return {"alpha": float(f"{self.alpha_:.4g}")}


@parameters
class MultiLabelKernelRidge(MultiLabelRidge):
    """`MultiLabelRidge` on the kernel exp(-|x - z|^2 / sigma).

    Parameters
    ----------
    alpha, sigma : float or None, default None
        None picks by squared leave-one-out error: sigma among 1/8, 1/4, ..., 8 times the mean
        squared distance between training rows.
    n_landmarks, random_state
        As in `KernelWRAP`.

    Attributes
    ----------
    alpha_, sigma_ : float
    """

    sigma: Positive | None = None
    n_landmarks: Count = LANDMARKS
    random_state: Seed = 0

    def _fit(self, X: Matrix, Y: Array) -> None:
        self._landmarks = Landmarks.choose(X, self.n_landmarks, self.random_state)
        distances, fits = self._landmarks.training_distances(X), {}
        unit = float(distances.mean()) or 1.0
        for sigma in [self.sigma] if self.sigma else [unit * w for w in _RELATIVE_WIDTHS]:
            K = gaussian(distances, 1 / sigma)
            fits[sigma] = fit_ridge(self._landmarks.spectrum(K), K, Y, self.alpha)
        self.sigma_ = min(fits, key=lambda sigma: fits[sigma].error)
        _, self.alpha_, self._coef, self._intercept = fits[self.sigma_]

    def _scores(self, X: Matrix) -> Array:
        return kernel_times(X, self._landmarks.rows, 1 / self.sigma_, self._coef) + (
            self._intercept - CUT
        )

    def _fit_record(self) -> dict[str, Any]:
        return (
            super()._fit_record()
            | {"sigma": float(f"{self.sigma_:.4g}")}
            | self._landmarks.record()
        )
