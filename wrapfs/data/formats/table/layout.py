"""What a table leaves unsaid: what parts its values, and where its rows and its header are."""

import csv
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import TypeAlias

from wrapfs.data.columns import TRUTH
from wrapfs.data.formats.columns import check_width
from wrapfs.data.numerals import is_missing, looks_numeric, number
from wrapfs.errors import InputError

SEPARATOR = "\x1f"  # ASCII's own between values, which str.strip counts as a space
_DELIMITERS = "\t;|,"  # The comma loses ties, since it may be a decimal mark.
LOOKAHEAD = 50
TRANSPOSE = "if each row is a feature, set the option 'transposed' to true (--transposed)"
_FAR = 20
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+([eE][-+]?\d+)?")
_SEP_LINE = re.compile(r'"?sep=([^\w"\n])"?[,;\t ]*\n', re.IGNORECASE)

Head: TypeAlias = list[list[str]]
"""The cells of a table's first rows."""


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def cells_in(row: str) -> list[str]:
    return [cell.strip() for cell in row.split(SEPARATOR)]


def records(
    path: Path, lines: Iterable[str], delimiter: str, strict: bool = True
) -> Iterator[tuple[int, str]]:
    """Yield the first line of each row that is not blank, and its cells joined by SEPARATOR."""
    numbered = enumerate(lines, 1)
    # Strict quoting refuses even a space after the closing quote.
    padded = re.compile(rf'("[^"]*") +(?={re.escape(delimiter)}|$)|("[^"]*")')
    for line_number, line in numbered:
        if line_number == 1 and _SEP_LINE.fullmatch(line):
            continue
        if '"' in line:
            line = line.replace('\\"', '""') if delimiter == " " else line  # as R escapes it
            first = padded.sub(r"\1\2", line) if '" ' in line else line
            rest = (padded.sub(r"\1\2", f'"{more}')[1:] for _, more in numbered)  # inside quotes
            reader = csv.reader(
                chain([first], rest), delimiter=delimiter, skipinitialspace=True, strict=strict
            )
            try:
                row = SEPARATOR.join(next(reader))
            except csv.Error as error:
                problem = "a quote is misplaced or never closed, or a value is too long"
                raise InputError(f"{path}, line {line_number}: {problem} ({error})") from None
        elif delimiter == " ":
            row = SEPARATOR.join(line.removeprefix("# ").split())  # NumPy's mark of a header
        else:
            row = line.removesuffix("\n").replace(delimiter, SEPARATOR)
        if row.strip() or (delimiter == SEPARATOR and '"' in line):  # A lone empty cell is "".
            yield line_number, row


def find_header(
    path: Path, lines: Callable[[], Iterator[str]], wanted: set[str]
) -> tuple[str, int, Head]:
    """Return the delimiter, how many rows precede the header, and the first rows."""
    declared = _SEP_LINE.fullmatch(next(lines(), ""))
    delimiters = declared[1] if declared else _DELIMITERS + " "
    heads = {delimiter: _head(path, lines(), delimiter) for delimiter in delimiters}
    if _has_decimal_commas(heads.get(" ", [])):
        heads.pop(",", None)

    def rows_of_one_width(delimiter: str) -> float:
        widths = [len(cells) for cells in heads[delimiter] if len(cells) > 1]
        count = max(Counter(widths).values(), default=0)
        if delimiter == " ":  # Text has spaces too: they must part every row, and twice as many.
            return count / 2 if len(widths) == len(heads[" "]) else -1
        return count

    ranked = sorted(heads, key=rows_of_one_width, reverse=True)
    for delimiter in ranked:
        position = _row_with(wanted, heads[delimiter])
        if position is not None and rows_of_one_width(delimiter) >= 0:
            return delimiter, position, heads[delimiter]
    # One column under the wanted name: any marks in it belong to its tags or its text.
    whole = _head(path, lines(), SEPARATOR)
    if whole and {folded(whole[0][0])} == wanted:
        return SEPARATOR, 0, whole
    return ranked[0], count_titles(heads[ranked[0]], set()), heads[ranked[0]]


def count_titles(head: Head, wanted: set[str]) -> int:
    """Count the rows above the one with the wanted names, or else above the first full one."""
    filled = list(map(_n_filled, head))
    full = (i for i, count in enumerate(filled) if count > max(filled) // 2)
    position = _row_with(wanted, head)
    return next(full, 0) if position is None else position


def _row_with(wanted: set[str], head: Head) -> int | None:
    rows = (i for i, cells in enumerate(head) if wanted and _n_filled(cells) > 1)
    return next((i for i in rows if wanted <= set(map(folded, head[i]))), None)


def _n_filled(cells: list[str]) -> int:
    """Count the filled cells. pandas heads a Series with ",name", which counts as two."""
    return 2 if len(cells) == 2 and cells[1] else sum(map(bool, cells))


def _has_decimal_commas(spaced: Head) -> bool:
    """Return whether spaces part the rows evenly, and leave every comma inside a number."""
    widths = {len(cells) for cells in spaced[1:]}
    with_comma = (cell for cell in chain.from_iterable(spaced) if "," in cell)
    return len(widths) == 1 and widths != {1} and all(map(_DECIMAL_COMMA.fullmatch, with_comma))


def _head(path: Path, lines: Iterable[str], delimiter: str) -> Head:
    head = []
    with suppress(InputError):  # It comes again, should this be the right delimiter.
        for _, row in islice(records(path, lines, delimiter, strict=False), LOOKAHEAD):
            head.append(cells_in(row))
    return head


def checked_header(
    path: Path, unit: str, lines: list[int], head: Head, wanted: set[str], header: bool | None
) -> list[str]:
    """Return the names, blank if `header` is False. If it is None, they must not look like data."""
    is_by_row = bool(head) and folded(head[0][0]) in wanted
    turn = f"; {TRANSPOSE}" if is_by_row else ""
    if len(lines) <= (header is not False):
        found = f"only one {unit}" if lines else "nothing"
        hint = "" if lines == [1] else turn  # features can only be in rows above it
        raise InputError(f"{path}: expected a header and rows below it, found {found}{hint}")
    cells = head[0]
    check_width(path, len(cells))
    others = list(filter(None, cells[1:]))
    lists_classes = is_by_row and len(others) >= 2 * len(set(others)) > 0
    if header is None and (_looks_like_data(cells, head[1:], wanted) or lists_classes):
        places = [f"column {i}" for i, cell in enumerate(cells, 1) if folded(cell) in wanted]
        then = f" and name {places[-1]!r}" if places else ""
        raise InputError(
            f"{path}, {unit} {lines[0]}: expected a header of names, found a row like the others; "
            f"if the file lacks a header, set the option 'header' to false (--no-header){then}, "
            f"and otherwise to true (--header){turn}"
        )
    return [""] * len(cells) if header is False else cells


def _looks_like_data(names: list[str], body: Head, wanted: set[str]) -> bool:
    """Return whether a first row is like those below it. pandas' names 0, 1, 2 are not."""

    def is_value(cell: str) -> bool:
        return looks_numeric(cell) or is_missing(cell) or cell.lower() in TRUTH

    columns = list(zip(names, zip(*body, strict=False), strict=False))
    words = [(name, below) for name, below in columns if not is_value(name)]
    if any(all(map(is_value, below)) for _, below in words):
        return False
    numbers = [name for name in names if looks_numeric(name)]
    counts = ([str(start + i) for i in range(len(numbers))] for start in (0, 1))
    is_count = len(numbers) > 1 and numbers in counts
    is_named = any(folded(name) in wanted for name, _ in words)
    is_scale = _is_a_scale([column for column in columns if looks_numeric(column[0])])
    if (is_count or is_scale or is_named) and not any(name in below for name, below in words):
        return False
    alike = [looks_numeric(name) or name in below for name, below in columns if name]
    return 2 * sum(alike) >= len(alike) > 0


def _is_a_scale(columns: list[tuple[str, tuple[str, ...]]]) -> bool:
    """Return whether the names rise, each far above its values, as wavelengths or years do."""
    names = [number(name) for name, _ in columns]
    sizes = [[abs(number(cell)) for cell in below if looks_numeric(cell)] for _, below in columns]
    tops = [max(some, default=math.inf) for some in sizes]
    rising = len(names) > 1 and all(one < other for one, other in pairwise(names))
    return rising and all(0 < _FAR * top < name for name, top in zip(names, tops, strict=True))


def has_row_names(names: list[str], body: Head) -> bool:
    """Return whether each row starts with a name that the header omits, as R writes it."""
    row_names = {cells[0] for cells in body if not re.fullmatch(r"-?\d+[.,]\d+", cells[0])}
    one_longer = all(len(cells) == len(names) + 1 for cells in body)
    return one_longer and any(cells[-1] for cells in body) and len(row_names) == len(body)
