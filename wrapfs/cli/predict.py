"""`wrapfs predict`."""

from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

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
    "--out",
    type=click.Path(path_type=Path, dir_okay=False),
    help="The CSV file to write.  [default: stdout]",
)
@data_options
def predict(train: str, new: Path, method: str, out: Path | None, **reading: Any) -> None:
    """Fit a classifier to TRAIN, a file or a catalog name, and label the rows of NEW.

    Features are matched by name. The fit has a run's preprocessing and tuning, and is not saved.
    """
    from wrapfs.cli.one_fit import check_out, entrant_named, fitting
    from wrapfs.data.load import load_dataset
    from wrapfs.data.new_rows import read_new_rows
    from wrapfs.data.target import CLASSES
    from wrapfs.experiment.predict import label_rows
    from wrapfs.protocols.registry import PROTOCOLS
    from wrapfs.results.files import to_csv, write_atomically

    protocols = [p for p in PROTOCOLS if p.predicts_labels and not p.selects_features]
    entrant = entrant_named(method, protocols, "classifier")
    check_out(out, (train, new, reading["label_file"], reading["xml"]))
    data = load_dataset(train, **reading)
    if data.target.kind == CLASSES:
        raise InputError(f"{train} has one class per row; predict needs multi-label data")
    rows = read_new_rows(new, data, {k: v for k, v in reading.items() if v is not None})
    header = _header(list(rows.kept), data.label_names)
    for source, notes in ((data.name, data.notes), (new.name, rows.notes)):
        for note in notes:
            tell(f"Note: {source}: {note}")

    with fitting(method):
        labelled = label_rows(entrant, data, rows.X)
    tell_notes(labelled.notes)
    chosen = "".join(f", {key}={value}" for key, value in labelled.chosen.items())
    scores = "probabilities" if labelled.are_probabilities else "for ranking, not probabilities"
    tell(f"Fitted {method}{chosen} to {len(data.y):,} rows. The scores are {scores}.")
    table = to_csv(_table(header, list(rows.kept.values()), data.label_names, labelled))
    if out:
        write_atomically(out, table)
        tell(f"Saved in {out}")
    else:
        show(table.rstrip("\n"))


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
