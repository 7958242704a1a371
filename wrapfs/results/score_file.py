"""Read our scores.csv, and the columns that other people's files share with it."""

from pathlib import Path

import numpy as np
import pandas as pd

from wrapfs.data.formats.table.delimited import Sheet, read_delimited
from wrapfs.errors import InputError, unknown
from wrapfs.metrics import CONVENTIONS
from wrapfs.results.files import unshield
from wrapfs.results.run import SCORE_COLUMNS, SCORE_KEY

COUNTS = ("repeat", "fold", "n_features")


def read_scores(path: Path) -> pd.DataFrame:
    sheet = read_delimited(path, SCORE_COLUMNS)
    scores = settings(sheet)
    for column in ("dataset", "method", "metric"):
        scores[column] = names(sheet, column)
    scores["value"] = sheet.numbers("value")
    return without_repeats(scores.assign(row=scores.index), sheet)[SCORE_COLUMNS]


def names(sheet: Sheet, column: str) -> list[str]:
    """Return a column of names, and refuse an empty one."""
    names = [unshield(" ".join(cell.split())) for cell in sheet.column(column)]
    if "" in names:
        raise sheet.error(names.index(""), f"expected a name for {column!r}, found nothing")
    return names


def settings(sheet: Sheet) -> pd.DataFrame:
    """Return each row's convention, repeat, fold and n_features. A missing column is empty."""
    table = pd.DataFrame(index=range(len(sheet.lines)))
    table["convention"] = _conventions(sheet) if "convention" in sheet else ""
    for name in COUNTS:
        table[name] = sheet.numbers(name) if name in sheet else np.nan
        invalid = np.flatnonzero((table[name] % 1 > 0) | (table[name].abs() > 1e9))
        if len(invalid):
            raise sheet.error(invalid[0], f"expected a whole number for {name!r}")
    return table.astype(dict.fromkeys(COUNTS, "Int64"))


def without_repeats(scores: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """Drop repeated scores, and refuse conflicting ones. `row` is each one's row in the sheet."""
    scores = scores.drop_duplicates([*SCORE_KEY, "value"])
    repeated = scores[scores.duplicated(SCORE_KEY)]
    if len(repeated):
        score = repeated.iloc[0]
        raise sheet.error(score["row"], f"a second, different value for {described(score)}")
    if scores["value"].isna().all():
        raise InputError(f"{sheet.path}: expected scores, found every value missing")
    return scores


def described(score: pd.Series) -> str:
    return f"{score['metric'] or 'the score'} of {score['method']} on {score['dataset']}"


def _conventions(sheet: Sheet) -> list[str]:
    conventions = [cell.lower() for cell in sheet.column("convention")]
    for row, convention in enumerate(conventions):
        if convention and convention not in CONVENTIONS:
            raise sheet.error(row, unknown("convention", convention, CONVENTIONS))
    return conventions
