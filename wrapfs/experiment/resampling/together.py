"""The rows that must stay on one side of every split: groups, and rows with equal features."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from wrapfs.arrays import Array
from wrapfs.data.dataset import Dataset
from wrapfs.doubts import Doubt, Remedy
from wrapfs.notes import Note
from wrapfs.repeats import merged, n_repeats

_APART = Remedy("duplicates", "apart", "if these are different cases, whose features are equal")
_MOST_SEEN = 0.05  # the share of a given split's test rows that may repeat training rows


def rows_together(data: Dataset) -> Array | None:
    """Return a value for each row, equal within a group and for equal rows; None if all differ.

    Groups that share a row become one, with the name that comes first in the data.
    """
    if n_repeats(data._row_codes) == 0:
        return data.groups
    if data.groups is None:
        return data._row_codes
    joined = merged(pd.factorize(data.groups)[0], data._row_codes)
    _, first_rows, position = np.unique(joined, return_index=True, return_inverse=True)
    return data.groups[first_rows[position]]


def repeats_notes(data: Dataset) -> Iterator[Note]:
    if count := n_repeats(data._row_codes):
        text = f"rows with equal features stay in one fold; {count:,} repeat an earlier row"
        yield Note("repeats-together", text)


def doubts_about_dealing(data: Dataset, fewest_units: int) -> Iterator[Doubt]:
    """Doubt a table in which repeats tie so many rows together that no fair folds are left."""
    alone = np.arange(len(data.y)) if data.groups is None else data.groups
    sizes_alone = np.unique(alone, return_counts=True)[1]
    together = rows_together(data)
    if together is None:
        return
    sizes = np.unique(together, return_counts=True)[1]
    if len(sizes) < fewest_units <= len(sizes_alone):
        problem = f"they form only {len(sizes)} groups"
    elif sizes.max() > max(len(data.y) / 2, sizes_alone.max()):
        problem = f"{sizes.max():,} of the {len(data.y):,} rows form one group"
    else:
        return
    text = f"if rows with equal features stay together, {problem}, and no fair folds can be made"
    yield Doubt(Note("few-distinct-rows", text, data.name), (_APART,))


def doubts_about_given(data: Dataset, parts: list[tuple[Array, Array]]) -> Iterator[Doubt]:
    """Doubt given pairs of training and test rows, if many test rows repeat a training row."""
    codes = data._row_codes
    seen = sum(int(np.isin(codes[test], codes[train]).sum()) for train, test in parts)
    tested = sum(len(test) for _, test in parts)
    if seen > _MOST_SEEN * tested:
        text = (
            f"{seen:,} of the {tested:,} test rows have the features of a training row, so a "
            "method can score by remembering them; cross-validation would keep such rows together"
        )
        remedy = _APART._replace(when="to use these splits all the same")
        yield Doubt(Note("test-rows-seen", text, data.name), (remedy,))
