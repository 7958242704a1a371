"""`predict_proba`, for the classifiers whose scores stand for probabilities."""

from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.utils.metaestimators import available_if

from wrapfs.arrays import Array
from wrapfs.classifiers.base import MultiLabelClassifier
from wrapfs.isolation import default_settings


class Calibrated(MultiLabelClassifier):
    """A classifier whose scores are log-odds, unless it overrides `_probabilities`."""

    def _is_calibrated(self) -> bool:
        return getattr(self, "calibrate", True)

    def _probabilities(self, scores: Array) -> Array:
        return expit(scores)

    @available_if(lambda self: self._is_calibrated())
    def predict_proba(self, X: Any) -> Array:
        """Estimate each label's probability, which rises with `decision_function`.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_rows, n_features)
            The features.

        Returns
        -------
        ndarray of shape (n_rows, n_labels) or (n_rows, n_classes)
            The probabilities. After a fit to a vector of classes, each row sums to one.
        """
        with default_settings():
            probabilities = self._probabilities(self.decision_function(X))
            if self._label_dtype is not None:
                return probabilities
            if self._is_binary():
                return np.column_stack([1 - probabilities, probabilities])
            probabilities = np.maximum(probabilities, np.finfo(float).tiny)
            return probabilities / probabilities.sum(axis=1, keepdims=True)
