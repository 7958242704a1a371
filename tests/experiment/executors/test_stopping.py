"""However a run ends, it ends, and takes its processes with it."""

import json
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from tests.forked import forked
from tests.waiting import alive, wait_for
from wrapfs.cli import main
from wrapfs.experiment.executors import waiting, worker
from wrapfs.experiment.executors.template import Template

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

MODULE = """
import os, pathlib, subprocess
from sklearn.linear_model import Ridge

class Hangs(Ridge):
    def fit(self, X, y):
        child = subprocess.Popen(["sleep", "120"])
        for pid in (child.pid, os.getpid()):
            pathlib.Path(f"{pid}.pid").touch()
        sum(range(10**10))  # a compiled loop, which lets no other thread or handler run
        return super().fit(X, y)
"""


@pytest.fixture(autouse=True)
def study(project):
    Path("mine.py").write_text(MODULE)
    Path("c.yaml").write_text(
        "datasets: [toy.arff]\nfolds: 2\nmethods: [ridge, {class: mine.Hangs}]"
    )


def pids():
    return [file.stem for file in Path().glob("*.pid")]


@pytest.mark.parametrize(
    "number, status", [(signal.SIGTERM, 143), (9, -9)], ids=["SIGTERM", "SIGKILL"]
)
def test_nothing_outlives_the_run(number, status):
    with forked(main, ["run", "c.yaml", "--jobs", "2"]) as run:
        wait_for(lambda: len(pids()) == 4)
        family = [child.pid for child in psutil.Process(run.pid).children(recursive=True)]
        os.kill(run.pid, number)
        assert run.wait() == status and "Traceback" not in run.errors, run.errors
    wait_for(lambda: not any(map(alive, [*map(str, family), *pids()])))


def test_many_interrupts_count_as_one_up_to_the_interpreters_exit():
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    command = [sys.executable, "-m", "wrapfs", "run", "c.yaml", "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=listen) as run:
        try:
            wait_for(lambda: len(pids()) == 4)
            for number in range(17):
                run.send_signal(signal.SIGINT)
                time.sleep(0.0002 * 1.6**number)
            errors = run.communicate(timeout=60)[1]
        finally:
            run.kill()
    assert run.returncode == 130 and "Traceback" not in errors, errors
    wait_for(lambda: not any(map(alive, pids())))


def test_a_hung_task_is_named_and_stopped_at_the_timeout(cli, monkeypatch):
    monkeypatch.setattr(waiting, "FIRST_NOTICE_SECONDS", 0.5)
    errors = cli("run", "c.yaml", "--timeout", 3, "--jobs", 2, status=1).stderr
    assert "Waiting for Hangs on toy, fold 1" in errors
    info = json.loads(Path("results/c/run.json").read_text())
    assert [task["cause"] for task in info["failed"]] == [
        "it was stopped at the timeout of 3 s"
    ] * 2
    assert len(info["methods"]["ridge"]["fits"]) == 2
    wait_for(lambda: not any(map(alive, pids())))


def test_a_dry_run_starts_no_worker(cli, monkeypatch):
    monkeypatch.setattr(Template, "copy_this_process", None)
    monkeypatch.setattr(worker, "Process", None)
    assert "4 to run" in cli("run", "c.yaml", "--dry-run").stdout
