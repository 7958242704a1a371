"""Keep unlike scores from being ranked together: make them alike, or stop and say how to."""

from collections.abc import Iterator

import pandas as pd

from wrapfs.doubts import as_argument
from wrapfs.errors import InputError
from wrapfs.notes import Note
from wrapfs.results.run import TASK_COLUMNS

_DIFFERENCES = {
    "data": "used different data",
    "own_split": "were not all tested on its own split",
    "holdout": "were not all tested on a hold-out of the same share (see 'holdout')",
    "groups": "did not keep the same rows in one fold (see 'groups' and 'duplicates')",
    "classifier": "judged their selectors by different classifiers",
    "select_on": "ranked the features on different rows (see 'select_on')",
    "n_folds": "have too few folds in common (see 'first_folds' and 'seed')",
}
"""What it means if the runs on a data set differ in a column."""

_BY_CONVENTION = ("one_error", "ranking_loss", "average_precision", "coverage", "macro_auc")
_ROUNDING = 0.0005  # papers print three decimals


def on_shared_folds(scores: pd.DataFrame, notes: list[Note]) -> pd.DataFrame:
    """Keep the folds that all methods have, where some ran only the first of the others' folds."""
    ours = scores[~scores["quoted"]]
    n_methods = ours.groupby(["dataset", "folds"])["method"].transform("nunique")
    n_scored = ours.groupby(["dataset", "folds", "repeat", "fold"])["method"].transform("nunique")
    unshared = ours[n_scored < n_methods]
    for dataset in unshared["dataset"].unique():
        text = f"On {dataset}, methods are compared only on the folds that all of them have."
        notes.append(Note("shared-folds-only", text, dataset))
    return scores.drop(index=unshared.index)


def require_alike(scores: pd.DataFrame) -> None:
    """Refuse one metric's scores if those on any data set were not measured in the same way."""
    if scores["source"].nunique() == 1:
        return
    problems = [*_unlike_runs(scores), *_quoted_beside_other_data(scores)]
    if problems:
        raise InputError("\n".join(["these scores cannot be ranked together.", *problems]))


def _unlike_runs(scores: pd.DataFrame) -> Iterator[str]:
    """Yield the lines that name each difference between runs, and the ways to settle it."""
    runs = scores[~scores["quoted"]].drop_duplicates(TASK_COLUMNS)
    settings = _settings(runs)
    differs = settings.groupby(runs["dataset"], sort=False).nunique() > 1
    found: dict[tuple[str, ...], list[str]] = {}
    for dataset, column in differs[differs.any(axis=1)].idxmax(axis=1).items():
        sides = runs[runs["dataset"] == dataset].groupby(settings[column])
        lines = _DIFFERENCES[column], *(_side(side) for _, side in sides)
        found.setdefault(lines, []).append(dataset)
    for (difference, *remedies), datasets in found.items():
        yield f"- The runs on {', '.join(datasets)} {difference}. Keep one side:"
        yield from remedies
    if found:
        yield "Or run them again with the same settings, or give the data another 'name' in one."


def _settings(runs: pd.DataFrame) -> pd.DataFrame:
    """Return the columns of `_DIFFERENCES`, with no value where it cannot affect a score."""
    selects = runs["n_features"].notna()
    by_dataset = runs.assign(selects=selects).groupby("dataset")
    # Runs on the very same folds are alike, however each of them came by those.
    same_folds = runs.groupby(["dataset", "folds"])
    n_folds = runs.groupby(["dataset", "method"])["fold"].transform("size")
    return pd.DataFrame(
        {
            "data": runs["data"],
            "own_split": same_folds["own_split"].transform("max"),
            "holdout": same_folds["holdout"].transform("max"),
            "groups": same_folds["groups"].transform("max"),
            "classifier": runs["classifier"].where(by_dataset["selects"].transform("any")),
            "select_on": runs["select_on"].where(selects & ~runs["reference"].astype(bool)),
            "n_folds": n_folds.where(by_dataset["partial"].transform("any")),
        }
    )


def _side(runs: pd.DataFrame) -> str:
    methods = as_argument(",".join(runs["method"].unique()))
    return f"    --methods {methods}  # or name only {', '.join(runs['source'].unique())}"


def _quoted_beside_other_data(scores: pd.DataFrame) -> Iterator[str]:
    quoted = scores["dataset"][scores["quoted"]]
    changed = scores[scores["other_data"] & scores["dataset"].isin(quoted)]
    for run in changed.drop_duplicates("dataset").itertuples():
        yield (
            f"- On {run.dataset}, {run.source} used {run.difference}, which is not the data that "
            "others know by this name. Give it another 'name', and the quoted figures too if "
            "they are for your data."
        )


def require_known_convention(scores: pd.DataFrame, metric: str) -> None:
    """Refuse figures that state no convention, unless our runs show that it does not matter."""
    unstated = scores[scores["convention"] == ""]
    if metric not in _BY_CONVENTION or unstated.empty:
        return
    for dataset, stated in scores[scores["convention"] != ""].groupby("dataset", sort=False):
        sources = unstated["source"][unstated["dataset"] == dataset]
        if len(sources) and (reason := _why_convention_matters(stated)):
            raise InputError(
                f"{sources.iloc[0]} does not say which convention its {metric} follows, and on "
                f"{dataset} {reason}. Add --convention standard or --convention paper (in Python, "
                "`convention`), or give the file a column 'convention'"
            )


def _why_convention_matters(scores: pd.DataFrame) -> str:
    """Say how the conventions differ on one data set, or return "" if they agree."""
    ours = scores[~scores["quoted"]].dropna(subset="value")
    if ours.empty:
        return "no run shows whether the two differ"
    means = ours.groupby(["method", "convention"])["value"].mean().unstack()
    means = means.reindex(columns=["standard", "paper"])
    gaps = (means["standard"] - means["paper"]).abs().fillna(0)
    if gaps.max() < _ROUNDING:
        return ""
    standard, paper = means.loc[gaps.idxmax()]
    return f"{gaps.idxmax()} has {standard:.3f} under standard but {paper:.3f} under paper"
