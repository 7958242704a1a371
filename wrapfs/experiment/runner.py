"""Run plans: take what the cache has, compute the rest, and save each plan once it is complete."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from wrapfs.errors import InputError
from wrapfs.experiment.cache import Cache
from wrapfs.experiment.fingerprint import Fingerprints
from wrapfs.experiment.ledger import Ledger
from wrapfs.experiment.plan import Plan
from wrapfs.experiment.task import Executor, Failure, Outcome, Task
from wrapfs.results.carry import carry_over
from wrapfs.results.run import Run, locked, prepare_folder, save_run, save_timings

Report = Callable[[Task, Outcome | Failure, bool], None]
"""Hears of each task, its result, and whether that came from the cache."""


class Runner:
    def __init__(self, plans: list[Plan], out: Path, fresh: bool) -> None:
        self._out, self._fresh, self._cache = out, fresh, Cache(out)
        self._ledgers: dict[Path, Ledger] = {}
        # Tasks that compute the same thing, in one config or in several, are computed once.
        self._alike: dict[str, list[tuple[Path, Task]]] = {}
        self._runs: dict[Path, Run] = {}
        self._fingerprints = Fingerprints()
        self.dropped: list[str] = []  # saved results of skipped sets that no longer fit the config
        for plan in filter(lambda plan: plan.tasks, plans):
            if other := self._ledgers.get(folder := out / plan.name):
                first, second = other.plan.config.path, plan.config.path
                raise InputError(f"{first} and {second} would both be saved in {folder}")
            self._ledgers[folder] = Ledger(plan)
            for task in plan.tasks:
                self._alike.setdefault(self._fingerprints.of(task), []).append((folder, task))

    def survey(self) -> Iterator[tuple[Path, Task, bool]]:
        """Each task with its folder, and whether the cache has it. Nothing is written."""
        for key, places in self._alike.items():
            cached = self._cached(key) is not None
            yield from ((folder, task, cached) for folder, task in places)

    def run(self, executor: Executor, report: Report) -> dict[Path, Run]:
        """Return each plan's run, by the folder that it was saved in."""
        for folder in (self._out, *self._ledgers):
            prepare_folder(folder)
        keys: dict[Task, str] = {}
        for key, places in self._alike.items():
            if outcome := self._cached(key):
                self._finish(key, outcome, report, cached=True)
            else:
                keys[places[0][1]] = key
        with closing(executor(list(keys))) as results:
            for task, result in results:
                if isinstance(result, Outcome) and self._fingerprints.edited(task):
                    result.record["notes"].append(
                        "its code was edited during the run: run it again"
                    )
                elif isinstance(result, Outcome):
                    self._cache.store(keys[task], result)
                self._finish(keys[task], result, report, cached=False)
        return {folder: self._runs[folder] for folder in self._ledgers}

    def _cached(self, key: str) -> Outcome | None:
        return None if self._fresh else self._cache.load(key)

    def _finish(self, key: str, result: Outcome | Failure, report: Report, cached: bool) -> None:
        for folder, task in self._alike[key]:
            ledger = self._ledgers[folder]
            ledger.add(task, result)
            if ledger.complete:
                with locked(folder):
                    self._runs[folder] = ledger.run()
                    whole, lost = carry_over(self._runs[folder], folder, ledger.plan.names)
                    self.dropped += [f"{name} in {folder}" for name in lost]
                    save_run(whole, folder)
                    save_timings(ledger.timings(), folder)
            report(task, result, cached)
