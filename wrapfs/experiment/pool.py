"""Run tasks in worker processes on this machine."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any

import psutil
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from wrapfs.experiment.task import Executor, Failure, Outcome, Task, attempt

_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@contextmanager
def local_pool(jobs: int | None) -> Iterator[Executor]:
    """Enter this before loading data or a user's code, and before starting any thread.

    A new interpreter takes seconds to import the libraries, which is most of a small run. On Linux
    the first workers are forked instead, now, while that is safe. Any later ones are spawned.
    """
    jobs, workers = jobs or cpu_count(), list[_Worker]()
    try:
        if sys.platform == "linux":
            workers += (_Worker("fork") for _ in range(min(jobs, cpu_count())))
        yield partial(_run, jobs=jobs, workers=workers)
    finally:
        for worker in workers:
            worker.end()


def _run(
    tasks: Iterable[Task], jobs: int, workers: list["_Worker"]
) -> Generator[tuple[Task, Outcome | Failure], None, None]:
    """Yield each task with its result, as it finishes.

    A worker holds one task at a time, so a process that dies takes only that task with it; the
    standard library's pools fail every task in flight, or hang. Even one job runs in a worker, on
    one thread, so that the scores do not depend on the number of jobs.
    """
    waiting = deque(tasks)
    workers += (_Worker("spawn") for _ in range(len(workers), min(jobs, len(waiting))))
    busy = {worker: worker.give(waiting.popleft()) for worker in workers[: len(waiting)]}
    while busy:
        ready = wait([worker.pipe for worker in busy])
        for worker in [worker for worker in busy if worker.pipe in ready]:
            task, result = busy.pop(worker), worker.take()
            if waiting:
                if not worker.process.is_alive():
                    workers.append(worker := _Worker("spawn"))
                busy[worker] = worker.give(waiting.popleft())
            yield task, result


class _Worker:
    def __init__(self, method: str) -> None:
        context: Any = multiprocessing.get_context(method)
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs,))
        # The child inherits this, so Ctrl-C reaches the parent alone, even while the child starts.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self.process.start()
        finally:
            signal.signal(signal.SIGINT, handler)
        theirs.close()

    def give(self, task: Task) -> Task:
        try:
            self.pipe.send(task)
        except OSError:
            self.process.kill()  # `take` reports it
        return task

    def end(self) -> None:
        """Also ends the processes that a user's class has started and left."""
        children: list[psutil.Process] = []
        with suppress(psutil.Error):
            if self.process.is_alive():
                children = psutil.Process(self.process.pid).children(recursive=True)
        for process in (self.process, *children):
            with suppress(psutil.Error):
                process.kill()
        self.process.join()

    def take(self) -> Outcome | Failure:
        try:
            return self.pipe.recv()
        except (EOFError, OSError):
            self.process.join()
        code = self.process.exitcode or 0
        if code >= 0:
            return Failure(f"its process exited with status {code}")
        name = signal.Signals(-code).name
        hint = ", as happens when memory runs out" if name == "SIGKILL" else ""
        return Failure(f"its process was ended by {name}{hint}")


def _serve(pipe: Connection) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.dup2(2, 1)  # whatever a method prints is not a table
    sys.stdout = sys.stderr
    os.environ.update(dict.fromkeys(_THREAD_COUNTS, "1"))  # for libraries that are not loaded yet
    if sys.platform != "win32":  # a child that held the pipe open would hide this worker's death
        os.register_at_fork(after_in_child=pipe.close)
    try:
        while True:
            task = pipe.recv()
            with threadpool_limits(1):
                pipe.send(attempt(task))
    except (EOFError, OSError):
        return


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
