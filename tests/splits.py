import numpy as np

from wrapfs import Dataset
from wrapfs.experiment.resampling.cross_validation import CrossValidation


def make_splits(y, folds, repeats=1, seed=0, stratify=False, groups=None):
    """The folds of data with this target, whose rows all differ."""
    data = Dataset(np.random.default_rng(0).random((len(y), 1)), y, groups=groups)
    return CrossValidation(folds=folds, repeats=repeats, seed=seed, stratify=stratify).splits(data)
