"""Save a run so that its folder changes whole or not at all, and no earlier score is lost."""

import shutil
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from filelock import FileLock

from wrapfs.errors import InputError
from wrapfs.files_read import separate_record
from wrapfs.notes import Note
from wrapfs.results.carry import carry_over
from wrapfs.results.files import LOCAL, PRECISION, to_csv, write_atomically
from wrapfs.results.read import read_run
from wrapfs.results.run import COMMITTED, FILES, SCORE_KEY, TASK_COLUMNS, Run
from wrapfs.results.timings import timings_json
from wrapfs.results.writer import Writer, check_target

_VISIBLE = [place for place in FILES.values() if not place.startswith(LOCAL)]


def check_run_folder(folder: Path, force: bool) -> None:
    """Refuse, before the work, a folder in which saving would replace a file of the user's."""
    # Another run may be saving there, but then the subfolder exists.
    with FileLock(folder / LOCAL / "lock") if (folder / LOCAL).is_dir() else nullcontext():
        for name in _VISIBLE:
            check_target(folder / name)
        if not any((folder / name).exists() for name in _VISIBLE):
            return
        writer = _writer(folder, _saved_run(folder), force)
        for name in _VISIBLE:
            writer.check(name)


def _saved_run(folder: Path) -> Run | None:
    with separate_record(), suppress(InputError):  # it is earlier output, and no input
        return read_run(folder)
    return None


def _writer(folder: Path, old: Run | None, force: bool) -> Writer:
    """Return the folder's writer. A whole run without receipts, as in a clone, is its own."""
    writer = Writer.in_own_folder(folder, force)
    if old and not writer.has_receipts:
        writer.adopt(_VISIBLE)
    return writer


def prepare_folder(folder: Path) -> None:
    """Make the folder, and find out now rather than after the work that it cannot be written."""
    try:
        (folder / LOCAL).mkdir(parents=True, exist_ok=True)
        write_atomically(folder / LOCAL / ".gitignore", "*\n")
    except OSError as error:
        raise InputError(f"{folder}: cannot write results there: {error.strerror}") from None


def save_run(run: Run, folder: Path, names: Sequence[str]) -> list[Note]:
    """Save the run, and return a note if earlier results had to be moved aside.

    `names` are the config's data sets, including those that this run skipped.
    """
    with FileLock(folder / LOCAL / "lock"):
        notes = _finish_earlier_save(folder)
        old = _saved_run(folder)
        writer = _writer(folder, old, force=False)
        if old:
            run = carry_over(run, old, names)
        contents = _contents(run)
        staged = _stage(contents, folder)
        # It is too late to refuse a file that was edited during the run.
        if _would_lose(old, run, folder) or any(map(writer.is_users, _VISIBLE)):
            notes.append(_copy_aside(folder))
        writer.keep_receipts({name: contents[name] for name in _VISIBLE})
        staged.rename(folder / COMMITTED)  # from here on, readers see the new run
        _move_into_place(folder)
    return notes


def _finish_earlier_save(folder: Path) -> list[Note]:
    """Finish a save that was killed or met an open file, and keep any file edited since."""
    if not (folder / COMMITTED).is_dir():
        return []
    is_edited = any(map(Writer.in_own_folder(folder, force=False).is_users, _VISIBLE))
    notes = [_copy_aside(folder)] if is_edited else []
    _move_into_place(folder)
    return notes


def _contents(run: Run) -> dict[str, str]:
    return {
        "scores.csv": to_csv(run.scores),
        "traces.csv": "" if run.traces.empty else to_csv(run.traces),
        "label-scores.csv": "" if run.labels.empty else to_csv(run.labels),
        "timings.json": timings_json(run.timings),
        "run.json": run.manifest.as_json(),
    }


def _stage(contents: dict[str, str], folder: Path) -> Path:
    """Write all of the run's files to a temporary subfolder, and return it."""
    staged = folder / LOCAL / "staged"
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir()
    for name, content in contents.items():
        try:
            write_atomically(staged / name, content)
        except OSError as error:
            shutil.rmtree(staged, ignore_errors=True)
            raise OSError(error.errno, error.strerror, str(folder / name)) from None
    return staged


def _move_into_place(folder: Path) -> None:
    """Replace the old files with the committed ones. An empty one deletes the old file."""
    committed = folder / COMMITTED
    for file in filter(Path.is_file, (committed / name for name in FILES)):
        if file.stat().st_size:
            write_atomically(folder / FILES[file.name], file.read_bytes())
        else:
            (folder / FILES[file.name]).unlink(missing_ok=True)
        file.unlink()
    shutil.rmtree(committed)


def _would_lose(old: Run | None, new: Run, folder: Path) -> bool:
    """Return whether saving `new` would drop or change anything that the folder holds."""
    if old is None:  # whatever is there could not be read
        return any((folder / name).is_file() for name in FILES)
    if old.scores.empty or new.scores.empty:
        return not old.scores.empty
    both = old.scores.merge(new.scores, on=SCORE_KEY)
    same = np.isclose(both["value_x"], both["value_y"], PRECISION, 0, equal_nan=True)
    lost = (_tasks(old.traces) - _tasks(new.traces)) | (_tasks(old.labels) - _tasks(new.labels))
    return same.sum() < len(old.scores) or bool(lost)


def _tasks(table: pd.DataFrame) -> set[tuple[Any, ...]]:
    return set(table[TASK_COLUMNS].itertuples(index=False))


def _copy_aside(folder: Path) -> Note:
    places = (folder / LOCAL / f"replaced-{number}" for number in count(1))
    aside = next(place for place in places if not place.exists())
    aside.mkdir()
    try:
        (aside / LOCAL).mkdir()
        for place in FILES.values():
            if (folder / place).is_file():
                shutil.copy2(folder / place, aside / place)
    except OSError:
        shutil.rmtree(aside, ignore_errors=True)
        raise
    text = f"{folder} held results that this run does not repeat; they are now in {aside}"
    return Note("results-moved-aside", text, str(folder))
