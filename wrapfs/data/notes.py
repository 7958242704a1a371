"""What the readers of every format tell a careful user."""

import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.notes import Note

_MOST_NAMED = 5
_FEWEST_IDS = 20


def listed(names: Sequence[str]) -> str:
    """Return the first few names in quotes, and how many more there are."""
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(map(repr, names[:_MOST_NAMED])) + more


def note_listing(code: str, text: str, names: Sequence[str], subject: str = "") -> list[Note]:
    """Return a note that ends with the names, or no note if there are none.

    Unless a subject is given, a single name is the subject.
    """
    if len(names) == 1:
        subject = subject or names[0]
    return [Note(code, f"{text}: {listed(names)}", subject)] if names else []


def like_an_id(n_values: int, n_rows: int) -> bool:
    """Return whether nearly every row has a value of its own."""
    return n_values >= max(_FEWEST_IDS, 0.9 * n_rows)


def is_id(column: Array) -> bool:
    """Return whether these are whole numbers, nearly all different, in order or with few gaps."""
    if (np.floor(column) < column).any():
        return False
    distinct = np.unique(column[~np.isnan(column)])
    if not like_an_id(distinct.size, column.size):
        return False
    return bool(np.ptp(distinct) < 2 * column.size or (np.diff(column) > 0).all())


def kept_ids(names: list[str]) -> list[Note]:
    text = "kept as features, but nearly every row has its own value, as an ID"
    return note_listing("id-kept", text, names)


def text_as_categories(names: list[str]) -> list[Note]:
    return note_listing("text-as-categories", "columns of text, read as categories", names)


def look_alikes(what: str, values: Iterable[str], subject: str) -> list[Note]:
    """Point out values that differ only in case, spacing, character width or a full stop."""
    groups: dict[str, list[str]] = {}
    for value in values:
        key = " ".join(unicodedata.normalize("NFKC", value).casefold().split()).rstrip(".")
        groups.setdefault(key, []).append(value)
    alike = [value for group in groups.values() if len(group) > 1 for value in group]
    return note_listing(
        "look-alike-values", f"{what} that look alike are kept apart", alike, subject
    )


def missing_values(X: Matrix) -> list[Note]:
    count = np.isnan(X.data if sparse.issparse(X) else X).sum()
    return [Note("missing-values", f"missing feature values: {count}")] if count else []
