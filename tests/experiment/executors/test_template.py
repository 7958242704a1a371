"""A worker that is forked from the lasting template is as a new interpreter would be."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from sklearn.linear_model import Ridge

import wrapfs
from tests.waiting import alive, wait_for
from wrapfs.experiment.executors import process
from wrapfs.experiment.executors.template import lasting_template

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a template")


def run(fit):
    class Mine(Ridge):
        def fit(self, X, y):
            fit()
            return super().fit(X, y)

    return wrapfs.run(datasets=["toy.arff"], methods=[Mine()], folds=2, jobs=1)


def test_each_run_has_the_present_surroundings_and_nothing_of_the_last(project, monkeypatch, capfd):
    def tell():
        found = Path.cwd().name, os.environ["WORD"], str(Path.cwd()) in sys.path
        print(*found, hasattr(Ridge, "touched"))
        Ridge.touched = True

    for word in ("one", "two"):
        (project / word).mkdir()
        (project / word / "toy.arff").symlink_to(project / "toy.arff")
        monkeypatch.chdir(project / word)
        monkeypatch.setenv("WORD", word)
        monkeypatch.syspath_prepend(project / word)
        run(tell)
        assert f"{word} {word} True False" in capfd.readouterr().err


def test_a_template_that_has_died_is_replaced(project):
    run(lambda: None)
    template = lasting_template(os.getpid())._process
    template.kill()
    wait_for(lambda: not alive(str(template.pid)))
    run(lambda: Path("fitted").touch())
    assert Path("fitted").exists()


def test_other_systems_start_a_new_interpreter(project, monkeypatch):
    monkeypatch.setattr(process, "sys", SimpleNamespace(platform="darwin"))
    run(lambda: Path(f"{os.getppid()}.parent").touch())
    assert Path(f"{os.getpid()}.parent").exists()
