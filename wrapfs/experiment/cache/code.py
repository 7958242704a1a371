"""The code that a task ran and the files that it read, and whether they are still so on disk."""

import ast
import hashlib
import os
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from importlib import invalidate_caches, metadata
from importlib.machinery import PathFinder
from pathlib import Path
from typing import NamedTuple

from wrapfs.experiment.cache.installation import INSTALLATION, PACKAGE, WHOLE_INSTALLATION, sha
from wrapfs.experiment.methods.imports import place_of

# Windows keeps the compiled modules in a folder of their own.
_STANDARD_FOLDERS = tuple(
    f"{folder.resolve()}{os.sep}"
    for folder in (Path(sysconfig.get_path("stdlib")), Path(sys.base_exec_prefix, "DLLs"))
)


class LoadedCode(NamedTuple):
    installation: dict[str, str]
    files: dict[str, str]  # the digest of each other file that it ran or read; "" if absent
    modules: dict[str, str]  # each module that it imported, or tried to, with its origin
    written: Sequence[str] = ()  # the files that it changed itself

    def is_of_this_installation(self) -> bool:
        return self.installation in (INSTALLATION, WHOLE_INSTALLATION)


def is_library_file(path: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.split(os.sep))  # noqa: PTH206


def is_users_file(path: str) -> bool:
    return is_third_party(path) and not is_library_file(path)


@cache
def is_third_party(path: str) -> bool:
    """Return whether a file belongs to neither Python nor wrapfs."""
    if path.startswith("<"):  # such as <string>
        return False
    real = _real_path(path)
    is_standard = real.startswith(_STANDARD_FOLDERS) and not is_library_file(path)
    return not is_standard and not real.startswith(f"{PACKAGE}{os.sep}")


def _real_path(path: str) -> str:
    """Resolve the links in a file's path. A worker does so for thousands, and pathlib is slow."""
    if os.path.islink(path):  # noqa: PTH114
        return os.path.realpath(path)
    folder, name = os.path.split(path)
    return os.path.join(_real_folder(folder), name)  # noqa: PTH118


@cache
def _real_folder(folder: str) -> str:
    return os.path.realpath(folder)


def digest(path: str) -> str:
    """Hash a file, or return "" if it is gone. In a user's Python, only the code counts."""
    try:
        with Path(path).open("rb") as file:
            if path.endswith(".py") and not is_library_file(path):
                return _digest_of_source(file.read())
            return hashlib.file_digest(file, "sha256").hexdigest()[:20]
    except OSError:
        return ""


@lru_cache(maxsize=4096)
def _digest_of_source(source: bytes) -> str:
    with suppress(SyntaxError, ValueError, RecursionError):
        source = ast.dump(_WithoutDocstrings().visit(ast.parse(source))).encode()
    return sha(source)[:20]


class _WithoutDocstrings(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node


def _distributions() -> Mapping[str, list[str]]:
    """Return the names of the installed distributions, by the top-level modules that they hold."""
    return _read_distributions(
        tuple(info for entry in sys.path for info in Path(entry).glob("*-info"))
    )


@lru_cache(maxsize=1)
def _read_distributions(installed: tuple[Path, ...]) -> Mapping[str, list[str]]:
    """Read their metadata. That takes a second, so it is cached until `installed` changes."""
    return metadata.packages_distributions()


class Disk:
    """The code that a task would run now. It reads each thing once, so make one for each run."""

    def __init__(self) -> None:
        invalidate_caches()
        self._digest = cache(digest)
        self._origin = cache(self._find)
        self._distributions = cache(_distributions)

    def has_files(self, code: LoadedCode) -> bool:
        return code.is_of_this_installation() and not (self.lacks(code) or self.differs(code))

    def lacks(self, code: LoadedCode) -> list[str]:
        """Return the files that the task found, and that are not here."""
        return [path for path, found in code.files.items() if found and not self._digest(path)]

    def differs(self, code: LoadedCode) -> list[str]:
        """Return the files that are here, but not as the task found them."""
        return [path for path, found in code.files.items() if self._digest(path) not in ("", found)]

    def has(self, code: LoadedCode, folders: list[Path]) -> bool:
        return self.has_files(code) and code == self.with_origins(code, folders)

    def with_origins(self, code: LoadedCode, folders: list[Path]) -> LoadedCode:
        return code._replace(modules={name: self._origin(name, *folders) for name in code.modules})

    def _find(self, name: str, *folders: Path) -> str:
        """Return the origin of the module `name`: a library's version, or else a file."""
        search = [*map(str, folders), *sys.path]
        for part in name.split("."):
            spec = PathFinder.find_spec(part, search)
            search = list(spec.submodule_search_locations or ()) if spec else []
        place = place_of(spec)
        distributions = filter(None, self._distributions().get(name, ()))
        versions = sorted({str(metadata.version(each)) for each in distributions})
        if is_library_file(place):
            return " ".join(versions)
        # Where the code itself extends sys.path, it may do so relative to the working folder.
        origin = str(Path(place).resolve()) if place else f"found from {Path.cwd()}"
        return " ".join([origin, *versions])
