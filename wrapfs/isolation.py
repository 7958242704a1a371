"""Calling a user's code so that it cannot change what wrapfs, or another call, then reads."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import sklearn

from wrapfs.arrays import Matrix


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
    return type(estimator).__module__.startswith("wrapfs.")


def call(estimator: Any, method: str, *arrays: Matrix) -> Any:
    """Call a method of any estimator. One that is not ours gets copies, which it may change."""
    if is_ours(estimator):
        return getattr(estimator, method)(*arrays)
    copies = [array.copy() for array in arrays]
    with users_settings():
        return getattr(estimator, method)(*copies)
