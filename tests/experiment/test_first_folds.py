"""A study that is tried on its first folds."""

from pathlib import Path

import pandas as pd
import pytest

from wrapfs.results.pool import gather
from wrapfs.stats import published


def study(name, methods, more=""):
    Path(f"{name}.yaml").write_text(f"datasets: [emotions]\nmethods: [{methods}]\n{more}")
    return f"{name}.yaml"


def test_they_are_the_first_folds_of_the_whole_study(project, cli):
    tried = cli("run", study("tried", "ridge", "first_folds: 2"), "--jobs", 1)
    assert "emotions: on the first 2 folds only" in tried.output
    whole = cli("run", study("whole", "ridge"), "--jobs", 1)
    assert "2 of 5 tasks" in whole.output
    part, scores = (pd.read_csv(f"results/{name}/scores.csv") for name in ("tried", "whole"))
    pd.testing.assert_frame_equal(part, scores.query("fold < 2").reset_index(drop=True))


def test_every_output_marks_them(project, cli):
    tried = study("tried", "br, mlknn", "first_folds: 1")
    cli("run", tried, study("whole", "ridge"), "--jobs", 1)
    outputs = [cli(command, "results").output for command in ("stats", "table")]
    cli("report", "results", "--metric", "one_error")
    for output in (*outputs, Path("report/report.html").read_text()):
        text = " ".join(output.split())
        assert "tried has only the first fold of emotions, for br, mlknn." in text
        assert "own split" not in text


def test_their_cells_are_counted_apart_from_the_reproduction(project, cli):
    cli("run", study("tried", "br", "first_folds: 1"), "--jobs", 1)
    assert set(published.compare(gather([Path("results")]))["caveat"]) == {"not all the folds"}


@pytest.mark.parametrize(
    ("methods", "count", "message"),
    [
        ("ridge", 0, "first_folds"),
        ("ridge", 5, "expected 'first_folds' below the number of folds, 5, not 5"),
        ("{predictions: '{fold}.csv'}", 1, "remove 'first_folds'"),
    ],
)
def test_a_count_that_cannot_be_met_is_refused(project, cli, methods, count, message):
    config = study("tried", methods, f"first_folds: {count}")
    assert message in cli("run", config, status=2).output
