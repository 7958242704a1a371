"""A hash of everything that decides a task's outcome, and of nothing else."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterator
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wrapfs.experiment.methods import METHODS
from wrapfs.experiment.recipe import Recipe
from wrapfs.experiment.task import Task
from wrapfs.experiment.user_code import import_class, modules_from
from wrapfs.metrics import HIERARCHICAL, MULTILABEL

_PACKAGE = Path(__file__).resolve().parents[1]
_RUNNER = ("experiment/task.py", "experiment/preprocessing.py", "experiment/tuning.py")
_PROTOCOL = {
    MULTILABEL: ("experiment/classification.py", "classifiers/foreign.py"),
    HIERARCHICAL: ("experiment/selection.py",),
}
_ESTIMATORS = ("wrapfs.classifiers", "wrapfs.selectors", "wrapfs.numerics", "wrapfs.metrics.")
LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba")


class _Source(NamedTuple):
    digest: str
    tree: ast.AST
    stamp: int | None


class _Ingredients(NamedTuple):
    summary: Any
    files: set[Path]


class Fingerprints:
    """Reads each source file once, so make a new one for each run."""

    def __init__(self) -> None:
        self._libraries = [version(name) for name in LIBRARIES]
        self._recipes: dict[int, _Ingredients] = {}
        self._files: dict[Path, _Source] = {}

    def of(self, task: Task) -> str:
        rows = np.concatenate([task.split.train, [-1], task.split.test]).astype("<i8")
        parts = (
            self._libraries,
            task.data.digest,
            task.data.hierarchy and task.data.hierarchy.nodes,
            _hash(rows.tobytes()),
            task.seed,
            task.budgets,
            self._recipe(task.recipe).summary,
            task.classifier and self._recipe(task.classifier).summary,
        )
        return _hash(json.dumps(parts, default=repr).encode())

    def edited(self, task: Task) -> bool:
        """Whether a source file was saved after it was hashed. A worker may have read either."""
        recipes = filter(None, (task.recipe, task.classifier))
        paths = (path for recipe in recipes for path in self._recipe(recipe).files)
        return any(_stamp(path) != self._read(path).stamp for path in paths)

    def _recipe(self, recipe: Recipe) -> _Ingredients:
        if id(recipe) not in self._recipes:
            own = [*_RUNNER, *_PROTOCOL[recipe.task]]
            own += ["metrics/multilabel.py"] if recipe.grid and recipe.task == MULTILABEL else []
            found = {item for name in _modules(recipe) for item in self._code(name, recipe.folder)}
            files = {_PACKAGE / file for file in own} | {f for f in found if isinstance(f, Path)}
            code = {self._read(file).digest for file in files} | {str(f) for f in found - files}
            settings = sorted(recipe.params.items()), recipe.grid, recipe.scaling
            self._recipes[id(recipe)] = _Ingredients((recipe.method, settings, sorted(code)), files)
        return self._recipes[id(recipe)]

    def _code(self, name: str, folder: Path | None) -> Iterator[Path | str]:
        """The source files behind a module or, for an installed library, its version."""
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
            yield f"{top} {getattr(sys.modules[top], '__version__', '')} {_hash(path.read_bytes())}"
        else:
            yield from (files := list(self._closure(path, root, ("" if root == folder else top,))))
            imported = (name for file in files for name in _imports(self._read(file).tree, ()))
            if any(name.partition(".")[0] == "wrapfs" for name in imported):
                for part in ("classifiers", "selectors", "numerics", "metrics"):
                    yield from (_PACKAGE / part).rglob("*.py")

    def _closure(self, start: Path, root: Path, prefixes: tuple[str, ...]) -> Iterator[Path]:
        """`start`, and the modules under `root` that it imports, directly or not."""
        seen, waiting = {start}, [start]
        while waiting:
            path = waiting.pop()
            yield path
            for name in _imports(self._read(path).tree, path.relative_to(root).parts[:-1]):
                base = root.joinpath(*name.split("."))
                for file in (Path(f"{base}.py"), base / "__init__.py"):
                    if name.startswith(prefixes) and file not in seen and file.is_file():
                        seen.add(file)
                        waiting.append(file)

    def _read(self, path: Path) -> _Source:
        """Comments, docstrings and layout change no result, so the hash is of the syntax tree."""
        if path not in self._files:
            stamp, source = _stamp(path), path.read_bytes()
            try:
                tree = _WithoutProse().visit(ast.parse(source))
                self._files[path] = _Source(_hash(ast.dump(tree).encode()), tree, stamp)
            except (SyntaxError, ValueError):  # compiled code
                self._files[path] = _Source(_hash(source), ast.parse(""), stamp)
        return self._files[path]


def user_files(recipe: Recipe) -> set[Path]:
    """The source files in the config's folder that a user's class needs."""
    assert recipe.folder
    files = Fingerprints()._recipe(recipe).files
    inside = {p for p in files if recipe.folder in p.parents and _PACKAGE not in p.parents}
    return inside | set(modules_from(recipe.folder).values())


def _modules(recipe: Recipe) -> set[str]:
    """Those that define the recipe's classes and their bases, and those that the config names."""
    if recipe.folder is None:
        return {base.__module__ for base in METHODS[recipe.method].estimator.__mro__}
    names = set()
    for dotted in (recipe.method, *_nested_classes([recipe.params, recipe.grid])):
        names |= {base.__module__ for base in import_class(dotted, recipe.folder).__mro__}
        names |= set(accumulate(dotted.replace(":", ".").split(".")[:-1], "{}.{}".format))
    return names - {"wrapfs"}  # which imports every method


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


class _WithoutProse(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node


def _imports(tree: ast.AST, package: tuple[str, ...]) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            anchor = package[: len(package) - node.level + 1] if node.level else ()
            module = [*anchor, *filter(None, [node.module])]
            yield ".".join(module)
            yield from (".".join([*module, alias.name]) for alias in node.names)


def _nested_classes(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from [value["class"]] if "class" in value else []
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _nested_classes(item)


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
