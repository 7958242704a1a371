import errno
import importlib
import json
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB

import wrapfs
from tests import generated
from wrapfs import Dataset, InputError
from wrapfs.experiment.executors.worker import Worker

X, Y = generated.multilabel()
TOY = Dataset(X, Y, name="toy")

SCRIPT = """
import numpy as np, wrapfs
from sklearn.linear_model import Ridge

print("the script begins")
SIGN = 1

class Mine(Ridge):
    def predict(self, X):
        return SIGN * super().predict(X)

for SIGN in (1, -1):
    results = wrapfs.run(datasets=["toy.arff"], methods=[Mine(), Ridge()], jobs=2, out="results")
    auc = results.table("macro_auc").loc["toy"]
    print(round(auc["Mine"] + auc["Ridge"], 6) == 1, auc["Mine"] == auc["Ridge"])
"""


def test_python_and_the_command_line_give_the_same_scores(project, cli):
    Path("c.yaml").write_text("""
        datasets: [toy.arff, {name: glass, budgets: [2, 4]}]
        methods:
          - {method: wrap, grid: {lambda1: [1, 2], lambda2: [0]}}
          - {class: wrapfs.WRAP}
          - {class: sklearn.ensemble.ExtraTreesClassifier, name: trees, params: {n_estimators: 3}}
          - class: sklearn.ensemble.ExtraTreesClassifier
            params: {n_estimators: 3, random_state: 0}
          - fisher
        classifier: sklearn.naive_bayes.GaussianNB
        folds: 2
        """)
    cli("run", "c.yaml")
    glass = wrapfs.load_dataset("glass")
    results = wrapfs.run(
        datasets=[Dataset(pd.DataFrame(X), Y == 1, name="toy"), {"data": glass, "budgets": (2, 4)}],
        methods=[
            {"method": "wrap", "grid": {"lambda1": np.arange(1, 3), "lambda2": range(1)}},
            wrapfs.WRAP(),
            {"estimator": ExtraTreesClassifier(3, warm_start=True).fit(X, Y), "name": "trees"},
            ExtraTreesClassifier(3, random_state=0),
            "fisher",
        ],
        classifier=GaussianNB(),
        folds=np.int64(2),
        jobs=2,
        out=Path("python"),
    )
    assert Path("python/study/scores.csv").read_text() == Path("results/c/scores.csv").read_text()
    pd.testing.assert_frame_equal(results.scores, wrapfs.load_results("python").scores)
    printed = json.loads(cli("stats", "results", "--control", "WRAP", "--format", "json").stdout)
    assert results.stats("one_error", control="WRAP") == printed["one_error"]


def test_keys_replace_a_configs_own_and_nothing_is_saved(project):
    before = set(project.rglob("*"))
    results = wrapfs.run("emotions", methods=["mlknn"], convention="paper")
    assert set(project.rglob("*")) == before
    saved = wrapfs.load_results(Path(__file__).parents[2] / "results/paper/emotions")
    assert results.table("one_error").equals(saved.table("one_error", methods="mlknn"))
    assert set(results.scores["convention"]) == {"paper"}


def test_a_class_in_an_unguarded_script_runs_in_two_workers_and_is_never_stale(project):
    Path("script.py").write_text(SCRIPT)
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["the script begins", "False True", "True False"], (
        done.stderr
    )
    assert "begins" not in done.stderr


def test_a_worker_runs_the_module_that_the_object_came_from(project, monkeypatch):
    model = (
        "import sys\nfrom sklearn.linear_model import Ridge\nSIGN = %s * int(sys.argv[1])\n"
        "class Signed(Ridge):\n"
        "    def predict(self, X):\n        return SIGN * super().predict(X)\n"
    )
    Path("v2").mkdir()
    Path("signed.py").write_text(model % -1)
    Path("v2/signed.py").write_text(model % 1)
    monkeypatch.setattr(sys, "argv", ["script.py", "-1"])
    monkeypatch.syspath_prepend("")
    estimator = importlib.import_module("signed").Signed()
    monkeypatch.chdir("v2")
    results = wrapfs.run(datasets=[TOY], methods=[estimator], folds=2)
    del sys.modules["signed"]
    assert results.table("macro_auc").iloc[0, 0] > 0.8


def test_results_that_cannot_be_saved_are_still_returned(project, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("wrapfs.experiment.cache.store.write_atomically", full_disk)
    monkeypatch.setattr("wrapfs.experiment.runner.save_run", full_disk)
    with pytest.warns(RuntimeWarning) as caught:
        results = wrapfs.run(datasets=[TOY], methods=["ridge"], folds=2, out="results")
    assert "not saved in results: No space left" in str(caught[-1].message)
    assert results.table("macro_auc").iloc[0, 0] > 0.8


def test_arrays_that_were_changed_in_place_are_not_taken_from_the_cache(project):
    data = Dataset(X.copy(), Y)

    def auc():
        results = wrapfs.run(datasets=[data], methods=["ridge"], folds=2, out="results")
        return results.table("macro_auc").iloc[0, 0]

    assert auc() > 0.8
    data.X[:] = X[::-1]
    assert auc() < 0.65


def test_a_failure_warns_from_any_thread_and_keeps_the_other_scores(project):
    found = []
    study = {"datasets": [TOY], "methods": ["ridge", Ridge(alpha=-1)], "folds": 2}
    with pytest.warns(RuntimeWarning, match="failed tasks: 2; Ridge on toy: InvalidParameter"):
        thread = threading.Thread(target=lambda: found.append(wrapfs.run(study)))
        thread.start()
        thread.join()
    assert set(found[0].scores["method"]) == {"ridge"}
    assert "Ridge on toy, 2 of 2 folds failed" in repr(found[0])


def test_checking_a_class_leaves_the_callers_imports_as_they_were(project, monkeypatch):
    Path("mine.py").write_text("import sys\nsys.path.append('lib')\nfrom wrapfs import WRAP")
    monkeypatch.syspath_prepend(project)
    path = list(sys.path)
    with pytest.raises(InputError, match="did you mean 'lambda1'"):
        wrapfs.run(datasets=[TOY], methods=[{"class": "mine.WRAP", "params": {"lamda1": 1}}])
    assert sys.path == path and "mine" not in sys.modules


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"fold": 3}, "unknown key 'fold'; did you mean 'folds'"),
        ({"methods": ["ridge", "warp"]}, r"methods\[1\]: unknown method 'warp'"),
        ({"methods": [Ridge]}, r"such as Ridge\(\), not its class"),
        ({"methods": [{"class": Ridge}]}, "'estimator'"),
        ({"methods": [{"class": "__main__.Mine"}]}, "'estimator'"),
        ({"methods": [{"estimator": object()}]}, "should be a scikit-learn estimator"),
        ({"methods": [Ridge(), Ridge(2)]}, "two methods are called 'Ridge'"),
        ({"methods": [Ridge(threading.Lock())]}, "cannot copy this Ridge"),
        ({"methods": [{"estimator": Ridge(), "grid": {"alfa": [1, 2]}}]}, "did you mean 'alpha'"),
        ({"methods": [wrapfs.MLkNN(k=0)]}, "'k' should be"),
        ({"methods": [wrapfs.MRMR()]}, "one class per row"),
        ({"datasets": ["glass"], "methods": ["fisher", GaussianNB()]}, "goes under 'classifier'"),
        (
            {"methods": [{"estimator": Ridge(), "params": {"alpha": (a for a in "")}}]},
            "cannot copy",
        ),
        ({"datasets": [(X, Y)]}, r"wrapfs\.Dataset\(X, y\)"),
        ({"datasets": X}, r"wrapfs\.Dataset\(X, y\)"),
        ({"datasets": [TOY, TOY]}, "two data sets are called 'toy'"),
        ({"datasets": [{"data": TOY, "labels": 2}]}, "'labels' is for files"),
        ({"datasets": [Dataset(X, Y, name="a\nb")]}, "printable"),
        ({"datasets": []}, "at least one"),
        ({"jobs": 0}, "'jobs'"),
        ({"timeout": -1}, "timeout"),
        ({"out": 3}, "'out'"),
        ({"convention": "papers"}, "did you mean 'paper'"),
        ({"config": "emotion"}, "did you mean 'emotions'"),
    ],
)
def test_bad_input_is_refused_before_any_fit(project, monkeypatch, keys, message):
    monkeypatch.setattr(Worker, "run", None)
    with pytest.raises(InputError, match=message):
        wrapfs.run(**{"datasets": [TOY], "methods": ["ridge"]} | keys)
