"""The source files behind a module, and hashes of them that ignore comments and layout."""

import ast
import hashlib
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from wrapfs.experiment import IMPORTED

PACKAGE = Path(__file__).resolve().parents[1]
_ESTIMATORS = ("wrapfs.classifiers", "wrapfs.selectors", "wrapfs.numerics", "wrapfs.metrics.")


class _Source(NamedTuple):
    digest: str
    imports: list[ast.Import | ast.ImportFrom]
    stamp: int | None


class Sources:
    """Reads each file once, so make a new one for each run."""

    def __init__(self) -> None:
        self._files: dict[Path, _Source] = {}

    def digest(self, path: Path) -> str:
        return self._read(path).digest

    def edited(self, path: Path) -> bool:
        """Whether a worker may have run another version of this file than was hashed."""
        stamp = _stamp(path)
        # A forked worker has wrapfs as it was imported, some time before it was hashed.
        since_import = PACKAGE in path.parents and IMPORTED < (stamp or 0) < time.time_ns()
        return since_import or stamp != self._read(path).stamp

    def behind(self, name: str, folder: Path | None) -> Iterator[Path | str]:
        """The files that a loaded module needs or, for an installed library, its version."""
        if not (file := getattr(sys.modules.get(name), "__file__", None)):
            return
        path, top = Path(file), name.partition(".")[0]
        root = path.parents[name.count(".") + (path.name == "__init__.py")]
        installed = (
            root.name in ("site-packages", "dist-packages") or top in sys.stdlib_module_names
        )
        if top == "wrapfs":
            yield from self._closure(path, root, _ESTIMATORS)
        elif installed and root != folder:
            yield f"{top} {getattr(sys.modules[top], '__version__', '')} {sha(path.read_bytes())}"
        else:
            yield from (files := list(self._closure(path, root, ("" if root == folder else top,))))
            imported = (name for file in files for name in self._imports(file, ()))
            if any(name.partition(".")[0] == "wrapfs" for name in imported):
                for part in ("classifiers", "selectors", "numerics", "metrics"):
                    yield from (PACKAGE / part).rglob("*.py")

    def _closure(self, start: Path, root: Path, prefixes: tuple[str, ...]) -> Iterator[Path]:
        """`start`, and the modules under `root` that it imports, directly or not."""
        seen, waiting = {start}, [start]
        while waiting:
            path = waiting.pop()
            yield path
            imported = self._imports(path, path.relative_to(root).parts[:-1])
            for name in {each for dotted in imported for each in with_packages(dotted)}:
                if name.startswith(prefixes):
                    base = root.joinpath(*name.split("."))
                    found = set(filter(Path.is_file, (Path(f"{base}.py"), base / "__init__.py")))
                    waiting += found - seen
                    seen |= found

    def _imports(self, path: Path, package: tuple[str, ...]) -> Iterator[str]:
        for node in self._read(path).imports:
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            else:
                anchor = package[: len(package) - node.level + 1] if node.level else ()
                module = [*anchor, *filter(None, [node.module])]
                yield ".".join(module)
                yield from (".".join([*module, alias.name]) for alias in node.names)

    def _read(self, path: Path) -> _Source:
        if path not in self._files:
            stamp, source, reader = _stamp(path), path.read_bytes(), _WithoutProse()
            with suppress(SyntaxError, ValueError):  # compiled code is hashed as it is
                source = ast.dump(reader.generic_visit(ast.parse(source))).encode()
            self._files[path] = _Source(sha(source), reader.imports, stamp)
        return self._files[path]


class _WithoutProse(ast.NodeTransformer):
    """Drops docstrings, and collects the imports on the way."""

    def __init__(self) -> None:
        self.imports: list[ast.Import | ast.ImportFrom] = []

    def visit(self, node: ast.AST) -> ast.AST | None:
        if isinstance(node, ast.Import | ast.ImportFrom):
            self.imports.append(node)
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            return None
        return node if isinstance(node, ast.expr) else self.generic_visit(node)


def with_packages(module: str) -> Iterator[str]:
    """Importing a.b.c runs a and a.b too."""
    return accumulate(module.split("."), "{}.{}".format)


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def sha(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
