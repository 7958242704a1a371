"""Find the data set, method and metric of each score in a long or a wide table."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from wrapfs.data import numerals
from wrapfs.data.formats.table.delimited import Sheet, read_delimited
from wrapfs.errors import InputError
from wrapfs.metrics import TIME_METRICS
from wrapfs.notes import Note
from wrapfs.results.files import unshield
from wrapfs.results.quoted.cells import holds_scores, read_cells, without_latex
from wrapfs.results.quoted.headings import (
    is_aside,
    is_deviation,
    is_rank,
    is_summary,
    known_metric,
    letters,
    role_of,
)
from wrapfs.results.score_file import COUNTS, names, settings

ROLES = ("dataset", "method", "metric")
Known = Mapping[str, set[str]]
"""The `letters` of the names that are known to be a "dataset", or a "method"."""

_SETTINGS = ("convention", *COUNTS)
_UNNAMED = re.compile(r"column \d+")


def read_layout(path: Path, known: Known, notes: list[Note]) -> tuple[Sheet, pd.DataFrame]:
    """A row per cell, with its names as written. One that the table does not give is empty."""
    try:
        sheet = read_delimited(path, ROLES)
    except InputError:  # a fault other than a missing column comes again
        sheet = read_delimited(path)
    keys = {role: name for name in reversed(sheet.header) if (role := role_of(name))}
    keys |= {role: sheet.header[sheet.index(role)] for role in ROLES if role in sheet}
    has_pairs = "dataset" in keys and "method" in keys
    has_means = "mean" in sheet and (has_pairs or "std" in sheet)
    if "value" in sheet or has_means or len(keys) == len(ROLES):
        scores, left_out = _long(sheet, keys)
    else:
        scores, left_out = _wide(sheet, keys, known)
    if left_out:
        listed = ", ".join(map(repr, dict.fromkeys(left_out)))
        text = f"{path.name}: {listed} left out, as neither data sets nor methods."
        notes.append(Note("summaries-left-out", text, path.name))
    return sheet, scores


def _long(sheet: Sheet, keys: dict[str, str]) -> tuple[pd.DataFrame, list[str]]:
    if ("value" in sheet) == ("mean" in sheet):
        raise InputError(f"{sheet.path}: expected either a column 'value' or a column 'mean'")
    rows = settings(sheet)
    for role in ROLES:
        if role in keys or role != "metric":
            rows[role] = [without_latex(name) for name in names(sheet, keys.get(role, role))]
    summaries = rows["dataset"].map(is_summary)
    kept = rows[~summaries]
    cells = read_cells(sheet, ["value" if "value" in sheet else "mean"], kept.index)
    if "std" in sheet:
        cells["std"] = read_cells(sheet, ["std"], kept.index)["value"].fillna(cells["std"])
    scores = cells.join(kept, on="row")
    if "metric" not in keys:
        scores["metric"] = _metric_of_file(sheet)
    return scores, list(rows["dataset"][summaries])


def _wide(sheet: Sheet, keys: dict[str, str], known: Known) -> tuple[pd.DataFrame, list[str]]:
    corner = sheet.header[0]
    others = [h for h in sheet.header if h not in keys.values() and h.casefold() not in _SETTINGS]
    if corner in others and not holds_scores(sheet.column(corner)):
        others.remove(corner)
        is_index = bool(keys) and all(map(str.isdigit, sheet.column(corner)))
        of_metrics = "metric" not in keys and any(map(_is_metric, sheet.column(corner)))
        if not is_index:
            keys["metric" if of_metrics and not _sections(sheet) else "corner"] = corner
    if not keys:
        raise InputError(f"{sheet.path}: expected a column 'dataset' or 'method' beside the scores")
    left_out = [h for h in others if is_summary(_name(h)) or is_deviation(h) or is_rank(h, others)]
    columns = [h for h in others if h not in left_out]
    if not columns or any(map(_UNNAMED.fullmatch, columns)):
        raise InputError(f"{sheet.path}: expected columns of scores, each under a heading")
    rows = _row_names(sheet, keys)
    summaries = rows[list(keys)].apply(lambda names: names.map(is_summary) | names.map(is_aside))
    left_out += list(rows[list(keys)].to_numpy()[summaries.to_numpy(bool)])
    rows = rows[~summaries.any(axis=1)]
    cells = read_cells(sheet, columns, rows.index)
    cells["heading"] = cells["column"].map(_name)
    scores = cells.join(rows, on="row")
    if budgets := _budgets_file(sheet.path):
        return _by_budget(sheet, scores, rows, *budgets), []
    if all(map(numerals.looks_numeric, columns)):
        raise InputError(
            f"{sheet.path}: expected names above the scores, found {columns[0]!r}; numbers of "
            "features belong in a column 'n_features'"
        )
    scores = _with_roles(sheet, scores, known)
    if "metric" not in scores:
        scores["metric"] = _metric_of_file(sheet)
    return scores, left_out


def _row_names(sheet: Sheet, keys: dict[str, str]) -> pd.DataFrame:
    """A merged cell names the rows below it too, and so does a row that holds only a metric."""
    rows = settings(sheet)
    sections = _sections(sheet)
    for role, column in keys.items():
        rows[role] = [_name(cell) or None for cell in sheet.column(column)]
    if sections:
        rows["metric"] = pd.Series(sections).reindex(rows.index, method="ffill")
        rows = rows.drop(index=list(sections))
    if len(keys) > 1:
        outer = min(keys, key=lambda role: sheet.index(keys[role]))
        rows[outer] = rows[outer].ffill()
    for role in rows.columns.intersection([*keys, "metric"]):
        unnamed = rows.index[rows[role].isna()]
        if len(unnamed):
            what = keys.get(role, role)
            raise sheet.error(unnamed[0], f"expected a name for {what!r}, found nothing")
    return rows


def _sections(sheet: Sheet) -> dict[int, str]:
    """The rows that hold nothing but the name of a metric."""
    rows = zip(*map(sheet.column, sheet.header), strict=True)
    filled = {row: [cell for cell in cells if cell] for row, cells in enumerate(rows)}
    alone = {row: _name(cells[0]) for row, cells in filled.items() if len(cells) == 1}
    return {row: name for row, name in alone.items() if _is_metric(name)}


def _with_roles(sheet: Sheet, scores: pd.DataFrame, known: Known) -> pd.DataFrame:
    """Say what the headings are, and the first column if its own heading does not."""
    sides = [side for side in ("dataset", "method", "corner") if side in scores]
    if len(sides) > 1:
        if len(sides) > 2 or "metric" in scores:
            raise _unclear(sheet)
        (missing,) = {"dataset", "method", "corner"} - set(sides)
        return scores.rename(columns={"corner": missing, "heading": "metric"})
    if "metric" not in scores and any(map(_is_metric, scores["heading"].unique())):
        scores = scores.rename(columns={"heading": "metric"})
    else:
        sides.append("heading")
    if len(sides) == 1:  # methods by metrics, on one data set
        if sides == ["dataset"] or _any_known(scores[sides[0]], known["dataset"]):
            raise InputError(f"{sheet.path}: expected a column 'method' beside the data sets")
        return scores.rename(columns={sides[0]: "method"}).assign(dataset="")
    if not sides:
        raise _unclear(sheet)
    side = sides[0]
    down, across = scores[side], scores["heading"]
    sets_down = _any_known(down, known["dataset"]) or _any_known(across, known["method"])
    sets_across = _any_known(across, known["dataset"]) or _any_known(down, known["method"])
    if sets_down == sets_across:
        if side == "corner":
            raise _unclear(sheet)
        sets_down = side == "dataset"
    roles = ("dataset", "method") if sets_down else ("method", "dataset")
    return scores.rename(columns=dict(zip(sides, roles, strict=True)))


def _unclear(sheet: Sheet) -> InputError:
    return InputError(
        f"{sheet.path}: cannot tell which names are data sets and which are methods; head the "
        f"first column 'dataset' or 'method', in place of {sheet.header[0]!r}"
    )


def _budgets_file(path: Path) -> tuple[str, str] | None:
    """The metric and data set in the name of a report's budgets-accuracy-glass.csv."""
    first, *words = path.stem.split("-")
    for cut in range(len(words) - 1, 0, -1):
        metric = "-".join(words[:cut])
        if first == "budgets" and known_metric(metric):
            return metric, "-".join(words[cut:])
    return None


def _by_budget(
    sheet: Sheet, scores: pd.DataFrame, rows: pd.DataFrame, metric: str, dataset: str
) -> pd.DataFrame:
    if "method" not in scores or not scores["heading"].str.fullmatch(r"[0-9]{1,9}").all():
        raise InputError(f"{sheet.path}: expected methods by numbers of features, as it is named")
    scores["n_features"] = scores["heading"].astype(int).astype("Int64")
    scores = scores.dropna(subset="value")
    unbudgeted = rows.index.difference(scores["row"])  # all-features has only a mean
    if "Mean" in sheet and len(unbudgeted):
        means = read_cells(sheet, ["Mean"], unbudgeted).join(rows, on="row")
        scores = pd.concat([scores, means], ignore_index=True)
    return scores.assign(metric=metric, dataset=dataset)


def _metric_of_file(sheet: Sheet) -> str:
    """The metric that the corner cell or the file's name gives, if either does."""
    return next(filter(_is_metric, [_name(sheet.header[0]), sheet.path.stem]), "")


def _is_metric(cell: str) -> bool:
    return bool(known_metric(_name(cell))) or _name(cell) in TIME_METRICS


def _any_known(written: Iterable[str], known: set[str]) -> bool:
    return any(letters(name) in known for name in set(written))


def _name(cell: str) -> str:
    return unshield(without_latex(cell))
