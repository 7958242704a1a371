"""A table as content, apart from the format it is printed in."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd
from tabulate import tabulate

DIGITS = 3


@dataclass(frozen=True)
class Cell:
    text: str
    best: bool = False


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[Cell]]

    @classmethod
    def of_columns(cls, title: str, methods: list[str], columns: dict[str, list[Cell]]) -> "Table":
        rows = [
            [Cell(name), *cells] for name, *cells in zip(methods, *columns.values(), strict=True)
        ]
        return cls(title, ["Method", *columns], rows)


def score_cells(
    means: pd.Series, stds: pd.Series, higher_is_better: bool, references: Collection[str] = ()
) -> list[Cell]:
    """Cells of mean ± std. Of two or more rivals, all that print as the best are marked."""
    shown = means.map(lambda mean: round(mean, DIGITS))
    rivals = shown[~shown.index.isin(references)].dropna()
    best = rivals.index[rivals == (rivals.max() if higher_is_better else rivals.min())]
    return [
        Cell(_spread(mean, std), name in best and len(rivals) > 1)
        for name, mean, std in zip(shown.index, shown, stds, strict=True)
    ]


def _spread(mean: float, std: float) -> str:
    if pd.isna(mean):
        return "-"
    return f"{mean:.{DIGITS}f}" + ("" if pd.isna(std) else f" ± {std:.{DIGITS}f}")


def as_text(table: Table) -> str:
    rows = [[cell.text + (" *" if cell.best else "") for cell in row] for row in table.rows]
    body = tabulate(rows, table.header, disable_numparse=True)
    key = " (* best)" if any(cell.best for row in table.rows for cell in row) else ""
    return f"{table.title}{key}\n\n{body}" if table.title else body
