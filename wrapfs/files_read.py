"""The record of the files that wrapfs has read, which it must therefore never write."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_whole_process: set[Path] = set()
_innermost: ContextVar[set[Path]] = ContextVar("files_read", default=_whole_process)


def record_file(path: str | Path) -> None:
    _innermost.get().add(Path(path).absolute())


def record_modules() -> None:
    """Record the file of every module that is imported now, a user's among them."""
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str):
            record_file(file)


def files_read() -> set[Path]:
    return set(_innermost.get())


@contextmanager
def separate_record(keep: bool = False) -> Iterator[None]:
    """Start an empty record. Afterwards it is dropped, or with `keep` added to the outer one."""
    files: set[Path] = set()
    token = _innermost.set(files)
    try:
        yield
    finally:
        _innermost.reset(token)
        if keep:
            _innermost.get().update(files)
