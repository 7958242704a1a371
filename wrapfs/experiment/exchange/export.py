"""Write a config's folds for another program."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from wrapfs.errors import InputError
from wrapfs.experiment.config.load import Config
from wrapfs.experiment.exchange.data_files import WRITERS, Files, check_csv_size
from wrapfs.experiment.exchange.folds_file import (
    FOLDS_FILE,
    folder_name,
    folds_csv,
    holds_other_folds,
)
from wrapfs.experiment.inputs import Input, load_inputs
from wrapfs.experiment.loader import Loader
from wrapfs.results.files import to_csv, write_atomically


def export_folds(
    config: Config, out: Path, data_format: str | None
) -> Iterator[tuple[Input, Path]]:
    """Check every data set, then yield each with its folder once that is written.

    The methods are not looked at, and need not exist yet.
    """
    loaded = load_inputs(config, Loader(skip_unavailable=False, download=True))
    folders = {each: out / folder_name(each.name) for each in loaded if isinstance(each, Input)}
    _check(folders, data_format)
    for given, folder in folders.items():
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in _files(given, data_format):
            write_atomically(folder / name, content)
        yield given, folder


def _check(folders: dict[Input, Path], data_format: str | None) -> None:
    owners: dict[str, Input] = {}
    for given, folder in folders.items():
        owner = owners.setdefault(folder.name.casefold(), given)
        if owner is not given:
            raise InputError(
                f"{owner.name!r} and {given.name!r} would share the folder {folder}; give one "
                "another 'name'"
            )
        if holds_other_folds(folder / FOLDS_FILE, given.splits, len(given.data.y)):
            raise InputError(
                f"{folder} holds other folds, whose files would be mixed with these; remove it, "
                "or choose another --out"
            )
        if data_format == "csv":
            check_csv_size(given.data)


def _files(given: Input, data_format: str | None) -> Files:
    yield FOLDS_FILE, folds_csv(given.splits)
    if given.groups is not None:
        groups = pd.DataFrame({"row": range(len(given.groups)), "group": given.groups})
        yield "groups.csv", to_csv(groups)
    if data_format:
        yield from WRITERS[data_format](given.data, given.splits)
