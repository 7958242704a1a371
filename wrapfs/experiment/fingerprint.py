"""A hash of everything that decides a task's outcome, and of nothing else."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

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


class Fingerprints:
    """Reads each source file once, so make a new one for each run."""

    def __init__(self) -> None:
        self._libraries = [version(name) for name in LIBRARIES]
        self._recipes: dict[int, Any] = {}
        self._files: dict[Path, tuple[str, ast.AST]] = {}

    def of(self, task: Task) -> str:
        rows = np.concatenate([task.split.train, [-1], task.split.test]).astype("<i8")
        parts = (
            self._libraries,
            task.data.digest,
            task.data.hierarchy and task.data.hierarchy.nodes,
            _hash(rows.tobytes()),
            task.seed,
            task.budgets,
            self._recipe(task.recipe),
            task.classifier and self._recipe(task.classifier),
        )
        return _hash(json.dumps(parts, default=repr).encode())

    def _recipe(self, recipe: Recipe) -> Any:
        if id(recipe) not in self._recipes:
            files = [*_RUNNER, *_PROTOCOL[recipe.task]]
            files += ["metrics/multilabel.py"] if recipe.grid and recipe.task == MULTILABEL else []
            code = {self._read(_PACKAGE / file)[0] for file in files}
            if recipe.folder is None:
                code.update(self._code(METHODS[recipe.method].estimator, None))
            else:
                for dotted in (recipe.method, *_nested_classes([recipe.params, recipe.grid])):
                    code.update(self._code(import_class(dotted, recipe.folder), recipe.folder))
            settings = sorted(recipe.params.items()), recipe.grid, recipe.scaling
            self._recipes[id(recipe)] = recipe.method, settings, sorted(code)
        return self._recipes[id(recipe)]

    def _code(self, cls: type, folder: Path | None) -> Iterator[str]:
        """Hashes of the modules behind a class. An installed library counts by its version."""
        for name in {base.__module__ for base in cls.__mro__}:
            top, module = name.partition(".")[0], sys.modules.get(name)
            if not (file := getattr(module, "__file__", None)):
                continue
            path = Path(file)
            root = path.parents[name.count(".") + (path.name == "__init__.py")]
            if top == "wrapfs":
                yield from self._closure(path, root, _ESTIMATORS)
            elif root == folder:
                yield from self._closure(path, root, ("",))
            elif root.name in ("site-packages", "dist-packages") or top in sys.stdlib_module_names:
                release = getattr(sys.modules[top], "__version__", "")
                yield f"{top} {release} {_hash(path.read_bytes())}"
            else:
                yield from self._closure(path, root, (top,))

    def _closure(self, start: Path, root: Path, prefixes: tuple[str, ...]) -> Iterator[str]:
        """`start`, and the modules under `root` that it imports, directly or not."""
        seen, waiting = {start}, [start]
        while waiting:
            path = waiting.pop()
            digest, tree = self._read(path)
            yield digest
            for name in _imports(tree, path.relative_to(root).parts[:-1]):
                base = root.joinpath(*name.split("."))
                for file in (Path(f"{base}.py"), base / "__init__.py"):
                    if name.startswith(prefixes) and file not in seen and file.is_file():
                        seen.add(file)
                        waiting.append(file)

    def _read(self, path: Path) -> tuple[str, ast.AST]:
        """Comments, docstrings and layout change no result, so the hash is of the syntax tree."""
        if path not in self._files:
            source = path.read_bytes()
            try:
                tree = _WithoutProse().visit(ast.parse(source))
                self._files[path] = _hash(ast.dump(tree).encode()), tree
            except (SyntaxError, ValueError):  # compiled code
                self._files[path] = _hash(source), ast.parse("")
        return self._files[path]


def user_files(recipe: Recipe) -> set[Path]:
    """The source files in the config's folder that a user's class needs."""
    fingerprints = Fingerprints()
    fingerprints._recipe(recipe)
    assert recipe.folder
    inside = {path for path in fingerprints._files if path.is_relative_to(recipe.folder)}
    return {
        *modules_from(recipe.folder).values(),
        *(p for p in inside if _PACKAGE not in p.parents),
    }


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
