"""Ridge and kernel ridge regression on the label matrix."""

from typing import Any

from sklearn.utils import check_random_state

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import CUT, MultiLabelClassifier
from wrapfs.numerics import kernel_ridge
from wrapfs.numerics.gaussian_ridge import Gaussian, mean_squared_distance, tune
from wrapfs.numerics.groups import Groups
from wrapfs.numerics.ridge import PENALTIES, fit_ridge
from wrapfs.numerics.spectrum import linear_spectrum
from wrapfs.params import Count, Positive, Seed, parameters

_RELATIVE_WIDTHS = (0.125, 0.25, 0.5, 1, 2, 4, 8)


@parameters
class MultiLabelRidge(MultiLabelClassifier):
    """Ridge regression on the 0/1 labels.

    Scores are its predictions, minus 0.5. A config names it ``ridge``.

    Parameters
    ----------
    alpha : float or None, default None
        The penalty. None picks one for all labels, from 0.001 to 10,000, by the squared error on
        each group of rows in a fit without it.

    Attributes
    ----------
    coef_ : ndarray of shape (n_labels, n_features)
        The scores are ``X @ coef_.T + intercept_ - 0.5``.
    intercept_ : ndarray of shape (n_labels,)
        Each label's prediction at the origin.
    alpha_ : float
        The penalty that was used.

    References
    ----------
    Hoerl and Kennard, Technometrics 12(1), 1970.

    Examples
    --------
    >>> from wrapfs.classifiers.ridge import MultiLabelRidge
    >>> model = MultiLabelRidge(alpha=2).fit([[0], [2]], [[1, 0], [0, 1]])
    >>> model.decision_function([[0]]) + 0.5
    array([[0.75, 0.25]])
    """

    alpha: Positive | None = None

    def _fit_in_groups(self, X: Matrix, Y: Array, groups: Array | None) -> None:
        # W = (X'X + alpha I)^-1 X'Y, for centred X and Y
        fit = fit_ridge(linear_spectrum(X), X, Y, self.alpha, Groups.of(X, Y, groups))
        self.alpha_ = fit.penalty
        self.coef_ = fit.coef.T
        self.intercept_ = fit.intercept

    def _scores(self, X: Matrix) -> Array:
        return X @ self.coef_.T + (self.intercept_ - CUT)

    def _fit_record(self) -> dict[str, Any]:
        return {"alpha": float(f"{self.alpha_:.4g}")}


@parameters
class MultiLabelKernelRidge(MultiLabelRidge):
    """Gaussian kernel ridge regression on the 0/1 labels.

    Scores are its predictions, minus 0.5. A config names it ``kernel-ridge``.

    Parameters
    ----------
    alpha : float or None, default None
        The penalty. None picks one for all labels, from 0.001 to 10,000, by the squared error on
        each group of rows in a fit without it.
    sigma : float or None, default None
        The width of the kernel ``exp(-|x - z|^2 / sigma)``. None picks it likewise, among 1/8, 1/4,
        ..., 8 times the mean squared distance between training rows.
    n_landmarks : int or None, default None
        With more than twice this many training rows, the kernel is approximated from this many of
        them, drawn at random (the Nystrom method). None is exact up to 25,000 rows, and takes 6,000
        landmarks beyond.
    random_state : int, RandomState or None, default 0
        Seeds the choice of landmarks and, above 2,000 rows, of the rows that `alpha` and `sigma`
        are chosen on.

    Attributes
    ----------
    alpha_ : float
        The penalty that was used.
    sigma_ : float
        The width that was used.

    References
    ----------
    Saunders, Gammerman and Vovk, ICML 1998.

    Examples
    --------
    >>> from wrapfs.classifiers.ridge import MultiLabelKernelRidge
    >>> model = MultiLabelKernelRidge(alpha=0.1, sigma=1).fit([[0], [2], [4]], [[0], [1], [0]])
    >>> model.predict([[1.8], [3.9]])
    array([[1],
           [0]])
    """

    sigma: Positive | None = None
    n_landmarks: Count | None = None
    random_state: Seed = 0

    def _fit_in_groups(self, X: Matrix, Y: Array, groups: Array | None) -> None:
        kernel_ridge.require_memory(len(Y), self.n_landmarks)
        order = check_random_state(self.random_state).permutation(len(Y))
        together = Groups.of(X, Y, groups)[order]
        X = X[order]
        Y = Y[order]
        spread = mean_squared_distance(X)
        widths = [self.sigma] if self.sigma else [spread * factor for factor in _RELATIVE_WIDTHS]
        kernels = [Gaussian(sigma, spread) for sigma in widths]
        penalties = [self.alpha] if self.alpha else PENALTIES.tolist()
        self._kernel, self.alpha_ = tune(kernels, penalties, X, Y, together, self.n_landmarks)
        self.sigma_ = self._kernel.sigma
        # A = (K + alpha I)^-1 Y, for centred K and Y
        problem = kernel_ridge.pose(self._kernel, X, Y, self.n_landmarks)
        self._solution = problem.solve(self.alpha_)
        self._notes = kernel_ridge.record(len(Y), self.n_landmarks)

    def _scores(self, X: Matrix) -> Array:
        # f(x) = k(x) A + b
        return self._solution.predict(self._kernel, X) - CUT

    def _fit_record(self) -> dict[str, Any]:
        width = {"sigma": float(f"{self.sigma_:.4g}")}
        return super()._fit_record() | width | self._notes
