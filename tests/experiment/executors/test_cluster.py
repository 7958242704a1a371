"""A real Dask scheduler and two worker processes, all on loopback."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from distributed import Client

import wrapfs
from tests.waiting import wait_for
from wrapfs import InputError
from wrapfs.experiment.executors import cluster, waiting
from wrapfs.experiment.executors.plugin import compare_versions, versions

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
MODULE = """
import pathlib, psutil, time
from sklearn.linear_model import Ridge

class Mine(Ridge):
    def fit(self, X, y):
        from parts.lazy import SIGNALS
        for ancestor in psutil.Process().parents():
            (SIGNALS / f"{ancestor.pid}.pid").touch()
        for _ in range(1200):
            if (SIGNALS / "hold").exists():
                time.sleep(0.05)
        return super().fit(X, y)
"""


@pytest.fixture
def dask(tmp_path_factory):
    """The scheduler's address and process, and the workers, which run in a folder of their own."""
    folder, processes = tmp_path_factory.mktemp("cluster"), []

    def start(program, *arguments):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, *LOOPBACK]
        processes.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
        return processes[-1]

    try:
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        file = folder / "scheduler.json"
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in "ab"]
        yield address, scheduler, workers
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def held_run(project, dask):
    """A run on the cluster, once a worker has begun a task that lasts while the file hold does."""
    address, _, workers = dask
    Path("mine.py").write_text(MODULE)
    Path("parts").mkdir()
    Path("parts/lazy.py").write_text(f"import pathlib\nSIGNALS = pathlib.Path({str(project)!r})\n")
    Path("c.yaml").write_text(
        "datasets: [toy.arff, glass]\nfolds: 4\nmethods: [{class: mine.Mine}, wrap, fisher]"
    )
    Path("hold").touch()
    command = [sys.executable, "-m", "wrapfs", "run", "c.yaml", "--scheduler", address]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
        try:
            wait_for(lambda: any(Path(f"{worker.pid}.pid").exists() for worker in workers))
            yield run
        finally:
            run.kill()


def test_a_cluster_that_loses_a_worker_gives_the_local_scores(cli, dask, held_run):
    next(worker for worker in dask[2] if Path(f"{worker.pid}.pid").exists()).kill()
    Path("hold").unlink()
    assert held_run.wait(120) == 0
    assert "0 to run" in cli("run", "c.yaml", "--dry-run").stdout
    cli("run", "c.yaml", "--out", "local")
    for name in ("scores.csv", "run.json"):
        assert Path("results/c", name).read_bytes() == Path("local/c", name).read_bytes()


def test_a_lost_scheduler_is_one_clear_error(dask, held_run):
    dask[1].kill()
    errors = held_run.communicate(timeout=120)[1].decode()
    assert held_run.returncode == 1 and "Traceback" not in errors, errors
    assert errors.splitlines()[-1].startswith("Error: lost the Dask scheduler")


def test_sigterm_leaves_nothing_on_the_cluster_and_a_lack_of_workers_is_told(
    dask, held_run, monkeypatch
):
    address, _, workers = dask
    held_run.terminate()
    assert held_run.wait(60) == 143
    with Client(address, set_as_default=False) as client:
        plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
        assert not [name for names in plugins.values() for name in names if "wrapfs" in name]
        assert not [
            child for w in workers for child in psutil.Process(w.pid).children() if _ours(child)
        ]
        for worker in workers:
            worker.kill()
        wait_for(lambda: not client.nthreads())

    def told(text):
        raise RuntimeError(text)

    monkeypatch.setattr(waiting, "FIRST_NOTICE_SECONDS", 0)
    monkeypatch.setattr(waiting, "tell", told)
    with pytest.raises(RuntimeError, match=r"Waiting for a worker, as the cluster at \S+ has none"):
        wrapfs.run(datasets=["toy.arff"], methods=["ridge"], scheduler=address)


def _ours(process):
    return "experiment.executors" in " ".join(process.cmdline())


def test_a_version_mismatch_is_named():
    with pytest.raises(InputError, match=r"worker w1 has numpy 0\.1, and this machine has"):
        compare_versions(versions(), versions() | {"numpy": "0.1"}, "w1")


def test_an_absent_scheduler_is_a_clear_error(project, cli, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    Path("c.yaml").write_text("datasets: [toy.arff]\nmethods: [ridge]")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert "cannot reach" in cli("run", "c.yaml", "--scheduler", address, status=2).stderr
