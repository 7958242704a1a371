import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wrapfs
from tests import generated
from wrapfs import Dataset, InputError
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.resampling.base import digest
from wrapfs.experiment.resampling.holdout import HoldOut

STUDY = "datasets: [toy.arff]\nmethods: [ridge, mlknn]\n"
RNG = np.random.default_rng(0)
X = RNG.random((300, 2))
CLASSES = RNG.permutation(np.repeat(range(5), [170, 80, 30, 10, 10]))
LABELS = (RNG.random((300, 6)) < [0.5, 0.3, 0.1, 0.05, 0.03, 0.03]).astype(int)
GROUPS = RNG.integers(120, size=300)


def splits_of(y, groups=None, features=X, **settings):
    return HoldOut(**{"share": 0.3, "repeats": 20} | settings).splits(
        Dataset(features, y, groups=groups)
    )


@pytest.mark.parametrize("stratify", [False, True])
@pytest.mark.parametrize("y", [CLASSES, LABELS])
def test_each_repeat_tests_another_share_of_the_rows(y, stratify):
    splits = splits_of(y, stratify=stratify)
    assert [(s.repeat, s.fold, len(s.test)) for s in splits] == [(r, 0, 90) for r in range(20)]
    assert all(sorted([*s.train, *s.test]) == list(range(300)) for s in splits)
    assert len({row for s in splits for row in s.test}) > 290
    assert digest(splits[:3]) == digest(splits_of(y, stratify=stratify, repeats=3))
    assert digest(splits) != digest(splits_of(y, stratify=stratify, seed=1))


@pytest.mark.parametrize("stratify", [False, True])
@pytest.mark.parametrize("y", [CLASSES, LABELS])
def test_groups_and_repeated_rows_stay_whole(y, stratify):
    named = splits_of(y, GROUPS, stratify=stratify)
    repeated = splits_of(y, features=X[GROUPS], stratify=stratify)
    for split in named + repeated:
        assert set(GROUPS[split.train]).isdisjoint(GROUPS[split.test])
        assert abs(len(split.test) - 90) <= 8


@pytest.mark.parametrize("groups", [None, GROUPS])
@pytest.mark.parametrize("y", [CLASSES, LABELS])
def test_stratify_tests_the_same_share_of_each_class_or_label(y, groups):
    members = y if y.ndim == 2 else np.eye(5)[y]

    def errors(stratify):
        tested = [members[s.test].sum(axis=0) for s in splits_of(y, groups, stratify=stratify)]
        return np.abs(tested - 0.3 * members.sum(axis=0))

    assert errors(True).mean() < min(1, errors(False).mean() / 2)
    assert groups is not None or errors(True).max() <= 1.5


def test_few_groups_are_not_stratified_into_the_same_split_every_time():
    splits = splits_of(LABELS[:, :2], np.arange(300) % 7, stratify=True, repeats=9)
    assert len({tuple(split.test) for split in splits}) == 9


def test_no_split_is_drawn_twice():
    groups = np.arange(300) % 4
    splits = splits_of(LABELS, groups, repeats=4)
    assert sorted(row for split in splits for row in split.test) == list(range(300))
    with pytest.raises(InputError, match="found 4 among the 4 groups; set 'repeats' to 4"):
        splits_of(LABELS, groups, repeats=5)


@pytest.mark.parametrize("stratify", [False, True])
def test_a_group_with_most_of_the_rows_is_not_tested(stratify):
    groups = np.repeat([0, 1], [210, 90])
    for seed in range(5):
        (split,) = splits_of(LABELS, groups, repeats=1, seed=seed, stratify=stratify)
        assert len(split.test) == 90


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("holdout: 0.3\nfolds: 5", "line 4.*either 'folds' or 'holdout'"),
        *((f"holdout: {bad}", "line 3.*such as 0.3") for bad in (0, 1.0, 30, "30%", ".nan")),
        ("holdout: 0.99", "expected 2 training rows"),
    ],
)
def test_bad_settings_are_refused(project, keys, message):
    Path("c.yaml").write_text(STUDY + keys)
    with pytest.raises(InputError, match=message):
        wrapfs.run("c.yaml")


def test_folds_and_holdout_replace_each_other_through_extends(project):
    Path("a.yaml").write_text(STUDY + "folds: 3")
    Path("b.yaml").write_text("extends: a.yaml\nholdout: 0.2")
    assert load_config(Path("b.yaml")).settings.holdout == 0.2
    settings = load_config(Path("b.yaml"), {"folds": 4}).settings
    assert (settings.holdout, settings.folds) == (None, 4)


def test_the_table_names_it_and_the_t_test_uses_the_real_sizes(project, cli):
    groups = np.repeat(range(5), [5, 7, 11, 17, 20])
    data = Dataset(*generated.multilabel(), groups=groups)
    results = wrapfs.run(
        datasets=[data], methods=["ridge", "mlknn"], holdout=0.3, repeats=6, out="r"
    )
    assert "over 6 hold-out splits of 30%" in " ".join(str(results).split())
    manifest = json.loads(Path("r/study/run.json").read_text())
    assert "folds" not in manifest["config"]
    sizes = pd.DataFrame(*(each["folds"] for each in manifest["datasets"].values()))
    ratio = sizes["test"].sum() / sizes["train"].sum()
    assert ratio != pytest.approx(0.3 / 0.7)
    scores = results.scores.query("metric == 'ranking_loss' and convention == 'standard'")
    gains = scores.pivot(index="repeat", columns="method", values="value").diff(axis=1)["ridge"]
    t = gains.mean() / np.sqrt((1 / 6 + ratio) * gains.var())
    shown = cli("stats", "r", "--metric", "ranking_loss", "--format", "json").stdout
    p = float(shown.partition('"corrected_p":')[2].split()[0].rstrip(","))
    assert p == pytest.approx(2 * stats.t.sf(abs(t), 5), rel=1e-3)


def test_it_goes_out_to_another_program_and_comes_back(project, cli):
    theirs = "{predictions: 'out/{dataset}/{repeat}.csv', name: theirs}"
    Path("a.yaml").write_text(
        f"datasets: [toy.arff]\nmethods: [ridge, {theirs}]\nholdout: 0.25\nrepeats: 3"
    )
    assert "3 splits" in cli("folds", "a.yaml", "--out", "out").stderr
    Y = generated.multilabel()[1]
    for repeat, rows in pd.read_csv("out/toy/folds.csv").groupby("repeat")["row"]:
        np.savetxt(f"out/toy/{repeat}.csv", Y[rows], delimiter=",")
    Path("b.yaml").write_text(
        "datasets: [{path: toy.arff, splits: out/toy/folds.csv}]\nmethods: [mlknn]"
    )
    assert cli("run", "a.yaml", "b.yaml").stdout.count("3 hold-out splits of 25%") == 2
    a, b = (json.loads(Path(f"results/{n}/run.json").read_text())["datasets"]["toy"] for n in "ab")
    assert a["split_hash"] == b["split_hash"]
    assert wrapfs.load_results("results").table("hamming_loss")["theirs"].item() == 0

    Path("c.yaml").write_text("datasets: [toy.arff]\nmethods: [br]\nfolds: 2")
    cli("run", "c.yaml")
    assert "hold-out of the same share" in cli("stats", "results", status=2).stderr


def test_several_folds_that_leave_rows_untested_say_so(project, cli):
    pd.DataFrame({"row": range(40), "fold": np.arange(40) % 2}).to_csv("s.csv", index=False)
    Path("c.yaml").write_text("datasets: [{path: toy.arff, splits: s.csv}]\nmethods: [ridge]")
    assert "does not test 20 of the 60 rows" in cli("run", "c.yaml").stderr
    folds = json.loads(Path("results/c/run.json").read_text())["datasets"]["toy"]["folds"]
    assert [(fold["train"], fold["test"]) for fold in folds] == [(40, 20), (40, 20)]
