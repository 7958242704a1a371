"""What linear and kernel WRAP share: everything but where the features come from."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from typing import Any, Self

import numpy as np
from sklearn.utils import Tags, check_random_state

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import CUT, MultiLabelClassifier
from wrapfs.numerics.wrap import solver as wrap_solver
from wrapfs.params import Count, Fraction, NonNegative, Seed, parameters

SCREENING_ROUNDS = 5
"""Rounds per fit in a grid search. Held-out scores settle long before the objective does."""

_PENALTIES = ("lambda1", "lambda2", "lambda3")


@parameters
class BaseWRAP(MultiLabelClassifier):
    lambda1: NonNegative = 1.0
    lambda2: NonNegative = 1.0
    lambda3: NonNegative = 0.1
    alpha: Fraction = 0.9
    max_rounds: Count = 50
    tol: NonNegative = 1e-4
    random_state: Seed = 0

    def _n_dimensions(self, n_features: int, n_labels: int) -> int:
        # d = floor(alpha min(m, l))
        # The small term keeps a product such as 0.29 * 100 from being rounded down to 28.
        return max(1, int(self.alpha * min(n_features, n_labels) + 1e-9))

    def _solve(
        self,
        v_step: wrap_solver.VStep,
        n_features: int,
        Y: Array,
        models: Sequence[Self],
        max_rounds: int,
    ) -> Iterator[wrap_solver.Solution]:
        """Solve for each of `models`, which differ from this one in their penalties at most."""
        rng = check_random_state(self.random_state)
        n_labels = Y.shape[1]
        start = wrap_solver.random_start(self._n_dimensions(n_features, n_labels), n_labels, rng)
        penalties = np.array(
            [[getattr(model, name) for name in _PENALTIES] for model in models], dtype=float
        )
        targets = wrap_solver.Targets.of(Y)
        return wrap_solver.solve(v_step, targets, start, penalties, max_rounds, self.tol)

    def _keep(self, solution: wrap_solver.Solution, V: Matrix, mean: Array, Y: Array) -> None:
        """Set the fitted attributes. V acts on the inputs, whose column means are `mean`."""
        self.embedding_ = V
        self.weights_ = solution.U
        self._coef = V @ (solution.U * _varies(Y))
        # Eqs. 15 and 24: b = mean(Y - XVU)
        self.intercept_ = Y.mean(axis=0) - mean @ self._coef
        self.label_features_ = [np.flatnonzero(column) for column in solution.U.T]
        self.objective_history_ = solution.objective
        self.n_rounds_ = len(solution.objective) - 1
        self.converged_ = solution.converged

    def _fit_record(self) -> dict[str, Any]:
        return {
            "rounds": self.n_rounds_,
            "ended": "converged" if self.converged_ else "round limit",
            "zero_weights": round(float(np.mean(self.weights_ == 0)), 4),
        }

    def _batches(self, candidates: Sequence[dict[str, Any]]) -> list[dict[int, Self]]:
        """Group the candidates that differ only in their penalties, as models keyed by position."""
        batches: dict[str, dict[int, Self]] = {}
        for position, candidate in enumerate(candidates):
            others = {name: value for name, value in candidate.items() if name not in _PENALTIES}
            batch = batches.setdefault(repr(others), {})
            batch[position] = deepcopy(self).set_params(**candidate)
        return list(batches.values())

    @staticmethod
    def _screen(
        batch: dict[int, Any],
        v_step: wrap_solver.VStep,
        n_features: int,
        Y: Array,
        embed: Callable[[Any], Array],
    ) -> Iterator[tuple[int, Array]]:
        """Yield each model's position and its held-out scores after a short fit.

        `embed` takes V, and returns the centred held-out rows times V.
        """
        models = list(batch.values())
        rounds = min(models[0].max_rounds, SCREENING_ROUNDS)
        solutions = models[0]._solve(v_step, n_features, Y, models, rounds)
        offset = Y.mean(axis=0) - CUT
        varies = _varies(Y)
        for position, solution in zip(batch, solutions, strict=True):
            # Eqs. 1 and 15: g(x) = (x - mean(X)) VU + mean(Y)
            yield position, embed(solution.V) @ (solution.U * varies) + offset

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # two features are embedded in one dimension
        return tags


def _varies(Y: Array) -> Array:
    """Return 0 for each constant label and 1 for the others.

    A column of U cannot be zero, so it is multiplied by this to predict a constant label exactly.
    """
    return np.ptp(Y, axis=0)
