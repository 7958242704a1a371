"""The ways of resampling. A new one is a class, and a line in `RESAMPLINGS`."""

from dataclasses import replace

from wrapfs.experiment.config.load import Config
from wrapfs.experiment.config.schema import DatasetEntry
from wrapfs.experiment.resampling.base import Resampling
from wrapfs.experiment.resampling.cross_validation import CrossValidation
from wrapfs.experiment.resampling.given import OwnSplit, SplitsFile

RESAMPLINGS: list[type[Resampling]] = [OwnSplit, SplitsFile, CrossValidation]
"""The first that a config asks for is used. Every config asks for the last."""


def resampling_of(config: Config, entry: DatasetEntry) -> Resampling:
    """Return the resampling of one of a config's data sets."""
    asked_for = (kind.from_config(config, entry) for kind in RESAMPLINGS)
    return replace(next(filter(None, asked_for)), first_folds=config.settings.first_folds)
