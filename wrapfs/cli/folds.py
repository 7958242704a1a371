"""`wrapfs folds`."""

from pathlib import Path

import click

from wrapfs.cli.force import force_option
from wrapfs.terminal import tell, tell_notes


@click.command()
@click.argument("config")
@click.option(
    "--out",
    type=click.Path(path_type=Path, file_okay=False),
    required=True,
    help="Each data set gets a subfolder of this one.",
)
@click.option(
    "--data",
    "data_format",
    type=click.Choice(["csv", "mat", "arff"]),
    help="Also write each fold's training and test rows, in this format.",
)
@force_option
def folds(config: str, out: Path, data_format: str | None, force: bool) -> None:
    """Write the folds of CONFIG, for another program to run on.

    Its scores come back through a method entry with the key `predictions`.
    """
    from wrapfs.experiment.config.load import find_config, load_config
    from wrapfs.experiment.exchange.export import export_folds

    loaded = load_config(find_config(config))
    for given, folder in export_folds(loaded, out, data_format, force):
        tell_notes(f"{given.name}: {note}" for note in given.notes)
        parts = "splits" if loaded.settings.holdout else "folds"
        count = f"{len(given.splits)} {parts}" if len(given.splits) > 1 else "the one split"
        tell(f"Wrote {count} of {given.name} in {folder}")
