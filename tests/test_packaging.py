import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, **options)
    assert done.returncode == 0, done.stderr.decode()
    return (done.stdout + done.stderr).decode()


def test_help_imports_nothing_heavy():
    output = python("-X", "importtime", "-m", "wrapfs", "--help")
    assert "Usage: wrapfs" in output and " click" in output
    assert not [name for name in ("sklearn", "numba", "pandas") if f" {name}" in output]


READ_RESULTS = """
import sys
import wrapfs
from wrapfs.cli import main

for command in (["stats"], ["table"], ["compare"], ["report", "--metric", "one_error"]):
    main([*command, *sys.argv[1:]], standalone_mode=False)
wrapfs.load_results(*sys.argv[1:]).stats("one_error")
print("imported:", *sorted({"pandas", "sklearn", "numba"} & set(sys.modules)), file=sys.stderr)
"""


def test_reading_results_imports_neither_scikit_learn_nor_numba(tmp_path):
    output = python("-c", READ_RESULTS, ROOT / "tests/released/format-1", cwd=tmp_path)
    assert output.splitlines()[-1] == "imported: pandas"
    assert (tmp_path / "report/report.html").is_file()


def installed(requirement, folder):
    """Install it, and return a function that runs its command from `folder`."""
    site = folder / "site"
    options = "--no-deps", "--no-build-isolation", "--no-compile"
    python("-m", "pip", "install", *options, "-t", site, requirement)
    assert (site / "wrapfs/py.typed").is_file()
    outside = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(site), "WRAPFS_DATA": ""}}
    where = python("-c", "from wrapfs import shipped; print(shipped.CONFIGS)", **outside)
    assert where.startswith(str(site))
    return partial(python, site / "bin/wrapfs", **outside)


def test_a_wheel_works_outside_the_checkout(tmp_path):
    """The methods have no compiled loops, since a new copy would compile them afresh."""
    python("-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    wrapfs = installed(*tmp_path.glob("*.whl"), tmp_path)
    wrap = "{method: wrap, grid: {lambda1: [1], lambda2: [1]}}"
    (tmp_path / "labels.yaml").write_text(f"{{extends: emotions.yaml, methods: [{wrap}, ridge]}}")
    selectors = "fisher, {class: sklearn.feature_selection.SelectKBest}"
    (tmp_path / "tree.yaml").write_text(f"extends: glass.yaml\nmethods: [{selectors}]\nfolds: 2")
    assert "Saved in results/tree" in wrapfs("run", "labels.yaml", "tree.yaml", "--jobs", 1)
    verdicts = re.findall(r"Verdict: .*? on (emotions|glass)", wrapfs("stats", "results"))
    assert verdicts == ["emotions", "glass"]
    wrapfs("report", "results/labels", "--metric", "one_error")
    assert "Against the published figures" in (tmp_path / "report/report.html").read_text("utf-8")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a git checkout")
def test_an_install_from_git_has_the_configs_and_the_bundled_data(tmp_path):
    wrapfs = installed(f"git+{ROOT.as_uri()}", tmp_path)
    assert "275 tasks" in wrapfs("run", "emotions", "yeast", "glass", "--dry-run")
