"""A sheet of an Excel workbook as CSV, with a line for each of its rows."""

import csv
import io
import re
import warnings
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias

from wrapfs.data.formats.container import open_zip, reading, require, unpacked_size
from wrapfs.data.notes import listed
from wrapfs.errors import InputError, unknown
from wrapfs.text import check_size, read_bytes

MAX_WORKBOOK_BYTES = 500_000_000  # once unpacked
_LAST_ROW = 1_048_576
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
# Reading row by row, openpyxl shows neither merged cells nor that a value is a formula's.
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(rb"<c ([^<>]*)>\s*<f\b[^<>]*(?:/>|>[^<]*</f>)\s*(?:<v>([^<]*))?")

_Cells: TypeAlias = dict[int, dict[int, Any]]  # the filled ones, by row and column, from 1


class SeveralSheets(InputError):
    """No sheet was chosen, and more than one holds data."""


def workbook_as_csv(path: Path, sheet: str | int | None = None) -> bytes:
    """Convert the only visible sheet with data, unless `sheet` names one or counts it from 1."""
    require(path, "openpyxl")
    from openpyxl.reader.excel import ExcelReader

    raw = read_bytes(path)
    if raw.startswith(_OLD_OR_ENCRYPTED):
        raise InputError(f"{path}: is an .xls file, or has a password; save it as plain .xlsx")
    with (
        reading(path, "an Excel workbook"),
        open_zip(raw) as archive,
        warnings.catch_warnings(action="ignore"),  # about styles and the like
    ):
        if unpacked_size(archive) > MAX_WORKBOOK_BYTES:
            raise InputError(
                f"{path}: a workbook may hold at most {MAX_WORKBOOK_BYTES:,} bytes, once "
                "unpacked; save the sheet as CSV"
            )
        reader = ExcelReader(io.BytesIO(raw), read_only=True, data_only=True, keep_links=False)
        reader.read()
        book = reader.wb
        worksheet = _only_sheet(path, book) if sheet is None else _named_sheet(path, book, sheet)
        members = {each.name: link.target for each, link in reader.parser.find_sheets()}
        xml = archive.read(members[worksheet.title])
        never_calculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        _check_formulas(path, xml, never_calculated)
        cells = dict(_filled_rows(worksheet))
        columns = _table_columns(path, cells)
        check_size(path, len(cells) * len(columns))
        _fill_merged(cells, columns, xml)
        return _csv(path, cells, columns)


def _only_sheet(path: Path, book: Any) -> Any:
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    filled = [sheet for sheet in visible if any(_filled_rows(sheet))]
    if not filled:
        raise InputError(f"{path}: expected a sheet with data, found none that is visible")
    if len(filled) > 1:
        titles = listed([sheet.title for sheet in filled])
        raise SeveralSheets(
            f"{path}: several sheets hold data: {titles}; save one in a file of its own or, for a "
            "data set, choose it with the option 'sheet'"
        )
    return filled[0]


def _named_sheet(path: Path, book: Any, sheet: str | int) -> Any:
    """Find a sheet by name, or else by position: on a command line, 2024 may be either."""
    by_position = {str(number): own for number, own in enumerate(book.worksheets, 1)}
    by_title = {own.title.strip().casefold(): own for own in book.worksheets}
    sheets = by_position | by_title
    key = str(sheet).strip().casefold()
    if key not in sheets:
        titles = [own.title for own in book.worksheets]
        raise InputError(f"{path}: {unknown('sheet', sheet, titles, 'the workbook has')}")
    return sheets[key]


def _filled_rows(worksheet: Any) -> Iterator[tuple[int, dict[int, Any]]]:
    worksheet.reset_dimensions()  # Some programs state them wrongly.
    for number, values in enumerate(worksheet.iter_rows(values_only=True), 1):
        if number > _LAST_ROW:
            raise ValueError(f"a sheet has at most {_LAST_ROW:,} rows")
        row = {column: value for column, value in enumerate(values, 1) if _is_filled(value)}
        if row:
            yield number, row


def _is_filled(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value is not None


def _check_formulas(path: Path, xml: bytes, never_calculated: bool) -> None:
    """Refuse a formula that was never calculated: a library stores no result for it, or a 0."""
    for formula in _FORMULA.finditer(xml):
        attributes, result = formula.groups()
        is_absent = not result and b't="str"' not in attributes
        if is_absent or (never_calculated and result == b"0"):
            cell = b"".join(re.findall(rb'\br="(\w+)"', attributes)).decode()
            raise InputError(
                f"{path}, cell {cell}: the formula has no stored result; open the workbook in a "
                "spreadsheet program, recalculate it and save it"
            )


def _table_columns(path: Path, cells: _Cells) -> list[int]:
    """Return the columns with values. Refuse a lone value beside them, which is no feature."""
    from openpyxl.utils import get_column_letter

    counts = Counter(column for row in cells.values() for column in row)
    columns = sorted(counts)
    for column in columns[1:]:
        if counts[column] == 1 and column - 1 not in counts:
            number = next(number for number, row in cells.items() if column in row)
            raise InputError(
                f"{path}, cell {get_column_letter(column)}{number}: expected nothing beside the "
                f"table, found {_text(cells[number][column])[:40]!r}"
            )
    return columns


def _fill_merged(cells: _Cells, columns: list[int], xml: bytes) -> None:
    """Copy a merged value to each of its rows, and a number to each of its columns too."""
    from openpyxl.utils import range_boundaries

    numbers = list(cells)
    for merged in _MERGED.findall(xml):
        left, top, right, bottom = range_boundaries(merged.decode())
        value = cells.get(top, {}).get(left)
        if value is None:
            continue
        spanned = [left] if isinstance(value, str) else _between(columns, left, right)
        for number in _between(numbers, top, bottom):
            cells[number].update(dict.fromkeys(spanned, value))


def _between(rising: list[int], first: int, last: int) -> list[int]:
    return rising[bisect_left(rising, first) : bisect_right(rising, last)]


def _csv(path: Path, cells: _Cells, columns: list[int]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for number in range(1, max(cells, default=0) + 1):
        row = cells.get(number)
        writer.writerow([_text(row.get(column, "")) for column in columns] if row else [])
        check_size(path, text.tell())  # A text that is stored once may fill many cells.
    return text.getvalue().encode()


def _text(value: Any) -> str:
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return " ".join(str(value).splitlines())
