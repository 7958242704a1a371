"""Keep percentages, and coverage that counts labels, from being ranked against fractions."""

from pathlib import Path

import pandas as pd

from wrapfs.errors import InputError
from wrapfs.notes import Note
from wrapfs.protocols.descriptions import known_metrics
from wrapfs.results.score_file import described

_GAP = 10
"""Scores on either side of 1 that are this many times apart are on two scales."""

_ADVICE = "mark each percentage with %, or put (%) after the metric's name"


def on_one_scale(scores: pd.DataFrame, path: Path, alone: bool, notes: list[Note]) -> pd.DataFrame:
    """Scores marked as `percent` become fractions. A file `alone` may have a scale of its own."""
    scores = scores.copy()
    for column in ("value", "std"):
        fractions = (scores[column] / 100).round(14)  # so that 17.9% is exactly 0.179
        scores[column] = fractions.where(scores["percent"], scores[column])
    metrics = known_metrics()
    for name, rows in scores.groupby("metric", sort=False):
        large = rows[(rows["value"] > 1) & ~rows["percent"]]
        marked = rows["percent"].any()
        if large.empty or not (marked or (name in metrics and metrics[name].is_fraction)):
            continue
        score = large.iloc[0]
        found = f"{path}: {described(score)} is {score['value']:g}"
        mixed = marked or any(_has_gap(values) for _, values in rows.groupby("dataset")["value"])
        if name == "coverage":
            if mixed or not alone:
                reason = f"{found}, not a fraction: it may count labels, or be a percentage"
                scores = scores.drop(index=rows.index)
                if scores.empty:
                    raise InputError(f"{reason}. Divide it by the number of labels, or by 100")
                text = f"{reason}. The file's coverage is left out."
                notes.append(Note("coverage-left-out", text, path.name))
        elif not alone:
            raise InputError(
                f"{found}; beside other results it should be a fraction, from 0 to 1: {_ADVICE}"
            )
        elif mixed or _has_gap(rows["value"]):
            raise InputError(f"{found}, but others are fractions; use one scale, or {_ADVICE}")
        else:
            text = f"{path.name}: every {name} is taken to be a percentage."
            notes.append(Note("percentages-assumed", text, path.name))
    return scores


def _has_gap(values: pd.Series) -> bool:
    return bool(values[values > 1].min() >= _GAP * values[values.between(0, 1, "right")].max())
