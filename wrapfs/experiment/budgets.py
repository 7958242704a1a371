"""A budget is a number of features, or a percentage of them such as '10%'."""

import math
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from wrapfs.errors import InputError

Budget = int | str

DEFAULT_BUDGETS = ("10%", "20%", "30%", "40%", "50%")
MAX_IN_A_RANGE = 10_000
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


def without_ranges(values: Iterable[object]) -> list[object]:
    """Replace each range, such as {from: 5, to: 50, step: 5}, by the budgets in it."""
    budgets: list[object] = []
    for value in values:
        budgets += _in_range(value) if isinstance(value, Mapping) else [value]
    return budgets


def _in_range(keys: Mapping[Any, object]) -> list[Budget]:
    if keys.keys() - {"step"} != {"from", "to"}:
        raise InputError(f"expected a range such as {{from: 5, to: 50, step: 5}}, not {keys!r}")
    in_percent = isinstance(keys["from"], str)
    written = keys["from"], keys["to"], keys.get("step", "1%" if in_percent else 1)
    bounds = [checked_budget(value) for value in written]
    if any(isinstance(bound, str) != in_percent for bound in bounds):
        raise InputError("expected a range of numbers or of percentages, not of both")
    first, last, step = (100 * _share(b) if isinstance(b, str) else Fraction(b) for b in bounds)
    if first > last:
        raise InputError(f"expected a range that rises, not one from {bounds[0]} to {bounds[1]}")
    count = (last - first) // step + 1
    if count > MAX_IN_A_RANGE:
        raise InputError(f"a range of {count:,} budgets; the limit is {MAX_IN_A_RANGE:,}")
    values = (first + position * step for position in range(count))
    return [_as_percentage(value) if in_percent else int(value) for value in values]


def _as_percentage(percent: Fraction) -> str:
    return f"{float(percent):.9f}".rstrip("0").rstrip(".") + "%"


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
