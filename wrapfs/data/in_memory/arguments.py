"""Convert a user's values and names, or say what was expected."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from wrapfs.arrays import Array
from wrapfs.errors import InputError


def as_array(values: Any, what: str, expected: str) -> Array:
    if np.ma.isMaskedArray(values):
        return np.ma.filled(values.astype(object), np.nan)
    try:
        return np.asarray(values)
    except (TypeError, ValueError):
        raise InputError(f"expected {what} to be {expected}") from None


def names_or_default(
    given: Iterable[Any] | None, default: Iterable[Any], what: str
) -> tuple[str, ...]:
    defaults = tuple(map(str, default))
    if given is not None and (isinstance(given, str) or not isinstance(given, Iterable)):
        raise InputError(f"expected a list of {what} names, not {given!r}")
    names = () if given is None else tuple(map(str, given))
    if names and len(names) != len(defaults):
        raise InputError(f"expected {len(defaults):,} {what} names, found {len(names):,}")
    return names or defaults
