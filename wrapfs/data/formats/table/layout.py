"""What a table leaves unsaid: what parts its values, and where its rows and its header are."""

import csv
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import TypeAlias

from wrapfs.data.columns import TRUTH
from wrapfs.data.numerals import is_missing, looks_numeric, number
from wrapfs.errors import InputError

SEPARATOR = "\x1f"  # ASCII's own between values, which str.strip counts as a space
_DELIMITERS = "\t;|,"  # The comma loses ties, since it may be a decimal mark.
_LOOKAHEAD = 50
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
    path: Path, lines: Iterable[str], delimiter: str, first_number: int = 1, strict: bool = True
) -> Iterator[tuple[int, str]]:
    """Each row that is not blank, with its first line. It has SEPARATOR, and needs no quotes."""
    numbered = enumerate(map(partial(unicodedata.normalize, "NFC"), lines), first_number)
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
        if row.strip():
            yield line_number, row


def find_header(
    path: Path, lines: Callable[[], Iterator[str]], wanted: set[str], known: str | None = None
) -> tuple[str, int, Head]:
    """The delimiter unless it is `known`, how many rows precede the header, and the first rows."""
    declared = _SEP_LINE.fullmatch(next(lines(), ""))
    delimiters = known or (declared[1] if declared else _DELIMITERS + " ")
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
    if wanted:
        for delimiter in ranked:
            for position, cells in enumerate(heads[delimiter]):
                is_row = _n_filled(cells) > 1 and rows_of_one_width(delimiter) >= 0
                if is_row and wanted <= set(map(folded, cells)):
                    return delimiter, position, heads[delimiter]
        # One column under the wanted name: any other marks in it part tags, not values.
        tabbed = heads.get("\t")
        if tabbed and {len(cells) for cells in tabbed} == {1} and {folded(tabbed[0][0])} == wanted:
            return "\t", 0, tabbed
    filled = [_n_filled(cells) for cells in heads[ranked[0]]]
    half = max(filled, default=0) // 2
    titles = next((i for i, count in enumerate(filled) if count > half), 0)
    return ranked[0], titles, heads[ranked[0]]


def _n_filled(cells: list[str]) -> int:
    """pandas heads a Series with ",name", which is no title."""
    return 2 if len(cells) == 2 and cells[1] else sum(map(bool, cells))


def _has_decimal_commas(spaced: Head) -> bool:
    """Whether spaces part the rows evenly, and leave every comma inside a number."""
    widths = {len(cells) for cells in spaced[1:]}
    with_comma = (cell for cell in chain.from_iterable(spaced) if "," in cell)
    return len(widths) == 1 and widths != {1} and all(map(_DECIMAL_COMMA.fullmatch, with_comma))


def _head(path: Path, lines: Iterable[str], delimiter: str) -> Head:
    head = []
    with suppress(InputError):  # It comes again, should this be the right delimiter.
        for _, row in islice(records(path, lines, delimiter, strict=False), _LOOKAHEAD):
            head.append(cells_in(row))
    return head


def looks_like_data(names: list[str], body: Head, wanted: set[str]) -> bool:
    """Whether a first row is like those below it, though the user may have named cells of it.

    pandas calls its columns 0, 1, 2 and so on.
    """

    def is_value(cell: str) -> bool:
        return looks_numeric(cell) or is_missing(cell) or cell.lower() in TRUTH

    columns = list(zip(names, zip(*body, strict=False), strict=False))
    words = [(name, below) for name, below in columns if not is_value(name)]
    if any(all(map(is_value, below)) for _, below in words):
        return False
    numbers = [name for name in names if looks_numeric(name)]
    counts = ([str(start + i) for i in range(len(numbers))] for start in (0, 1))
    is_count = len(numbers) > 1 and numbers in counts
    is_named = bool(wanted) and wanted <= set(map(folded, names))
    is_scale = _is_a_scale([column for column in columns if looks_numeric(column[0])])
    if (is_count or is_scale or is_named) and not any(name in below for name, below in words):
        return False
    alike = [looks_numeric(name) or name in below for name, below in columns if name]
    return 2 * sum(alike) >= len(alike) > 0


def _is_a_scale(columns: list[tuple[str, tuple[str, ...]]]) -> bool:
    """Whether the names rise, each far above the values below it, as wavelengths or years do."""
    names = [number(name) for name, _ in columns]
    sizes = [[abs(number(cell)) for cell in below if looks_numeric(cell)] for _, below in columns]
    tops = [max(some, default=math.inf) for some in sizes]
    rising = len(names) > 1 and all(one < other for one, other in pairwise(names))
    return rising and all(0 < _FAR * top < name for name, top in zip(names, tops, strict=True))


def has_row_names(names: list[str], body: Head) -> bool:
    """Whether each row starts with a name of its own that the header omits, as R writes it."""
    row_names = {cells[0] for cells in body if not re.fullmatch(r"-?\d+[.,]\d+", cells[0])}
    one_longer = all(len(cells) == len(names) + 1 for cells in body)
    return one_longer and any(cells[-1] for cells in body) and len(row_names) == len(body)
