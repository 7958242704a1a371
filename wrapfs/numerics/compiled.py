"""The decorator with which every function is compiled."""

import inspect
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return `njit` with these options, without the GIL, and cached if a folder is writable."""

    def decorate(function: Callable[..., Any]) -> Any:
        # Numba names a cache file after its function, and loads it before checking its age. A file
        # left by an earlier version may name a class that is gone, so each version gets its own.
        source = Path(inspect.getfile(function)).read_bytes()
        function.__qualname__ += f"_{zlib.crc32(source):08x}"
        try:
            return njit(nogil=True, cache=True, **options)(function)
        except RuntimeError:  # neither the package's folder nor the user's cache is writable
            return njit(nogil=True, **options)(function)

    return decorate
