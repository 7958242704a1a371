"""Find and read saved runs."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from wrapfs.data.formats.table.delimited import read_delimited
from wrapfs.errors import InputError
from wrapfs.results.files import LOCAL
from wrapfs.results.manifest import Manifest, read_manifest
from wrapfs.results.run import (
    COMMITTED,
    FILES,
    LABEL_COLUMNS,
    PAIR,
    SCORE_COLUMNS,
    TASK_COLUMNS,
    TRACE_COLUMNS,
    Run,
)
from wrapfs.results.score_file import names, read_scores
from wrapfs.results.timings import read_timings


def find_runs(path: Path) -> Iterator[tuple[Path, int]]:
    """Yield the folders of the runs at or beneath `path`, each with its depth below it."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.is_file():
        if path.name in ("scores.csv", "run.json") and (path.parent / "run.json").is_file():
            yield path.parent, 0
        return
    for found in sorted(path.rglob("run.json")):
        below = found.parent.relative_to(path).parts
        if LOCAL not in below and (found.parent / "scores.csv").is_file():
            yield found.parent, len(below)


def read_run(folder: Path) -> Run:
    manifest = read_manifest(_newest(folder, "run.json"))
    scores = pd.DataFrame(columns=SCORE_COLUMNS)
    if any(method.fits for method in manifest.methods.values()):
        scores = read_scores(_newest(folder, "scores.csv"))
    _check_whole(scores, manifest, folder)
    traces = _read_optional(_newest(folder, "traces.csv"), TRACE_COLUMNS)
    labels = _read_optional(_newest(folder, "label-scores.csv"), LABEL_COLUMNS)
    return Run(scores, manifest, traces, labels, read_timings(_newest(folder, "timings.json")))


def _newest(folder: Path, name: str) -> Path:
    """Return the path of a run's file, which a killed save may not have moved into place yet."""
    waiting = folder / COMMITTED / name
    return waiting if waiting.is_file() else folder / FILES[name]


def _read_optional(path: Path, columns: list[str]) -> pd.DataFrame:
    if not path.is_file() or not path.stat().st_size:
        return pd.DataFrame(columns=columns)
    sheet = read_delimited(path, columns)
    texts = [*PAIR, "label"]
    cells = {name: names(sheet, name) if name in texts else sheet.numbers(name) for name in columns}
    return pd.DataFrame(cells)


def _check_whole(scores: pd.DataFrame, manifest: Manifest, folder: Path) -> None:
    """Refuse a scores.csv that was cut short, or that belongs to another run."""
    fitted = {
        (fit.dataset, name, fit.repeat, fit.fold)
        for name, method in manifest.methods.items()
        for fit in method.fits
    }
    scored = set(scores[TASK_COLUMNS].itertuples(index=False, name=None))
    if fitted != scored:
        dataset, method, repeat, fold = min(fitted ^ scored, key=str)
        raise InputError(
            f"{folder}: scores.csv and run.json disagree about {method} on {dataset}, repeat "
            f"{repeat}, fold {fold}; run the config again"
        )
    found = scores["value"].count()
    if found != manifest.scores:
        raise InputError(
            f"{folder}: expected {manifest.scores} scores, found {found}; run the config again"
        )
