"""What Windows does differently, simulated. The cluster's part is in test_cluster.py."""

import errno
import io
import ntpath
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from wrapfs import doubts, terminal
from wrapfs.doubts import Remedy
from wrapfs.results import writer
from wrapfs.results.read import read_run

WINDOWS = SimpleNamespace(platform="win32")
SCORES = Path("results/a/scores.csv")


@pytest.mark.parametrize(
    "value, typed",
    [
        ("patient", "patient"),
        (r"D:\data\é.csv", r"D:\data\é.csv"),
        ("my id", '"my id"'),
        (["a", "b"], '"a,b"'),
        ("R&D", '"R&D"'),
        ("it's", '"it\'s"'),
        ('5" disk', '"5"" disk"'),
        ("my data\\", '"my data\\\\"'),
        ("", '""'),
    ],
)
def test_a_flag_gets_the_quotes_that_both_shells_take(monkeypatch, value, typed):
    monkeypatch.setattr(doubts, "sys", WINDOWS)
    assert Remedy("ignore", value, "").as_flag() == f"--ignore {typed}"


def test_data_on_another_drive_is_named_by_its_absolute_path(project, cli, monkeypatch):
    monkeypatch.setattr(os.path, "relpath", lambda *_: ntpath.relpath("D:/toy.arff", "C:/study"))
    monkeypatch.setattr(doubts, "sys", WINDOWS)
    assert 'wrapfs run "my study.yaml"' in cli("init", "toy.arff", "--out", "my study.yaml").stderr
    absolute = (project / "toy.arff").as_posix()
    assert absolute in Path("my study.yaml").read_text()
    configure("a", "ridge")
    cli("run", "a.yaml")
    assert absolute in Path("results/a/run.json").read_text()


def test_both_streams_are_utf8_whatever_the_code_page(monkeypatch):
    streams = [io.TextIOWrapper(io.BytesIO(), "cp1252", newline="\n") for _ in "ab"]
    monkeypatch.setattr(sys, "stdout", streams[0])
    monkeypatch.setattr(sys, "stderr", streams[1])
    terminal.write_utf8()
    terminal.show("↑ ±")
    terminal.tell("↑ ±")
    assert [stream.buffer.getvalue().decode() for stream in streams] == ["↑ ±\n"] * 2


@pytest.fixture
def held(project, cli, monkeypatch):
    """The files that Excel has open, after a first run. None can be renamed or replaced."""
    paths = set()

    def rename(path, target, real=Path.rename):
        if path.absolute() in paths:
            error = PermissionError(errno.EACCES, "used by another process", str(path))
            error.winerror = 32
            raise error
        return real(path, target)

    def replace(path, target, real=Path.replace):
        if target.absolute() in paths:
            raise PermissionError(errno.EACCES, "Access is denied", str(path))
        return real(path, target)

    monkeypatch.setattr(Path, "rename", rename)
    monkeypatch.setattr(Path, "replace", replace)
    configure("a", "ridge")
    cli("run", "a.yaml")
    return paths


def configure(name, methods):
    Path(f"{name}.yaml").write_text(f"datasets: [toy.arff]\nfolds: 2\nmethods: [{methods}]")


def test_an_open_file_is_named_before_any_fit(held, cli):
    held.add(SCORES.absolute())
    errors = cli("run", "a.yaml", "--fresh", "--force", status=2).stderr
    assert f"cannot write {SCORES}: it is open in another program" in errors
    assert "fold" not in errors


def test_a_file_that_is_opened_during_the_run_costs_no_result_and_no_edit(held, cli, monkeypatch):
    configure("a", "ridge, mlknn")
    configure("b", "{method: mlknn, params: {k: 3}}")
    with monkeypatch.context() as patch:
        patch.setattr("wrapfs.experiment.runner.check_run_folder", lambda *_: None)
        held.add(SCORES.absolute())
        errors = cli("run", "a.yaml", "b.yaml", "--jobs", 1, status=1).stderr
    assert f"Error: {SCORES}: it is open in another program" in errors
    assert set(read_run(SCORES.parent).scores["method"]) == {"ridge", "mlknn"}
    assert Path("results/b/scores.csv").is_file()
    held.clear()
    SCORES.write_text("saved from Excel")
    cli("run", "a.yaml", "--force")
    assert "mlknn" in SCORES.read_text()
    assert Path("results/a/.wrapfs/replaced-1/scores.csv").read_text() == "saved from Excel"


def test_line_ends_that_git_has_changed_are_no_edit(held, cli):
    before = SCORES.read_bytes()
    for path in (SCORES, SCORES.with_name("run.json"), Path("a.yaml")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert "replaced" not in cli("run", "a.yaml").stderr
    assert SCORES.read_bytes() == before


def test_a_folder_with_its_own_icon_is_not_taken_for_read_only(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "sys", WINDOWS)
    tmp_path.chmod(0o555)
    assert writer._obstacle(tmp_path / "experiment.yaml") is None
    tmp_path.chmod(0o755)


def test_a_flag_to_be_copied_has_no_comment_after_it(monkeypatch):
    monkeypatch.setattr(doubts, "sys", WINDOWS)
    remedy = Remedy("text", ["my note"], "if its words are features")
    assert remedy.as_advice(as_flag=True) == [
        "  if its words are features:",
        '    --text "my note"',
    ]
