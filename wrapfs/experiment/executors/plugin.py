"""A run's side on each Dask worker: its tasks, the user's modules, and processes to run them."""

import os
import platform
import tempfile
import threading
import uuid
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from distributed import WorkerPlugin, get_worker

from wrapfs.errors import InputError
from wrapfs.experiment.cache.code import LoadedCode, is_library_file
from wrapfs.experiment.cache.installation import WHOLE_INSTALLATION
from wrapfs.experiment.executors.template import Template
from wrapfs.experiment.executors.worker import Worker
from wrapfs.experiment.methods.recipe import Recipe
from wrapfs.experiment.task import Failure, Outcome, Task

MAX_SENT_BYTES = 20_000_000
_MAX_FOLDERS = 2_000
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def versions() -> dict[str, str]:
    """Return what must match on all machines. It covers the code that exchanges tasks too."""
    return {"Python": ".".join(platform.python_version_tuple()[:2]), **WHOLE_INSTALLATION}


def compare_versions(ours: dict[str, str], theirs: dict[str, str], worker: str) -> None:
    for name in ours:
        if theirs.get(name) != ours[name]:
            raise InputError(
                f"the worker {worker} has {name} {theirs.get(name)}, and this machine has "
                f"{ours[name]}; install the same versions everywhere"
            )


class RunPlugin(WorkerPlugin):
    """Carries a run to each Dask worker, once, whenever that worker joins.

    It holds only pure paths, as a `Path` of Windows cannot be unpickled on Linux, nor the reverse.
    """

    def __init__(self, tasks: list[Task], timeout: float | None) -> None:
        self.name = f"wrapfs-{uuid.uuid4().hex}"
        self._tasks = [_with_folders(task, PurePath) for task in tasks]
        self.versions = versions()
        self._timeout = timeout
        folders = {folder for task in tasks if task.runs_users_code for folder in task.folders}
        self._modules = {PurePath(folder): _modules_under(folder) for folder in folders}

    def setup(self, worker: Any) -> None:
        self.running: set[int] = set()
        self._workers: dict[int, Worker] = {}  # by Dask's thread
        self._template = Template()
        self._scratch = tempfile.TemporaryDirectory(prefix="wrapfs-")
        self._copies: dict[PurePath, Path] = {}
        for number, (folder, files) in enumerate(self._modules.items()):
            copy = self._copies[folder] = Path(self._scratch.name, str(number))
            for name, content in files.items():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                (copy / name).write_bytes(content)

    def teardown(self, worker: Any) -> None:
        for each in list(self._workers.values()):
            each.close()
        self._template.close()
        self._scratch.cleanup()

    def run(self, number: int) -> Outcome | Failure:
        task = _with_folders(self._tasks[number], self._folder_here)
        worker = self._workers.setdefault(
            threading.get_ident(), Worker(self._timeout, self._template)
        )
        self.running.add(number)
        try:
            result = worker.run(task)
        finally:
            self.running.discard(number)
        if isinstance(result, Outcome) and result.code:
            return replace(result, code=self._with_original_paths(result.code))
        return result

    def _folder_here(self, folder: PurePath) -> Path:
        return self._copies.get(folder) or Path(folder.as_posix())

    def _with_original_paths(self, code: LoadedCode) -> LoadedCode:
        """Name each file as the main machine does. Libraries lie elsewhere there, so drop them."""
        own = {path: digest for path, digest in code.files.items() if not is_library_file(path)}
        files = {self._original_path(path): digest for path, digest in own.items()}
        return code._replace(files=files)

    def _original_path(self, path: str) -> str:
        for folder, copy in self._copies.items():
            if Path(path).is_relative_to(copy):
                return str(folder.joinpath(*Path(path).relative_to(copy).parts))
        return path


def _with_folders(task: Task, convert: Callable[[Any], Any]) -> Task:
    """Return the task with each folder that it imports from converted."""

    def moved(recipe: Recipe) -> Recipe:
        folder = recipe.source.folder
        return replace(recipe, source=replace(recipe.source, folder=folder and convert(folder)))

    tune_by = task.tune_by
    if tune_by and tune_by.recipe:
        tune_by = replace(tune_by, recipe=moved(tune_by.recipe))
    classifier = moved(task.classifier) if task.classifier else None
    return replace(task, recipe=moved(task.recipe), classifier=classifier, tune_by=tune_by)


def run_task(name: str, number: int) -> Outcome | Failure:
    worker = get_worker()
    plugin: Any = worker.plugins[name]
    compare_versions(plugin.versions, versions(), worker.address)  # it may have joined late
    return plugin.run(number)


def _modules_under(root: Path) -> dict[str, bytes]:
    """Return the Python files in a folder and its subfolders, nearest first, up to the limits."""
    found: dict[str, bytes] = {}
    size = 0
    folders = [root]
    for folder in folders:
        for path in sorted(folder.glob("[!.]*")):
            if not os.access(path, os.R_OK):
                continue
            if path.suffix == ".py" and path.is_file():
                size += path.stat().st_size
                if size > MAX_SENT_BYTES:
                    return found
                found[path.relative_to(root).as_posix()] = path.read_bytes()
            elif path.is_dir() and len(folders) < _MAX_FOLDERS and not _is_environment(path):
                folders.append(path)
    return found


def _is_environment(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in _ENVIRONMENT_MARKS)
