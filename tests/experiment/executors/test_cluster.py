"""A real Dask scheduler and two worker processes, all on loopback."""

import io
import json
import pickle
import socket
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path, PureWindowsPath
from unittest.mock import MagicMock

import psutil
import pytest
from distributed import Client
from distributed.cli import dask_scheduler, dask_worker

import wrapfs
from tests.forked import forked
from tests.waiting import wait_for
from wrapfs import InputError
from wrapfs.cli import main
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.executors import cluster, plugin, waiting
from wrapfs.experiment.executors.plugin import compare_versions, versions
from wrapfs.experiment.plan import make_plans

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
MODULE = """
import pathlib, psutil, time
from sklearn.linear_model import Ridge

class Mine(Ridge):
    fits = []

    def fit(self, X, y):
        self.fits.append(1)
        assert len(self.fits) == 1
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
    folder = tmp_path_factory.mktemp("cluster")
    file = folder / "scheduler.json"
    with ExitStack() as processes:

        def start(program, *arguments):
            command = forked(program.main, [*arguments, "--scheduler-file", str(file), *LOOPBACK])
            with chdir(folder):
                return processes.enter_context(command)

        scheduler = start(dask_scheduler, "--port", "0")
        workers = [start(dask_worker, "--nthreads", "1", "--no-nanny") for _ in "ab"]
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], scheduler, workers


@contextmanager
def held_run(address, workers):
    """Yield a run once a worker has begun a task that lasts while the file hold exists."""
    for file in Path().glob("*.pid"):
        file.unlink()
    Path("hold").touch()
    with forked(main, ["run", "c.yaml", "--fresh", "--scheduler", address]) as run:
        wait_for(lambda: any(map(_has_begun, workers)))
        yield run


def test_a_cluster_through_a_stop_and_the_loss_of_each_part(project, cli, dask, monkeypatch):
    """The steps share one cluster, as it is slow to start, and each leaves less of it."""
    address, scheduler, workers = dask
    Path("mine.py").write_text(MODULE)
    Path("parts").mkdir()
    Path("parts/lazy.py").write_text(f"import pathlib\nSIGNALS = pathlib.Path({str(project)!r})\n")
    Path("c.yaml").write_text(
        "datasets: [toy.arff, glass]\nfolds: 4\n"
        "methods: [{class: mine.Mine}, {method: wrap, grid: {alpha: [0.1, 1]}}, fisher]"
    )
    check_that_sigterm_leaves_nothing_on_the_cluster(address, workers)
    check_that_a_lost_worker_changes_no_score(cli, address, workers)
    check_that_a_lack_of_workers_is_told(address, workers, monkeypatch)
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 3)  # also how long it tries to reconnect
    check_that_a_lost_scheduler_is_one_clear_error(address, scheduler)


def check_that_sigterm_leaves_nothing_on_the_cluster(address, workers):
    with held_run(address, workers) as run:
        assert _our_processes(workers)
        psutil.Process(run.pid).terminate()
        assert run.wait() == 143
    with Client(address, set_as_default=False) as client:
        plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
    assert not [name for names in plugins.values() for name in names if "wrapfs" in name]
    assert not _our_processes(workers)


def check_that_a_lost_worker_changes_no_score(cli, address, workers):
    with held_run(address, workers) as run:
        next(filter(_has_begun, workers)).kill()
        Path("hold").unlink()
        assert run.wait() == 0, run.errors
    assert "0 to run" in cli("run", "c.yaml", "--dry-run").stdout
    cli("run", "c.yaml", "--out", "local")
    for name in ("scores.csv", "run.json"):
        assert Path("results/c", name).read_bytes() == Path("local/c", name).read_bytes()


def check_that_a_lack_of_workers_is_told(address, workers, monkeypatch):
    for worker in workers:
        worker.kill()
    with Client(address, set_as_default=False) as client:
        wait_for(lambda: not client.nthreads())

    def told(text):
        raise RuntimeError(text)

    monkeypatch.setattr(waiting, "FIRST_NOTICE_SECONDS", 0)
    expected = r"Waiting for a worker, as the cluster at \S+ has none"
    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match=expected):
        patch.setattr(waiting, "tell", told)
        wrapfs.run(datasets=["toy.arff"], methods=["ridge"], scheduler=address)


def check_that_a_lost_scheduler_is_one_clear_error(address, scheduler):
    with forked(main, ["run", "c.yaml", "--fresh", "--scheduler", address]) as run:
        with Client(address, set_as_default=False) as client:
            wait_for(lambda: _has_tasks(client))
        scheduler.kill()
        status = run.wait()
    errors = run.errors
    assert status == 1 and "Traceback" not in errors, errors
    assert errors.splitlines()[-1].startswith("Error: lost the Dask scheduler")


def _has_tasks(client):
    """The run before this one had five tasks, which may linger."""
    return client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)) > 5


def _has_begun(worker):
    return Path(f"{worker.pid}.pid").exists()


def _our_processes(workers):
    children = [child for worker in workers for child in psutil.Process(worker.pid).children()]
    return [child for child in children if "experiment.executors" in " ".join(child.cmdline())]


@pytest.fixture
def tasks(project):
    """They have a class, a classifier and a metric of the user's."""
    Path("parts").mkdir()
    Path("parts/own.py").write_text(
        "from sklearn.tree import DecisionTreeClassifier\n"
        "class Tree(DecisionTreeClassifier): pass\n"
        "def hits(Y, scores, predicted): return (Y == predicted).mean()\n"
    )
    Path("c.yaml").write_text(
        "datasets: [toy.arff]\nfolds: 2\nprotocol: multilabel-selection\n"
        "methods: [{class: parts.own.Tree, grid: {max_depth: [1, 2]}}]\n"
        "classifier: {class: parts.own.Tree}\ntune_by: hits\n"
        "metrics: [{function: parts.own.hits, higher_is_better: true}]"
    )
    return make_plans([load_config(Path("c.yaml"))], False, False)[0].tasks


def test_a_windows_client_sends_no_path_and_gets_its_own_paths_back(tasks, monkeypatch):
    class OtherSystem(pickle.Unpickler):
        def find_class(self, module, name):
            assert name not in ("PosixPath", "WindowsPath")
            return super().find_class(module, name)

    monkeypatch.setattr(plugin, "PurePath", lambda _: PureWindowsPath(r"D:\study"))
    received = OtherSystem(io.BytesIO(pickle.dumps(plugin.RunPlugin(tasks, None)))).load()
    received.setup(None)
    try:
        files = received.run(0).code.files
        assert [path for path in files if files[path]] == [r"D:\study\parts\own.py"]
    finally:
        received.teardown(None)


def test_the_clean_up_does_not_hide_why_the_workers_refused(tasks, monkeypatch):
    client = MagicMock(status="running")
    client.__exit__.return_value = False
    client.register_plugin.side_effect = NotImplementedError("the cause")
    client.unregister_worker_plugin.side_effect = KeyError("no such plugin")
    monkeypatch.setattr(cluster, "Client", lambda *_, **__: client)
    with pytest.raises(InputError, match="cannot take this run: NotImplementedError: the cause"):
        list(cluster.run_on_cluster(tasks, "here", None))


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
