"""LLSF."""

import warnings
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import CUT, MultiLabelClassifier
from wrapfs.notes import Note
from wrapfs.numerics.linalg import dense, offsets, scaled
from wrapfs.numerics.llsf import Problem, solve
from wrapfs.numerics.units import unit_factors
from wrapfs.params import Count, NonNegative, parameters

_STOPPED = Note(
    "diverging", "stopped before diverging: the loss fell below zero; a lower alpha avoids that"
)


@parameters
class LLSF(MultiLabelClassifier):
    """Sparse linear models, which share features where their labels correlate.

    With the rows of X scaled to unit length, and R one minus the cosine of two label columns, it
    minimises::

        1/2 |XW - Y|^2 + alpha/2 tr(R W'W) + beta |W|_1

    R is indefinite, so the objective may have no minimum. A fit stops once the first two terms sum
    to less than zero, before the weights diverge. Scores are ``XW - 0.5``.

    Parameters
    ----------
    alpha : float, default 2**-5
        How strongly labels that seldom occur together are kept from similar weights.
    beta : float, default 2**-3
        The L1 penalty on the weights.
    max_rounds : int, default 100
        The most proximal gradient steps. This limit is part of the method.

    Attributes
    ----------
    coef_ : ndarray of shape (n_labels, n_features)
        W'. On rows of unit length, the scores are ``X @ coef_.T - 0.5``.
    weights_ : ndarray of shape (n_features, n_labels)
        W. A label's specific features are the non-zero entries of its column.

    References
    ----------
    Huang, Li, Huang and Wu, "Learning label specific features for multi-label classification", ICDM
    2015.

    Examples
    --------
    >>> from sklearn.preprocessing import minmax_scale
    >>> from wrapfs import LLSF, load_dataset
    >>> emotions = load_dataset("emotions")
    >>> X = minmax_scale(emotions.X)
    >>> model = LLSF().fit(X, emotions.y)
    >>> model.weights_.shape
    (72, 6)
    """

    alpha: NonNegative = 2**-5
    beta: NonNegative = 2**-3
    max_rounds: Count = 100

    def _fit(self, X: Matrix, Y: Array) -> None:
        problem = _pose(X, Y)
        self.weights_, self._diverging = solve(problem, self.alpha, self.beta, self.max_rounds)
        self.coef_ = self.weights_.T

    def _scores(self, X: Matrix) -> Array:
        return _unit_rows(X) @ self.weights_ - CUT

    def _fit_record(self) -> dict[str, Any]:
        return {"notes": [_STOPPED]} if self._diverging else {}

    def _screen_grid(
        self, X: Matrix, Y: Array, held_out: Matrix, candidates: Sequence[dict[str, Any]]
    ) -> Iterator[tuple[int, Array]]:
        """Yield each candidate's position and held-out scores.

        All the fits share one starting point, and run in single precision.
        """
        problem = _pose(X, Y).in_single()
        held_out = _unit_rows(held_out)
        for position, candidate in enumerate(candidates):
            model = copy(self).set_params(**candidate)
            W, _ = solve(problem, model.alpha, model.beta, model.max_rounds)
            yield position, held_out @ W - CUT


def _pose(X: Matrix, Y: Array) -> Problem:
    far = np.flatnonzero(offsets(X))
    if far.size:
        message = f"feature {far[0]} is so far from zero that rows of unit length barely differ"
        warnings.warn(Note("far-from-zero", f"{message}; scale the features"), stacklevel=4)
    return Problem.of(_unit_rows(X), Y)


def _unit_rows(X: Matrix) -> Matrix:
    """Scale each row to unit length."""
    # Tiny rows are enlarged first, since `normalize` treats a dense row below 1e-15 as zero.
    largest = dense(abs(X).max(axis=1)).ravel()
    return normalize(scaled(X, rows=unit_factors(largest)))
