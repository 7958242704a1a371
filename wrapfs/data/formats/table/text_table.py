"""Delimited text and JSON lines as frames. We check the rows, and pandas parses their cells."""

import csv
import io
import json
import unicodedata
import warnings
from collections.abc import Collection
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from wrapfs.arrays import Array
from wrapfs.data import numerals
from wrapfs.data.formats.table import layout
from wrapfs.data.formats.table.frame import Table, as_text, typed_frame
from wrapfs.data.formats.table.layout import SEPARATOR
from wrapfs.errors import InputError
from wrapfs.text import check_size, lines_of

_SAMPLE = 10_000  # cells from all over the file, which show its decimal mark
_ROW_END = "\r"  # the one character that no cell has
_USUAL_MISSING = [*numerals.MISSING, *map(str.upper, numerals.MISSING), "NaN"]
# Before 3.1, pandas rounds the last bit wrongly unless asked.
_PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}


def delimited_table(
    path: Path, text: str, wanted: set[str], header: bool | None, missing: Collection[str] | None
) -> Table:
    lines = partial(lines_of, unicodedata.normalize("NFC", text))
    delimiter, titles, head = layout.find_header(path, lines, wanted)
    titles = 0 if header is False else titles
    records = list(islice(layout.records(path, lines(), delimiter), titles, None))
    starts = [line for line, _ in records[:2]]
    names = layout.checked_header(path, "line", starts, head[titles:], wanted, header)
    is_from_r = delimiter in " \t" or text.startswith('"')
    if any(names) and is_from_r and layout.has_row_names(names, head[titles + 1 :]):
        names = ["", *names]
    rows = _even_rows(path, names, records)
    table = text_table(names, rows, "line", "" if delimiter == ";" else ".", missing)
    return table._replace(titles=titles)


def _even_rows(path: Path, names: list[str], records: list[tuple[int, str]]) -> dict[int, str]:
    """Return each row by its line. Refuse a short or long one, which pandas takes in silence."""
    has_names = any(names)
    start, first = records[0]
    width = len(names)
    model = names if has_names else layout.cells_in(first)
    last_named, last_name = max((i, name) for i, name in enumerate(model, 1) if name)
    rows = {}
    for line, row in records[has_names:]:
        if row.count(SEPARATOR) + 1 != width or row.rstrip().endswith(last_name):
            cells = layout.cells_in(row)
            if len(cells) < last_named or any(cells[width:]):
                place = "in the header on" if has_names else "on"
                expected = f"{last_named} values, as {place} line {start}"
                raise InputError(f"{path}, line {line}: expected {expected}, found {len(cells)}")
            if has_names and cells[:width] == names:
                raise InputError(f"{path}, line {line}: expected a row, found the header again")
            row = SEPARATOR.join([*cells, *[""] * width][:width])
        rows[line] = row
    return rows


def text_table(
    names: list[str], rows: dict[int, str], unit: str, usual: str, missing: Collection[str] | None
) -> Table:
    """Parse rows of one width. Their numbers stay text unless one decimal mark is theirs."""
    texts = list(rows.values())
    sample = texts[:: 1 + len(texts) * len(names) // _SAMPLE]
    marks = numerals.decimal_marks(chain.from_iterable(map(layout.cells_in, sample))) or set(usual)
    raw = _ROW_END.join([*texts, ""]).encode()
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        frame = pd.read_csv(
            io.BytesIO(raw),
            sep=SEPARATOR,
            lineterminator=_ROW_END,
            quoting=csv.QUOTE_NONE,
            names=range(len(names)),
            skip_blank_lines=False,
            skipinitialspace=True,
            dtype=None if len(marks) == 1 else object,
            na_values=_USUAL_MISSING if missing is None else ["", *missing],
            keep_default_na=False,
            decimal=min(marks, default="."),
            **_EXACT,
        )
    frame.index = pd.Index(np.fromiter(rows, int))

    @cache
    def cell_ends() -> Array:
        codes = np.frombuffer(raw, np.uint8)
        return np.r_[-1, np.flatnonzero((codes == ord(SEPARATOR)) | (codes == ord(_ROW_END)))]

    def written(index: int) -> list[str]:
        starts = (cell_ends()[index : -1 : len(names)] + 1).tolist()
        stops = cell_ends()[index + 1 :: len(names)].tolist()
        return [raw[start:stop].decode() for start, stop in zip(starts, stops, strict=True)]

    return Table(names, frame, unit, written=written, usual_marks=usual)


def json_table(path: Path, text: str) -> Table:
    """Read an object from each line. A key that an object lacks is a missing value."""
    rows = {}
    for number, line in enumerate(lines_of(text), 1):
        try:
            if line.strip():
                rows[number] = {**json.loads(line)}
        except (ValueError, TypeError, RecursionError):
            problem = f"expected one JSON object on each line, found {line.strip()[:40]!r}"
            raise InputError(f"{path}, line {number}: {problem}") from None
    names = list(dict.fromkeys(chain.from_iterable(rows.values())))
    check_size(path, 8 * len(rows) * len(names))
    values = [list(map(row.get, names)) for row in rows.values()]
    return Table(list(map(as_text, names)), typed_frame(values, list(rows)), "line")
