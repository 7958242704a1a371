"""Read saved runs, and tables of other people's scores."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wrapfs.data.delimited import Sheet, read_delimited
from wrapfs.errors import InputError, unknown
from wrapfs.metrics import CONVENTIONS
from wrapfs.results.files import unshield
from wrapfs.results.run import FORMAT_VERSION, SCORE_COLUMNS, TRACE_COLUMNS, Run
from wrapfs.text import read_text

KEY = SCORE_COLUMNS[:-1]
_NAMES = ("dataset", "method", "metric")
_PLUS_MINUS = re.compile(r"\s*(?:±|\+/?-)\s*")
_DASHES = ("-", "--", "\N{EN DASH}", "\N{EM DASH}")
_COUNTS = ("repeat", "fold", "n_features")


def find_runs(path: Path) -> Iterator[tuple[Path, int]]:
    """The folders of the runs at or beneath `path`, each with its depth below it."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.is_file():
        if path.name in ("scores.csv", "run.json") and (path.parent / "run.json").is_file():
            yield path.parent, 0
        return
    for found in sorted(path.rglob("run.json")):
        if (found.parent / "scores.csv").is_file():
            yield found.parent, len(found.parent.relative_to(path).parts)


def read_run(folder: Path) -> Run:
    info = _read_info(folder / "run.json")
    scores = pd.DataFrame(columns=SCORE_COLUMNS)
    if any(method["fits"] for method in info["methods"].values()):
        scores = read_scores(folder / "scores.csv", SCORE_COLUMNS)[SCORE_COLUMNS]
    _check_whole(scores, info, folder)
    traces = pd.DataFrame(columns=TRACE_COLUMNS)
    if (folder / "traces.csv").is_file():
        sheet = read_delimited(folder / "traces.csv", TRACE_COLUMNS)
        traces = pd.DataFrame(
            {c: _names(sheet, c) if c in _NAMES else sheet.numbers(c) for c in TRACE_COLUMNS}
        )
    return Run(scores, info, traces)


def _read_info(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        info = json.loads(text)
        if (version := info["format_version"]) > FORMAT_VERSION:
            raise InputError(f"{path}: has format {version}; a newer wrapfs is needed to read it")
        _ = (
            info["role"],
            info["config"].get(""),
            [(task["dataset"], task["method"]) for task in info["failed"]],
        )
        for data in info["datasets"].values():
            _ = data["task"], data["data_hash"], data["split_hash"], data["folds"][0]["train"]
        for method in info["methods"].values():
            _ = method["reference"], method["sweep"], [fit["dataset"] for fit in method["fits"]]
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        problem = f"it lacks the key {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: expected the run.json of a wrapfs run, but {problem}") from None
    return info


def _check_whole(scores: pd.DataFrame, info: dict[str, Any], folder: Path) -> None:
    """A scores.csv that was cut short, or is another run's, must not pass for this one."""
    fitted = {
        (fit["dataset"], name, fit.get("repeat"), fit.get("fold"))
        for name, method in info["methods"].items()
        for fit in method["fits"]
    }
    scored = set(scores[KEY[:4]].itertuples(index=False, name=None))
    for dataset, method, repeat, fold in sorted(fitted ^ scored, key=str)[:1]:
        raise InputError(
            f"{folder}: scores.csv and run.json disagree about {method} on {dataset}, repeat "
            f"{repeat}, fold {fold}; run the config again"
        )
    if (found := scores["value"].count()) != (expected := info.get("scores", found)):
        raise InputError(
            f"{folder}: expected {expected} scores, found {found}; run the config again"
        )


def read_scores(path: Path, required: Sequence[str] = _NAMES) -> pd.DataFrame:
    """The columns of scores.csv and `std`. Those that the file lacks are empty."""
    sheet = read_delimited(path, required)
    if ("value" in sheet) == ("mean" in sheet):
        raise InputError(f"{path}: expected either a column 'value' or a column 'mean'")
    sheet = _as_typed(sheet, "value" if "value" in sheet else "mean")
    table = pd.DataFrame({name: _names(sheet, name) for name in _NAMES})
    table["metric"] = table["metric"].map(metric_name)
    table["convention"] = _conventions(sheet) if "convention" in sheet else ""
    for name in (*_COUNTS, "std"):
        table[name] = sheet.numbers(name) if name in sheet else np.nan
    table["value"] = sheet.numbers("value" if "value" in sheet else "mean")
    for name in _COUNTS:
        for row in np.flatnonzero((table[name] % 1 > 0) | (table[name].abs() > 1e9))[:1]:
            raise sheet.error(row, f"expected a whole number for {name!r}")
    table = table.astype(dict.fromkeys(_COUNTS, "Int64"))
    table = table.drop_duplicates([*KEY, "value"])
    for row in table.index[table.duplicated(KEY)][:1]:
        what = "{metric} of {method} on {dataset}".format(**table.loc[row])
        raise sheet.error(row, f"a second, different value for {what}")
    if table["value"].isna().all():
        raise InputError(f"{path}: expected scores, found every value missing")
    return table


def _as_typed(sheet: Sheet, column: str) -> Sheet:
    """Read a dash as a missing score, and 0.61 ± 0.02 as a mean and its deviation."""
    at, adds_std = sheet.index(column), "std" not in sheet
    rows = []
    for row in sheet.rows:
        mean, *std = _PLUS_MINUS.split(row[at], maxsplit=1) if adds_std else [row[at]]
        mean = "" if mean in _DASHES else mean
        rows.append([*row[:at], mean, *row[at + 1 :], *["".join(std)] * adds_std])
    return replace(sheet, header=sheet.header + ("std",) * adds_std, rows=rows)


def metric_name(written: str) -> str:
    """'Hamming Loss' and 'hamming-loss' are both hamming_loss."""
    return re.sub(r"[\s_-]+", "_", written.strip().lower())


def _names(sheet: Sheet, column: str) -> list[str]:
    names = [unshield(" ".join(cell.split())) for cell in sheet.column(column)]
    if "" in names:
        raise sheet.error(names.index(""), f"expected a name for {column!r}, found nothing")
    return names


def _conventions(sheet: Sheet) -> list[str]:
    conventions = [cell.lower() for cell in sheet.column("convention")]
    for row, convention in enumerate(conventions):
        if convention and convention not in CONVENTIONS:
            raise sheet.error(row, unknown("convention", convention, CONVENTIONS))
    return conventions
