"""Any scikit-learn classifier, made to behave like the multi-label classifiers here."""

import warnings
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import DataConversionWarning
from sklearn.multioutput import MultiOutputClassifier

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import CUT, MultiLabelClassifier
from wrapfs.isolation import call, call_fit
from wrapfs.notes import Note
from wrapfs.numerics.linalg import dense
from wrapfs.params import hierarchy_parameters, parameters, tags_of


@parameters
class Foreign(MultiLabelClassifier):
    """An adapter for any scikit-learn classifier or regressor.

    Scores come from `predict_proba`, else `decision_function`, else `predict`. The estimator sees
    only the labels that vary, unless it has a hierarchy of them.
    If it refuses a label matrix, and does not claim to take one, it is
    fitted once per label.
    """

    estimator: Any

    def _fit_in_groups(self, X: Matrix, Y: Array, groups: Array | None) -> None:
        tags = tags_of(self.estimator)
        self._takes_sparse = tags.input_tags.sparse
        self._regresses = bool(tags.regressor_tags)
        self._first_row = Y[0] == 1  # it has the value of each constant label
        self._models = []
        varying = np.flatnonzero(np.ptp(Y, axis=0))
        params = self.estimator.get_params()
        if any(params[name] is not None for name in hierarchy_parameters(self.estimator)):
            varying = np.arange(Y.shape[1])  # its columns must be the hierarchy's nodes
        if not len(varying):
            return
        X = self._features(X)
        Y = Y.astype(int)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", DataConversionWarning)  # about a single column
                self._models = [(varying, self._fitted(X, Y[:, varying], groups))]
        except (TypeError, ValueError) as refusal:
            if tags.target_tags.multi_output and len(varying) > 1:
                raise
            try:
                self._models = [(np.array([j]), self._fitted(X, Y[:, j], groups)) for j in varying]
            except Exception:
                raise refusal from None
            message = "the classifier takes no label matrix, so it was fitted once per label"
            warnings.warn(Note("fitted-per-label", message), stacklevel=2)
        if self._models[0][1] is None:
            raise TypeError(f"{type(self.estimator).__name__}.fit should return self")

    def _fitted(self, X: Matrix, y: Array, groups: Array | None) -> Any:
        return call_fit(clone(self.estimator), X, y, groups)

    def whole_model(self) -> Any:
        """Return the fitted estimator, or None unless a single one serves all the labels."""
        return self._models[0][1] if len(self._models) == 1 else None

    def _features(self, X: Matrix) -> Matrix:
        return X if self._takes_sparse else dense(X)

    def _scores_and_labels(self, X: Matrix) -> tuple[Array, Array]:
        X = self._features(X)
        labels = np.tile(self._first_row, (X.shape[0], 1))
        scores = np.where(labels, np.inf, -np.inf)
        for columns, model in self._models:
            shape = X.shape[0], len(columns)
            predicted = _per_label(call(model, "predict", X), shape, "predict")
            if not self._regresses and not np.isin(predicted, (0, 1)).all():
                raise ValueError("predict should return only 0 and 1, unless it is a regressor's")
            labels[:, columns] = predicted > CUT
            scores[:, columns] = predicted
            if found := _score_output(model, X):
                method, output = found
                scores[:, columns] = _per_label(output, shape, method)
            elif not self._regresses:
                message = "gives no scores, so its 0/1 predictions are ranked"
                warnings.warn(Note("no-scores", message), stacklevel=2)
        varying = [column for columns, _ in self._models for column in columns]
        _warn_if_flat(scores[:, varying])
        return scores, labels

    def _scores(self, X: Matrix) -> Array:
        return self._scores_and_labels(X)[0]


def _warn_if_flat(scores: Array) -> None:
    if scores.size and np.isinf(scores).all():
        message = "every score is infinite, so the rankings mean little"
        warnings.warn(Note("infinite-scores", message), stacklevel=3)
    elif scores.size > 1 and (scores == scores.flat[0]).all():
        message = "every score is the same, so the rankings mean nothing"
        warnings.warn(Note("constant-scores", message), stacklevel=3)


def _score_output(model: Any, X: Matrix) -> tuple[str, Any] | None:
    """Return the name and output of the model's scoring method, or None if it has none."""
    for method in ("predict_proba", "decision_function"):
        if hasattr(model, method):
            return method, call(model, method, X)
    parts = model.estimators_ if isinstance(model, MultiOutputClassifier) else []
    # MultiOutputClassifier does not offer the decision_function of its estimators.
    if parts and hasattr(parts[0], "decision_function"):
        columns = [call(part, "decision_function", X) for part in parts]
        return "decision_function", np.column_stack(columns)
    return None


def _per_label(output: Any, shape: tuple[int, int], method: str) -> Array:
    """Convert any of the layouts that classifiers return to one column per label."""
    n, n_labels = shape
    is_list_of_matrices = isinstance(output, list | tuple) and np.ndim(output[0]) == 2
    values = dense(output).astype(float)
    if values.shape == (n_labels, n, 2) and (is_list_of_matrices or n != n_labels):
        return values[:, :, 1].T
    if values.shape == (n, n_labels, 2) and n != n_labels:
        return values[:, :, 1]
    if n_labels == 1 and values.shape in ((n,), (n, 2)):
        return values.reshape(n, -1)[:, -1:]
    if values.shape != shape:
        raise ValueError(f"{method} returned shape {values.shape} for {n} rows, {n_labels} labels")
    return values
