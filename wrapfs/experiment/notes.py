"""From the warnings of a fit to a few notes."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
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

    def record(warning: Any, category: type[Warning], file: str, line: int, *_: Any) -> None:
        nonlocal n_beyond
        note = _as_note(warning, category, file, line)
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


def _as_note(warning: Warning, category: type[Warning], file: str, line: int) -> Note:
    """Our own warnings carry a note. Another library's are told apart by where they arise."""
    if warning.args and isinstance(warning.args[0], Note):
        return warning.args[0]
    text = " ".join(str(warning).split())
    if len(text) > _LONGEST:
        text = f"{text[:_LONGEST]}..."
    return Note("warning", text, f"{category.__name__} at {Path(file).name}:{line}")
