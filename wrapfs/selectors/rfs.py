"""Robust feature selection."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.errors import InputError
from wrapfs.notes import Note
from wrapfs.numerics.cholesky import ridge_solve
from wrapfs.numerics.compiled import compiled
from wrapfs.numerics.linalg import for_products, inner_products, scaled
from wrapfs.params import Count, NonNegative, Positive, parameters
from wrapfs.selectors.base import Selector, one_hot, significant

_MIN_RESIDUAL = 1e-8
_MIN_NORM = 1e-70  # products of smaller numbers underflow, which is slow
_PLAIN_ROUNDS = 4  # the first rounds have no momentum, because the norms have no trend yet
_MAX_MOMENTUM = 0.9


@parameters
class RFS(Selector):
    """Score features by their weights in a robust regression that is sparse in the features.

    Minimises ``|XW - Y|_2,1 + gamma |W|_2,1`` by reweighted least squares, where ``|A|_2,1`` is the
    sum of the norms of A's rows, and Y has a 0/1 column per class, or is a label matrix. There is
    no intercept, and the weights depend on the features' units. Momentum on the reweighting saves
    most of the rounds.

    Parameters
    ----------
    n_features_to_select : int, default=10
        How many of the best features `transform` keeps.
    gamma : float, default=1.0
        The weight of the penalty. A larger one drives more rows of W towards zero.
    tol : float, default=1e-7
        Stop when a round lowers the objective by less than this share of it. With 0 there is no
        momentum, so that the rounds are those of Nie et al.
    max_rounds : int, default=300
        Stop after this many rounds in any case, with a `ConvergenceWarning`.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The norm of each row of `weights_`.
    weights_ : ndarray of shape (n_features, n_classes) or (n_features, n_labels)
        W, with the classes in sorted order. A constant feature has zero weight.
    objective_history_ : ndarray of shape (n_rounds + 1,)
        The objective at zero weights, then after each round. A round that momentum made worse is
        undone, and repeats the last value.

    References
    ----------
    F. Nie, H. Huang, X. Cai and C. Ding, "Efficient and Robust Feature Selection via Joint
    l2,1-Norms Minimization", NIPS, 2010.

    Examples
    --------
    The last two features mark the classes, and reproduce Y without the first.

    >>> from wrapfs import RFS
    >>> X = [[1, 1, 0], [-1, 1, 0], [1, 0, 2], [-1, 0, 2]]
    >>> RFS().fit(X, ["a", "a", "b", "b"]).scores_.round(2)
    array([0. , 1. , 0.5])
    """

    _takes_labels = True

    gamma: Positive = 1.0
    tol: NonNegative = 1e-7
    max_rounds: Count = 300

    def _score(self, X: Matrix, y: Array) -> Array:
        return self._keep_weights(self._regress(X, one_hot(y)))

    def _score_labels(self, X: Matrix, Y: Array) -> Array:
        return self._keep_weights(self._regress(X, Y))

    def _keep_weights(self, W: Array) -> Array:
        """Set `weights_`, and return the norms of W's rows as the scores."""
        self.weights_ = self._for_all_columns(W)
        return significant(np.linalg.norm(W, axis=1))

    def _regress(self, X: Matrix, Y: Array) -> Array:
        """Minimise the objective by reweighted least squares, and return W."""
        X = for_products(X)
        history = [np.linalg.norm(Y, axis=1).sum()]
        n = X.shape[0]
        # The n residual norms r, then the weight norms d
        floors = np.repeat([_MIN_RESIDUAL, _MIN_NORM], X.shape)
        norms = np.ones(len(floors))
        earlier_norms = norms
        streak = -_PLAIN_ROUNDS  # rounds since momentum started; negative while it is off
        for round_number in range(1, self.max_rounds + 1):
            # Each norm changes by a nearly constant factor from round to round, so momentum
            # extrapolates that factor, on Nesterov's schedule.
            has_momentum = self.tol > 0 and streak >= 0
            momentum = min((streak + 1) / (streak + 4), _MAX_MOMENTUM) if has_momentum else 0
            ahead = np.maximum(norms * (norms / earlier_norms) ** momentum, floors)
            candidate, is_accurate = _reweighted_step(X, Y, ahead[:n], ahead[n:], self.gamma)
            # r_i = |x_i W - y_i|
            residual_norms = np.linalg.norm(X @ candidate - Y, axis=1)
            # d_j = |w_j|
            weight_norms = np.linalg.norm(candidate, axis=1)
            # |XW - Y|_2,1 + gamma |W|_2,1 = sum_i r_i + gamma sum_j d_j
            objective = residual_norms.sum() + self.gamma * weight_norms.sum()
            if has_momentum and objective > history[-1]:
                history.append(history[-1])
                streak = -1
                continue
            W = candidate
            history.append(objective)
            streak += 1
            earlier_norms = norms
            norms = np.maximum(np.concatenate([residual_norms, weight_norms]), floors)
            # The first round is plain ridge regression: it shows how well X itself is conditioned,
            # and it alone may raise the objective.
            if round_number == 1 and not is_accurate:
                raise InputError(
                    "RFS cannot rank features with values or offsets this large, as rounding "
                    "errors would decide; standardise them, as with 'scaling: standard'"
                )
            is_settled = history[-2] - objective < self.tol * objective
            if round_number > 1 and (is_settled or objective == 0):
                break
        else:
            message = f"not converged: RFS stopped at max_rounds={self.max_rounds}"
            warnings.warn(Note("not-converged", message), ConvergenceWarning, stacklevel=4)
        self.objective_history_ = np.array(history)
        return W

    def _fit_record(self) -> dict[str, Any]:
        return {"rounds": len(self.objective_history_) - 1}


def _reweighted_step(
    X: Matrix, Y: Array, residual_norms: Array, weight_norms: Array, gamma: float
) -> tuple[Array, bool]:
    """Minimise sum_i |x_i W - y_i|^2 / r_i + gamma sum_j |w_j|^2 / d_j, for the last norms r, d.

    With the weights folded into X this is ridge regression, solved on the smaller of its sides.
    Returns W, and whether that solve was accurate.
    """
    # R = diag(r)^(-1/2)
    row_scale = residual_norms**-0.5
    # S = diag(d)^(1/2)
    feature_scale = np.sqrt(weight_norms)[:, None]
    # A = RX, B = RY
    A = scaled(X, rows=row_scale)
    B = row_scale[:, None] * Y
    if X.shape[1] < X.shape[0]:
        # W = S (S A'A S + gamma I)^-1 S A'B
        gram = _lower_products(A.T)
        gram *= feature_scale
        gram *= feature_scale.T
        solution, is_accurate = ridge_solve(gram, gamma, feature_scale * (A.T @ B))
        return feature_scale * solution, is_accurate
    # W = S (AS)' (AS (AS)' + gamma I)^-1 B
    AS = scaled(A, columns=feature_scale[:, 0])
    solution, is_accurate = ridge_solve(_lower_products(AS), gamma, B)
    return feature_scale * (AS.T @ solution), is_accurate


def _lower_products(A: Matrix) -> Array:
    """Return A A'. For a sparse A, only the lower triangle is filled in."""
    if not sparse.issparse(A):
        return inner_products(A)
    n = A.shape[0]
    memory.require(n * n, f"a matrix of {n:,} by {n:,} products")
    by_row = A.tocsr()
    by_column = by_row.tocsc()  # which sorts each column's rows
    row_arrays = (by_row.indptr, by_row.indices, by_row.data)
    column_arrays = (by_column.indptr, by_column.indices, by_column.data)
    products = np.zeros((n, n))
    _add_lower_products(products, *row_arrays, *column_arrays)
    return products


@compiled()
def _add_lower_products(
    products: Array,
    row_start: Array,
    columns: Array,
    row_values: Array,
    column_start: Array,
    rows: Array,
    column_values: Array,
) -> None:
    """Add the lower triangle of A A' to `products`, given A in both CSR and CSC form.

    SciPy would compute both triangles, and store them sparse although few entries are zero.
    """
    end = column_start[:-1].copy()  # where each column's entries end, within the rows so far
    for i in range(len(products)):
        line = products[i]
        for p in range(row_start[i], row_start[i + 1]):
            column = columns[p]
            value = row_values[p]
            end[column] += 1
            for q in range(np.uint64(column_start[column]), np.uint64(end[column])):
                line[np.uint64(rows[q])] += value * column_values[q]
