"""Rows with equal features stay together, and every fit that takes groups gets them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.neighbors import KNeighborsClassifier

from tests.splits import make_splits
from wrapfs import Dataset, InputError
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.plan import make_plans
from wrapfs.experiment.resampling.base import digest
from wrapfs.experiment.task import Outcome, attempt
from wrapfs.metrics.multilabel import macro_auc
from wrapfs.protocols.classification import Classification
from wrapfs.repeats import row_codes

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(150, 5))
Y = RANDOM.integers(0, 2, (150, 3))
TWICE = np.tile(np.arange(150), 2)
DOUBLED = Dataset(X[TWICE], Y[TWICE])


def plan(data, method="ridge", **keys):
    return make_plans([load_config(None, {"datasets": [data], "methods": [method]} | keys)])[0]


def mean_auc(tasks):
    return np.mean([macro_auc(t.data.y[t.split.test], attempt(t).arrays["scores"]) for t in tasks])


@pytest.mark.parametrize("stratify", [False, True])
def test_doubled_noise_scores_at_chance_unless_the_config_parts_the_copies(stratify):
    nearest = KNeighborsClassifier(1)
    assert mean_auc(plan(DOUBLED, nearest, stratify=stratify).tasks) == pytest.approx(0.5, abs=0.06)
    assert mean_auc(plan(DOUBLED, nearest, stratify=stratify, duplicates="apart").tasks) > 0.85


def test_data_without_repeats_and_data_kept_apart_get_the_plain_folds():
    assert digest(plan(Dataset(X, Y)).inputs[0].splits) == digest(make_splits(Y, 5))
    (apart,) = plan({"data": DOUBLED, "duplicates": "apart"}).inputs
    assert digest(apart.splits) == digest(make_splits(Y[TWICE], 5))
    assert apart.notes == []
    assert [note.code for note in plan(DOUBLED).inputs[0].notes] == ["repeats-together"]


@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
def test_equal_rows_are_found_however_they_are_stored(container):
    rows = [[0.0, np.nan], [1.0, 2.0], [-0.0, -np.nan], [2.0, 1.0], [1.0, 2.0], [np.nan, 0.0]]
    assert row_codes(container(rows)).tolist() == [0, 1, 0, 2, 1, 3]


def test_groups_that_share_a_row_become_one():
    features = X.copy()
    features[3] = features[0]
    features[6] = features[4]
    groups = [f"p{row // 3}" for row in range(150)]
    (given,) = plan(Dataset(features, Y, groups=groups)).inputs
    assert given.groups.tolist() == ["p0"] * 9 + groups[9:]


def test_the_folds_of_a_search_keep_the_copies_together(monkeypatch):
    shared = []

    def spy(self, setup, points, fold):
        shared.append(set(fold.X[:, 0]) & set(fold.X_test[:, 0]))
        assert len(setup.groups) == len(fold.y) == 2 * len(set(setup.groups))
        return [(0, 1.0), (1, 0.0)]

    monkeypatch.setattr(Classification, "grid_merits", spy)
    task = plan(DOUBLED, {"method": "ridge", "grid": {"alpha": [1, 2]}}).tasks[0]
    assert isinstance(attempt(task), Outcome)
    assert shared == [set(), set(), set()]


SEEN = []


class Listener(Ridge):
    def fit(self, X, y, groups=None):
        SEEN.append(groups)
        self.scores_ = np.arange(X.shape[1])
        return super().fit(X, y)


@pytest.mark.parametrize("protocol", ["classification", "multilabel-selection"])
def test_a_users_fit_gets_the_groups_of_its_rows_if_there_are_any(protocol):
    groups = np.array([f"p{row % 50}" for row in range(150)])
    SEEN.clear()
    grouped, plain = (
        plan(Dataset(X, Y, groups=each), Listener(), protocol=protocol).tasks[0]
        for each in (groups, None)
    )
    attempt(grouped)
    attempt(plain)
    assert SEEN[0].tolist() == groups[grouped.split.train].tolist()
    assert SEEN[1] is None


def test_a_search_over_grouped_folds_gets_the_groups():
    search = GridSearchCV(Ridge(), {"alpha": [1, 2]}, cv=GroupKFold(2))
    assert isinstance(attempt(plan(DOUBLED, search).tasks[0]), Outcome)


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        (np.arange(150) % 4, "they form only 4 groups"),
        (np.maximum(np.arange(150), 99), "100 of the 150 rows form one group"),
    ],
)
def test_too_few_different_rows_are_a_doubt(rows, problem):
    data = Dataset(X[rows], Y)
    with pytest.raises(InputError, match=f"(?s){problem}.*duplicates: apart"):
        plan(data)
    assert len(plan(data, duplicates="apart").tasks) == 5


def test_given_splits_that_test_training_rows_are_a_doubt_and_all_doubts_come_at_once(project):
    def own_split(n_copies):
        rows = np.concatenate([np.arange(100), np.arange(n_copies), np.arange(100, 140 - n_copies)])
        return {"data": Dataset(X[rows], Y[rows], n_train=100), "own_split": True}

    assert len(plan(own_split(2)).tasks) == 1
    pd.DataFrame({"row": range(300), "fold": np.arange(300) // 150}).to_csv("f.csv", index=False)
    datasets = [own_split(3), {"data": DOUBLED, "name": "doubled", "splits": "f.csv"}]
    both = r"(?s)datasets\[0\]: 3 of the 40 test rows.*datasets\[1\]: 300 of the 300 test rows"
    with pytest.raises(InputError, match=both):
        make_plans([load_config(None, {"datasets": datasets, "methods": ["ridge"]})])


def test_a_papers_setting_is_not_inherited_for_a_users_data(project):
    pd.DataFrame(np.hstack([X, Y])[TWICE]).add_prefix("c").to_csv("mine.csv", index=False)
    datasets = "datasets: [{path: mine.csv, labels: -3}, glass]\nmethods: [ridge, fisher]"
    Path("c.yaml").write_text(f"extends: protocols/wrap.yaml\n{datasets}")
    mine, glass = make_plans([load_config(Path("c.yaml"))])[0].inputs
    assert (len(set(mine.groups)), glass.groups) == (150, None)


def test_a_copy_in_single_precision_is_a_repeat_but_large_whole_numbers_keep_their_digits():
    assert row_codes(np.vstack([X, X.astype(np.float32)])).tolist() == TWICE.tolist()
    assert row_codes(np.array([[2.0**40], [2.0**40 + 1], [1e-60], [2e-60]])).max() == 3
