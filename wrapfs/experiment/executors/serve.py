"""The life of a worker process: take a task, send its result, and so on."""

import os
import pickle
import sys
from dataclasses import replace
from typing import IO

from threadpoolctl import threadpool_limits

import wrapfs.protocols.registry  # noqa: F401  (every task holds a protocol)
from wrapfs.experiment.cache.code import LoadedCode, Watch
from wrapfs.experiment.cache.installation import INSTALLATION
from wrapfs.experiment.task import Failure, Outcome, Task, attempt, failure
from wrapfs.isolation import users_settings

READY = b"wrapfs is ready\n"
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def serve(incoming: int, outgoing: int = 1) -> None:
    """Talk to the parent through these two file descriptors, until it closes the first."""
    tasks = os.fdopen(os.dup(incoming), "rb")
    results = os.fdopen(os.dup(outgoing), "wb")
    _take_over_streams({incoming, outgoing})
    os.environ.update(ONE_THREAD)  # for libraries that are not loaded yet
    # Bytecode is checked by the second, so a stale copy could pass for an edited file.
    sys.dont_write_bytecode = True
    if sys.platform != "win32":  # a child that held the pipe open would hide this worker's death
        os.register_at_fork(after_in_child=results.close)
    watch = Watch()
    results.write(READY)
    results.flush()
    while tasks.peek():
        pickle.dump(_run_next(tasks, watch), results, pickle.HIGHEST_PROTOCOL)
        results.flush()


def _take_over_streams(pipes: set[int]) -> None:
    """Send whatever a method prints to stderr, and give it an empty stdin."""
    for pipe in pipes - {0, 1}:
        os.close(pipe)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr


def _run_next(tasks: IO[bytes], watch: Watch) -> Outcome | Failure:
    try:
        # It is pickled twice, so that a task which cannot be unpickled is still read to its end.
        with users_settings(importing=True):
            task: Task = pickle.loads(pickle.load(tasks))
    except Exception as error:
        return failure(error)
    if task.folders:
        watch.start()
    with threadpool_limits(1):
        result = attempt(task)
    if isinstance(result, Failure):
        return result
    code = watch.loaded() if task.folders else LoadedCode(INSTALLATION, {}, {})
    return replace(result, code=code)
