"""Run plans: take what the cache has, compute the rest, and save each plan once it is complete."""

import warnings
from collections.abc import Callable, Hashable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from wrapfs.errors import InputError
from wrapfs.experiment.cache.code import Disk
from wrapfs.experiment.cache.keys import key_of
from wrapfs.experiment.cache.store import Cache
from wrapfs.experiment.ledger import Ledger
from wrapfs.experiment.plan import Plan
from wrapfs.experiment.task import Executor, Failure, Outcome, Task
from wrapfs.notes import Note
from wrapfs.results.run import Run
from wrapfs.results.save import check_run_folder, prepare_folder, save_run

Report = Callable[[Task, Outcome | Failure, bool], None]
"""Called with each task, its result, and whether that came from the cache."""

_NOT_CACHED = Note(
    "not-cached", "not cached, as its code is not in a module; move it to one to resume"
)


@dataclass(eq=False)
class _Computation:
    """Tasks that compute the same thing, in one config or in several, are computed once."""

    key: str | None
    imported: Outcome | None
    places: list[tuple[Path, Task]] = field(default_factory=list)

    @property
    def task(self) -> Task:
        return self.places[0][1]


class Runner:
    def __init__(
        self,
        plans: list[Plan],
        out: Path | None,
        fresh: bool,
        must_save: bool = True,
        force: bool = False,
    ) -> None:
        """Find the distinct computations. If `out` is None, nothing is read or written."""
        self.notes: list[Note] = []  # on what became of earlier results
        self._out = out
        self._fresh = fresh
        self._must_save = must_save
        self._force = force
        self._disk = Disk()
        self._written: set[str] = set()  # by the users' code, in this run
        self._cache = Cache(out, self._disk) if out else None
        self._ledgers: dict[Path, Ledger] = {}
        self._runs: dict[Path, Run] = {}
        self._denied: list[PermissionError] = []  # by saves, as of a file that is open in Excel
        computations: dict[Hashable, _Computation] = {}
        for plan in plans:
            if not plan.tasks:
                continue
            folder = self._open_ledger(plan)
            for task in plan.tasks:
                key = None if task in plan.imported else key_of(task)
                new = _Computation(key, plan.imported.get(task))
                computation = computations.setdefault(key or task, new)
                computation.places.append((folder, task))
        self._computations = list(computations.values())

    def _open_ledger(self, plan: Plan) -> Path:
        folder = (self._out or Path()) / plan.config.name
        if folder in self._ledgers:
            first = self._ledgers[folder].plan.config.document.path
            second = plan.config.document.path
            raise InputError(f"{first} and {second} would both be saved in {folder}")
        self._ledgers[folder] = Ledger(plan)
        return folder

    def survey(self) -> Iterator[tuple[Path, Task, bool]]:
        """Yield each task with its folder, and whether the cache has it. Nothing is written."""
        for computation in self._computations:
            cached = self._cached(computation) is not None
            yield from ((folder, task, cached) for folder, task in computation.places)

    def run(self, executor: Executor, report: Report) -> dict[Path, Run]:
        """Return each plan's run, by the folder that it was saved in."""
        for folder in self._ledgers if self._out else ():
            check_run_folder(folder, self._force)
        for folder in (self._out, *self._ledgers) if self._out else ():
            prepare_folder(folder)
        needed: dict[Task, _Computation] = {}
        for computation in self._computations:
            if computation.imported:
                self._finish(computation, computation.imported, report, cached=False)
            elif outcome := self._cached(computation):
                self._finish(computation, outcome, report, cached=True)
            else:
                needed[computation.task] = computation
        with closing(executor(list(needed))) as results:
            for task, result in results:
                if isinstance(result, Outcome):
                    self._keep(needed[task], result)
                    result = self._if_unedited(result)
                self._finish(needed[task], result, report, cached=False)
        if self._denied:
            first = self._denied[0]
            advice = f"{first.strerror}. The same command then saves the finished tasks"
            raise PermissionError(first.errno, advice, first.filename)
        return {folder: self._runs[folder] for folder in self._ledgers}

    def _cached(self, computation: _Computation) -> Outcome | None:
        if self._fresh or not self._cache or not computation.key:
            return None
        return self._cache.load(computation.key, computation.task)

    def _keep(self, computation: _Computation, outcome: Outcome) -> None:
        assert outcome.code
        notes = outcome.record["notes"]
        if not self._cache:
            return
        if absent := self._disk.lacks(outcome.code):
            text = f"not cached, as it read {absent[0]}, which this machine does not have"
            notes.append(Note("not-cached", text, absent[0]).as_record())
        elif computation.key:
            with self._writing("a task was not cached"):
                self._cache.store(computation.key, computation.task, outcome)
        else:
            notes.append(_NOT_CACHED.as_record())

    def _if_unedited(self, outcome: Outcome) -> Outcome | Failure:
        """Fail a task that met another version of a file, as a run must not mix two."""
        assert outcome.code
        if not outcome.code.is_of_this_installation():
            return Failure("wrapfs or a library changed after Python started: start it again")
        self._written.update(outcome.code.written)
        edited = [path for path in self._disk.differs(outcome.code) if path not in self._written]
        if edited:
            cause = "was edited during the run, or differs on the worker"
            return Failure(f"{Path(edited[0]).name} {cause}: run it again")
        return outcome

    def _finish(
        self, computation: _Computation, result: Outcome | Failure, report: Report, cached: bool
    ) -> None:
        for folder, task in computation.places:
            ledger = self._ledgers[folder]
            ledger.add(task, result)
            if ledger.complete:
                self._runs[folder] = ledger.run()
            if ledger.complete and self._out:
                self._save(folder)
            report(task, result, cached)

    def _save(self, folder: Path) -> None:
        """Save a complete run. If that is denied, the other configs still get to finish."""
        names = [data.name for data in self._ledgers[folder].plan.datasets]
        try:
            with self._writing("the results were not saved"):
                self.notes += save_run(self._runs[folder], folder, names)
        except PermissionError as error:
            self._denied.append(error)

    @contextmanager
    def _writing(self, consequence: str) -> Iterator[None]:
        """Turn a failure to write into a warning, if the caller can keep the results."""
        try:
            yield
        except OSError as error:
            if self._must_save:
                raise
            message = f"{consequence} in {error.filename or self._out}: {error.strerror}"
            warnings.warn(message, RuntimeWarning, stacklevel=1)
