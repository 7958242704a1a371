import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

import wrapfs
from tests import generated
from tests.splits import make_splits
from wrapfs import InputError
from wrapfs.experiment.exchange.folds_file import folds_csv

_, Y = generated.multilabel(labels=3)
LABELS = ["a-b", "c", "d"]
SCORES = 0.4 * Y + 0.6 * np.random.default_rng(0).random(Y.shape)
SPLITS = make_splits(Y, 2, 1, 0, False)
DATA = wrapfs.Dataset(generated.multilabel()[0], Y, name="my/set", label_names=LABELS)


def plain(frame, path):
    frame.to_csv(path, index=False, header=False, na_rep="NaN")


def matlab(**variables):
    def write(frame, path):
        content = {name: make(frame) for name, make in variables.items()}
        savemat(path, content, do_compression=True)

    return write


def write_files(write=plain, suffix="csv", first=0):
    Path("my_set").mkdir(exist_ok=True)
    for split in SPLITS:
        frame = pd.DataFrame(SCORES, columns=LABELS).iloc[split.test]
        write(frame, f"my_set/{split.fold + first}.{suffix}")
    return f"{{dataset}}/{{fold}}.{suffix}"


def run(pattern, entry=(), **keys):
    method = {"predictions": pattern, "name": "theirs", **dict(entry)}
    return wrapfs.run(**{"datasets": [DATA], "methods": [method], "folds": 2} | keys)


@pytest.mark.parametrize(
    ("write", "suffix"),
    [
        (plain, "csv"),
        (lambda f, path: np.savetxt(path, f), "txt"),
        (lambda f, path: f[["d", "a-b", "c"]].to_csv(path), "csv"),
        (lambda f, path: f.to_csv(path, index_label="row", sep=";", decimal=","), "csv"),
        (lambda f, path: f.rename(columns={"a-b": "a.b"}).iloc[:, ::-1].to_csv(path), "csv"),
        (lambda f, path: f.set_axis(["V1", "V2", "V3"], axis=1).to_csv(path, quoting=2), "csv"),
        (lambda f, path: pd.DataFrame(f.to_numpy()).to_csv(path), "csv"),
        (lambda f, path: pd.DataFrame(f.to_numpy()).to_csv(path, index=False), "csv"),
        (matlab(Outputs=np.array), "mat"),
        (matlab(scores=np.array, other=np.ones_like, test_rows=lambda f: list(f.index)), "mat"),
    ],
)
def test_every_form_of_file_gives_the_scores_of_its_matrix(project, write, suffix):
    scores = run(write_files(write, suffix), {"threshold": 0.45}).scores
    rows = SPLITS[1].test
    found = scores[scores["fold"] == 1].set_index("metric")["value"].to_dict()
    expected = wrapfs.score(Y[rows], SCORES[rows], SCORES[rows] > 0.45)
    assert found == pytest.approx({metric: expected[metric] for metric in found})


@pytest.mark.parametrize(
    ("write", "suffix", "message"),
    [
        (lambda f, path: plain(f.T, path), "csv", "30 test rows by 3 labels, found 3 by 30; it lo"),
        (matlab(scores=np.transpose), "mat", "looks transposed"),
        (lambda f, path: plain(f[1:], path), "csv", "found 29 by 3; was it made for other folds"),
        (lambda f, path: plain(f.assign(c=np.nan), path), "csv", "line 1: the score of 'c' is NaN"),
        (matlab(s=lambda f: f.assign(d=np.nan).to_numpy()), "mat", "the score of 'd' is NaN"),
        (matlab(a=np.array, b=np.array), "mat", "or one called 'scores'"),
        (matlab(s=np.array, test_rows=lambda f: list(f.index + 1)), "mat", "this fold's test rows"),
        (lambda f, path: f[::-1].to_csv(path, index_label="row"), "csv", "this fold's test rows"),
        (lambda f, path: f[::-1].to_csv(path), "csv", "line 3: expected the rows in rising order"),
        (lambda f, path: f.rename(columns={"c": "z"}).to_csv(path), "csv", "unknown label 'z'"),
        (lambda f, path: plain(4 * f - 2, path), "csv", "threshold: 0  # if they are margins"),
        (lambda f, path: np.savetxt(path, SCORES[:30]), "csv", "holds the same scores as"),
        (lambda f, path: Path(path).touch(), "csv", "found nothing"),
        (lambda f, path: None, "csv", r"0.csv: no such file \(2 of 2"),
    ],
)
def test_bad_files_are_named(project, write, suffix, message):
    with pytest.raises(InputError, match=message):
        run(write_files(write, suffix))


def test_files_for_other_folds_are_refused(project):
    pattern = write_files()
    run(pattern)
    with pytest.raises(InputError, match=r"(?s)as by chance.*checked: true"):
        run(pattern, seed=3)
    assert not any("chance" in note for note in run(pattern, {"checked": True}, seed=3).notes)
    with pytest.raises(InputError, match="would serve both"):
        run(pattern, repeats=2)
    pd.DataFrame({"row": range(60), "fold": np.arange(60) % 2}).to_csv("my_set/folds.csv")
    with pytest.raises(InputError, match="holds other folds"):
        run(pattern)
    with pytest.raises(InputError, match="counted from 1"):
        run(write_files(first=1))


@pytest.mark.parametrize(
    ("pattern", "entry", "keys", "message"),
    [
        ("{folds}.csv", {}, {}, "did you mean 'fold'"),
        ("{fold}.csv", {"scaling": "none"}, {}, "'scaling' has no effect"),
        (None, {"method": "ridge", "threshold": 0}, {}, "'threshold' is for"),
        (
            "{fold}.csv",
            {},
            {"datasets": [{"name": "glass", "label_sets": False}]},
            "multi-label classification only",
        ),
    ],
)
def test_bad_entries_are_refused(project, pattern, entry, keys, message):
    with pytest.raises(InputError, match=message):
        run(pattern, entry, **keys)


@pytest.mark.parametrize(
    "rescale, line",
    [
        (lambda f: 100 * f, "threshold: 50"),
        (lambda f: 1 + 4 * f, "your own cut"),
        (lambda f: f / 100, "your own cut"),
        (lambda f: (f - 0.5) / 2, "threshold: 0 "),
        (np.log, "threshold: -0.693"),
    ],
)
def test_scores_on_another_scale_need_a_threshold(project, rescale, line):
    expected = run(write_files()).table("hamming_loss")
    pattern = write_files(lambda frame, path: plain(rescale(frame), path))
    with pytest.raises(InputError, match=line):
        run(pattern)
    assert run(pattern, {"threshold": float(rescale(0.5))}).table("hamming_loss").equals(expected)
    codes = {note.code for note in run(pattern, {"threshold": 0.5}).notes}
    assert codes - {"no-better-than-baseline"} == {"imported"}  # two folds prove little


@pytest.mark.parametrize(
    "rescale", [lambda f: 1.6 * f - 0.3, lambda f: f / 2, lambda f: 2 * f.round() - 1]
)
def test_regressions_low_probabilities_and_decisions_need_none(project, rescale):
    results = run(write_files(lambda frame, path: plain(rescale(frame), path)))
    assert results.table("macro_auc")["theirs"].item() > 0.7


@pytest.mark.parametrize("proof", ["row", "index", "folds.csv"])
def test_weak_scores_pass_if_their_rows_are_known(project, proof):
    rng = np.random.default_rng(1)

    def write(frame, path):
        frame[:] = rng.random(frame.shape)
        frame.to_csv(path, index=proof != "folds.csv", index_label="row" if proof == "row" else "")

    pattern = write_files(write)
    if proof == "folds.csv":
        Path("my_set/folds.csv").write_text(folds_csv(SPLITS))
    assert run(pattern).table("macro_auc")["theirs"].item() < 0.58


def test_own_splits_keep_their_numbers_in_files_and_results(project):
    tested = np.isin(range(60), SPLITS[1].test) + 1
    pd.DataFrame({"row": range(60), "fold": tested}).to_csv("mine.csv", index=False)
    pattern = write_files(first=1)
    results = run(pattern, datasets=[{"data": DATA, "splits": "mine.csv"}], folds=5, out="r")
    assert set(results.scores["fold"]) == {1, 2}
    assert results.table("macro_auc")["theirs"].item() > 0.9
    assert wrapfs.load_results("r").scores["value"].tolist() == results.scores["value"].tolist()


def test_an_import_is_marked_ranked_and_neither_cached_nor_timed(project, cli):
    pattern = write_files()
    methods = [
        {"predictions": pattern, "name": "theirs"},
        {"predictions": pattern, "threshold": 0.7},
    ]
    before = run(pattern, methods=methods, out="r").table("hamming_loss")
    write_files(lambda frame, path: plain(1 - frame, path))
    with pytest.raises(InputError, match="far below chance"):
        run(pattern)
    methods = [method | {"checked": True} for method in methods]
    after = run(pattern, methods=methods, out="r").table("hamming_loss")
    assert after["theirs"].item() == pytest.approx(1 - before["theirs"].item())
    record = json.loads(Path("r/study/run.json").read_text())["methods"]["theirs"]
    assert record["predictions"] == pattern
    assert record["fits"][0]["notes"][0]["code"] == "imported"
    assert "theirs" not in Path("r/study/.wrapfs/timings.json").read_text()
    assert "imported" in cli("stats", "r").stdout


def test_one_message_lists_the_doubts_of_every_method(project):
    percent = write_files(lambda frame, path: plain(100 * frame, path))
    margins = write_files(lambda frame, path: plain(frame - 0.7, path), "txt")
    methods = [{"predictions": percent, "name": "a"}, {"predictions": margins, "name": "b"}]
    with pytest.raises(InputError, match=r"(?s)threshold: 50 .*threshold: 0 "):
        wrapfs.run(datasets=[DATA], methods=methods, folds=2)


def test_scores_under_a_hierarchy_are_made_coherent(project):
    tree = wrapfs.Hierarchy({"a-b": "root", "c": "a-b", "d": "root"})
    data = wrapfs.Dataset(DATA.X, Y, name=DATA.name, label_names=LABELS, hierarchy=tree)
    scores = run(write_files(), datasets=[data], stratify=False).scores
    found = scores[scores["fold"] == 1].set_index("metric")["value"].to_dict()
    rows = SPLITS[1].test
    lifted = SCORES[rows]
    assert found.pop("violations") == pytest.approx(np.mean(lifted[:, 1] > lifted[:, 0]))
    lifted[:, 0] = lifted[:, :2].max(axis=1)
    expected = wrapfs.score(data.y[rows], lifted, lifted > 0.5)
    assert found == pytest.approx({metric: expected[metric] for metric in found})
