"""What every feature selector shares: checking input, ordering by score, and `transform`."""

from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.errors import InputError
from wrapfs.isolation import default_settings
from wrapfs.numerics.linalg import canonical, column_ranges, dense
from wrapfs.params import Count, check_params, parameters


@parameters
class Selector(SelectorMixin, BaseEstimator):
    """Subclasses write `_score`, for a float array or CSR matrix and a vector of classes.

    It is not shown the constant columns, which a method with no intercept would use as one.
    If `_takes_labels`, y may also be a dense 0/1 matrix of floats, with two columns or more.
    """

    _takes_labels: ClassVar[bool] = False

    n_features_to_select: Count = 10

    def _score(self, X: Matrix, y: Array) -> Array:
        raise NotImplementedError

    def _fit_record(self) -> dict[str, Any]:
        """What a run should record about this fit."""
        return {}

    def fit(self, X: Any, y: Any) -> Self:
        """Rank the features by how well they tell the classes, or the labels, apart.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_rows, n_features)
            The training rows. Constant columns take no part in the fit, and are ranked last.
        y : {array-like, sparse matrix} of shape (n_rows,) or (n_rows, n_labels)
            The class of each row or, if the selector's description says so, a 0/1 label matrix.

        Returns
        -------
        Self
            The fitted selector, with `scores_` and `order_`. Its `transform` keeps the best
            `n_features_to_select` columns, in their original order.

        Raises
        ------
        InputError
            If a parameter is out of range, or y is a matrix that this selector cannot take.
        """
        check_params(self)
        X, y = validate_data(
            self, X, y, accept_sparse="csr", dtype=np.float64, order="C", multi_output=True
        )
        y = self._target(dense(y))
        X = canonical(X)
        self._varies = column_ranges(X) > 0
        with default_settings():  # weights that decay to zero underflow
            scores = self._score(varying_columns(X, self._varies), y)
            self.scores_ = widened_last(scores, self._varies)
        self.order_ = np.argsort(-self.scores_, kind="stable")
        return self

    def _target(self, y: Array) -> Array:
        """y as `_score` takes it. A single column holds classes."""
        if y.ndim == 1 or y.shape[1] == 1:
            y = column_or_1d(y, warn=True)
            check_classification_targets(y)
            return y
        if not self._takes_labels:
            raise InputError(
                f"{type(self).__name__} needs one class per row, but y has {y.shape[1]} columns; "
                "for a label matrix, use a selector such as ForwardSelection or PMU"
            )
        return _label_matrix(y)

    def _for_all_columns(self, values: Array) -> Array:
        """From a row per column that `_score` saw to a row per feature, 0 for the constant ones."""
        widened = np.zeros((len(self._varies), *values.shape[1:]))
        widened[self._varies] = values
        return widened

    def _get_support_mask(self) -> Array:
        check_is_fitted(self)
        best = self.order_[: self.n_features_to_select]
        return np.isin(np.arange(len(self.order_)), best)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        tags.target_tags.multi_output = self._takes_labels
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


@parameters
class LabelSelector(Selector):
    """A selector whose `_score` is always given a label matrix, of one column or more.

    Two classes make one label, and more make a label each.
    """

    _takes_labels = True

    def _target(self, y: Array) -> Array:
        if y.ndim == 2 and ((y == 0) | (y == 1)).all():
            return _label_matrix(y)
        Y = one_hot(super()._target(y))
        return Y[:, 1:].copy() if Y.shape[1] == 2 else Y


def _label_matrix(y: Array) -> Array:
    others = y[(y != 0) & (y != 1)]
    if others.size:
        found = others.tolist()[0]
        raise InputError(f"a label matrix should hold only 0 and 1, but y holds {found!r}")
    memory.require(y.size, "the label matrix", "keep fewer labels")
    return y.astype(np.float64, order="C")


def widened_last(scores: Array, was_scored: Array) -> Array:
    """Scores for all columns: those left out get 0, or just below the lowest if that is less."""
    widened = np.zeros(len(was_scored))
    widened[was_scored] = scores
    lowest = widened[was_scored].min(initial=np.inf)
    widened[~was_scored] = min(0, np.nextafter(lowest, -np.inf))
    return widened


def varying_columns(X: Matrix, varies: Array) -> Matrix:
    """If none varies, one column of zeros, so that a method still sets its attributes."""
    if varies.all():
        return X
    if not varies.any():
        return np.zeros((X.shape[0], 1))
    return canonical(X[:, varies]) if sparse.issparse(X) else X.compress(varies, axis=1)


def significant(values: Array) -> Array:
    """Rounded to about ten digits, so that rounding errors do not break ties in any unit."""
    mantissas, exponents = np.frexp(values)
    return np.ldexp(mantissas.round(10), exponents)


def scores_of_order(order: Array) -> Array:
    """For a method that only ranks: scores that fall evenly from 1 along `order`."""
    ranks = np.argsort(order)
    return 1 - ranks / len(order)


def one_hot(y: Array) -> Array:
    """A 0/1 column for each class that occurs."""
    return (y[:, None] == np.unique(y)).astype(np.float64)


def varying_labels(Y: Array) -> Array:
    """The columns of a label matrix that hold both values."""
    return Y.compress(Y.any(axis=0) & ~Y.all(axis=0), axis=1)
