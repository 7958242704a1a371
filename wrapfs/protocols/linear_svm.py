"""The classifier that judges selected features, unless the config names another."""

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.svm import SVC
from sklearn.utils import Tags, check_array

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.linalg import dense, indexed_by_int32, inner_products

_MAX_STEPS = 10_000_000
_MAX_GRAM_ROWS = 8192  # 512 MiB


class LinearSVM(BaseEstimator):
    """`SVC(kernel="linear")`, but with all the inner products computed in one matrix product.

    The solver must remain LIBSVM. With discrete features many rows lie exactly on a decision
    boundary, where another solver would predict other classes, even if it were just as accurate.
    """

    def fit(self, X: Matrix, y: Array) -> "LinearSVM":
        # LIBSVM sorts the rows by class too. Sorting first makes each class one block of the
        # Gram matrix.
        by_class = np.argsort(y, kind="stable")
        X = _as_float_matrix(X)[by_class]
        if len(y) <= _MAX_GRAM_ROWS:
            svm = SVC(kernel="precomputed", max_iter=_MAX_STEPS)
            # With few features, mirroring half of the matrix costs more than computing all of it.
            svm.fit(inner_products(X, X.copy()), y[by_class])
        else:
            svm = SVC(kernel="linear", max_iter=_MAX_STEPS)
            svm.fit(indexed_by_int32(X), y[by_class])
        self.classes_ = svm.classes_
        self._support = X[svm.support_]
        self._starts = np.concatenate([[0], np.cumsum(svm.n_support_)])
        # scikit-learn reverses LIBSVM's signs when there are two classes.
        sign = -1 if len(self.classes_) == 2 else 1
        self._duals = sign * dense(svm.dual_coef_)
        self._intercepts = sign * svm.intercept_
        return self

    def predict(self, X: Matrix) -> Array:
        """Return the class that wins the most pairwise votes. A tie goes to the first."""
        X = _as_float_matrix(X)
        n_classes = len(self.classes_)
        votes = np.zeros((X.shape[0], n_classes), np.int64)
        # Each class has one intercept for every later class.
        n_later = np.arange(n_classes - 1, 1, -1)
        intercepts = np.split(self._intercepts, np.cumsum(n_later))
        for c, class_intercepts in enumerate(intercepts):
            wins = X @ self._weights_against_later(c).T + class_intercepts > 0
            votes[:, c] += wins.sum(axis=1)
            votes[:, c + 1 :] += ~wins
        return self.classes_[votes.argmax(axis=1)]

    def _weights_against_later(self, c: int) -> Array:
        """Return w = sum_i dual_i x_i for the SVM between class c and each later class."""
        own = slice(self._starts[c], self._starts[c + 1])
        # A support row has a dual for each class but its own.
        from_own = self._duals[c:, own] @ self._support[own]
        later = np.arange(own.stop, self._starts[-1])
        layout = (self._duals[c, later], later, self._starts[c + 1 :] - own.stop)
        later_duals = sparse.csr_matrix(layout, (len(from_own), self._starts[-1]))
        return from_own + dense(later_duals @ self._support)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def _as_float_matrix(X: Matrix) -> Matrix:
    return check_array(X, accept_sparse="csr", dtype=np.float64, order="C", input_name="X")
