"""CAMEL, with its alternating rounds summed in closed form.

minimise  |Z - f(X)|^2 + lambda1 |ZG - Y|^2 + lambda2 |W|^2,  where G = (1 - alpha) I + alpha S

In the eigenvectors of the centred kernel matrix and of GG', a round changes each entry of Z on its
own, by an affine map. So one factorisation serves every round and every setting.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Annotated, Any

import numpy as np
from pydantic import Field
from sklearn.linear_model import lasso_path

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import MultiLabelClassifier
from wrapfs.numerics.design import MinMax
from wrapfs.numerics.gram import compact, gram, origin_of
from wrapfs.numerics.kernels import kernel_times
from wrapfs.numerics.krylov import ritz_pairs
from wrapfs.numerics.linalg import shifted
from wrapfs.params import Count, Positive, parameters

# The relative residuals at which the kernel matrix is factored far enough
_FIT_TOL = 1e-4
_SEARCH_TOL = 0.03


@parameters
class CAMEL(MultiLabelClassifier):
    """A kernel model in which each label's prediction draws on those of the other labels.

    Column j of S is the lasso of label j on the others, as -1 and 1, and G = (1 - alpha) I +
    alpha S. For a Gaussian kernel model f with weights W, it minimises::

        |Z - f(X)|^2 + lambda1 |ZG - Y|^2 + lambda2 |W|^2

    The features are scaled to [0, 1], and the kernel's width is the mean distance between training
    rows. Scores are f(X) G. It takes the labels to be clean.

    Parameters
    ----------
    alpha : float, default 0.1
        The share of a prediction that comes from the other labels, from 0 to 1.
    lambda1 : float, default 1
        How strongly ZG is kept near the labels.
    lambda2 : float, default 0.1
        The ridge penalty.
    n_rounds : int, default 50
        The number of alternations between f and Z.

    Attributes
    ----------
    correlations_ : ndarray of shape (n_labels, n_labels)
        S.
    sigma_ : float
        The width of the kernel ``exp(-|x - z|^2 / (2 sigma^2))``.

    References
    ----------
    Feng, An and He, "Collaboration based multi-label learning", AAAI 2019.

    Examples
    --------
    >>> from wrapfs import CAMEL, load_dataset
    >>> emotions = load_dataset("emotions")
    >>> CAMEL().fit(emotions.X, emotions.y).correlations_.shape
    (6, 6)
    """

    alpha: Annotated[float, Field(ge=0, le=1)] = 0.1
    lambda1: Positive = 1.0
    lambda2: Positive = 0.1
    n_rounds: Count = 50

    def _fit(self, X: Matrix, Y: Array) -> None:
        problem = _Problem(X, Y, self.lambda2, _FIT_TOL)
        weights, means = self._minimise(problem)
        self.correlations_ = problem.S
        self.sigma_ = problem.sigma
        self._min_max = problem.min_max
        self._rows = problem.rows
        self._coef = problem.pairs.combine(weights)
        self._intercept = means - problem.kernel_means @ self._coef

    def _scores(self, X: Matrix) -> Array:
        gamma = 0.5 / self.sigma_**2
        return kernel_times(self._min_max(X), self._rows, gamma, self._coef) + self._intercept

    def _screen_grid(
        self, X: Matrix, Y: Array, held_out: Matrix, candidates: Sequence[dict[str, Any]]
    ) -> Iterator[tuple[int, Array]]:
        """Yield each candidate's position and held-out scores, from one rough factorisation."""
        models = [copy(self).set_params(**candidate) for candidate in candidates]
        problem = _Problem(X, Y, min(model.lambda2 for model in models), _SEARCH_TOL)
        projected = problem.project(held_out)
        for position, model in enumerate(models):
            weights, means = model._minimise(problem)
            yield position, projected @ weights.astype(np.float32) + means

    def _minimise(self, problem: "_Problem") -> tuple[Array, Array]:
        """Return the weights of f(X) G on the kernel's eigenvectors, and its training mean."""
        G = (1 - self.alpha) * np.eye(len(problem.S)) + self.alpha * problem.S
        squares, E = np.linalg.eigh(G @ G.T)
        values = problem.pairs.values[:, None]
        # f keeps this share of Z along each eigenvector, and all of its mean, in the last row.
        kept = np.vstack([values / (values + self.lambda2), 1.0])
        # A round is Z = (f(X) + lambda1 YG') (I + lambda1 GG')^-1, or Z = ratio Z + pull.
        divisors = 1 + self.lambda1 * np.maximum(squares, 0)
        ratio = kept / divisors
        pull = problem.targets @ (self.lambda1 * G.T @ E / divisors)
        # The last round's f is fitted before that round changes Z.
        steps = self.n_rounds - 1
        power = ratio**steps
        series = np.divide(1 - power, 1 - ratio, out=np.full_like(ratio, steps), where=ratio < 1)
        ZG = (power * (problem.targets @ E) + series * pull) @ (E.T @ G)
        return ZG[:-1] / (values + self.lambda2), ZG[-1]


class _Problem:
    """The parts of the problem that serve any alpha and lambda1, and any lambda2 from `least`."""

    def __init__(self, X: Matrix, Y: Array, least: float, tolerance: float) -> None:
        signs = 2.0 * Y - 1
        self.S = _correlations(signs)
        self.min_max = MinMax(X)
        self.rows = compact(self.min_max(X))
        K, self.sigma = _kernel(self.rows)
        self.kernel_means = K.mean(axis=0, dtype=float)
        self.pairs = ritz_pairs(K, signs, least, tolerance, len(K))
        self.targets = np.vstack([self.pairs.targets, signs.mean(axis=0)])

    def project(self, X: Matrix) -> Array:
        """Return the centred kernel rows of X, on the eigenvectors."""
        K = gram(self.min_max(X), self.rows, 0.5 / self.sigma**2)
        K -= self.kernel_means
        K -= K.mean(axis=1, keepdims=True)
        return K @ self.pairs.basis.T @ self.pairs.rotation


def _kernel(X: Matrix) -> tuple[Array, float]:
    """Return the Gaussian kernel matrix and its width, the mean distance between two rows."""
    K = gram(shifted(X, origin_of(X)))
    halves = K.diagonal() / 2
    # -|a - b|^2 / 2 = a . b - |a|^2 / 2 - |b|^2 / 2
    K -= halves
    K -= halves[:, None]
    np.minimum(K, 0, out=K)
    total = sum(float(np.sqrt(-2 * row).sum()) for row in K)
    sigma = total / (len(K) * (len(K) - 1)) if total else 1.0
    K /= sigma**2
    return np.exp(K, out=K), sigma


def _correlations(Y: Array) -> Array:
    """Return S, whose column j minimises |Ys - y_j|^2 / 2 + t |s|_1 with s_j = 0."""
    products = Y.T @ Y
    S = np.zeros_like(products)
    for j in range(len(S)):
        others = np.delete(np.arange(len(S)), j)
        t = np.abs(products[others, j]).max(initial=0) / 100
        if t:
            _, path, _ = lasso_path(
                np.asfortranarray(Y[:, others]),
                Y[:, j].copy(),
                alphas=[t / len(Y)],
                precompute=products[np.ix_(others, others)],
                Xy=products[others, j],
                check_input=False,
                tol=1e-7,
                max_iter=100_000,
            )
            S[others, j] = path[:, 0]
    return S
