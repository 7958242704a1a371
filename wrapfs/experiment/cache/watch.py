"""Record, in a worker, the code that a task runs and the data files that it reads."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any

from wrapfs.experiment.cache.code import (
    LoadedCode,
    digest,
    is_library_file,
    is_third_party,
    is_users_file,
)
from wrapfs.experiment.cache.installation import WHOLE_INSTALLATION

_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/etc/", "/usr/share/", "/usr/lib/")
_COMPILED = (".pyc", ".nbi", ".nbc")  # by Python and by Numba
_STARTS_A_PROGRAM = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.fork")
_WORKING_FOLDER = "<working folder>"  # no module has this name, so its origin is that folder
_CLOCK_TICK = 0.02  # seconds by which a file's time may lag


class Watch:
    """Records each Python file as it is run or read, each import that fails, and the data files."""

    def __init__(self) -> None:
        self._files: dict[str, str] = {}
        self._absent: set[str] = set()
        self._data = _DataFiles()
        self._started = False

    def start(self) -> None:
        """Begin a task. The code of earlier tasks stays on record, as it stays imported."""
        if not self._started:
            sys.addaudithook(self._on_audit_event)
            sys.meta_path.append(self)
        self._started = True
        self._data = _DataFiles()

    def _on_audit_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec":
            file = getattr(arguments[0], "co_filename", "<none>")
            self._record(file)
            if is_users_file(file):
                self._data.mention(arguments[0], Path(file).absolute().parent)
        elif event == "open" and not isinstance(arguments[0], int):
            self._on_open(os.fsdecode(arguments[0]), flags=arguments[2])
        elif event == "sqlite3.connect":
            self._on_open(os.fsdecode(arguments[0]), os.O_RDWR)
        elif event == "os.rename":
            self._on_open(os.fsdecode(arguments[1]), os.O_WRONLY)
        elif event in _STARTS_A_PROGRAM:
            self._data.has_helpers = True

    def _on_open(self, file: str, flags: int) -> None:
        if file.endswith(".py") and not flags & (os.O_WRONLY | os.O_RDWR):
            self._record(file)
        else:
            with suppress(OSError, ValueError):  # a bad path is for `open` itself to report
                self._data.open(file, flags)

    def find_spec(self, name: str, *_: Any) -> None:
        """Record a failed import. Python asks this finder last, when the others found nothing."""
        self._absent.add(name)

    def _record(self, file: str) -> None:
        if is_third_party(file):
            path = str(Path(file).absolute())
            if path not in self._files:
                self._files[path] = ""  # taking its digest opens it again
                self._files[path] = digest(path)

    def loaded(self, settings: Any) -> LoadedCode:
        """Return the record, with what sys.modules adds and any files that `settings` name."""
        modules = dict.fromkeys(self._absent, "")
        self._data.mention(settings, Path.cwd())
        for name, module in list(sys.modules.items()):
            members = getattr(module, "__dict__", {})
            file = members.get("__file__")
            if name.startswith("__") or not isinstance(file, str) or not is_third_party(file):
                continue
            modules[name.partition(".")[0]] = ""
            if not is_library_file(file):
                modules[name] = ""
                self._record(file)
                paths = [value for value in members.values() if isinstance(value, str | Path)]
                self._data.mention(paths, Path(file).parent)
        data, written = self._data.finish()
        if self._data.has_relative_paths:
            modules[_WORKING_FOLDER] = ""
        code = {path: found for path, found in self._files.items() if found and Path(path).exists()}
        return LoadedCode(WHOLE_INSTALLATION, code | data, modules, written)


class _DataFiles:
    """Tells the files that one task reads from those that it writes, such as logs."""

    def __init__(self) -> None:
        self.has_helpers = False  # other processes, whose writing is unseen
        self.has_relative_paths = False
        self._start = time.time() - _CLOCK_TICK
        self._read: dict[str, str] = {}  # each digest is from before the file was opened
        self._updatable: set[str] = set()
        self._written: set[str] = set()
        self._mentioned: set[tuple[str, Path]] = set()

    def open(self, file: str, flags: int) -> None:
        path = Path(file).absolute()
        name = str(path)
        if not _may_be_data(name) or (path.exists() and not path.is_file()):
            return
        if flags & (os.O_WRONLY | os.O_TRUNC):
            self._written.add(name)
        elif flags & os.O_RDWR:
            self._updatable.add(name)
        if name not in self._read and name not in self._written:
            self.has_relative_paths |= name != file
            self._read[name] = ""  # taking its digest opens it again
            self._read[name] = digest(name)

    def mention(self, value: Any, folder: Path) -> None:
        """Keep the texts in a value, as they may name files that a C library opens unseen."""
        self._mentioned.update((text, folder) for text in _texts(value))

    def finish(self) -> tuple[dict[str, str], list[str]]:
        """Return the digest of each file that was only read, and the files that were written."""
        for file in list(self._mentioned_files()):
            name = str(Path(file).absolute())
            if name not in self._read and self._is_new(name):
                self._written.add(name)
            self.open(file, os.O_RDONLY)
        for name, found in list(self._read.items()):
            was_temporary = found and not Path(name).exists()
            was_updated = name in self._updatable and digest(name) != found
            if was_temporary or was_updated or (self.has_helpers and self._is_new(name)):
                self._written.add(name)
        read = {name: found for name, found in self._read.items() if name not in self._written}
        return read, sorted(self._written)

    def _mentioned_files(self) -> Iterator[str]:
        for text, folder in self._mentioned:
            for file in (text, str(folder / text)):
                if os.path.isfile(file) and not file.endswith(".py"):  # noqa: PTH113 (any text)
                    yield file

    def _is_new(self, name: str) -> bool:
        with suppress(OSError):
            return self._start <= Path(name).stat().st_mtime <= time.time()
        return False


def _may_be_data(path: str) -> bool:
    return not (path.startswith(_SYSTEM_FOLDERS) or path.endswith(_COMPILED)) and is_users_file(
        path
    )


def _texts(value: Any) -> Iterator[str]:
    """Yield the texts and paths within compiled code, parameters or an estimator."""
    if isinstance(value, CodeType):
        value = value.co_consts
    elif hasattr(value, "get_params") and not isinstance(value, type):
        value = value.get_params()
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, str | Path):
        yield str(value)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts(item)
