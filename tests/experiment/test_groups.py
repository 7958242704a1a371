from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

from tests import generated
from tests.splits import make_splits
from wrapfs import Dataset, InputError, load_dataset
from wrapfs.experiment.cache.keys import key_of
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.plan import make_plans
from wrapfs.experiment.resampling.base import digest
from wrapfs.experiment.task import attempt
from wrapfs.protocols.classification import Classification

X, Y = generated.multilabel()
GROUPS = np.arange(60) // 3


def plan(data, method="ridge", **keys):
    return make_plans([load_config(None, {"datasets": [data], "methods": [method]} | keys)])[0]


@pytest.mark.parametrize("stratify", [False, True])
def test_each_group_is_tested_whole_and_once(stratify):
    groups = np.random.default_rng(0).integers(0, 17, 60)
    splits = make_splits(Y, 5, 2, 0, stratify, groups)
    for repeat in (splits[:5], splits[5:]):
        assert sorted(np.concatenate([split.test for split in repeat])) == list(range(60))
    for split in splits:
        assert set(groups[split.train]).isdisjoint(groups[split.test])
        assert 9 <= len(split.test) == 60 - len(split.train) <= 15
    assert {tuple(s.test) for s in splits[:5]} != {tuple(s.test) for s in splits[5:]}
    assert digest(make_splits(Y, 5, 2, 0, stratify, (99 - groups).astype(str))) == digest(splits)


@pytest.mark.parametrize("as_matrix", [False, True])
def test_stratified_groups_spread_a_rare_class_or_label(as_matrix):
    classes = np.minimum(GROUPS // 5, 2)  # of five, five and ten groups
    y = np.eye(3, dtype=int)[classes] if as_matrix else classes
    for split in make_splits(y, 5, 3, 0, True, GROUPS):
        assert np.bincount(classes[split.test]).tolist() == [3, 3, 6]


def test_a_search_keeps_groups_whole_and_its_cache_key_knows_them(monkeypatch):
    shared = []

    def spy(self, setup, points, fold):
        shared.append(set(fold.X[:, 0]) & set(fold.X_test[:, 0]))
        return [(0, 1.0), (1, 0.0)]

    monkeypatch.setattr(Classification, "grid_merits", spy)
    data = Dataset(np.column_stack([GROUPS, X]), Y, groups=GROUPS)
    task = plan(data, {"method": "ridge", "grid": {"alpha": [1, 2]}, "scaling": "none"}).tasks[0]
    attempt(task)
    assert shared == [set(), set(), set()]
    others = [replace(task, groups=g) for g in (None, GROUPS // 2, GROUPS)]
    assert [key_of(other) == key_of(task) for other in others] == [False, False, True]


def test_what_groups_rule_out_is_refused_early():
    with pytest.raises(InputError, match="5 folds need at least 5 groups, and there are 2"):
        plan(Dataset(X, Y, groups=GROUPS % 2))
    with pytest.raises(InputError, match="wrap needs 2 groups in each training fold"):
        plan(Dataset(X, Y, groups=GROUPS % 2), "wrap", folds=2)
    with pytest.raises(InputError, match="the group '13' has both training and test rows"):
        plan({"data": Dataset(X, Y, groups=GROUPS, n_train=40), "own_split": True})


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ("patient", "unknown column 'patient'"),
        (["a"], "a value for each of the 60 rows"),
        (["a"] * 59 + [np.nan], "the group of row 59 is missing"),
        (pd.Series(GROUPS)[::-1], "different orders"),
    ],
)
def test_bad_groups_in_memory_are_refused(groups, message):
    with pytest.raises(InputError, match=message):
        Dataset(pd.DataFrame(X), Y, groups=groups)


def test_a_tables_groups_are_no_feature_and_follow_their_rows(project, cli):
    table = pd.DataFrame({"x": GROUPS + 0.5, "who": GROUPS, "a": Y[:, 0], "b": Y[:, 1]})
    table.to_csv("t.csv", index=False)
    data = load_dataset("t.csv", labels=-2, groups="who", sample=30)
    assert data.feature_names == ("x",)
    assert "'who' gives the groups, each of which stays in one fold" in data.notes
    assert data.groups.astype(int).tolist() == data.X[:, 0].astype(int).tolist()
    cli("init", "t.csv", "--labels", "a,b", "--groups", "who")
    cli("folds", "experiment.yaml", "--out", "out")
    tested = pd.read_csv("out/t/folds.csv").merge(pd.read_csv("out/t/groups.csv"))
    assert tested.groupby("group")["fold"].nunique().tolist() == [1] * 20
    table.assign(id=range(60))[["id", "x"]].to_csv("x.csv", index=False)
    table.assign(id=range(60)).drop(columns="x")[::-1].to_csv("y.csv", index=False)
    paired = load_dataset("x.csv", label_file="y.csv", groups="who")
    assert (paired.label_names, paired.groups.astype(int).tolist()) == (("a", "b"), list(GROUPS))
    table.assign(who=table["who"].mask(table.index == 4)).to_csv("t.csv", index=False)
    with pytest.raises(InputError, match="line 6: the group is missing"):
        load_dataset("t.csv", labels=-2, groups="who")


@pytest.mark.parametrize("kind", ["numeric", "string", "{8,7}"])
def test_an_arff_files_groups_are_no_feature(project, kind):
    header = (
        f"@relation 'r: -C 1'\n@attribute y {{0,1}}\n@attribute who {kind}\n@attribute x real\n"
    )
    Path("g.arff").write_text(header + "@data\n1,7,0.5\n0,8,1.5\n1,7,2\n")
    data = load_dataset("g.arff", groups="who")
    assert (data.feature_names, data.groups.tolist()) == (("x",), ["7", "8", "7"])


@pytest.mark.parametrize(("keys", "expected"), [({"ignore": "RecordID"}, 0.99), ({}, 0.81)])
def test_the_nearest_neighbour_only_recognises_anurans_recordings(larger_sets, keys, expected):
    config = load_config(None, {"datasets": {"name": "anuran", **keys}, "methods": "fisher"})
    (given,) = make_plans([config])[0].inputs
    data, splits = given.data, given.splits
    accuracies = [
        KNeighborsClassifier(1)
        .fit(data.X[split.train], data.y[split.train])
        .score(data.X[split.test], data.y[split.test])
        for split in splits
    ]
    assert np.mean(accuracies) == pytest.approx(
        expected, abs=0.03 if data.groups is not None else 0.005
    )


@pytest.mark.parametrize(("n_groups", "found"), [(5, 1), (6, 2)])
def test_repeats_that_would_copy_the_folds_are_refused(n_groups, found):
    message = f"3 repeats with different folds, found {found} among the {n_groups} groups"
    with pytest.raises(InputError, match=message):
        make_splits(Y, 5, 3, 0, False, np.arange(60) % n_groups)


def test_a_repeat_that_copies_another_is_drawn_again():
    for seed in range(10):
        splits = make_splits(Y, 2, 3, seed, False, np.arange(60) % 4)
        assert len({tuple(split.test) for split in splits}) == 6


def test_a_large_group_may_be_alone_in_its_fold_in_every_repeat():
    splits = make_splits(Y, 5, 4, 0, False, np.maximum(np.arange(60), 19))
    assert sum(split.test.tolist() == list(range(20)) for split in splits) == 4
