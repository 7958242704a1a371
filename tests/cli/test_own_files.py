"""From a user's file, through `init`, to results."""

import inspect
import json
from pathlib import Path

import pytest

from wrapfs.cli.init import init
from wrapfs.data.load import load_dataset
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.config.schema import DatasetEntry
from wrapfs.experiment.plan import make_plans


@pytest.fixture(autouse=True)
def parts(project):
    rows = "".join(f"{i}.5,{'red' if i % 3 else 'blue'},{i % 2},{i // 6}\n" for i in range(12))
    Path("é train.csv").write_text("x,hue,no,b\n" + rows)
    Path("é test.csv").write_text("b,no,hue,x\n1,0,green,3\n0,1,red,4\n1,1,red,0.5\n")


def test_the_options_are_the_same_everywhere():
    reading = set(inspect.signature(load_dataset).parameters) - {"source"}
    assert {option.name for option in init.params} == reading | {
        "data",
        "out",
        "own_split",
        "force",
    }
    assert set(DatasetEntry.model_fields) == reading | {
        "name",
        "path",
        "budgets",
        "own_split",
        "duplicates",
        "damage",
        "splits",
        "select_on",
        "data",
    }


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        (["--labels", "no, b", "--nominal", "codes"], {"labels": ["no", "b"], "nominal": "codes"}),
        (["--labels", "-2", "--sample", "8"], {"labels": -2, "sample": 8}),
        (["--target", "hue", "--ignore", "no"], {"target": "hue", "ignore": "no"}),
        (["--target", "hue", "--ignore", "no, b"], {"target": "hue", "ignore": ["no", "b"]}),
    ],
)
def test_init_writes_a_config_that_reads_the_same_data(cli, arguments, options):
    cli("init", "é train.csv", *arguments, "--out", "sub/c.yaml")
    (plan,) = make_plans([load_config(Path("sub/c.yaml"))])
    assert plan.tasks[0].data._digest == load_dataset("é train.csv", **options)._digest


def test_a_column_of_dates_is_called_that(cli):
    Path("d.csv").write_text("day;x;a\n08.01.2024;1,5;1\n09.01.2024;2;0\n")
    printed = cli("datasets", "info", "d.csv", "--labels", "a").stdout
    assert "dates, read as days since 1970: 'day'" in printed


def test_init_asks_for_what_it_cannot_know(cli):
    message = cli("init", "é train.csv", status=2).stderr
    assert "--labels" in message and "--target" in message
    assert not Path("experiment.yaml").exists()


def test_an_own_split_is_one_fold(cli):
    cli("init", "é train.csv", "é test.csv", "--labels", "-2", "--own-split", "--out", "base.yaml")
    Path("c.yaml").write_text(
        "extends: base.yaml\nrepeats: 3\nmethods: [{method: ridge, name: ../x}]"
    )
    (plan,) = make_plans([load_config(Path("c.yaml"))])
    (task,) = plan.tasks
    assert task.data.feature_names == ("x", "hue=blue", "hue=green", "hue=red")
    assert task.data.X[task.split.test[0]].tolist() == [3, 0, 1, 0]
    assert task.data.y[task.split.test].tolist() == [[0, 1], [1, 0], [1, 1]]
    assert "nan" not in cli("run", "c.yaml", "--jobs", "1").stdout
    (described,) = json.loads(Path("results/c/run.json").read_bytes())["datasets"].values()
    (fold,) = described["folds"]
    assert [fold[key] for key in ("repeat", "fold", "train", "test")] == [0, 0, 12, 3]
    assert [path.name for path in Path().rglob("x*")] == []


@pytest.mark.parametrize("files", [["é train.csv"], ["b.csv", "é train.csv"]])
def test_an_own_split_needs_training_and_then_test_rows(cli, files):
    Path("b.csv").write_bytes(Path("é test.csv").read_bytes())
    result = cli("init", *files, "--labels", "no,b", "--own-split", status=2)
    assert "the training file and then the test file" in result.stderr


def test_a_sample_keeps_rows_on_their_side_of_the_split():
    Path("a.csv").write_text("x,c\n" + "0,a\n0,b\n" * 10)
    Path("b.csv").write_text("x,c\n" + "1,a\n1,b\n" * 10)
    data = load_dataset(["a.csv", "b.csv"], target="c", sample=20)
    assert data.X[:, 0].tolist() == [0] * data.n_train + [1] * (20 - data.n_train)
