"""Other people's figures, made ready to stand beside our runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from wrapfs.data import catalog
from wrapfs.data.formats.table.delimited import Sheet
from wrapfs.errors import InputError
from wrapfs.metrics import metric_name
from wrapfs.notes import Note
from wrapfs.protocols.descriptions import protocol_for_data, protocol_for_metric, protocol_named
from wrapfs.results.quoted.headings import known_metric, letters, with_protocol
from wrapfs.results.quoted.layout import read_layout
from wrapfs.results.quoted.scales import on_one_scale
from wrapfs.results.run import PAIR, SCORE_COLUMNS, Run
from wrapfs.results.score_file import without_repeats

QUOTED = " (quoted)"
_REFERENCES = ["all-features", "random-features"]
_USUAL_METHODS = ["wrap", "br", "ecc", "rakel", "mlknn", "lift", "hifsot", "fisher", "relieff"]


@dataclass(frozen=True, eq=False)
class QuotedFile:
    """A file as it was read, before it meets other results."""

    sheet: Sheet
    scores: pd.DataFrame
    notes: list[Note]
    dataset_is_made_up: bool

    @property
    def lacks_metric(self) -> bool:
        return bool((self.scores["metric"] == "").any())


def read_quoted(path: Path, runs: Iterable[Run]) -> QuotedFile:
    """The names in the `runs` help to tell the sides of a wide table apart."""
    known = {"dataset": set(map(letters, catalog.entries())), "method": set(_USUAL_METHODS)}
    for run in runs:
        known["dataset"].update(map(letters, run.manifest.datasets))
        known["method"].update(map(letters, run.manifest.methods))
    notes: list[Note] = []
    sheet, scores = read_layout(path, known, notes)
    lacks_dataset = bool((scores["dataset"] == "").any())
    if lacks_dataset:
        scores["dataset"] = path.stem
        text = f"{path.name} names no data set, so the file's name stands for it."
        notes.append(Note("dataset-not-named", text, path.name))
    made_up = lacks_dataset and letters(path.stem) not in known["dataset"]
    return QuotedFile(sheet, scores, notes, made_up)


def quoted_scores(
    file: QuotedFile, metric: str, ours: list[pd.DataFrame], other_files: bool, notes: list[Note]
) -> pd.DataFrame:
    """A file's scores with the columns of a Pool. `ours` are the scores of the runs beside it.

    `metric` is what the file holds, if it does not say.
    """
    path = file.sheet.path
    alone = not ours and not other_files
    if file.dataset_is_made_up and not alone:
        raise InputError(f"{path}: beside other results, it needs a column 'dataset'")
    notes += file.notes
    scores = file.scores.assign(metric=metric) if file.lacks_metric else file.scores
    scores = _with_metrics(scores, file.sheet)
    _require_distinct_names(scores, file.sheet)
    scores = on_one_scale(without_repeats(scores, file.sheet), path, alone, notes)
    scores = scores[[*SCORE_COLUMNS, "std", "protocol"]].copy()
    methods = scores["method"].str.removesuffix(QUOTED)
    scores["reference"] = methods.str.casefold().isin(_REFERENCES)
    if ours:
        _require_fitting_metrics(scores, ours, path)
        notes += _kept_apart(scores, ours, path)
        scores["method"] += QUOTED
    else:
        text = f"The figures are quoted from {path.name}, not computed by wrapfs."
        notes.append(Note("quoted", text, path.name))
    return scores.assign(
        saved_as=scores["dataset"],
        difference="",
        other_data=False,
        is_sample=False,
        partial=False,
        groups="",
        own_split=False,
        source=str(path),
        quoted=True,
        classifier="",
        select_on="",
        data="",
        folds="",
        test_share=np.nan,
    )


def _with_metrics(scores: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    """From headings such as 'Hamming loss ↓ (%)' to the metric, its protocol and its scale."""
    headings = scores["metric"]
    metrics = {}
    protocols = {}
    for heading in headings.unique():
        metrics[heading] = metric_name(heading)
        protocols[heading] = protocol_for_metric(metrics[heading]).name
        if prefixed := with_protocol(heading):
            protocols[heading], metrics[heading] = prefixed
        if known := known_metric(heading):
            protocol, metric = known
            if ("↓" if metric.higher_is_better else "↑") in heading:
                raise InputError(
                    f"{sheet.path}: the arrow of {heading!r} is not that of {metric.heading}; "
                    "if it is another metric, give it a name of its own"
                )
            metrics[heading] = metric.name
            protocols[heading] = protocol.name
    return scores.assign(
        metric=headings.map(metrics),
        protocol=headings.map(protocols),
        percent=scores["percent"] | headings.str.contains(r"[\s(\[]%"),
    )


def _kept_apart(scores: pd.DataFrame, ours: list[pd.DataFrame], path: Path) -> list[Note]:
    """A note, if the runs have one of its metrics, but only under another protocol."""
    of_runs = pd.concat(part[["metric", "protocol"]].drop_duplicates() for part in ours)
    for metric, protocol in scores[["metric", "protocol"]].drop_duplicates().to_numpy():
        others = list(of_runs["protocol"][of_runs["metric"] == metric])
        if others and protocol not in others:
            text = (
                f"{path.name} is taken to follow the protocol {protocol}, so it is not ranked with "
                f"the runs. If it follows theirs, call its metric {others[0]}/{metric}."
            )
            return [Note("protocol-assumed", text, path.name)]
    return []


def _require_distinct_names(scores: pd.DataFrame, sheet: Sheet) -> None:
    """Two spellings are one name, unless each has a score of its own for the same thing."""
    spelt = scores.drop_duplicates([*PAIR, "metric", "convention"])
    cell = [*(spelt[role].str.casefold() for role in PAIR), "metric", "convention"]
    for role in PAIR:
        first = spelt.groupby(cell)[role].transform("first")
        clashes = spelt.index[spelt[role] != first]
        if len(clashes):
            at = clashes[0]
            raise sheet.error(
                spelt["row"][at],
                f"the {role}s {first[at]!r} and {spelt[role][at]!r} differ only in case; "
                "rename one of them, or remove it",
            )


def _require_fitting_metrics(scores: pd.DataFrame, ours: list[pd.DataFrame], path: Path) -> None:
    """Papers on multi-label data have an 'accuracy' too, which is another thing."""
    usual = {name: protocol_for_data(entry.kind).name for name, entry in catalog.entries().items()}
    for part in ours:
        usual.update(zip(part["saved_as"].str.casefold(), part["protocol"], strict=True))
    rows = scores[scores["metric"] == "accuracy"]
    expected = rows["dataset"].str.casefold().map(usual).dropna()
    if any(not protocol_named(name).metric("accuracy") for name in set(expected)):
        raise InputError(
            f"{path}: 'accuracy' is the selectors' metric here; for multi-label data call it "
            "subset_accuracy if it is that, or else give it a name of its own"
        )
