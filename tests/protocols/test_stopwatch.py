import builtins
import sys
import time
from dataclasses import replace

import pytest
from numba.core.compiler_lock import global_compiler_lock
from sklearn.dummy import DummyClassifier

from tests import generated
from wrapfs import Dataset, FisherScore
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.plan import make_plans
from wrapfs.experiment.task import attempt
from wrapfs.protocols.stopwatch import timing, untimed


@pytest.fixture
def spend(monkeypatch):
    """Stop the clock, and give a function that moves it on by some seconds."""
    spent = []
    monkeypatch.setattr(time, "perf_counter", lambda: sum(spent))
    monkeypatch.setattr(time, "spend", spent.append, raising=False)
    return spent.append


def test_imports_and_numba_are_left_out(spend, tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("import time\ntime.spend(100)")
    monkeypatch.syspath_prepend(tmp_path)
    usual_import = builtins.__import__
    with timing() as stopwatch:
        spend(1)
        import slow_to_import

        with global_compiler_lock:
            with untimed():
                spend(10)
            spend(1000)
        spend(2)
        assert stopwatch.lap() == 3
        spend(4)
        assert stopwatch.lap() == 4
    del sys.modules[slow_to_import.__name__]
    assert builtins.__import__ is usual_import


@pytest.mark.parametrize("protocol", ["selection", "per-node-selection", "multilabel-selection"])
def test_a_selectors_times_leave_out_its_classifiers(spend, monkeypatch, protocol):
    def slowed(owner, name, seconds):
        method = getattr(owner, name)
        calls = []

        def slow(self, *arrays):
            calls.append(spend(seconds))
            return method(self, *arrays)

        monkeypatch.setattr(owner, name, slow)
        return calls

    rankings = slowed(FisherScore, "fit", 1)
    fits = slowed(DummyClassifier, "fit", 1000)
    slowed(DummyClassifier, "predict", 1000)
    make = generated.multilabel if protocol == "multilabel-selection" else generated.hierarchical
    keys = {"datasets": [Dataset(*make())], "methods": ["fisher"], "protocol": protocol}
    (plan,) = make_plans([load_config(None, keys | {"classifier": DummyClassifier()})])
    task = plan.tasks[0]
    searching = replace(task.recipe, grid={"n_features_to_select": [1, 2]})
    seconds = attempt(replace(task, recipe=searching)).seconds
    assert seconds == {"search_seconds": 6, "fit_seconds": 1, "predict_seconds": 0}
    assert len(fits) > len(rankings) == 7
