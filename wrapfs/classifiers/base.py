"""What every multi-label classifier shares: checking input, and turning scores into labels."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.errors import InputError
from wrapfs.isolation import default_settings
from wrapfs.numerics.linalg import canonical, dense
from wrapfs.params import check_params
from wrapfs.repeats import given_codes

CUT = 0.5
"""Subtracted from a score between 0 and 1, so that positive means relevant."""

_FEATURES: dict[str, Any] = {"accept_sparse": "csr", "dtype": np.float64}


class MultiLabelClassifier(ClassifierMixin, BaseEstimator):
    """The base of the multi-label classifiers.

    A subclass implements `_fit` and `_scores`. They get X as a float array or a CSR matrix, and Y
    as a 0/1 matrix.
    """

    _shared_attributes = """
    classes_ : ndarray of shape (n_labels,) or (n_classes,)
        The positions of the labels (``[[0, 1]]`` for a single label), or the classes if `y` held
        classes.
    n_features_in_ : int
        The number of features seen in `fit`.
    feature_names_in_ : ndarray of shape (`n_features_in_`,)
        The names of those features, if `X` had names that are all strings.
    """

    # With metadata routing on, groups reach `fit` without a call to `set_fit_request`.
    __metadata_request__fit: ClassVar = {"groups": True}

    def _fit(self, X: Matrix, Y: Array) -> None:
        raise NotImplementedError

    def _fit_in_groups(self, X: Matrix, Y: Array, groups: Array | None) -> None:
        """Override this instead of `_fit` if the fit holds rows out, to tune or to calibrate."""
        self._fit(X, Y)

    def _scores(self, X: Matrix) -> Array:
        raise NotImplementedError

    def _scores_and_labels(self, X: Matrix) -> tuple[Array, Array]:
        scores = self._scores(X)
        return scores, scores > 0

    def _fit_record(self) -> dict[str, Any]:
        """Return what a run should record about this fit. The key "notes" holds a list of Notes."""
        return {}

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_rows, n_features)
            The features.
        y : {array-like, sparse matrix} of shape (n_rows, n_labels) or (n_rows,)
            A 0/1 label matrix, or a vector of classes: two classes make one label, and more make a
            label each.
        groups : array-like of shape (n_rows,), optional
            Each row's patient, recording or the like. A method that tunes or calibrates itself
            holds out whole groups. By default, copies of a row form a group, but not rows that are
            equal by chance. To treat every row on its own, give ``numpy.arange(n_rows)``.

        Returns
        -------
        self
            The fitted estimator.

        Raises
        ------
        InputError
            If a parameter is out of range, a label matrix holds anything but 0 and 1, or a row has
            no group.
        """
        check_params(self)
        names = [name for name in getattr(y, "columns", ()) if isinstance(name, str)]
        with default_settings():
            X, y = validate_data(self, X, y, multi_output=True, **_FEATURES)
            memory.require(np.prod(y.shape, dtype=float), "the label matrix", "keep fewer labels")
            if groups is not None:
                given_codes(groups, X.shape[0])  # refuses bad groups, even if they go unused
                groups = np.ravel(groups)
            self._fit_in_groups(canonical(X), self._encode(dense(y), names), groups)
        return self

    def decision_function(self, X: Any) -> Array:
        """Score each label of each row.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_rows, n_features)
            The features.

        Returns
        -------
        ndarray of shape (n_rows, n_labels)
            Scores that are comparable across labels. Positive is relevant, unless the class says
            otherwise. After a fit to a vector of two classes, the shape is (n_rows,).
        """
        with default_settings():
            scores = self._scores(self._checked(X))
        return scores[:, 0] if self._is_binary() else scores

    def predict(self, X: Any) -> Array:
        """Predict the labels of each row.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_rows, n_features)
            The features.

        Returns
        -------
        ndarray of shape (n_rows, n_labels) or (n_rows,)
            A 0/1 label matrix, or classes after a fit to classes.
        """
        with default_settings():
            scores, labels = self._scores_and_labels(self._checked(X))
        if self._label_dtype is not None:
            return labels.astype(self._label_dtype)
        codes = labels[:, 0].astype(int) if self._is_binary() else scores.argmax(axis=1)
        return self.classes_[codes]

    def _checked(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return canonical(validate_data(self, X, reset=False, **_FEATURES))

    def _is_binary(self) -> bool:
        return self._label_dtype is None and len(self.classes_) == 2

    def _encode(self, y: Array, names: list[str]) -> Array:
        """Return y as a 0/1 label matrix, and remember how to turn predictions back.

        `names` are those of its columns, if it was a data frame.
        """
        if y.ndim == 2 and ((y == 0) | (y == 1)).all():
            self._label_dtype: np.dtype | None = y.dtype
            # cross_val_predict wants an entry per label. A scorer would take the lone entry [0]
            # for the negative class of a binary target, and reverse the scores.
            self.classes_ = np.arange(y.shape[1]) if y.shape[1] > 1 else np.array([[0, 1]])
            return y.astype(np.float64)
        if y.ndim == 2 and y.shape[1] > 1:
            found = y[(y != 0) & (y != 1)].tolist()[0]
            raise InputError(f"a label matrix should hold only 0 and 1, but y holds {found!r}")
        check_classification_targets(y.ravel())
        self._label_dtype = None
        self.classes_, codes = np.unique(y.ravel(), return_inverse=True)
        Y = (codes[:, None] == np.arange(len(self.classes_))).astype(np.float64)
        return Y[:, 1:] if self._is_binary() else Y

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.multi_output = True
        tags.classifier_tags.multi_label = True
        return tags
