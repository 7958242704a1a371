"""Imports point the way that data flows."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "wrapfs"
MAY_IMPORT = {
    "data": set(),
    "numerics": set(),
    "metrics": {"data"},
    "classifiers": {"numerics", "metrics"},
    "selectors": {"data", "numerics"},
    "results": {"data", "metrics"},
    "experiment": {"data", "numerics", "metrics", "classifiers", "selectors", "results"},
    "stats": {"data", "metrics", "results"},
    "report": {"data", "metrics", "results", "stats"},
}


def imported_layers(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for parts in (f"{prefix}{alias.name}".split(".") for alias in node.names):
                if parts[0] == "wrapfs" and (PACKAGE / parts[1]).is_dir():
                    yield parts[1]


@pytest.mark.parametrize(
    "layer", sorted({p.parent.name for p in PACKAGE.glob("*/__init__.py")} - {"cli"})
)
def test_a_layer_imports_only_those_before_it(layer):
    used = {other for path in (PACKAGE / layer).rglob("*.py") for other in imported_layers(path)}
    assert used - {layer} <= MAY_IMPORT[layer]
