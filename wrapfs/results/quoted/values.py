"""Find the numbers that must not be ranked as they stand: other scales, means and differences."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from wrapfs.errors import InputError
from wrapfs.notes import Note
from wrapfs.protocols.descriptions import known_metrics
from wrapfs.results.run import SCORE_KEY

_GAP = 10  # scores on either side of 1 that are this many times apart are on two scales
_CHANCE = 1e-4  # that real scores fit the mean or a difference of others so well, at most
_ENOUGH = 100  # scores of each, to tell
_ADVICE = "mark each percentage with %, or put (%) after the metric's name"


def on_one_scale(scores: pd.DataFrame, path: Path, alone: bool, notes: list[Note]) -> pd.DataFrame:
    """Turn scores marked as `percent` into fractions. A file `alone` may keep its own scale."""
    scores = scores.copy()
    for column in ("value", "std"):
        fractions = (scores[column] / 100).round(14)  # so that 17.9% is exactly 0.179
        scores[column] = fractions.where(scores["percent"], scores[column])
    metrics = known_metrics(scores["metric"].unique())
    for name, rows in scores.groupby("metric", sort=False):
        if name in metrics and not metrics[name].higher_is_better and (rows["value"] < 0).any():
            if (rows["value"] > 0).any():
                found = f"{described(rows.loc[rows['value'].idxmin()])} is negative"
                raise InputError(f"{path}: {found}, but others are positive; remove its sign")
            scores.loc[rows.index, "value"] = rows["value"] = rows["value"].abs()
            text = f"{path.name}: {name} is negated, as by scikit-learn, so its sign is dropped."
            notes.append(Note("loss-negated", text, path.name))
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


def computed_names(scores: pd.DataFrame, role: str) -> list[str]:
    """Return data sets named like a mean, or the last name if its scores follow from the rest."""
    table = scores.set_index(SCORE_KEY)["value"].unstack(role)[scores[role].unique()].dropna()
    means = table.filter(regex=r"(?i)^(mean|average|avg|median|overall)[\s._(]").columns
    if role == "dataset" and len(means):
        return list(means)
    values = table.to_numpy()[:_ENOUGH]
    others, last = values[:, :-1].T, values[:, -1]
    if min(others.shape) < 2 or (others == last).all(axis=1).any():
        return []
    pairs = combinations(others, 2) if role == "method" else ()
    candidates = np.abs([others.mean(axis=0), *(one - other for one, other in pairs)])
    digits = next((n for n in range(8) if np.allclose(values.round(n), values, 0, 1e-12)), 8)
    rounding = 1.5 * 10.0**-digits
    fits = (abs(candidates - abs(last)) <= rounding).all(axis=1).any()
    chances = 2 * rounding / np.maximum(np.ptp(others, axis=0), 2 * rounding)
    return [table.columns[-1]] if fits and len(candidates) * chances.prod() < _CHANCE else []


def described(score: pd.Series) -> str:
    return f"{score['metric'] or 'the score'} of {score['method']} on {score['dataset']}"


def _has_gap(values: pd.Series) -> bool:
    return bool(values[values > 1].min() >= _GAP * values[values.between(0, 1, "right")].max())
