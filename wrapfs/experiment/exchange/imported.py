"""Scores that another program made: a file for each fold, checked before anything runs."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.dataset import Dataset
from wrapfs.doubts import Doubt
from wrapfs.errors import InputError
from wrapfs.experiment.cache.code import sha
from wrapfs.experiment.config.load import relative_to
from wrapfs.experiment.damage import training_labels
from wrapfs.experiment.exchange.folds_file import FOLDS_FILE, folder_name, holds_other_folds
from wrapfs.experiment.exchange.score_doubts import CUT, chance_doubts, scale_doubts
from wrapfs.experiment.exchange.scores_file import read_scores
from wrapfs.experiment.methods.sources import Imported
from wrapfs.experiment.resampling.base import Split
from wrapfs.experiment.task import Outcome, Task
from wrapfs.notes import Note
from wrapfs.protocols.classification import coherent


def import_outcomes(
    source: Imported, tasks: Sequence[Task]
) -> tuple[dict[Task, Outcome], list[Doubt]]:
    """Read and check the scores for all the tasks of one imported method, and list its doubts."""
    paths = {
        task: scores_path(source, task.data, task.split.repeat, task.split.fold) for task in tasks
    }
    _require_a_file_each(paths)
    threshold = CUT if source.threshold is None else source.threshold
    outcomes = {}
    doubts: list[Doubt] = []
    for data in dict.fromkeys(task.data for task in tasks):
        own = [task for task in tasks if task.data is data]
        splits = [task.split for task in own]
        _check_numbering(source, data, splits, set(paths.values()))
        folders = {paths[task].parent for task in own}
        _check_folds_nearby(data, splits, folders)
        files = [read_scores(paths[task], task.split.test, data.label_names) for task in own]
        scores = [file.matrix for file in files]
        _refuse_copies([paths[task] for task in own], scores)
        if source.threshold is None:
            density = np.mean([training_labels(data, t.split, t.damage).mean() for t in own])
            doubts += scale_doubts(data, np.vstack(scores), float(density))
        if not source.checked:
            beside_folds = all(_holds_these_folds(folder, data, splits) for folder in folders)
            rows_are_known = beside_folds or all(file.names_its_rows for file in files)
            doubts += chance_doubts(data, splits, scores, rows_are_known)
        origin = f"imported from {source.name}; wrapfs did not see how these scores were made"
        notes = [Note("imported", origin)]
        for task, matrix in zip(own, scores, strict=True):
            arrays = coherent(task.setup, matrix, matrix > threshold)
            outcomes[task] = Outcome(arrays, {"chosen": {}, "notes": notes}, seconds={})
    return outcomes, doubts


def scores_path(source: Imported, data: Dataset, repeat: int, fold: int) -> Path:
    values = {"dataset": folder_name(data.name), "repeat": str(repeat), "fold": str(fold)}
    written = re.sub(Imported.FIELD, lambda field: values[field[1]], source.name)
    return relative_to(source.base, written)


def _require_a_file_each(paths: dict[Task, Path]) -> None:
    first_users: dict[Path, Task] = {}
    for task, path in paths.items():
        first = first_users.setdefault(path, task)
        if first is not task:
            raise InputError(
                f"{path} would serve both {first} and {task}; tell them apart in 'predictions' "
                "with {dataset}, {repeat} and {fold}"
            )


def _check_numbering(source: Imported, data: Dataset, splits: list[Split], used: set[Path]) -> None:
    """Refuse missing files, and files counted from 1, which would be scored on other rows."""
    paths = [scores_path(source, data, split.repeat, split.fold) for split in splits]
    missing = [path for path in paths if not path.is_file()]
    last = splits[-1]
    beyond = [(last.repeat, last.fold + 1)]
    if missing:  # Otherwise further repeats do no harm, as they leave the first ones as they are.
        beyond += [(last.repeat + 1, last.fold), (last.repeat + 1, last.fold + 1)]
    candidates = (scores_path(source, data, repeat, fold) for repeat, fold in beyond)
    extra = next((path for path in candidates if path not in used and path.is_file()), None)
    problems = []
    if missing:
        problems.append(f"{missing[0]}: no such file ({len(missing)} of {len(paths)} are missing)")
    if extra:
        problems.append(
            f"{extra} is for no fold of this config, whose last is repeat {last.repeat}, fold "
            f"{last.fold}: are the files counted from 1 instead of 0, or left from other folds?"
        )
    if problems:
        raise InputError("; ".join(problems))


def _check_folds_nearby(data: Dataset, splits: list[Split], folders: set[Path]) -> None:
    """Refuse scores that lie beside a folds.csv of other folds than the config makes."""
    for folder in folders:
        is_its_folder = folder.name == folder_name(data.name)
        if is_its_folder and holds_other_folds(folder / FOLDS_FILE, splits, len(data.y)):
            raise InputError(
                f"{folder / FOLDS_FILE} holds other folds than this config makes, so the scores "
                "beside it are for other rows; restore the config, or give that file as 'splits'"
            )


def _holds_these_folds(folder: Path, data: Dataset, splits: list[Split]) -> bool:
    path = folder / FOLDS_FILE
    with suppress(InputError):  # it may be another program's file of that name
        return path.is_file() and not holds_other_folds(path, splits, len(data.y))
    return False


def _refuse_copies(paths: list[Path], scores: list[Array]) -> None:
    first_paths: dict[str, Path] = {}
    for path, matrix in zip(paths, scores, strict=True):
        first = first_paths.setdefault(sha(matrix.tobytes()), path)
        # A few values may recur by chance, as in 0/1 predictions for small folds.
        if first != path and len(np.unique(matrix, axis=0)) > 5:
            raise InputError(f"{path} holds the same scores as {first}, though for another fold")
