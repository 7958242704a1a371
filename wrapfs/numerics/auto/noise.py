"""Labels that are lost or added at random, and how to estimate the rates from the labels alone.

A label that is true with probability p is then given with probability low + (high - low) p. False
labels raise the floor, and missing ones lower the ceiling.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from wrapfs.arrays import Array

_MAX_RATE = 0.98
_TINY = 1e-12
_LOWEST_SHARE = 0.15  # of all the entries: those that give the first guess at the floor
_HIGHEST_SHARE = 0.1  # of the true labels: those that give the first guess at the ceiling
_FEWEST_HIGHEST = 30
_SLOPES = (0.5, 20)
# Few rows tell a steep curve under a low ceiling from a flat one under none. Two weak priors then
# decide, for a slope of 1 and for no missing labels.
_SLOPE_PRIOR = 2.0
_CEILING_PRIOR = 2.0


class Noise(NamedTuple):
    """The chance that a label is given if it is false (`low`), and if it is true (`high`)."""

    low: float = 0.0
    high: float = 1.0

    @classmethod
    def at_extremes(cls, log_odds: Array, Y: Array) -> Self:
        """Guess the rates from how often the least and the most likely labels are given."""
        given = Y.ravel()[np.argsort(log_odds, axis=None, kind="stable")]
        low = min(given[: max(int(_LOWEST_SHARE * Y.size), 1)].mean(), _MAX_RATE)
        n_highest = max(int(_HIGHEST_SHARE * (given.sum() - low * Y.size)), _FEWEST_HIGHEST)
        high = given[-n_highest:].mean()
        return cls(low, high) if high > low else cls()

    def true(self, given: Array) -> Array:
        """Return the chance that a label is true, from the chance that it is given."""
        return np.clip((given - self.low) / (self.high - self.low), 0.001, 0.999)

    def given(self, p: Array) -> Array:
        """Return the chance that a label is given, from the chance that it is true."""
        return np.clip(self.low + (self.high - self.low) * p, _TINY, 1 - _TINY)

    def posterior(self, p: Array, Y: Array) -> Array:
        """Return the chance that each label is true, once it is known whether it was given."""
        given = self.given(p)
        return p * np.where(Y, self.high / given, (1 - self.high) / (1 - given))

    def losses(self, p: Array, Y: Array) -> Array:
        given = self.given(p)
        return -np.log(np.where(Y, given, 1 - given))

    def information(self, p: Array) -> Array:
        """Return the expected curvature of the loss in the true log-odds."""
        given = self.given(p)
        return ((self.high - self.low) * p * (1 - p)) ** 2 / (given * (1 - given))


class Correction(NamedTuple):
    """An increasing map to the log-odds of the true labels, and the noise that it assumes."""

    slope: float = 1.0
    shift: float = 0.0
    noise: Noise = Noise()

    def __call__(self, log_odds: Array) -> Array:
        return self.slope * log_odds + self.shift

    @classmethod
    def fit(cls, log_odds: Array, Y: Array, row_weights: Array, start: Noise) -> "Correction":
        """Return the map and the noise that make Y most likely, given out-of-sample log-odds."""

        def of(values: Array) -> Correction:
            # The ceiling is searched as a share of the room above the floor, so it stays above it.
            slope, shift, low, lost = map(float, values)
            return cls(slope, shift, Noise(low, 1 - lost * (1 - low)))

        def cost(values: Array) -> tuple[float, Array]:
            correction = of(values)
            noise, lost = correction.noise, values[-1]
            p = expit(correction(log_odds))
            given = noise.given(p)
            by_given = weights * (given - Y) / (given * (1 - given))
            by_log_odds = by_given * (noise.high - noise.low) * p * (1 - p)
            by_ceiling = np.vdot(by_given, p)
            gradient = [
                np.vdot(by_log_odds, log_odds) + _SLOPE_PRIOR * (correction.slope - 1),
                by_log_odds.sum(),
                by_given.sum() - (1 - lost) * by_ceiling,
                _CEILING_PRIOR / (1 - lost) - (1 - noise.low) * by_ceiling,
            ]
            prior = _SLOPE_PRIOR * (correction.slope - 1) ** 2 / 2 - _CEILING_PRIOR * np.log1p(
                -lost
            )
            return np.sum(weights * noise.losses(p, Y)) + prior, np.array(gradient)

        weights = row_weights[:, None]
        first = [1, 0, start.low, (1 - start.high) / (1 - start.low)]
        bounds = [_SLOPES, (None, None), (0, _MAX_RATE), (0, _MAX_RATE)]
        return of(minimize(cost, first, jac=True, method="L-BFGS-B", bounds=bounds).x)
