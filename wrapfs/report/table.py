"""A table as content, apart from the format it is printed in."""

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


def score_cells(means: pd.Series, stds: pd.Series, higher_is_better: bool) -> list[Cell]:
    """Cells of mean ± std. All that print as the best mean are marked, unless it stands alone."""
    shown = means.map(lambda mean: round(mean, DIGITS))
    best = shown.max() if higher_is_better else shown.min()
    return [
        Cell(_spread(mean, std), mean == best and shown.count() > 1)
        for mean, std in zip(shown, stds, strict=True)
    ]


def _spread(mean: float, std: float) -> str:
    if pd.isna(mean):
        return "n/a"
    return f"{mean:.{DIGITS}f}" + ("" if pd.isna(std) else f" ± {std:.{DIGITS}f}")


def as_text(table: Table) -> str:
    rows = [[cell.text + (" *" if cell.best else "") for cell in row] for row in table.rows]
    body = tabulate(rows, table.header, disable_numparse=True)
    return f"{table.title}\n\n{body}" if table.title else body
