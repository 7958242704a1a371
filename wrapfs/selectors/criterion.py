"""What the information criteria share: bins, and the greedy search."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.information import Information
from wrapfs.numerics.linalg import column_ranges
from wrapfs.params import parameters
from wrapfs.selectors.base import (
    MIN_GREEDY_STEPS,
    LabelSelector,
    scores_of_order,
    varying_columns,
    with_unscored_last,
)
from wrapfs.selectors.bins import Binning, binned


@parameters
class Criterion(LabelSelector):
    """The base class of the information criteria. A subclass writes `_score_states`."""

    n_bins: Annotated[int, Field(ge=2, le=100)] = 2
    binning: Binning = "frequency"

    def _score_states(self, states: Matrix, Y: Array) -> Array:
        """Score binned features. Features that fill only one bin have been left out."""
        raise NotImplementedError

    def _score_labels(self, X: Matrix, Y: Array) -> Array:
        states = binned(X, self.n_bins, self.binning)
        varies = column_ranges(states) > 0
        scores = self._score_states(varying_columns(states, varies), Y)
        return with_unscored_last(scores, varies)

    def _fit_record(self) -> dict[str, Any]:
        return {"n_bins": int(self.n_bins), "binning": self.binning}

    def _greedy(self, merit: Array, cost: Callable[[int], Array]) -> Array:
        """Score by a greedy search that maximises merit - sum_s cost(s), over the chosen s."""
        n_steps = max(self.n_features_to_select, MIN_GREEDY_STEPS)
        return greedy_scores(merit, cost, n_steps)


def relevance(information: Information) -> Array:
    """Return R = sum_l I(f; l) for each feature f."""
    return information.with_labels.sum(axis=0)


def greedy_scores(
    merit: Array, cost: Callable[[int], Array], n_steps: int, *, mean: bool = False
) -> Array:
    """Choose features one at a time, and return scores that fall in the order of choice.

    Each step maximises the merit minus the sum, or the mean, of the chosen features' costs. After
    `n_steps`, the remaining features follow in the order of that criterion.
    """
    n_features = len(merit)
    total_cost = np.zeros(n_features)
    criterion = merit.round(12)  # so that ties are exact
    chosen: list[int] = []
    while len(chosen) < min(n_steps, n_features):
        chosen.append(int(criterion.argmax()))
        total_cost += cost(chosen[-1])
        divisor = len(chosen) if mean else 1
        criterion = (merit - total_cost / divisor).round(12)
        criterion[chosen] = -np.inf
    rest = np.argsort(-criterion, kind="stable")[: n_features - len(chosen)]
    return scores_of_order(np.concatenate([chosen, rest]))
