"""A weighted sum of kernels on several scalings of the features, learned on left-out groups."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.optimize import minimize
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import MinMaxScaler, QuantileTransformer, normalize

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.auto.profiles import Profiles
from wrapfs.numerics.gaussian_ridge import mean_squared_distance
from wrapfs.numerics.gram import gram
from wrapfs.numerics.groups import Groups
from wrapfs.numerics.kernels import gaussian, gaussian_kernel, row_blocks
from wrapfs.numerics.linalg import dense, inner_products, never_zero, scaled, shifted
from wrapfs.numerics.manhattan import dense_distances
from wrapfs.numerics.units import Units

_TEXT_DENSITY = 0.25
_MAX_TEXT_PEAK = 4  # a text column's largest value is capped at this many times the median column's
_EVALUATIONS = 15
_LEAST_SHARE = 0.01
_LEAST_WIDTH = 1e-9  # scaled rows that are closer differ by rounding alone
_MIN_BLEND_ROWS = 1200
_MAX_BLEND_ROWS = 3000


def count_blend_rows(n_rows: int) -> int:
    """Return how many rows to learn the blend on: an eighth of them, within limits."""
    return max(_MIN_BLEND_ROWS, min(n_rows // 8, _MAX_BLEND_ROWS))


class BaseKernel(NamedTuple):
    """A kernel on one scaling of the features."""

    kernel: str
    scaling: str
    width: float  # the mean distance between rows; unused by the linear kernel

    def between(self, A: Matrix, B: Matrix, single: bool) -> Array:
        """Return a'b, or exp(-distance / width), for each row a of A and each row b of B."""
        if self.kernel == "Laplacian":
            distances = dense_distances(A, B)
            return gaussian(distances.astype(np.float32) if single else distances, 1 / self.width)
        gamma = 1 / self.width if self.kernel == "Gaussian" else None
        if single:
            return gram(A, None if B is A else B, gamma)
        return gaussian_kernel(A, B, gamma) if gamma else inner_products(A, B)


class Term(NamedTuple):
    """One term of the blend."""

    base: BaseKernel
    is_narrow: bool  # a quarter as wide as its base

    @property
    def name(self) -> str:
        name = f"{self.base.kernel} on {self.base.scaling}"
        if self.base.kernel == "linear":
            return name
        return f"{name}, width {0.25 if self.is_narrow else 1}"

    def values(self, base_values: Array) -> Array:
        # exp(-distance / (width / 4)) = exp(-distance / width)^4
        return np.square(np.square(base_values)) if self.is_narrow else base_values


class Scalings:
    """The scalings of the features on which kernels are tried, fitted to the training rows.

    Mostly-zero, non-negative features are treated as text, whether stored sparse or not. In text,
    a column that is never zero may have any sign: it is shifted until it is not negative.
    `profiles` adds two scalings for features that are not text.
    """

    def __init__(self, X: Matrix, profiles: bool = False) -> None:
        nonzero = X.count_nonzero() if sparse.issparse(X) else np.count_nonzero(X)
        is_mostly_zero = nonzero < _TEXT_DENSITY * X.shape[0] * X.shape[1]
        self._units = Units.of(X)
        X = self._units(X)
        self._floor = np.minimum(dense(X.min(axis=0)).ravel(), 0)
        self.text = is_mostly_zero and never_zero(X)[self._floor < 0].all()
        if self.text:
            roots = self._roots(X)
            peaks = dense(roots.max(axis=0)).ravel()
            median_peak = np.median(peaks[peaks > 0]) if peaks.any() else 1.0
            peaks[peaks == 0] = median_peak
            self._to_range = 1 / peaks
            # Columns keep their own scale, up to a cap that stops one from dominating the others.
            self._to_weights = np.minimum(_MAX_TEXT_PEAK * median_peak / peaks, 1)
            self._tfidf = TfidfTransformer().fit(roots)
        else:
            self._range = MinMaxScaler((-0.5, 0.5)).fit(dense(X))
            self._ranks = QuantileTransformer(n_quantiles=min(100, X.shape[0]), subsample=None)
            self._ranks.fit(dense(X))
            self._profiles = Profiles(self._ranks.transform(dense(X))) if profiles else None

    def __call__(self, X: Matrix) -> dict[str, Matrix]:
        X = self._units(X)
        if not self.text:
            X = dense(X)
            ranks = self._ranks.transform(X)
            scalings = {"min-max": self._range.transform(X), "rank": ranks - 0.5}
            return scalings | self._profiles(ranks) if self._profiles else scalings
        roots = self._roots(X)
        weighted = scaled(roots, columns=self._to_weights)
        return {
            "min-max": scaled(roots, columns=self._to_range),
            "cosine": normalize(weighted),
            "tf-idf cosine": self._tfidf.transform(weighted),
        }

    def _roots(self, X: Matrix) -> Matrix:
        """Return square roots, since a word's tenth occurrence says less than its first.

        The signs are kept, because new rows may hold negative values.
        """
        X = shifted(sparse.csr_matrix(X), self._floor).copy()
        X.eliminate_zeros()
        X.data = np.sign(X.data) * np.sqrt(np.abs(X.data))
        return X


class KernelBlend:
    """K = sum_i w_i K_i, of variance 1, and the penalty that suits it."""

    def __init__(
        self, X: Matrix, Y: Array, groups: Groups, n_rows: int, profiles: bool = False
    ) -> None:
        """Fit the scalings to all of X, and the weights to a sample of `n_rows`."""
        rows = groups.sample(n_rows)
        self._scalings = Scalings(X, profiles)
        terms, grams = zip(*self._candidates(X[rows]), strict=True)
        diagonals = np.array([K.diagonal().mean(dtype=float) for K in grams])
        # The variance in a kernel's feature space: mean(diag K) - mean(K)
        spreads = diagonals - [K.mean(dtype=float) for K in grams]
        varies = spreads > 1e-5 * np.maximum(diagonals, 0.1)
        spreads = np.where(varies, spreads, np.inf)  # a constant kernel gets no weight
        stack = np.array(grams)
        del grams
        stack /= spreads[:, None, None].astype(np.float32)
        weights = _best_weights(stack, Y[rows] - Y[rows].mean(axis=0), groups[rows])
        kept = np.flatnonzero(weights >= _LEAST_SHARE * weights.sum())
        self.penalty = float(1 / weights[kept].sum())
        shares = weights * self.penalty
        self.shares = {terms[i].name: float(shares[i]) for i in kept}
        self._weights = {terms[i]: float(shares[i] / spreads[i]) for i in kept}
        self.size = max(float(np.sum((shares * diagonals / spreads)[kept])), 1.0)

    def _candidates(self, X: Matrix) -> Iterator[tuple[Term, Array]]:
        """Yield each term that the blend may use, with its kernel matrix on X."""
        for scaling, Z in self._scalings(X).items():
            widths = {"linear": 1.0, "Gaussian": mean_squared_distance(Z)}
            # Text is mostly zeros and ones, where the Laplacian kernel is the Gaussian one.
            if not self._scalings.text:
                widths["Laplacian"] = _mean_manhattan_distance(Z)
            for kernel, width in widths.items():
                base = BaseKernel(kernel, scaling, max(width, _LEAST_WIDTH))
                base_values = base.between(Z, Z, single=True)
                for is_narrow in (False,) if kernel == "linear" else (True, False):
                    term = Term(base, is_narrow)
                    yield term, term.values(base_values)

    def single(self, X: Matrix) -> Array:
        """Return the kernel matrix of X in single precision, computing half and mirroring it."""
        scalings = self._scalings(X)
        n = X.shape[0]
        K = np.zeros((n, n), np.float32)
        for block in row_blocks(n, n):
            earlier = slice(block.start)
            rows = {name: Z[block] for name, Z in scalings.items()}
            self._add(K[block, block], rows, rows)
            if block.start:
                columns = {name: Z[earlier] for name, Z in scalings.items()}
                self._add(K[block, earlier], rows, columns)
                K[earlier, block] = K[block, earlier].T
        return K

    def __call__(self, A: Matrix, B: Matrix) -> Array:
        """Return the kernel between the rows of A and those of B, in double precision."""
        K = np.zeros((A.shape[0], B.shape[0]))
        self._add(K, self._scalings(A), self._scalings(B))
        return K

    def _add(self, K: Array, rows: dict[str, Matrix], columns: dict[str, Matrix]) -> None:
        """Add the blend's values to K. `rows` and `columns` hold the features in each scaling."""
        single = K.dtype == np.float32
        for base, terms in groupby(self._weights, key=lambda term: term.base):
            base_values = base.between(rows[base.scaling], columns[base.scaling], single)
            for term in terms:
                K += self._weights[term] * term.values(base_values)


def _mean_manhattan_distance(X: Array) -> float:
    """Return the mean Manhattan distance over all pairs of rows."""
    n = len(X)
    # In a sorted column, the gap after the i-th value lies between i (n - i) pairs.
    gaps = np.diff(np.sort(X, axis=0), axis=0).sum(axis=1)
    below = np.arange(1, n)
    return float(2 * (below * (n - below)) @ gaps / n**2)


def _best_weights(grams: Array, Y: Array, groups: Groups) -> Array:
    """Return the weights w that minimise the left-out error of kernel ridge on sum(w K).

    The penalty is 1, and the search is a few steps of L-BFGS in log w.
    """
    n = len(Y)
    flat = grams.reshape(len(grams), -1)
    Y = Y.astype(np.float32)
    start = np.full(len(grams), -np.log(len(grams)))

    def cost(logs: Array) -> tuple[float, Array]:
        # A = sum_i w_i K_i + 11' + I, where the ones stand for an intercept
        A = (np.exp(logs).astype(np.float32) @ flat).reshape(n, n) + 1
        A.flat[:: n + 1] += 1
        factor, failed = lapack.spotrf(A.T, overwrite_a=True)
        if failed:  # the weights are too large for single precision
            return 1e3, np.zeros(len(logs))
        H = lapack.spotri(factor, overwrite_c=True)[0]
        H += np.triu(H, 1).T
        error, by_entry = _row_error(H, Y) if groups.are_single else _group_error(H, Y, groups)
        # d log(error) / d log(w_i) = w_i <K_i, d error / dA> / error
        gradient = 100 * (flat @ by_entry.ravel()) * np.exp(logs) / error
        return 100 * np.log(error), gradient

    if not Y.any():
        return np.exp(start)
    options = {"maxfun": _EVALUATIONS, "maxiter": _EVALUATIONS, "ftol": 1e-6}
    bounds = [(-9, 5)] * len(start)
    best = minimize(cost, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return np.exp(best.x)


def _row_error(H: Array, Y: Array) -> tuple[float, Array]:
    """Return the squared error on left-out rows and its derivative by A, given H = A^-1."""
    # With h the diagonal of H, the left-out residuals are R = HY / h.
    h = H.diagonal()[:, None]
    dual = H @ Y
    R = dual / h
    # d error / dA = 2 (H diag(sum_j R_ij^2 / h_i) H - H (R / h) (HY)')
    S = H * np.sqrt((R * R / h).sum(axis=1))
    return float((R**2).sum(dtype=float)), 2 * (S @ S.T - (H @ (R / h)) @ dual.T)


def _group_error(H: Array, Y: Array, groups: Groups) -> tuple[float, Array]:
    """Return the weighted squared error on left-out groups and its derivative by A = H^-1."""
    dual = H @ Y
    error = 0.0
    # d error / dA = 2 HM, where M_g = T_g (R_g' H_g - (HY)') and T_g = H_gg^-1 weights_g R_g
    M = np.empty(H.shape, H.dtype)
    for batch in groups.batches():
        inverses = np.linalg.inv(H[batch[:, :, None], batch[:, None]])
        R = inverses @ dual[batch]
        weighted = R * groups.weights[batch][:, :, None].astype(H.dtype)
        error += float((R * weighted).sum(dtype=float))
        T = inverses @ weighted
        M[batch] = (T @ R.swapaxes(1, 2)) @ H[batch]
        M[batch.ravel()] -= T.reshape(batch.size, -1) @ dual.T
    return error, 2 * (H @ M)
