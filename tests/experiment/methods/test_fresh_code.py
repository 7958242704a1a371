"""Nothing that a user's code remembers passes from one fold to another."""

import importlib
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import wrapfs

MODULE = """
import numpy as np
from sklearn.neighbors import KNeighborsRegressor

class Hoarder(KNeighborsRegressor):
    seen = []

    def fit(self, X, y):
        self.seen.append((X, y))
        with open("fits.log", "a") as log:
            print(len(self.seen), file=log)
        return super().fit(*map(np.vstack, zip(*self.seen)))

CALLS = []

def calls(Y, scores, predictions):
    CALLS.append(1)
    return len(CALLS) + np.random.rand()
"""
rng = np.random.default_rng(0)
NOISE = wrapfs.Dataset(rng.random((200, 5)), rng.random((200, 4)) < 0.4, name="noise")


@pytest.fixture(params=["named", "imported", "notebook"])
def given(request, project, monkeypatch):
    """A method's entry and a metric's function, in each way that they can be given."""
    Path("hoard.py").write_text(MODULE)
    if request.param == "named":
        yield {"class": "hoard.Hoarder"}, "hoard.calls"
        return
    names = {"__name__": "__main__"}
    if request.param == "notebook":
        exec(MODULE, names)
    else:
        monkeypatch.syspath_prepend(project)
        names = vars(importlib.import_module("hoard"))
    yield {"estimator": names["Hoarder"]()}, names["calls"]
    sys.modules.pop("hoard", None)


def test_a_class_that_hoards_rows_scores_at_chance_on_noise(given):
    method = given[0] | {"grid": {"n_neighbors": [1, 2]}}
    results = wrapfs.run(datasets=[NOISE], methods=[method], folds=3, jobs=1)
    assert results.table("macro_auc").iloc[0, 0] == pytest.approx(0.5, abs=0.06)
    # Each of three inner folds fits two points, and then comes the fit that is tested.
    seen = np.loadtxt("fits.log").reshape(3, 7)
    assert (seen[:, ::2] == 1).all()


def test_a_metric_function_starts_afresh_for_each_fold(given):
    metric = {"function": given[1], "higher_is_better": True}
    results = wrapfs.run(datasets=[NOISE], methods=["ridge"], metrics=[metric], folds=3, jobs=1)
    (value,) = set(results.scores.query("metric == 'calls'")["value"])
    assert 1 < value < 2


RANDOM = """
import numpy as np
from sklearn.naive_bayes import GaussianNB

RNG = np.random.default_rng(np.random.randint(1000))

class Guesser(GaussianNB):
    def predict(self, X):
        return RNG.choice(self.classes_, len(X))
"""


def test_a_classifiers_own_generator_does_not_make_scores_depend_on_jobs(project, cli):
    Path("guess.py").write_text(RANDOM)
    Path("c.yaml").write_text(
        "{datasets: [glass], methods: [fisher], classifier: guess.Guesser, folds: 3}"
    )
    for jobs in (1, 3):
        cli("run", "c.yaml", "--jobs", jobs, "--out", jobs)
    assert pd.read_csv("1/c/scores.csv").equals(pd.read_csv("3/c/scores.csv"))


@pytest.mark.parametrize(
    "lines",
    [
        "methods: [{class: hangs.Mine}]",
        "metrics: [{function: hangs.f, higher_is_better: true}]\nmethods: [ridge]",
    ],
)
def test_the_timeout_covers_the_import_that_the_plan_makes(project, cli, lines):
    Path("hangs.py").write_text("import time\ntime.sleep(60)")
    Path("c.yaml").write_text(f"datasets: [toy.arff]\n{lines}")
    (error,) = cli("run", "c.yaml", "--timeout", 0.3, status=2).stderr.splitlines()
    assert "line 2" in error
    assert error.endswith("cannot import 'hangs': it was stopped at the timeout of 0.3 s")
