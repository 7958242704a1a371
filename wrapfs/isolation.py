"""Calling a user's code so that it cannot change what wrapfs, or another call, then reads."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import sklearn
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from wrapfs.arrays import Array, Matrix


class _Settings(NamedTuple):
    sklearn: dict[str, Any]
    numpy: dict[str, Any]


_NONE = _Settings({}, {})
_made = {"at import": _NONE, "in this task": _NONE}


@contextmanager
def users_settings(importing: bool = False) -> Iterator[None]:
    """Apply the global settings that a user's code has made, in this block only.

    The settings of scikit-learn and NumPy last to the end of the task. If a module made them as
    it was imported, they last for good, since its classes may rely on them. Warning filters do
    not last: a silenced warning would be a lost note.
    """
    scope = "at import" if importing else "in this task"
    with (
        sklearn.config_context(**_made["at import"].sklearn | _made[scope].sklearn),
        np.errstate(**_made["at import"].numpy | _made[scope].numpy),
        warnings.catch_warnings(),
    ):
        try:
            yield
        finally:
            _made[scope] = _Settings(sklearn.get_config(), dict(np.geterr()))


def forget_users_settings(imports_too: bool = True) -> None:
    _made["in this task"] = _NONE
    if imports_too:
        _made["at import"] = _NONE


@contextmanager
def default_settings() -> Iterator[None]:
    """Apply the global settings that our estimators are written for, whatever the caller chose."""
    with (
        sklearn.config_context(transform_output="default"),
        np.errstate(all="warn", under="ignore"),
    ):
        yield


def is_ours(estimator: object) -> bool:
    """Tell whether it is built in. A user's subclass is not: shortcuts would skip its methods."""
    return _is_our_class(type(estimator))


def _is_our_class(kind: type) -> bool:
    return kind.__module__.startswith("wrapfs.")


def call(estimator: Any, method: str, *arrays: Matrix, **named: Array) -> Any:
    """Call a method of any estimator. One that is not ours gets copies, which it may change."""
    if is_ours(estimator):
        return getattr(estimator, method)(*arrays, **named)
    copies = [array.copy() for array in arrays]
    named_copies = {name: array.copy() for name, array in named.items()}
    with users_settings():
        return getattr(estimator, method)(*copies, **named_copies)


def call_fit(estimator: Any, X: Matrix, y: Array, groups: Array | None) -> Any:
    """Fit any estimator, with the groups if it takes them. None means that each row is alone."""
    if not _takes_groups(estimator):
        return call(estimator, "fit", X, y)
    if groups is None and any(map(_is_our_class, type(estimator).__mro__)):
        # It would look for repeated rows, though the study has either none or keeps them apart.
        groups = np.arange(len(y))
    named = {} if groups is None else {"groups": groups}
    return call(estimator, "fit", X, y, **named)


def _takes_groups(estimator: Any) -> bool:
    """Tell whether `fit` names `groups`, or hands them to a splitter that does, as a search may."""
    if has_fit_parameter(estimator, "groups"):
        return True
    splitter = getattr(estimator, "cv", None)
    passes_them_on = has_fit_parameter(estimator, "params")
    return passes_them_on and bool(get_routing_for_object(splitter).consumes("split", ["groups"]))
