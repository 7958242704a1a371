import numpy as np
import pytest

from tests.splits import make_splits
from wrapfs import load_dataset
from wrapfs.experiment.resampling.base import digest


@pytest.fixture(scope="module")
def y():
    return load_dataset("emotions").y


@pytest.mark.parametrize("stratify", [False, True])
def test_folds_partition_the_rows_and_follow_the_seed(y, stratify):
    splits = make_splits(y, 5, 2, 0, stratify)
    assert sorted(np.concatenate([s.test for s in splits[:5]])) == list(range(len(y)))
    assert all(sorted([*s.train, *s.test]) == list(range(len(y))) for s in splits)
    assert set(splits[0].test) != set(splits[5].test)
    assert digest(splits) == digest(make_splits(y, 5, 2, 0, stratify))
    assert digest(splits) != digest(make_splits(y, 5, 2, 1, stratify))


@pytest.mark.parametrize("n_labels", [1, 2, 6])
def test_seeded_stratified_folds_are_balanced(y, n_labels):
    y = y[:, :n_labels]
    counts = np.array([y[s.test].sum(axis=0) for s in make_splits(y, 5, 1, 3, True)])
    assert np.ptp(counts, axis=0).max() <= 2
