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

MIN_GREEDY_STEPS = 50  # a greedy search chooses this many features, even if fewer are asked for


@parameters
class Selector(SelectorMixin, BaseEstimator):
    """The base class of selectors. A subclass writes `_score`, `_score_labels`, or both.

    Both get X as a float array or a CSR matrix, without its constant columns: a method that has
    no intercept would use such a column as one.
    """

    _shared_attributes = """
    order_ : ndarray of shape (n_features,)
        All the columns, best first. In a tie, the lower column comes first.
    n_features_in_ : int
        The number of features seen in `fit`.
    feature_names_in_ : ndarray of shape (`n_features_in_`,)
        The names of those features, if `X` had names that are all strings.
    """

    _takes_labels: ClassVar[bool] = False  # true if the subclass writes `_score_labels`

    n_features_to_select: Count = 10

    def _score(self, X: Matrix, y: Array) -> Array:
        """Score the columns for a vector of classes."""
        raise NotImplementedError

    def _score_labels(self, X: Matrix, Y: Array) -> Array:
        """Score the columns for a dense 0/1 matrix of floats."""
        raise NotImplementedError

    def _fit_record(self) -> dict[str, Any]:
        """Return what a run should record about this fit."""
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
        return self._fit(X, y)

    def _fit(self, X: Any, y: Any, **row_data: Any) -> Self:
        """Rank the features. Any `row_data` is handed on to `_score` or `_score_labels`."""
        check_params(self)
        X, y = validate_data(
            self, X, y, accept_sparse="csr", dtype=np.float64, order="C", multi_output=True
        )
        y, is_label_matrix = self._read_target(dense(y))
        score = self._score_labels if is_label_matrix else self._score
        X = canonical(X)
        self._varies = column_ranges(X) > 0
        with default_settings():  # weights that decay to zero underflow
            scores = score(varying_columns(X, self._varies), y, **row_data)
            self.scores_ = with_unscored_last(scores, self._varies)
        self.order_ = np.argsort(-self.scores_, kind="stable")
        return self

    def _read_target(self, y: Array) -> tuple[Array, bool]:
        """Return y checked, and whether it is a label matrix. A single column holds classes."""
        if y.ndim == 1 or y.shape[1] == 1:
            y = column_or_1d(y, warn=True)
            check_classification_targets(y)
            return y, False
        if not self._takes_labels:
            raise InputError(
                f"{type(self).__name__} needs one class per row, but y has {y.shape[1]} columns; "
                "for a label matrix, use a selector such as ForwardSelection or PMU"
            )
        return _label_matrix(y), True

    def _for_all_columns(self, values: Array) -> Array:
        """Expand a row per varying column to a row per feature, with zeros for constant ones."""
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
    """A selector that writes only `_score_labels`. Classes are turned into labels for it.

    Two classes make one label, and more make a label each. A single 0/1 column is a label.
    """

    _takes_labels = True

    def _read_target(self, y: Array) -> tuple[Array, bool]:
        if y.ndim == 2 and ((y == 0) | (y == 1)).all():
            return _label_matrix(y), True
        # Any other matrix of several columns is refused here, so only classes come back.
        classes, _ = super()._read_target(y)
        Y = one_hot(classes)
        if Y.shape[1] == 2:
            Y = Y[:, 1:].copy()
        return Y, True


def _label_matrix(y: Array) -> Array:
    others = y[(y != 0) & (y != 1)]
    if others.size:
        found = others.tolist()[0]
        raise InputError(f"a label matrix should hold only 0 and 1, but y holds {found!r}")
    memory.require(y.size, "the label matrix", "keep fewer labels")
    return y.astype(np.float64, order="C")


def with_unscored_last(scores: Array, was_scored: Array) -> Array:
    """Return a score for every column.

    A column that was not scored gets 0, or just below the lowest score if that is less.
    """
    widened = np.zeros(len(was_scored))
    widened[was_scored] = scores
    lowest = widened[was_scored].min(initial=np.inf)
    widened[~was_scored] = min(0, np.nextafter(lowest, -np.inf))
    return widened


def varying_columns(X: Matrix, varies: Array) -> Matrix:
    """Return the columns of X that vary.

    If none does, return one column of zeros, so that the method still sets its attributes.
    """
    if varies.all():
        return X
    if not varies.any():
        return np.zeros((X.shape[0], 1))
    return canonical(X[:, varies]) if sparse.issparse(X) else X.compress(varies, axis=1)


def significant(values: Array) -> Array:
    """Round to about ten significant digits, so that rounding errors break no ties."""
    mantissas, exponents = np.frexp(values)
    return np.ldexp(mantissas.round(10), exponents)


def scores_of_order(order: Array) -> Array:
    """Return scores that fall evenly from 1 along `order`, for a method that only ranks."""
    ranks = np.argsort(order)
    return 1 - ranks / len(order)


def one_hot(y: Array) -> Array:
    """Return a 0/1 column for each class that occurs."""
    return (y[:, None] == np.unique(y)).astype(np.float64)


def varying_labels(Y: Array) -> Array:
    """Return the columns of a label matrix that hold both values."""
    return Y.compress(Y.any(axis=0) & ~Y.all(axis=0), axis=1)
