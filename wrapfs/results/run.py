"""A run as it is saved: scores.csv, run.json and traces.csv. docs/results.md has the format."""

import os
import platform
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from wrapfs import __version__
from wrapfs.errors import InputError
from wrapfs.results.files import to_csv, to_json, write_atomically

FORMAT_VERSION = 1
PAIR = ["dataset", "method"]
_TASK_COLUMNS = [*PAIR, "repeat", "fold"]
SCORE_COLUMNS = [*_TASK_COLUMNS, "n_features", "convention", "metric", "value"]
TRACE_COLUMNS = [*_TASK_COLUMNS, "round", "objective"]
LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba")
"""Those whose versions can change a score."""
LOCAL = ".wrapfs"
"""The subfolder for whatever differs between two runs of one config. Git ignores it."""


@dataclass(frozen=True, eq=False)
class Run:
    scores: pd.DataFrame
    info: dict[str, Any]  # run.json
    traces: pd.DataFrame

    def complete_scores(self) -> pd.DataFrame:
        """The scores, less each method on each data set where one of its folds failed."""
        failed = [(task["dataset"], task["method"]) for task in self.info["failed"]]
        return self.scores[~self.scores.set_index(PAIR).index.isin(failed)]


def prepare_folder(folder: Path) -> None:
    """Make the folder, and find out now rather than after the work that it cannot be written."""
    try:
        (folder / LOCAL).mkdir(parents=True, exist_ok=True)
        write_atomically(folder / LOCAL / ".gitignore", "*\n")
    except OSError as error:
        raise InputError(f"{folder}: cannot write results there: {error.strerror}") from None


def locked(folder: Path) -> FileLock:
    """Held while a run is saved, so that two processes never leave one file each."""
    return FileLock(folder / LOCAL / "lock")


def save_run(run: Run, folder: Path) -> None:
    write_atomically(folder / "scores.csv", to_csv(run.scores))
    if run.traces.empty:
        (folder / "traces.csv").unlink(missing_ok=True)
    else:
        write_atomically(folder / "traces.csv", to_csv(run.traces))
    write_atomically(folder / "run.json", to_json(run.info | {"scores": len(run.scores)}) + "\n")


def save_timings(timings: list[dict[str, Any]], folder: Path) -> None:
    libraries = {name: version(name) for name in LIBRARIES}
    content = {
        "versions": {"wrapfs": __version__, "python": platform.python_version(), **libraries},
        "machine": {"platform": platform.platform(), "cores": os.cpu_count()},
        "tasks": timings,
    }
    write_atomically(folder / LOCAL / "timings.json", to_json(content) + "\n")
