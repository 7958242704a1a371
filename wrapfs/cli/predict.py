"""`wrapfs predict`."""

from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wrapfs.cli.force import force_option
from wrapfs.cli.options import data_options
from wrapfs.errors import InputError
from wrapfs.terminal import show, tell, tell_notes

if TYPE_CHECKING:
    import pandas as pd

    from wrapfs.experiment.predict import Labelled


@click.command()
@click.argument("train")
@click.argument("new", type=click.Path(path_type=Path))
@click.option(
    "--method",
    default="wrap-auto",
    show_default=True,
    help="A classifier, or your own module.Class.",
)
@click.option(
    "--threshold",
    type=float,
    help="Predict exactly the labels that score above this.  [default: the best cut for F1]",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    help="The CSV file to write.  [default: stdout]",
)
@force_option
@data_options
def predict(
    train: str,
    new: Path,
    method: str,
    threshold: float | None,
    out: Path | None,
    force: bool,
    **reading: Any,
) -> None:
    """Fit a classifier to TRAIN, a file or a catalog name, and label the rows of NEW.

    Features are matched by name. The fit has a run's preprocessing and tuning, and is not saved.
    """
    from wrapfs.cli.one_fit import entrant_named, fitting, load_for_one_fit, save
    from wrapfs.data.new_rows import read_new_rows
    from wrapfs.data.target import CLASSES
    from wrapfs.experiment.predict import label_rows
    from wrapfs.protocols.registry import PROTOCOLS
    from wrapfs.results.files import to_csv
    from wrapfs.results.writer import OutFile

    protocols = [p for p in PROTOCOLS if p.predicts_labels and not p.selects_features]
    entrant = entrant_named(method, protocols, "classifier")
    data = load_for_one_fit(train, reading)
    if data.target.kind == CLASSES:
        raise InputError(f"{train} has one class per row; predict needs multi-label data")
    rows = read_new_rows(new, data, {k: v for k, v in reading.items() if v is not None})
    file = OutFile(out, "predict", force) if out else None
    header = _header(list(rows.kept), data.label_names)
    for source, notes in ((data.name, data.notes), (new.name, rows.notes)):
        for note in notes:
            tell(f"Note: {source}: {note}")

    with fitting(method):
        labelled = label_rows(entrant, data, rows.X, threshold)
    tell_notes(labelled.notes)
    chosen = "".join(f", {key}={value}" for key, value in labelled.chosen.items())
    scores = "probabilities" if labelled.are_probabilities else "for ranking, not probabilities"
    tell(f"Fitted {method}{chosen} to {len(data.y):,} rows. The scores are {scores}.")
    tell(_decision_rule(labelled, is_learned=threshold is None))
    table = to_csv(_table(header, list(rows.kept.values()), data.label_names, labelled))
    if file:
        save(file, table)
    else:
        show(table.rstrip("\n"))


def _decision_rule(labelled: "Labelled", is_learned: bool) -> str:
    """Say how the scores became labels."""
    if labelled.cut is None:
        rule = "No cut for F1 could be learned, so the method's own rule gave the labels."
    else:
        origin = "the best cut for F1 on held-out training rows" if is_learned else "as asked"
        rule = f"A label is predicted if its score is above {labelled.cut:.6g}, {origin}."
    if not labelled.n_filled:
        return rule
    rows = f"{labelled.n_filled:,} of the {len(labelled.scores):,} new rows"
    return f"{rule} Every training row has a label, so {rows} got their best one instead of none."


def _header(kept: list[str], labels: tuple[str, ...]) -> list[str]:
    """Name the columns. One that clashes with a label's gets an underscore."""
    per_label = [*labels, *(f"{label}_score" for label in labels)]
    header: list[str] = []
    for name in reversed(["row", *kept, "labels", *per_label]):
        while name in header:
            name += "_"
        header.insert(0, name)
    return header


def _table(
    header: list[str], kept: list[Any], labels: tuple[str, ...], labelled: "Labelled"
) -> "pd.DataFrame":
    import pandas as pd

    from wrapfs.results.files import shield

    predicted = labelled.predicted.astype(int)
    separator = "|" if any(";" in label for label in labels) else ";"
    lists = [separator.join(compress(labels, row)) for row in predicted]
    columns = [range(len(lists)), *kept, lists, *predicted.T, *labelled.scores.T]
    return pd.DataFrame(dict(zip(map(shield, header), columns, strict=True)))
