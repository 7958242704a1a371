"""The rows of an ARFF file, as a matrix of numbers.

liac-arff splits the rows and undoes their quoting. It is told that every column is a string,
because its own conversions truncate `integer` columns and let some bad numbers through.
"""

import csv
import math
import re
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from operator import call
from pathlib import Path
from typing import Any

import arff
import numpy as np
from scipy import sparse

from wrapfs.arrays import Matrix
from wrapfs.data.columns import Column
from wrapfs.data.formats.arff.header import (
    INNER_SPACE,
    QUOTED,
    WEIGHT,
    WORD,
    declared_type,
    read_header,
    unquote,
    without_comment,
)
from wrapfs.errors import InputError
from wrapfs.notes import Note
from wrapfs.text import read_text

_BARE = r"""[^\s,{}'"]"""
_QUOTED_OR_SPACED = re.compile(rf"{QUOTED}|(?<!{_BARE}){_BARE}++(?:{INNER_SPACE}{_BARE}++)+")


@dataclass(frozen=True, eq=False)
class ArffFile:
    """One file, with a column of `values` per attribute and the line each row came from.

    A nominal value is its position in the declaration, so one that a sparse row omits is the
    first declared, as in Weka. Missing values are NaN. Any other text is its position in `words`,
    whose first is the empty string.
    """

    path: Path
    encoding: str | None
    relation: str
    attributes: tuple[Column, ...]
    values: Matrix
    lines: list[int]
    weighted: bool
    words: list[str]
    first_index: int  # of its sparse rows
    header_notes: tuple[Note, ...]


def read_arff_file(
    path: Path, encoding: str | None = None, ignore: Collection[str] = ()
) -> ArffFile:
    """Read an ARFF file. The values are a CSR matrix if every row is sparse."""
    if not hasattr(arff, "LOD_GEN"):  # two packages on PyPI install a module of this name
        raise InputError(
            f"{path}: ARFF files need liac-arff, but another 'arff' is in its place; run "
            "pip uninstall arff, then pip install --force-reinstall liac-arff"
        )
    lines = read_text(path, encoding).split("\n")
    header = read_header(path, lines, ignore)
    rows: dict[int, str] = {}
    weighted = False
    for number, line in enumerate(lines[header.n_lines :], header.n_lines + 1):
        row, has_weight = _normalize_row(line)
        weighted |= has_weight
        if row:
            rows[number] = row
    if not rows:
        raise InputError(f"{path}: expected rows after @data, found none")
    reader = _RowReader(path, header.attributes, first_index=0)
    try:
        values = reader.read(rows)
    except InputError:
        if not _counts_from_one(rows.values(), len(header.attributes)):
            raise
        reader = _RowReader(path, header.attributes, first_index=1)
        values = reader.read(rows)
    return ArffFile(
        path=path,
        encoding=encoding,
        relation=header.relation,
        attributes=header.attributes,
        values=values,
        lines=list(rows),
        weighted=weighted,
        words=list(reader.words),
        first_index=reader.first_index,
        header_notes=header.notes,
    )


def _counts_from_one(rows: Iterable[str], width: int) -> bool:
    """Return whether the sparse indices are Clus's: none is 0, and one is past Weka's last."""
    text = "\n".join(_mask_quotes(row) for row in rows if row[0] == "{")

    def has_index(index: int) -> bool:
        return re.search(rf"[{{,]\s*0*{index}\s", text) is not None

    return has_index(width) and not has_index(0)


def _normalize_row(line: str) -> tuple[str, bool]:
    """Remove what Weka allows and liac-arff does not, and say whether the row had a weight."""
    row = without_comment(line).removesuffix(",")
    brace = row.rfind("{")
    has_weight = brace > 0 and WEIGHT.fullmatch(row, brace) is not None
    if has_weight:
        row = row[:brace].rstrip().removesuffix(",")
    if row.startswith("{"):
        if row.endswith("}"):
            row = row[:-1].rstrip().removesuffix(",") + "}"
    elif "," not in _mask_quotes(row):
        row = ",".join(WORD.findall(row))
    if "\\" in row or not row.isascii():
        row = _QUOTED_OR_SPACED.sub(_requoted, row)
    return row, has_weight


def _requoted(value: re.Match[str]) -> str:
    """Quote a value so that liac-arff reads it as the header's values are read."""
    escaped = unquote(value[0]).replace("\\", "\\\\").replace("'", "\\'")
    return f"'{escaped}'"


def _mask_quotes(row: str) -> str:
    return re.sub(QUOTED, "q", row) if "'" in row or '"' in row else row


def _converter(attribute: Column, words: dict[str, int]) -> Callable[[Any], float]:
    if attribute.type == "number":
        return float
    if attribute.type != "category":
        return lambda word: words.setdefault(word or "", len(words))
    codes = {value: float(code) for code, value in enumerate(attribute.values)}
    return codes.__getitem__


class _RowReader:
    """Converts whole rows at C speed, and value by value only those where that fails."""

    def __init__(self, path: Path, attributes: tuple[Column, ...], first_index: int) -> None:
        self.path = path
        self.attributes = attributes
        self.first_index = first_index
        self.words = {"": 0}
        self.converters = [_converter(attribute, self.words) for attribute in attributes]

    def read(self, rows: dict[int, str]) -> Matrix:
        shape = len(rows), len(self.attributes)
        if all(row.startswith("{") for row in rows.values()):
            data = array("d")
            indices = array("i")
            indptr = [0]
            for columns, values in self._convert(rows):
                indices.extend(columns)
                data.extend(values)
                indptr.append(len(data))
            return sparse.csr_matrix((np.array(data), np.array(indices), indptr), shape=shape)
        matrix = np.zeros(shape)
        for target, (columns, values) in zip(matrix, self._convert(rows), strict=True):
            target[columns] = values
        return matrix

    def _split(self, rows: list[str], return_type: int) -> Iterator[Any]:
        width = len(self.attributes)
        if return_type == arff.LOD_GEN:
            width += self.first_index
        declarations = [f"@attribute a{i} string" for i in range(width)]
        lines = ["@relation rows", *declarations, "@data", *rows]
        return arff.load(lines, return_type=return_type)["data"]

    def _convert(self, rows: dict[int, str]) -> Iterator[tuple[Any, list[float]]]:
        """Yield each row's columns (a list, or a slice of them all) and values."""
        dense_rows = self._split([r for r in rows.values() if r[0] != "{"], arff.DENSE_GEN)
        sparse_rows = self._split([r for r in rows.values() if r[0] == "{"], arff.LOD_GEN)
        for number, row in rows.items():
            try:
                fields = next(sparse_rows if row[0] == "{" else dense_rows)
            except (arff.ArffException, ValueError, csv.Error):
                raise self._error(number, self._diagnose(row)) from None
            if isinstance(fields, dict):
                if fields and len(fields) != _mask_quotes(row).count(",") + 1:
                    raise self._error(number, "expected each index once, found one repeated")
                columns = [index - 1 for index in fields] if self.first_index else list(fields)
                yield columns, self._numbers(number, row, columns, list(fields.values()))
            else:
                yield slice(None), self._numbers(number, row, None, fields)

    def _numbers(
        self, number: int, row: str, columns: list[int] | None, fields: list[str | None]
    ) -> list[float]:
        converters = self.converters if columns is None else [self.converters[c] for c in columns]
        try:
            values: list[float] = list(map(call, converters, fields))
            if math.isfinite(sum(values)) and "_" not in row:  # float() reads 1_0 as 10
                return values
        except (KeyError, TypeError, ValueError):
            pass
        pairs = zip(columns or range(len(fields)), fields, strict=True)
        return [self._number(number, column, field) for column, field in pairs]

    def _number(self, number: int, column: int, field: str | None) -> float:
        attribute = self.attributes[column]
        if field is None:
            return math.nan
        try:
            value = self.converters[column](field)
            if attribute.type != "number" or not (math.isinf(value) or "_" in field):
                return value
        except (KeyError, ValueError):
            pass
        wanted = f"one of {declared_type(attribute)}" if attribute.values else "a finite number"
        raise self._error(number, f"expected {wanted} for {attribute.name!r}, found {field[:40]!r}")

    def _diagnose(self, row: str) -> str:
        """Say why liac-arff refused a row."""
        width = len(self.attributes)
        masked = _mask_quotes(row)
        if row.startswith("{"):
            indices = re.findall(r"[{,]\s*(\d{1,18})\s", masked)
            highest = max(map(int, indices), default=0)
            last_index = self.first_index + width - 1
            if highest <= last_index:
                return f"expected a sparse row, {{index value, ...}}, found {_excerpt(row)!r}"
            return f"expected indices from {self.first_index} to {last_index}, found {highest}"
        found = masked.count(",") + 1
        if found != width:
            return f"expected {width} comma-separated values, found {found}"
        return f"expected quotes around values with spaces, quotes or braces: {_excerpt(row)!r}"

    def _error(self, number: int, message: str) -> InputError:
        return InputError(f"{self.path}, line {number}: {message}")


def _excerpt(row: str) -> str:
    return row if len(row) <= 60 else f"{row[:28]} ... {row[-28:]}"
