"""Features far from zero or in extreme units, whose differences rounding would otherwise erase."""

import warnings
from dataclasses import dataclass

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.notes import Note
from wrapfs.numerics.linalg import column_ranges, offsets, scaled, shifted

_ORDINARY_EXPONENT = 10  # sizes from about 2^-10 to 2^10 are left as they are
_NEGLIGIBLE = 1e-6


def unit_factors(sizes: Array) -> Array:
    """Return a factor for each size that brings it near 1 if it is extreme, and is 1 otherwise.

    The factors are powers of two, so multiplying by them is exact.
    """
    _, exponents = np.frexp(sizes)
    is_extreme = np.abs(exponents) > _ORDINARY_EXPONENT
    return np.where(is_extreme, 2.0 ** -np.clip(exponents, -1000, 1000), 1.0)


@dataclass(frozen=True)
class Units:
    """An origin and a unit for each column, for a model to which neither should matter."""

    origin: Array
    factors: Array

    @classmethod
    def of(cls, X: Matrix) -> "Units":
        return cls(offsets(X), unit_factors(column_ranges(X)))

    def __call__(self, X: Matrix) -> Matrix:
        X = shifted(X, self.origin)
        return X if (self.factors == 1).all() else scaled(X, columns=self.factors)


def warn_if_negligible(ranges: Array, weight: float = 1.0) -> None:
    """Warn if `weight` times the squared distances between rows is negligible beside 1."""
    if ranges.any() and weight * (ranges @ ranges) < _NEGLIGIBLE:
        message = "the features vary too little for this model to tell the rows apart"
        warnings.warn(Note("tiny-features", f"{message}; scale the features"), stacklevel=2)
