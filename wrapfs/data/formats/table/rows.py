"""The rows of a table, across its parts and in any order."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.formats.origins import RowOrigin, row_locator
from wrapfs.data.formats.table.delimited import Sheet
from wrapfs.data.formats.table.features import cells_of
from wrapfs.errors import InputError


class Rows(NamedTuple):
    sheets: Sequence[Sheet]
    order: Array  # for each row of the data set, its position among the rows of `sheets`

    @classmethod
    def of(cls, *sheets: Sheet) -> "Rows":
        return cls(sheets, np.arange(sum(len(sheet.lines) for sheet in sheets)))

    def cells(self, name: str) -> list[str]:
        return np.array(cells_of(self.sheets, name), object)[self.order].tolist()

    def numbers(self, name: str) -> Array | None:
        with suppress(InputError):
            return np.concatenate([sheet.numbers(name) for sheet in self.sheets])[self.order]
        return None

    def origins(self) -> list[RowOrigin]:
        return [RowOrigin(sheet.path, sheet.lines, sheet.unit) for sheet in self.sheets]

    def where(self, row: int) -> str:
        return row_locator(self.origins())(self.order[row])

    def error(self, row: int, message: str) -> InputError:
        return InputError(f"{self.where(row)}: {message}")
