"""The digest of wrapfs changes with the code that a task can run, and with nothing else."""

import ast
import re
import shutil
import subprocess
import sys

import pytest

from wrapfs.experiment.cache import installation
from wrapfs.experiment.cache.installation import PACKAGE, digests, without_prose

MODULES = installation.read_modules(PACKAGE)
COVERED = installation.task_modules(MODULES)
BOTH = {"wrapfs code", "wrapfs library"}


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("__pycache__"))


def changed(package):
    found = digests(package)
    return {name for name in found if found[name] != installation.WHOLE_INSTALLATION[name]}


def append(file, text):
    file.write_bytes(file.read_bytes() + text)


def test_what_only_presents_results_does_not_count(copy):
    for folder in ("report", "stats", "cli"):
        for file in (copy / folder).rglob("*.*"):
            append(file, b"\nx = 1\n")
    assert changed(copy) == set()


def test_a_wheel_with_other_line_ends_and_comments_is_the_same(copy):
    (copy / "_shipped").mkdir(exist_ok=True)
    (copy / "_shipped/example.py").write_text("x = 1\n")
    for file in copy.rglob("*.py"):
        text = file.read_text("utf-8").replace('"""Return ', '"""Give ') + "\n# The end.\n"
        file.write_text(text, "utf-8", newline="\r\n")
    assert changed(copy) == set()


@pytest.mark.parametrize(
    "name, expected",
    [
        ("params.py", BOTH),
        ("numerics/wrap/solver.py", BOTH),
        ("protocols/registry.py", BOTH),
        ("api/score.py", {"wrapfs library"}),
        ("experiment/executors/plugin.py", {"wrapfs library"}),
    ],
)
def test_an_edit_counts_for_the_tasks_that_can_run_it(copy, name, expected):
    append(copy / name, b"\nx = 1\n")
    assert changed(copy) == expected


def test_a_worker_loads_no_module_that_is_not_covered():
    code = "import sys, wrapfs.experiment.executors.serve; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name for name in loaded if name.startswith("wrapfs")} <= COVERED.keys()


def test_no_covered_module_can_import_one_that_is_not():
    for name in COVERED.keys() - {"wrapfs"}:
        for node in ast.walk(ast.parse(file_of(name).read_text("utf-8"))):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            module = getattr(node, "module", "")
            assert not getattr(node, "level", 0), f"{name} has a relative import"
            for alias in node.names:
                member = f"{module}.{alias.name}".lstrip(".")
                if member.startswith("wrapfs."):
                    imported = member if file_of(member).exists() else module
                    assert imported in COVERED, f"{name} imports {member}"
                    is_lazy = imported == "wrapfs" and alias.name != "__version__"
                    assert not is_lazy, f"{name} should import {alias.name} from its module"


def file_of(name):
    path = PACKAGE.joinpath(*name.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def test_only_docstrings_are_taken_for_docstrings():
    """Whatever follows a colon on a line of its own is removed, so it must be a statement."""
    for name in MODULES:
        source = file_of(name).read_text("utf-8")
        if not re.search(r':\n +"""', source):
            continue
        lines = source.splitlines()
        nodes = list(ast.walk(ast.parse(source)))
        statements = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and id(node) not in statements:
                opens_a_line = lines[node.lineno - 1].lstrip().startswith('"""')
                assert not (opens_a_line and lines[node.lineno - 2].endswith(":")), name


@pytest.mark.parametrize(
    "first, second",
    [
        ('x = "a # b"', 'x = "a # c"'),
        ("x = '\"' + '# b'", "x = '\"' + '# c'"),
        (r'x = "\" # b"', r'x = "\" # c"'),
        ('x = """a\n# b"""', 'x = """a\n# c"""'),
        ('x = """a\n\nb"""', 'x = """a\nb"""'),
        ('f(\n    """a"""\n)', 'f(\n    """b"""\n)'),
        ("if a:\n    b\n    c", "if a:\n    b\nc"),
        ("x = 1  # it's\ny = 2  # it's", "x = 1  # it's\ny = 3  # it's"),
    ],
)
def test_strings_and_indentation_count(first, second):
    assert without_prose(first) != without_prose(second)
