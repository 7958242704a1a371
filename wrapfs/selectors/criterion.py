"""What the information criteria share: bins, and the greedy search."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.information import Information
from wrapfs.numerics.linalg import column_ranges
from wrapfs.params import parameters
from wrapfs.selectors.base import LabelSelector, scores_of_order, varying_columns, widened_last
from wrapfs.selectors.bins import Binning, binned

_LEAST_GREEDY = 50  # features that are chosen one by one, however few are asked for


@parameters
class Criterion(LabelSelector):
    """Subclasses write `_score_states`. It is not shown the features that fill only one bin."""

    n_bins: Annotated[int, Field(ge=2, le=100)] = 2
    binning: Binning = "frequency"

    def _score_states(self, states: Matrix, Y: Array) -> Array:
        raise NotImplementedError

    def _score(self, X: Matrix, y: Array) -> Array:
        states = binned(X, self.n_bins, self.binning)
        varies = column_ranges(states) > 0
        return widened_last(self._score_states(varying_columns(states, varies), y), varies)

    def _fit_record(self) -> dict[str, Any]:
        return {"n_bins": int(self.n_bins), "binning": self.binning}

    def _greedy(self, merit: Array, cost: Callable[[int], Array]) -> Array:
        """Scores for the search that maximises merit - sum_s cost(s), over the chosen s."""
        n_steps = max(self.n_features_to_select, _LEAST_GREEDY)
        return greedy_scores(merit, cost, n_steps)


def relevance(information: Information) -> Array:
    """R = sum_l I(f; l)"""
    return information.with_labels.sum(axis=0)


def greedy_scores(
    merit: Array, cost: Callable[[int], Array], n_steps: int, *, mean: bool = False
) -> Array:
    """Take the best feature by merit less the sum, or the mean, of the chosen features' costs.

    After `n_steps`, the rest follow in the order of that criterion.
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
