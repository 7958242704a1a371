"""Run tasks on a Dask cluster whose workers share no files with this machine."""

import asyncio
import logging
import platform
import tempfile
import threading
import uuid
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, as_completed, get_worker
from threadpoolctl import threadpool_limits

from wrapfs.errors import InputError
from wrapfs.experiment.fingerprint import user_files
from wrapfs.experiment.recipe import Recipe
from wrapfs.experiment.sources import PACKAGE, sha
from wrapfs.experiment.task import Failure, Outcome, Task, attempt
from wrapfs.results.run import LIBRARIES

_CONNECT_SECONDS = 10
_ONE_AT_A_TIME = threading.Lock()  # warnings, BLAS limits and imports belong to the whole process


def run_on_cluster(
    tasks: list[Task], address: str
) -> Generator[tuple[Task, Outcome | Failure], None, None]:
    """Yield each task with its result, as it finishes. Dask reruns the tasks of a lost worker."""
    if not tasks:
        return
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    # Closing a client that is trying to reconnect logs a traceback, which says nothing new.
    logging.getLogger("distributed.client").addFilter(_is_no_cancellation)
    with client:
        supplies = _Supplies(tasks)
        _check_workers(client)
        client.register_plugin(supplies)
        try:
            pending = {
                client.submit(_attempt, supplies.name, number, pure=False): task
                for number, task in enumerate(tasks)
            }
            for future in as_completed(list(pending), loop=client.loop):
                yield pending.pop(future), _result(future, address)
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.unregister_worker_plugin(supplies.name)


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    return not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)


def _result(future: Any, address: str) -> Outcome | Failure:
    if future.cancelled():
        raise ConnectionError(f"lost the Dask scheduler at {address}; finished tasks are cached")
    try:
        return future.result()
    except KilledWorker:
        return Failure("every worker that tried it died")
    except InputError:
        raise
    except Exception as error:
        return Failure(f"on the worker, {type(error).__name__}: {error}")


def _check_workers(client: Client) -> None:
    for worker, found in client.run(_versions, on_error="return").items():
        if not isinstance(found, dict):
            raise InputError(f"the worker {worker} cannot import this wrapfs: {found}")
        _compare(_versions(), found, worker)


@cache
def _versions() -> dict[str, str]:
    sources = sorted(PACKAGE.rglob("*.py"))
    code = sha("".join(path.read_text("utf-8") for path in sources).encode())
    return {
        "Python": ".".join(platform.python_version_tuple()[:2]),
        "wrapfs code": code[:12],
        **{name: version(name) for name in LIBRARIES},
    }


def _compare(ours: dict[str, str], theirs: dict[str, str], worker: str) -> None:
    for name in ours:
        if theirs.get(name) != ours[name]:
            raise InputError(
                f"the worker {worker} has {name} {theirs.get(name)}, and this machine has "
                f"{ours[name]}; install the same versions everywhere"
            )


class _Supplies(WorkerPlugin):
    """The tasks, their data and the user's code. Each worker gets them once, whenever it joins."""

    def __init__(self, tasks: list[Task]) -> None:
        self.name, self.tasks, self.versions = f"wrapfs-{uuid.uuid4().hex}", tasks, _versions()
        self.code: dict[Path, dict[Path, bytes]] = {}
        for recipe in {id(r): r for t in tasks for r in (t.recipe, t.classifier) if r}.values():
            if recipe.folder:
                files = {f.relative_to(recipe.folder): f.read_bytes() for f in user_files(recipe)}
                self.code.setdefault(recipe.folder, {}).update(files)

    def setup(self, worker: Any) -> None:
        self.scratch = tempfile.TemporaryDirectory(prefix="wrapfs-")
        self.folders = {f: Path(self.scratch.name, str(i)) for i, f in enumerate(self.code)}
        for folder, files in self.code.items():
            for name, content in files.items():
                (self.folders[folder] / name).parent.mkdir(parents=True, exist_ok=True)
                (self.folders[folder] / name).write_bytes(content)

    def teardown(self, worker: Any) -> None:
        self.scratch.cleanup()

    def local_task(self, number: int) -> Task:
        def moved(recipe: Recipe) -> Recipe:
            return replace(recipe, folder=recipe.folder and self.folders[recipe.folder])

        task = self.tasks[number]
        classifier = task.classifier and moved(task.classifier)
        return replace(task, recipe=moved(task.recipe), classifier=classifier)


def _attempt(name: str, number: int) -> Outcome | Failure:
    worker = get_worker()
    supplies: Any = worker.plugins[name]
    _compare(supplies.versions, _versions(), worker.address)  # it may have joined late
    with _ONE_AT_A_TIME, threadpool_limits(1):
        return attempt(supplies.local_task(number))
