"""From the warnings of a fit to a few notes."""

import inspect
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

from wrapfs.notes import Note

MOST_KINDS = 10
_LONGEST = 400


@contextmanager
def warnings_as_notes() -> Iterator[list[Note]]:
    """Give a list, which holds the first warning of each kind once the block has ended."""
    notes: list[Note] = []
    first: dict[tuple[str, str], Note] = {}
    varied: set[tuple[str, str]] = set()
    n_beyond = 0

    def record(warning: Any, *_: Any) -> None:
        nonlocal n_beyond
        note = _as_note(warning)
        kind = note.code, note.subject
        if kind not in first and len(first) == MOST_KINDS:
            n_beyond += 1
        elif first.setdefault(kind, note) != note:
            varied.add(kind)

    with warnings.catch_warnings():
        warnings.simplefilter("always")
        warnings.simplefilter("ignore", ResourceWarning)  # it comes whenever garbage is collected
        warnings.showwarning = record  # type: ignore[assignment]
        yield notes
    for kind, note in first.items():
        text = f"{note} (and others like it)" if kind in varied else note
        notes.append(Note(note.code, text, note.subject))
    if n_beyond:
        notes.append(Note("more-warnings", f"{n_beyond:,} warnings of yet other kinds"))


def _as_note(warning: Warning) -> Note:
    """Return the note that one of our warnings carries, or make one of another's warning."""
    if warning.args and isinstance(warning.args[0], Note):
        return warning.args[0]
    text = " ".join(str(warning).split())
    if len(text) > _LONGEST:
        text = f"{text[:_LONGEST]}..."
    return Note("warning", text, f"{type(warning).__name__} at {_origin()}")


def _origin() -> str:
    """Name the line that raises the current warning. Its `stacklevel` would often point at us."""
    frame: FrameType | None = inspect.currentframe()
    while frame and frame.f_globals.get("__name__") in (__name__, "warnings", "_py_warnings"):
        frame = frame.f_back
    return f"{Path(frame.f_code.co_filename).name}:{frame.f_lineno}" if frame else "an unknown line"
