"""No command touches an input, or replaces a file of the user's without --force."""

import errno
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import wrapfs
from tests.generated import ladder, write_run
from wrapfs.report import build
from wrapfs.results import writer

PREDICT = ["predict", "toy.arff", "toy.arff", "--method", "ridge"]
SELECT = ["select", "toy.arff", "--method", "fisher", "-k", "2"]
COMMANDS = {
    "out/mine.csv": [*PREDICT, "--out", "out/mine.csv"],
    "out/top.csv": [*SELECT, "--out", "out/top.csv"],
    "out/mine.yaml": ["init", "toy.arff", "--out", "out/mine.yaml"],
    "out/toy/folds.csv": ["folds", "c.yaml", "--out", "out"],
    "out/toy/0-1.mat": ["folds", "c.yaml", "--out", "out", "--data", "mat"],
    "out/c/scores.csv": ["run", "c.yaml", "--out", "out", "--jobs", "1"],
    "out/report.tex": ["report", "saved", "--out", "out"],
    "out/tables/a.csv": ["report", "saved", "--out", "out"],
}
REPORT = COMMANDS["out/report.tex"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and /dev")


@pytest.fixture(autouse=True)
def drawn(project, monkeypatch):
    """The files of a report, which stand in for the slow drawing."""
    Path("c.yaml").write_text("datasets: [toy.arff]\nmethods: [ridge]\nfolds: 2\n")
    write_run("saved", ladder(["a", "b"], ["d"]))
    files = {"report.html": "page", "report.tex": "paper", "tables/a.csv": "a", "tables/b.csv": "b"}
    monkeypatch.setattr(build, "_render", lambda *_: dict(files))
    return files


@pytest.fixture(params=COMMANDS)
def case(request):
    """A file that a command writes, and that command."""
    path = Path(request.param)
    path.parent.mkdir(parents=True)
    return path, COMMANDS[request.param]


def snapshot(folder="out"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_users_file_is_replaced_only_with_force(cli, case):
    path, command = case
    path.write_text("mine")
    assert "--force" in cli(*command, status=2).stderr
    assert snapshot() == {path: b"mine"}
    cli(*command, "--force")
    assert path.read_bytes() != b"mine"


def test_a_rerun_works_until_the_output_is_edited(cli, case):
    path, command = case
    cli(*command)
    cli(*command)
    path.write_bytes(path.read_bytes() + b"\n")
    before = snapshot()
    assert "edited" in cli(*command, status=2).stderr
    assert snapshot() == before


@posix
def test_a_mode_and_a_link_are_kept_and_read_only_is_obeyed(cli, case):
    path, command = case
    real = Path("real")
    real.write_text("mine")
    path.symlink_to(real.absolute())
    real.chmod(0o444)
    assert "read-only" in cli(*command, "--force", status=2).stderr
    real.chmod(0o600)
    cli(*command, "--force")
    assert path.is_symlink() and real.read_bytes() != b"mine"
    assert stat.S_IMODE(real.stat().st_mode) == 0o600


@posix
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_never_touched(cli, case, link):
    path, command = case
    source = Path("saved/scores.csv" if command[0] == "report" else "toy.arff").absolute()
    before = source.read_bytes()
    link(path, source)
    assert "is an input file" in cli(*command, "--force", status=2).stderr
    assert snapshot() == {path: before}


def test_a_config_that_is_extended_and_a_users_module_are_inputs(cli):
    Path("toy").mkdir()
    Path("c.yaml").rename("toy/folds.csv")
    Path("c.yaml").write_text("extends: toy/folds.csv\ndatasets: [toy.arff]")
    assert "is an input" in cli("folds", "c.yaml", "--out", ".", "--force", status=2).stderr
    Path("kept_module.py").write_text("from sklearn.linear_model import Ridge")
    options = ["--method", "kept_module.Ridge", "--out", "kept_module.py", "--force"]
    errors = cli(*PREDICT, *options, status=2).stderr
    assert "is an input" in errors and "Fitted" not in errors


def test_folds_spares_the_scores_that_its_config_imports(cli):
    method = "{predictions: 'out/{dataset}/{repeat}-{fold}.mat'}"
    Path("c.yaml").write_text(f"datasets: [toy.arff]\nmethods: [{method}]\nfolds: 2\n")
    Path("out/toy").mkdir(parents=True)
    Path("out/toy/0-1.mat").write_text("scores")
    assert "is an input" in cli(*COMMANDS["out/toy/0-1.mat"], "--force", status=2).stderr


def test_other_options_replace_own_output_but_not_another_commands(cli):
    cli(*SELECT, "--out", "top.csv")
    cli(*SELECT, "-k", 3, "--out", "top.csv")
    cli(*PREDICT, "--out", "top.csv", status=2)
    assert len(Path("top.csv").read_text().splitlines()) == 4
    assert not list(Path().glob(".*"))


def test_a_report_removes_only_its_own_unedited_files(cli, drawn):
    cli(*REPORT)
    Path("out/tables/a.csv").write_text("edited")
    del drawn["tables/a.csv"], drawn["tables/b.csv"]
    assert "removed 1 files" in cli(*REPORT, "--force").stderr
    assert snapshot("out/tables") == {Path("out/tables/a.csv"): b"edited"}


def test_a_report_with_a_list_instead_of_receipts_is_known_unless_edited_later(cli):
    Path("out/.wrapfs").mkdir(parents=True)
    Path("out/.wrapfs/report-files").write_text("report.tex")
    page = Path("out/report.tex")
    page.write_text("earlier")
    written = page.stat().st_mtime
    os.utime(page, (written + 60, written + 60))
    cli(*REPORT, status=2)
    os.utime(page, (written, written))
    cli(*REPORT)
    assert page.read_text() == "paper"


def test_folds_and_runs_are_known_without_receipts(cli, monkeypatch):
    folds = COMMANDS["out/toy/0-1.mat"]
    run = COMMANDS["out/c/scores.csv"]
    cli(*folds)
    cli(*run)
    monkeypatch.setenv("WRAPFS_CACHE", "another")
    monkeypatch.setattr("time.asctime", lambda: "another day")
    Path("out/c/.wrapfs/written").unlink()
    cli(*folds)
    Path("c.yaml").write_text("datasets: [toy.arff]\nmethods: [ridge]\nfolds: 3\n")
    assert "they are now in" in cli(*run).stderr


def test_force_does_not_put_new_folds_beside_scores_for_the_old(cli):
    folds = [*COMMANDS["out/toy/folds.csv"], "--force"]
    cli(*folds)
    Path("out/toy/scores-0-0.csv").write_text("0.5")
    Path("c.yaml").write_text("datasets: [toy.arff]\nmethods: [ridge]\nfolds: 3\n")
    assert "holds other folds" in cli(*folds, status=2).stderr


def test_python_has_the_same_rules_and_may_read_results_between_runs():
    results = wrapfs.run("c.yaml", out="out")
    Path("out/report.tex").write_text("mine")
    with pytest.raises(wrapfs.InputError, match="already exists"):
        results.report("out")
    results.report("out", force=True)
    wrapfs.load_results("out/c")
    wrapfs.run("c.yaml", out="out")
    Path("out/c/scores.csv").write_text("mine")
    with pytest.raises(wrapfs.InputError, match="already exists"):
        wrapfs.run("c.yaml", out="out")
    wrapfs.run("c.yaml", out="out", force=True)
    assert Path("out/c/.wrapfs/replaced-1/scores.csv").read_text() == "mine"


def test_predictions_that_cannot_be_saved_are_printed(cli, monkeypatch):
    def fail(path, content):
        raise OSError(errno.ENOSPC, "No space left on device", str(path))

    monkeypatch.setattr(writer, "write_atomically", fail)
    assert cli(*PREDICT, "--out", "mine.csv", status=1).stdout == cli(*PREDICT).stdout


@posix
def test_a_pipe_and_redirected_output_are_written_and_not_replaced(cli):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    cli(*SELECT, "--out", "pipe")
    assert os.read(reader, 4) == b"rank"
    os.close(reader)
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        command = [sys.executable, "-m", "wrapfs", "init", "toy.arff", "--out", "/dev/stdout"]
        subprocess.run(command, stdout=log, check=True)
    assert Path("log").read_text().startswith("earlier\n# Paths")
