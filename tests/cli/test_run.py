import json
from pathlib import Path

import numpy as np
import pandas as pd

from tests import generated

CONFIG = """
datasets: [toy.arff]
methods:
  - {method: wrap, trace: true, grid: {lambda1: [1, 5], lambda2: [0]}}
  - {method: wrap-kernel, name: "=kernel", grid: {}}
folds: 3
"""


def saved(folder):
    return {path.name: path.read_text() for path in Path(folder).iterdir() if path.is_file()}


def test_a_run_saves_its_results_and_prints_a_table(project, cli):
    Path("c.yaml").write_text(CONFIG)
    result = cli("run", "c.yaml")
    scores = pd.read_csv("results/c/scores.csv")
    assert ",".join(scores) == "dataset,method,repeat,fold,n_features,convention,metric,value"
    assert len(scores) == 2 * 3 * 2 * 9
    assert set(scores["method"]) == {"wrap", "'=kernel"}
    assert scores["n_features"].isna().all()
    values = scores.query("method == 'wrap' and convention == 'standard' and metric == 'one_error'")
    assert f"{values['value'].mean():.3f} ± {values['value'].std():.3f}" in result.stdout
    assert all(text in result.stdout for text in ("standard convention", "↓", "↑", " *"))
    assert "[6/6]" in result.stderr and "[6/6]" not in result.stdout

    info = json.loads(Path("results/c/run.json").read_text())
    assert (info["format_version"], info["role"], info["failed"]) == (2, "benchmark", [])
    assert [fold["test"] for fold in info["datasets"]["toy"]["folds"]] == [20, 20, 20]
    fits = info["methods"]["wrap"]["fits"]
    assert all(fit["chosen"]["lambda1"] in (1, 5) for fit in fits)
    assert len(pd.read_csv("results/c/traces.csv")) == sum(fit["rounds"] + 1 for fit in fits)
    assert str(project) not in json.dumps(info)


def test_one_process_and_two_save_the_same_files(project, cli):
    Path("c.yaml").write_text(CONFIG)
    cli("run", "c.yaml", "--jobs", 1, "--out", "one")
    cli("run", "c.yaml", "--jobs", 2, "--out", "two")
    assert saved("one/c") == saved("two/c")


def test_every_config_is_checked_before_the_first_fit(project, cli):
    Path("good.yaml").write_text(CONFIG)
    Path("bad.yaml").write_text(CONFIG.replace("lambda2", "lambda22"))
    result = cli("run", "good.yaml", "bad.yaml", status=2)
    assert result.stderr.count("\n") == 1 and "did you mean 'lambda2'" in result.stderr
    assert not Path("results").exists()


def test_an_unusable_output_folder_is_refused(project, cli):
    Path("c.yaml").write_text(CONFIG)
    assert "cannot write" in cli("run", "c.yaml", "--out", "toy.arff", status=2).stderr


def test_one_label_and_missing_values_run_and_undefined_metrics_are_named(project, cli):
    X, Y = generated.multilabel(labels=1)
    X[::7, 2] = np.nan
    generated.write_arff(Path("toy.arff"), X, Y)
    Path("c.yaml").write_text(CONFIG)
    result = cli("run", "c.yaml")
    assert "left out: one_error" in result.stderr
    assert "Macro-AUC" in result.stdout and "nan" not in result.stdout


def test_init_writes_a_working_config_and_overwrites_nothing(project, cli):
    cli("init", "toy.arff", "--out", "my configs/toy.yaml")
    assert "toy: mean" in cli("run", "my configs/toy.yaml").stdout
    assert "already exists" in cli("init", "--out", "my configs/toy.yaml", status=2).stderr
