"""Benchmarks for multi-label learning and hierarchical feature selection.

The names in ``__all__`` are the public API; every submodule is private. They are imported on first
use, so that the command line starts without scikit-learn and Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wrapfs.classifiers.kernel_wrap import KernelWRAP as KernelWRAP
    from wrapfs.classifiers.wrap import WRAP as WRAP
    from wrapfs.data.load import load_dataset as load_dataset
    from wrapfs.errors import InputError as InputError

__version__ = "0.1.0"

_HOMES = {
    "InputError": "errors",
    "load_dataset": "data.load",
    "WRAP": "classifiers.wrap",
    "KernelWRAP": "classifiers.kernel_wrap",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wrapfs' has no attribute {name!r}")
    return getattr(import_module(f"wrapfs.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
