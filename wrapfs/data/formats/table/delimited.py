"""Tables of text as people save them. We check the rows, and pandas parses their cells."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from wrapfs.arrays import Array
from wrapfs.data import numerals
from wrapfs.data.formats.columns import check_width
from wrapfs.data.formats.table import layout
from wrapfs.data.formats.table.layout import SEPARATOR, folded
from wrapfs.data.formats.table.source import Source, table_source
from wrapfs.errors import InputError, unknown
from wrapfs.text import BLOCK, UNICODE, lines_of, read_text

_SAMPLE = 50_000  # cells, from which the columns of numbers are guessed
_SMALL = BLOCK  # bytes: up to here every cell is kept as text, so that a pipe is read only once
_ROW_END = "\r"  # the one character that no cell has
_NEED_A_LOOK = (b'"', b"\0", SEPARATOR.encode())
_USUAL_MISSING = [*numerals.MISSING, *map(str.upper, numerals.MISSING), "NaN"]
# Before 3.1, pandas rounds the last bit wrongly unless asked.
_PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
_EXACT = {"float_precision": "round_trip"} if _PANDAS < (3, 1) else {}


class Sheet:
    """A table. `lines` says where each row starts.

    A column with values but no name is called "column 3", by its position. `titles` counts the
    rows above the header that were skipped, blank ones aside.
    """

    def __init__(
        self, source: Source, wanted: set[str], header: bool | None, missing: Collection[str] | None
    ) -> None:
        is_text = source.unit == "line"
        self._text = (
            read_text(source.path, source.encoding) if is_text else source.content().decode()
        )
        raw = self._text.encode()
        self.path = source.path
        self.unit = source.unit
        self.has_header = source.has_own_names or header is not False
        self.missing = missing
        self.lines: list[int] = []
        self._source = source
        lines = partial(lines_of, self._text)
        self._delimiter, titles, head = layout.find_header(
            self.path, lines, wanted, source.delimiter
        )
        self.titles = titles if self.has_header else 0
        body = head[self.titles + self.has_header :]

        first = list(islice(self._records(raw), 2))
        if len(first) <= int(self.has_header):
            found = f"only one {self.unit}" if first else "nothing"
            raise InputError(f"{self.path}: expected a header and rows below it, found {found}")
        self._first_line, first_row = first[0]
        names = layout.cells_in(first_row)
        check_width(self.path, len(names))
        is_in_doubt = header is None and not source.has_own_names
        if is_in_doubt and layout.looks_like_data(names, body, wanted):
            raise self._error_at(
                self._first_line,
                "expected a header of names, found a row like the others; if the file lacks a "
                "header, set the option 'header' to false (--no-header), and otherwise to true "
                "(--header)",
            )
        is_from_r = self._delimiter in " \t" or raw.startswith(b'"')
        if self.has_header and is_from_r and layout.has_row_names(names, body):
            names = ["", *names]
        self._first_cells = names

        sample = body[: 1 + _SAMPLE // len(names)]
        marks = self._marks_in(chain.from_iterable(sample))
        is_large = len(raw) > _SMALL
        floats = _float_columns(names, sample, wanted) if is_large and len(marks) == 1 else []
        parsed = self._parse(raw, floats, min(marks, default="."))
        given = names if self.has_header else [""] * len(names)
        self._kept = [i for i, name in enumerate(given) if name or _has_values(parsed[i])]
        self._columns = [parsed[i] for i in self._kept]
        self.header = tuple(" ".join(given[i].split()) or f"column {i + 1}" for i in self._kept)
        self._positions = {name: index for index, name in enumerate(self.header)}
        name, count = Counter(self.header).most_common(1)[0]
        if count > 1:
            problem = f"expected a header of distinct names, found {name!r} repeated"
            raise self._error_at(self._first_line, problem)

    def __contains__(self, name: str) -> bool:
        return name in self._positions or folded(name) in map(folded, self.header)

    def index(self, name: str) -> int:
        """The position of a column. Case matters only between names that differ in nothing else."""
        if name in self._positions:
            return self._positions[name]
        found = [i for i, own in enumerate(self.header) if folded(own) == folded(name)]
        if len(found) != 1:
            problem = unknown("column", name, self.header, "the file has")
            if not problem.endswith("?") and any(map(numerals.looks_numeric, self.header)):
                problem += "; does the file lack a header?"
            raise InputError(f"{self.path}: {problem}")
        return found[0]

    def column(self, name: str) -> list[str]:
        """A column as it is written, less the spaces around each cell."""
        codes, cells = self._distinct(name)
        return np.array(cells, object)[codes].tolist()

    def numbers(self, name: str) -> Array:
        """A column as float64, NaN where missing. Words and ambiguous numbers are errors."""
        values = self._columns[self.index(name)].copy()
        if values.dtype == object or np.isinf(values).any():
            codes, cells = self._distinct(name)
            try:
                values = numerals.parse(cells, lambda: self._decimal_marks, self.missing)[codes]
            except numerals.BadNumber as bad:
                message = f"expected a number for {name!r}, found {bad.cell[:40]!r}{bad.advice}"
                raise self.error(int(np.argmax(codes == bad.position)), message) from None
        for cell in self.missing or ():  # such as -999, however it is written
            values[values == numerals.number(cell)] = np.nan
        return values

    def where(self, row: int) -> str:
        """The file and line of a row."""
        return f"{self.path}, {self.unit} {self.lines[row]}"

    def error(self, row: int, message: str) -> InputError:
        return self._error_at(self.lines[row], message)

    def _error_at(self, line: int, message: str) -> InputError:
        return InputError(f"{self.path}, {self.unit} {line}: {message}")

    def _distinct(self, name: str) -> tuple[Array, list[str]]:
        """Each row's position among the different cells of a column, and those cells."""
        index = self.index(name)
        column = self._columns[index]
        codes, cells = pd.factorize(column if column.dtype == object else self._all_text[index])
        return codes, [cell.strip() for cell in cells]

    @cached_property
    def _all_text(self) -> list[Array]:
        text = self._parse(b"", floats=[])
        return [text[i] for i in self._kept]

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return self._marks_in(cell for name in self.header for cell in self._distinct(name)[1])

    def _marks_in(self, cells: Iterable[str]) -> set[str]:
        """Those that some number shows beyond doubt; else the point, but not with semicolons."""
        return numerals.decimal_marks(cells) or (set() if self._delimiter == ";" else {"."})

    def _records(self, raw: bytes) -> Iterator[tuple[int, str]]:
        """The header and the rows."""
        lines = lines_of(self._text)
        first_number = 0 if self._source.has_own_names else 1
        records = layout.records(self.path, lines, self._delimiter, first_number)
        return islice(records, self.titles, None)

    def _rows(self, raw: bytes) -> Iterator[str]:
        """Each as wide as the first, which pandas would make it in silence. Notes their lines."""
        names = self._first_cells
        width = len(names)
        last_named, last_name = max((i, name) for i, name in enumerate(names, 1) if name)
        self.lines = []
        for line, row in islice(self._records(raw), int(self.has_header), None):
            may_be_header = self.has_header and row.rstrip().endswith(last_name)
            if may_be_header or row.count(SEPARATOR) + 1 != width:
                cells = layout.cells_in(row)
                if len(cells) < last_named or any(cells[width:]):
                    model = "in the header on" if self.has_header else "on"
                    expected = f"{last_named} values, as {model} {self.unit} {self._first_line}"
                    raise self._error_at(line, f"expected {expected}, found {len(cells)}")
                if self.has_header and cells[:width] == names:
                    raise self._error_at(line, "expected a row, found the header again")
                row = SEPARATOR.join([*cells, *[""] * width][:width])
            self.lines.append(line)
            yield row

    def _parse(self, raw: bytes, floats: list[int], mark: str = ".") -> list[Array]:
        """The columns as strings, but for `floats` if pandas can read all of those as numbers."""
        as_text = dict.fromkeys(range(len(self._first_cells)), object)
        missing = _USUAL_MISSING if self.missing is None else ["", *self.missing]
        read_csv = partial(
            pd.read_csv,
            quoting=csv.QUOTE_NONE,
            header=None,
            skipinitialspace=True,
            dtype=as_text | dict.fromkeys(floats, float),
            na_values=dict.fromkeys(floats, missing),
            keep_default_na=False,
            decimal=mark,
            **_EXACT,
        )
        try:
            frame = self._straight_from_disk(raw, floats, read_csv)
            if frame is None:
                frame = read_csv(_Stream(self._rows(raw)), sep=SEPARATOR, lineterminator=_ROW_END)
        except ValueError as error:
            if isinstance(error, InputError) or not floats:
                raise
            return self._parse(raw, floats=[])  # `numbers` says why, or knows the spelling.
        return [column.to_numpy() for _, column in frame.items()]

    def _straight_from_disk(
        self, raw: bytes, floats: list[int], read_csv: Callable[..., pd.DataFrame]
    ) -> pd.DataFrame | None:
        """Several times as fast as row by row, where counts show that every line is a full row."""
        is_plain = floats and self._first_line == 1 and self._delimiter != " "
        is_on_disk = self.unit == "line" and self.path.stat().st_size == len(raw)
        if not (is_plain and is_on_disk and raw.isascii()):
            return None
        first_row = raw[: raw.find(b"\n")].strip()
        if any(mark in raw for mark in _NEED_A_LOOK) or raw.find(first_row, 1) > 0:
            return None
        first = 1 + self.has_header
        try:
            frame = read_csv(self.path, sep=self._delimiter, skiprows=first - 1, compression=None)
        except pd.errors.ParserError:  # a row that is too long
            return None
        lines = range(first, 1 + raw.count(b"\n") + (not raw.endswith(b"\n")))
        width = len(self._first_cells)
        none_is_short = raw.count(self._delimiter.encode()) == (lines.stop - 1) * (width - 1)
        if frame.shape != (len(lines), width) or not none_is_short:
            return None
        if frame.loc[frame[floats[0]].isna(), floats].isna().all(axis=1).any():  # maybe blank
            return None
        self.lines = list(lines)
        return frame


class _Stream(io.TextIOBase):
    """Rows as a file. pandas would take more than it asks for, but gets ten times slower."""

    def __init__(self, rows: Iterator[str]) -> None:
        self._rows = rows
        self._rest = ""

    def read(self, size: int) -> str:  # type: ignore[override]
        parts = [self._rest]
        length = len(self._rest)
        while length < size and (row := next(self._rows, "")):
            parts += row, _ROW_END
            length += len(row) + 1
        text = "".join(parts)
        self._rest = text[size:]
        return text[:size]


def read_delimited(
    path: str | Path,
    columns: Sequence[str] = (),
    encoding: str | None = UNICODE,
    header: bool | None = True,
    missing: Collection[str] | None = None,
    sheet: str | int | None = None,
) -> Sheet:
    """Read a table with at least one row.

    The `columns` must be there, and they tell the header from any title above it. If `header` is
    None, there must be one that does not look like data.
    """
    source = table_source(Path(path), encoding, sheet)
    table = Sheet(source, set(map(folded, columns)), header, missing)
    for name in columns:
        table.index(name)
    return table


def _float_columns(names: list[str], body: layout.Head, wanted: set[str]) -> list[int]:
    """The columns that start with numbers, but for those wanted by name, which may be classes."""
    floats = []
    for index, (name, *cells) in enumerate(zip(names, *body, strict=False)):
        known = {cell for cell in cells if not numerals.is_missing(cell)}
        are_numbers = known and all(map(numerals.looks_numeric, known))
        if are_numbers and folded(name) not in wanted:
            floats.append(index)
    return floats


def _has_values(column: Array) -> bool:
    return any(str(cell).strip() for cell in column)
