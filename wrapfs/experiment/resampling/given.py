"""Splits that come with the data, or from a user's file."""

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Self

import numpy as np

from wrapfs.data.dataset import Dataset
from wrapfs.errors import InputError
from wrapfs.experiment.config.load import Config, relative_to
from wrapfs.experiment.config.schema import DatasetEntry
from wrapfs.experiment.exchange.folds_file import read_splits
from wrapfs.experiment.resampling.base import Resampling, Split, Units
from wrapfs.notes import Note


class OwnSplit(Resampling):
    """The one split of a data set that came as a training part and a test part."""

    @classmethod
    def from_config(cls, config: Config, entry: DatasetEntry) -> Self | None:
        return cls() if entry.own_split else None

    def all_splits(self, data: Dataset, units: Units) -> list[Split]:
        n_train = data.n_train
        if n_train is None:
            raise InputError(
                "'own_split' needs data in parts: the training file and then the test file, with "
                "any validation file between them and no names that say another order; or one "
                "file with training and test variables"
            )
        if not 2 <= n_train < units.n_rows:
            raise InputError(
                f"'own_split' needs 2 training rows and a test row; there are {n_train} and "
                f"{units.n_rows - n_train}"
            )
        return [Split(0, 0, np.arange(n_train), np.arange(n_train, units.n_rows))]


@dataclass(frozen=True, kw_only=True)
class SplitsFile(Resampling):
    """The splits in a file like folds.csv."""

    path: Path

    @classmethod
    def from_config(cls, config: Config, entry: DatasetEntry) -> Self | None:
        if entry.splits is None:
            return None
        return cls(path=relative_to(config.folder("datasets"), entry.splits))

    def all_splits(self, data: Dataset, units: Units) -> list[Split]:
        return read_splits(self.path, units.n_rows)

    def notes(self, data: Dataset) -> list[Note]:
        """Say how many rows are left untested in a repeat of several folds, which is unusual."""
        splits = read_splits(self.path, len(data.y))
        for repeat, folds in groupby(splits, lambda split: split.repeat):
            sizes = [len(split.test) for split in folds]
            untested = len(data.y) - sum(sizes)
            if untested and len(sizes) > 1:
                text = (
                    f"repeat {repeat} of {self.path.name} does not test {untested:,} of the "
                    f"{len(data.y):,} rows, so they are training rows in each of its folds"
                )
                return [Note("untested-rows", text)]
        return []
