"""Run tasks on a Dask cluster whose workers share no files with this machine."""

import asyncio
import logging
import queue
from collections.abc import Generator
from contextlib import suppress
from typing import Any

from distributed import Client, KilledWorker

from wrapfs.errors import InputError
from wrapfs.experiment.executors.plugin import RunPlugin, compare_versions, run_task, versions
from wrapfs.experiment.executors.waiting import POLL_SECONDS, Waiting
from wrapfs.experiment.task import Failure, Outcome, Task

_CONNECT_SECONDS = 10


def run_on_cluster(
    tasks: list[Task], address: str, timeout: float | None
) -> Generator[tuple[Task, Outcome | Failure], None, None]:
    """Yield each task with its result, as it finishes. Dask reruns the tasks of a lost worker."""
    if not tasks:
        return
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    # Closing a client that is trying to reconnect logs a traceback, which says nothing new.
    logging.getLogger("distributed.client").addFilter(_is_not_cancellation)
    with client:
        _check_workers(client)
        plugin = RunPlugin(tasks, timeout)
        try:
            _send(client, plugin, address)
            yield from _results(client, plugin.name, tasks, address)
        finally:
            if client.status == "running":
                with suppress(Exception):  # it would hide what ended the run
                    client.unregister_worker_plugin(plugin.name)


def _send(client: Client, plugin: RunPlugin, address: str) -> None:
    try:
        client.register_plugin(plugin)
    except Exception as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"the workers at {address} cannot take this run: {cause}") from None


def _results(
    client: Client, name: str, tasks: list[Task], address: str
) -> Generator[tuple[Task, Outcome | Failure], None, None]:
    finished: queue.Queue[Any] = queue.Queue()
    pending = {}
    for number, task in enumerate(tasks):
        future = client.submit(run_task, name, number, pure=False)
        future.add_done_callback(finished.put)
        pending[future] = task
    waiting = Waiting()
    while pending:
        try:
            future = finished.get(timeout=POLL_SECONDS)
        except queue.Empty:
            if client.status == "closed":
                raise _lost(address) from None
            waiting.update(_awaited(client, name, tasks, address))
        else:
            yield pending.pop(future), _result(future, address)


def _awaited(client: Client, name: str, tasks: list[Task], address: str) -> list[object]:
    """Return the tasks that are running or, if none is, what the run is waiting for."""
    if client.status != "running":
        return [f"the scheduler at {address}"]
    try:
        by_worker = client.run(_running, name, on_error="ignore")
    except (OSError, asyncio.CancelledError):
        return [f"the scheduler at {address}"]
    if not by_worker:
        return [f"a worker, as the cluster at {address} has none"]
    running: list[object] = [tasks[n] for numbers in by_worker.values() for n in numbers]
    return running or [f"the workers at {address}, which are busy with other work"]


def _running(name: str, dask_worker: Any) -> list[int]:
    return list(dask_worker.plugins[name].running)


def _is_not_cancellation(record: logging.LogRecord) -> bool:
    return not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)


def _lost(address: str) -> ConnectionError:
    return ConnectionError(f"lost the Dask scheduler at {address}; finished tasks are cached")


def _result(future: Any, address: str) -> Outcome | Failure:
    if future.cancelled():
        raise _lost(address)
    try:
        return future.result()
    except KilledWorker:
        return Failure("every worker that tried it died")
    except InputError:
        raise
    except Exception as error:
        return Failure(f"on the worker, {type(error).__name__}: {error}")


def _check_workers(client: Client) -> None:
    for worker, found in client.run(versions, on_error="return").items():
        if not isinstance(found, dict):
            raise InputError(f"the worker {worker} cannot import this wrapfs: {found}")
        compare_versions(versions(), found, worker)
