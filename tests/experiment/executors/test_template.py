"""A worker that is forked from the lasting template is as a new interpreter would be."""

import os
import socket
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from sklearn.linear_model import Ridge

import wrapfs
from tests.waiting import alive, wait_for
from wrapfs.experiment.executors import process
from wrapfs.experiment.executors.serve import READY
from wrapfs.experiment.executors.template import Template, lasting_template

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a template")


def run(fit):
    class Mine(Ridge):
        def fit(self, X, y):
            fit()
            return super().fit(X, y)

    return wrapfs.run(datasets=["toy.arff"], methods=[Mine()], folds=2, jobs=1)


def test_each_run_has_the_present_surroundings_and_nothing_of_the_last(project, monkeypatch, capfd):
    def tell():
        found = Path.cwd().name, os.environ["WORD"], str(Path.cwd()) in sys.path
        print(*found, hasattr(Ridge, "touched"))
        Ridge.touched = True

    for word in ("one", "two"):
        (project / word).mkdir()
        (project / word / "toy.arff").symlink_to(project / "toy.arff")
        monkeypatch.chdir(project / word)
        monkeypatch.setenv("WORD", word)
        monkeypatch.syspath_prepend(project / word)
        run(tell)
        assert f"{word} {word} True False" in capfd.readouterr().err


def test_a_template_that_has_died_is_replaced(project):
    run(lambda: None)
    template = lasting_template(os.getpid())._process
    template.kill()
    wait_for(lambda: not alive(str(template.pid)))
    run(lambda: Path("fitted").touch())
    assert Path("fitted").exists()


def test_a_default_timeout_for_sockets_does_not_end_the_template():
    template = Template()
    socket.setdefaulttimeout(30)
    try:
        for _ in range(2):  # between the two, the template has to wait
            worker = process.Process(template)
            assert worker.results.readline() == READY
            worker.end()
            assert os.get_blocking(template._requests.fileno())
            flags = Path(f"/proc/{template._process.pid}/fdinfo/0").read_text().split()[3]
            assert not int(flags, 8) & os.O_NONBLOCK
    finally:
        socket.setdefaulttimeout(None)
        template.close()


def test_on_windows_a_worker_starts_inside_a_job_that_ends_with_it(monkeypatch):
    windows = Mock()
    windows.spawn.return_value.children.return_value = []
    monkeypatch.setattr(process, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(process, "spawn", windows.spawn)
    monkeypatch.setattr(process, "Job", windows.Job)
    process.Process(Template()).end()
    steps = [name for name, *_ in windows.mock_calls if name != "spawn().children"]
    assert steps[:4] == ["spawn", "Job", "spawn().resume", "Job().close"]


def test_other_systems_start_a_new_interpreter(project, monkeypatch):
    monkeypatch.setattr(process, "sys", SimpleNamespace(platform="darwin"))
    run(lambda: Path(f"{os.getppid()}.parent").touch())
    assert Path(f"{os.getpid()}.parent").exists()
