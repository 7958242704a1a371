"""Kernel ridge, a forest and two kinds of neighbours, combined by their left-out predictions."""

from typing import NamedTuple

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics import kernel_ridge
from wrapfs.numerics.auto.calibration import (
    SampledCalibration,
    label_frequencies,
    mean_shifts,
    spread_out,
)
from wrapfs.numerics.auto.coupling import Coupling
from wrapfs.numerics.auto.labels import LEADING
from wrapfs.numerics.auto.revision import Revision
from wrapfs.numerics.auto.votes import Votes
from wrapfs.numerics.groups import Groups
from wrapfs.numerics.kernel_ridge import Kernel, LeftOut, Solution
from wrapfs.numerics.kernels import row_blocks
from wrapfs.numerics.linalg import squared_norms
from wrapfs.numerics.trees.forest import Forest

_MAX_LEFT_OUT_ROWS = 8000
_MAX_LEFT_OUT_SCORES = 8_000_000
_MAX_TREES = 300
_MIN_TREES = 50
_ROWS_IN_ALL_TREES = 750_000
_ARRAYS = 8  # a block of rows is this many times smaller than usual, as it needs many arrays


class Predictions(NamedTuple):
    """What each model says of some rows, in single precision."""

    ridge: Array
    smoother: Array
    smoothest: Array
    forest: Array
    near_in_kernel: Array
    near_in_scores: Array


class Stack:
    """The log-odds of labels that all vary, and that come in order of falling variance."""

    def __init__(self, kernel: Kernel, penalty: float, n_landmarks: int | None, seed: int) -> None:
        self._kernel = kernel
        self._penalties = (penalty, 4 * max(penalty, 0.125), 30 * max(penalty, 0.5))
        self._n_landmarks = n_landmarks
        self._seed = seed

    def fit(
        self, X: Matrix, Y: Array, groups: Groups, label_weights: Array, edges: Array
    ) -> tuple[Array, Array]:
        """Fit to rows in random order. Return the rows that were left out, and their log-odds."""
        n_rows, n_labels = Y.shape
        n_left_out = min(n_rows, _MAX_LEFT_OUT_ROWS, max(_MAX_LEFT_OUT_SCORES // n_labels, 1))
        out = LeftOut.among(groups, n_left_out)
        self._means = Y.mean(axis=0).astype(np.float32)
        said = self._fit_models(X, Y, groups, label_weights, out)
        frequencies = label_frequencies(Y)
        self._coupling = Coupling(Y, frequencies, LEADING)
        Y = Y[out.rows]
        evidence = self._evidence(said, self._coupling.left_out(said.ridge, Y, out.groups))
        self._calibration = SampledCalibration()
        log_odds = self._calibration.fit(said.ridge, evidence, Y, frequencies, out.groups.weights)
        del evidence
        opinions = [said.forest, said.near_in_scores]
        self._revision = Revision(
            log_odds,
            opinions,
            Y,
            frequencies=frequencies,
            edges=edges,
            row_weights=out.groups.weights,
        )
        return out.rows, self._revision(log_odds, opinions)

    def _fit_models(
        self, X: Matrix, Y: Array, groups: Groups, label_weights: Array, out: LeftOut
    ) -> Predictions:
        """Fit each model, and return its predictions for the left-out rows."""
        shifts = mean_shifts(Y, out).astype(np.float32)
        left_out_Y = Y[out.rows].astype(np.float32)
        own_groups = groups.codes[out.rows]

        problem = kernel_ridge.pose(self._kernel, X, Y, self._n_landmarks, out)
        self._solutions = [_in_single(problem.solve(penalty)) for penalty in self._penalties]
        ridge, smoother, smoothest = (
            left_out_Y - each.residuals + shifts for each in self._solutions
        )
        # The fitted model has no use for the residuals, which are large.
        self._solutions = [each._replace(residuals=np.empty(0)) for each in self._solutions]

        rows = kernel_ridge.model_rows(len(Y), self._n_landmarks, out)
        self._by_kernel = Votes(Y[rows], problem.diagonal, groups.codes[rows], k=30)
        near_in_kernel = np.vstack(
            [self._by_kernel(K, own_groups[block]) for block, K in problem.left_out_kernel()]
        )
        del problem

        self._positions = self._position(smoother)
        norms = squared_norms(self._positions)
        self._by_scores = Votes(left_out_Y, norms, own_groups, k=100, offset=4)
        near_in_scores = np.vstack(
            [
                self._by_scores(self._positions[block] @ self._positions.T, own_groups[block])
                for block in row_blocks(len(norms), len(norms))
            ]
        )

        n_trees = min(max(_ROWS_IN_ALL_TREES // len(Y), _MIN_TREES), _MAX_TREES)
        self._forest = Forest(
            X,
            Y,
            label_weights,
            groups.codes,
            n_trees=n_trees,
            least_rows=5,
            seed=self._seed,
            n_guiding=LEADING,
        )
        forest = self._forest.left_out(X, out.rows).astype(np.float32)
        return Predictions(
            ridge,
            smoother,
            smoothest,
            forest + shifts,
            near_in_kernel + shifts,
            near_in_scores + shifts,
        )

    def __call__(self, X: Matrix) -> Array:
        width = max(
            self._solutions[0].rows.shape[0], len(self._positions), _ARRAYS * len(self._means)
        )
        return np.vstack([self._log_odds(X[block]) for block in row_blocks(X.shape[0], width)])

    def _log_odds(self, X: Matrix) -> Array:
        K = self._kernel(X, self._solutions[0].rows)
        ridge, smoother, smoothest = (
            (K @ each.coef + each.intercept).astype(np.float32) for each in self._solutions
        )
        said = Predictions(
            ridge,
            smoother,
            smoothest,
            self._forest(X).astype(np.float32),
            self._by_kernel(K),
            self._by_scores(self._position(smoother).astype(float) @ self._positions.T),
        )
        log_odds = self._calibration(said.ridge, self._evidence(said, self._coupling(said.ridge)))
        return self._revision(log_odds, [said.forest, said.near_in_scores])

    def _position(self, scores: Array) -> Array:
        """Return the rows' places in the space of the leading labels' scores."""
        return scores[:, :LEADING] - self._means[:LEADING]

    def _evidence(self, said: Predictions, from_other_labels: Array) -> list[Array]:
        """Return the inputs of the calibration other than a label's own score."""
        own = spread_out(said.ridge)
        distance_from_prior = np.linalg.norm(said.ridge - self._means, axis=1, keepdims=True)
        return [
            spread_out(said.smoother) - own,
            spread_out(said.smoothest) - own,
            spread_out(said.forest) - own,
            said.near_in_kernel,
            said.near_in_scores,
            from_other_labels.astype(np.float32),
            np.log(distance_from_prior + 0.01),
        ]


def _in_single(solution: Solution) -> Solution:
    """Return the solution with its residuals in single precision."""
    return solution._replace(residuals=solution.residuals.astype(np.float32))
