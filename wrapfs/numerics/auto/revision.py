"""One logistic model for all labels, which revises each one's log-odds by those around it."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from wrapfs.arrays import Array

_PENALTY = 10.0
_CELLS = 300_000  # about the most absent labels that the model is fitted to


class Revision:
    """The revised log-odds are z + sum_t w_t term_t, and the penalty draws w towards no change.

    The terms are a label's own log-odds z, those of its least likely parent and its likeliest
    child, the number of labels that the row is expected to have, the label's frequency, and the
    probabilities that other models give it.
    """

    def __init__(
        self,
        log_odds: Array,
        opinions: list[Array],
        Y: Array,
        *,
        frequencies: Array,
        edges: Array,
        row_weights: Array,
    ) -> None:
        """Fit to out-of-sample `log_odds` and to other models' probabilities, the `opinions`."""
        self._prior = logit(frequencies).astype(np.float32)
        self._edges = edges
        # Absent labels are sampled, the likely ones more often, and weighted to make up for it.
        interest = expit(log_odds) + np.float32(frequencies.mean())
        chances = np.where(Y, 1, np.minimum(interest * (_CELLS / interest.sum()), 1))
        cells = np.nonzero(np.random.default_rng(0).random(Y.shape, np.float32) < chances)
        terms = [np.broadcast_to(term, Y.shape)[cells] for term in self._terms(log_odds, opinions)]
        weights = row_weights[cells[0]] / chances[cells]
        self._weights = _fit(np.array(terms, dtype=float), log_odds[cells], Y[cells], weights)

    def __call__(self, log_odds: Array, opinions: list[Array]) -> Array:
        revised = log_odds.astype(float)
        for weight, term in zip(self._weights, self._terms(log_odds, opinions), strict=True):
            revised += weight * term
        return revised

    def _terms(self, log_odds: Array, opinions: list[Array]) -> Iterator[Array]:
        probabilities = expit(log_odds)
        parents, children = self._edges.T
        yield np.ones(1)
        yield log_odds
        yield self._prior
        yield _among_relatives(np.minimum, log_odds, children, parents) - log_odds
        yield _among_relatives(np.maximum, log_odds, parents, children) - log_odds
        yield np.log(probabilities.sum(axis=1, keepdims=True) + 0.01)
        for opinion in opinions:
            yield 10 * (opinion - probabilities)  # on about the scale of the other terms


def _among_relatives(extreme: np.ufunc, values: Array, labels: Array, relatives: Array) -> Array:
    """Return the extreme value among each label's relatives, or its own value if it has none."""
    by_label = np.ascontiguousarray(values.T)
    found = by_label.copy()
    found[labels] = by_label[relatives]
    for label, relative in zip(labels, relatives, strict=True):
        extreme(found[label], by_label[relative], out=found[label])
    return found.T


def _fit(terms: Array, offsets: Array, y: Array, weights: Array) -> Array:
    """Return the w that minimises the weighted log loss of offsets + w'terms, and its penalty."""

    def cost(w: Array) -> tuple[float, Array]:
        z = offsets + w @ terms
        loss = weights @ (np.logaddexp(0, z) - y * z)
        return loss + _PENALTY / 2 * w @ w, terms @ (weights * (expit(z) - y)) + _PENALTY * w

    def hessian(w: Array) -> Array:
        p = expit(offsets + w @ terms)
        return (terms * (weights * p * (1 - p))) @ terms.T + _PENALTY * np.eye(len(w))

    start = np.zeros(len(terms))
    return minimize(cost, start, jac=True, hess=hessian, method="trust-exact", tol=0.01).x
