"""Write a config's folds for another program."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pandas as pd

from wrapfs.errors import InputError
from wrapfs.experiment.config.load import Config
from wrapfs.experiment.exchange.data_files import Files, check_csv_size, data_files, label_files
from wrapfs.experiment.exchange.folds_file import (
    FOLDS_FILE,
    folder_name,
    folds_csv,
    holds_other_folds,
)
from wrapfs.experiment.exchange.imported import scores_path
from wrapfs.experiment.inputs import Input, load_inputs
from wrapfs.experiment.loader import Loader
from wrapfs.experiment.methods.resolve import resolve
from wrapfs.experiment.methods.sources import Imported
from wrapfs.files_read import record_file, separate_record
from wrapfs.results.files import to_csv
from wrapfs.results.writer import Writer, check_target


def export_folds(
    config: Config, out: Path, data_format: str | None, force: bool = False
) -> Iterator[tuple[Input, Path]]:
    """Check every data set, then yield each with its folder once that is written.

    The methods are not loaded, and need not exist yet.
    """
    loaded = load_inputs(config, Loader(skip_unavailable=False, download=True))
    folders = {each: out / folder_name(each.name) for each in loaded if isinstance(each, Input)}
    _check_names(folders)
    _record_predictions(config, list(folders))
    writers = {
        given: Writer.in_users_folder(folder, "folds", force) for given, folder in folders.items()
    }
    for given, writer in writers.items():
        _check_files(given, writer, data_format, force)
    for given, writer in writers.items():
        for name, content in _files(given, data_format):
            writer.write({name: content})
        yield given, writer.folder


def _record_predictions(config: Config, inputs: list[Input]) -> None:
    """Count the config's files of imported scores as inputs, though none of them is read."""
    for position, entry in enumerate(config.settings.methods):
        if not entry.predictions:
            continue
        with config.blame("methods", position):
            source = resolve(entry, config.folder("methods", position))[0].recipe.source
        assert isinstance(source, Imported)
        for given in inputs:
            for split in given.splits:
                record_file(scores_path(source, given.data, split.repeat, split.fold))


def _check_names(folders: dict[Input, Path]) -> None:
    owners: dict[str, Input] = {}
    for given, folder in folders.items():
        owner = owners.setdefault(folder.name.casefold(), given)
        if owner is not given:
            raise InputError(
                f"{owner.name!r} and {given.name!r} would share the folder {folder}; give one "
                "another 'name'"
            )


def _check_files(given: Input, writer: Writer, data_format: str | None, force: bool) -> None:
    """Refuse a folder in which a file would be lost, or would be taken for one of these folds."""
    if data_format == "csv":
        check_csv_size(given.data)
    folder = writer.folder
    check_target(folder / FOLDS_FILE)
    others = {path.name for path in folder.glob("[!.]*")}
    if not others:
        return
    for name, content in _files(given, data_format):
        writer.check(name, content)
        others.discard(name)
    if (others or not force) and _has_other_folds(folder, given):
        raise InputError(
            f"{folder} holds other folds, whose files would be mixed with these; remove it, "
            "or choose another --out"
        )


def _has_other_folds(folder: Path, given: Input) -> bool:
    with separate_record(), suppress(InputError):  # what cannot be read as folds holds none
        return holds_other_folds(folder / FOLDS_FILE, given.splits, len(given.data.y))
    return False


def _files(given: Input, data_format: str | None) -> Files:
    yield FOLDS_FILE, folds_csv(given.splits)
    if given.groups is not None:
        groups = pd.DataFrame({"row": range(len(given.groups)), "group": given.groups})
        yield "groups.csv", to_csv(groups)
    if given.damage:
        yield from label_files(given.data, given.splits, given.damage)
    if data_format:
        yield from data_files(given.data, given.splits, data_format, given.damage)
