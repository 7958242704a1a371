"""What every container of a table becomes: a data frame, and the names of its columns."""

import unicodedata
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wrapfs.arrays import Array


class Table(NamedTuple):
    names: list[str]  # empty where the file gives none
    frame: pd.DataFrame  # Its columns count from 0, and its index says where each row starts.
    unit: str  # what a user would call a row of the file
    titles: int = 0
    written: Callable[[int], list[str]] | None = None  # a column of a text file, as it is spelt
    usual_marks: str = "."  # the decimal mark, if no number shows it

    def numeric_columns(self) -> dict[int, Array]:
        """Return the columns of finite numbers and gaps, by position. They are one block."""
        positions = [i for i, dtype in enumerate(self.frame.dtypes) if dtype.kind in "iuf"]
        block = self.frame.take(positions, axis=1).to_numpy(float, na_value=np.nan).T
        are_finite = ~np.isinf(block).any(axis=1)
        return dict(compress(zip(positions, block, strict=True), are_finite))

    def distinct(self, position: int) -> tuple[Array, list[str]]:
        """Return each row's place among the different cells of a column, and those as text."""
        column = self.frame[position]
        if self.written and (column.hasnans or not pd.api.types.is_string_dtype(column)):
            column = np.array(self.written(position), object)
        codes, values = pd.factorize(column)
        spell = str if self.written else as_text
        cells = [spell(value).strip() for value in values.tolist()]
        return codes, [*cells, ""] if -1 in codes else cells  # A gap has the code -1.

    def column(self, position: int) -> list[str]:
        codes, cells = self.distinct(position)
        return np.array(cells, object)[codes].tolist()


def typed_frame(rows: Sequence[Sequence[Any]], lines: Sequence[int]) -> pd.DataFrame:
    """Return a frame of Python's values, in which each column is all numbers or all text."""
    columns = map(typed_column, zip(*rows, strict=True))
    return pd.DataFrame(dict(enumerate(columns)), index=lines)


def typed_column(values: Sequence[Any]) -> Any:
    kinds = set(map(type, values))
    if kinds <= {int, float, type(None)}:
        return pd.array(values)
    gap = "NA" if list in kinds else None  # An empty cell would mean a row with no labels.
    return [gap if value is None else as_text(value) for value in values]


def as_text(value: Any) -> str:
    """Spell a value on one line: a number with every digit, and a list as Python prints it."""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    text = "" if value is None else " ".join(str(value).splitlines())
    # JSON may hold half of a surrogate pair, which no later step could write.
    return unicodedata.normalize("NFC", text).encode(errors="replace").decode()
