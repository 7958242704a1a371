"""The columns of a table or an ARFF file of new rows, as numbers or as text."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array
from wrapfs.data.columns import as_text, dense_column
from wrapfs.data.formats.arff.header import describe
from wrapfs.data.formats.arff.rows import read_arff_file
from wrapfs.data.formats.table.delimited import read_delimited
from wrapfs.data.formats.table.workbook import SeveralSheets
from wrapfs.data.numerals import is_missing
from wrapfs.errors import InputError


class TableColumns:
    def __init__(self, path: Path, options: dict[str, Any]) -> None:
        given = {key: options.get(key) for key in ("encoding", "header", "missing")}
        read = partial(read_delimited, path, (), **given)
        try:
            self._sheet = read()
        except SeveralSheets:  # `sheet` was meant for the training file, so try without it first.
            self._sheet = read(sheet=options.get("sheet"))

    def __contains__(self, name: str) -> bool:
        return name in self._sheet

    def numbers(self, name: str) -> Array:
        return self._sheet.numbers(name)

    def cells(self, name: str) -> list[str | None]:
        """Return a column as text, with None where a value is missing."""
        sheet = self._sheet
        return [None if is_missing(cell, sheet.missing) else cell for cell in sheet.column(name)]

    def written(self, name: str) -> list[str | None]:
        """Return a column exactly as it is written."""
        return list(self._sheet.column(name))


class ArffColumns:
    def __init__(self, path: Path, options: dict[str, Any]) -> None:
        self._file = read_arff_file(path, options.get("encoding"), options.get("ignore", ()))
        values = self._file.values
        self._values = values.tocsc() if sparse.issparse(values) else values
        self._positions = {each.name: i for i, each in enumerate(self._file.attributes)}

    def __contains__(self, name: str) -> bool:
        return name in self._positions

    def numbers(self, name: str) -> Array:
        index = self._positions[name]
        attribute = self._file.attributes[index]
        if attribute.type == "number":
            return dense_column(self._values, index)
        try:
            return np.array([np.nan if cell is None else float(cell) for cell in self.cells(name)])
        except ValueError:
            problem = f"expected numbers, found {describe(attribute)}"
            raise InputError(f"{self._file.path}: {problem}") from None

    def cells(self, name: str) -> list[str | None]:
        """Return a column as text, with None where a value is missing."""
        index = self._positions[name]
        attribute = self._file.attributes[index]
        values = dense_column(self._values, index)
        if attribute.type == "number":
            return as_text(values)
        words = attribute.values if attribute.type == "category" else self._file.words
        return [None if np.isnan(value) else words[int(value)] for value in values.tolist()]

    written = cells
