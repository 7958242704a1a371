"""A budget is a number of features, or a percentage of them such as '10%'."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction

from wrapfs.errors import InputError

Budget = int | str

DEFAULT_BUDGETS = ("10%", "20%", "30%", "40%", "50%")
_PERCENTAGE = re.compile(r" *([0-9]{0,9}\.?[0-9]{1,9}) *% *")


def checked_budget(value: object) -> Budget:
    if type(value) is int and value >= 1:
        return value
    if isinstance(value, str) and 0 < _share(value) <= 1:
        return value.replace(" ", "")
    raise InputError(
        "expected a number of features such as 10, or a percentage up to 100% such as 10%, "
        f"not {value!r}"
    )


def feature_counts(budgets: Iterable[Budget], n_features: int) -> tuple[int, ...]:
    """Return the distinct numbers of features, rising. A percentage is rounded up."""
    counts = {
        budget if isinstance(budget, int) else math.ceil(_share(budget) * n_features)
        for budget in budgets
    }
    return tuple(sorted(counts))


def _share(percentage: str) -> Fraction:
    """Read a percentage exactly, as 7% of 100 is above 7 in floating point. Other text gives 0."""
    match = _PERCENTAGE.fullmatch(percentage)
    return Fraction(match[1]) / 100 if match else Fraction(0)
