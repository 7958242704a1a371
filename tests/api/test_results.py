from pathlib import Path

import pandas as pd
import pytest

from tests.generated import ladder, write_run
from wrapfs import InputError, load_results
from wrapfs.results.run import SCORE_COLUMNS

MEANS = ladder(["<b>x</b>", "wrap", "y"], list("abcdef"))
STORED = Path(__file__).parents[1] / "released/format-1/study"


@pytest.fixture(autouse=True)
def saved(project):
    write_run("r", MEANS)


def test_scores_and_tables_follow_one_convention():
    standard = load_results("r")
    assert list(standard.scores) == SCORE_COLUMNS and len(standard.scores) == MEANS.size * 5
    table = standard.table("one_error")
    pd.testing.assert_frame_equal(table, MEANS.T, atol=0.005, check_names=False)
    paper = load_results("r", convention="paper")
    assert set(paper.scores["convention"]) == {"paper"}
    assert (paper.table("One-error") - table).mean(axis=None) == pytest.approx(0.1, abs=0.001)
    assert standard.table("one_error", convention="paper").equals(paper.table("one_error"))


def test_selectors_keep_their_scores_under_the_paper_convention():
    assert "fisher" in set(load_results(STORED, convention="paper").scores["method"])


def test_quoted_figures_join_the_statistics_and_the_report():
    Path("q.csv").write_text(
        "dataset,method,metric,mean\n" + "".join(f"{name},z,one_error,0.9\n" for name in MEANS)
    )
    results = load_results("r", "q.csv", convention="standard")
    found = results.stats("one_error", control="y", methods=["y", "z"], alpha=0.1)
    assert (found["ranks"], found["control"]) == ({"y": 1, "z (quoted)": 2}, "y")
    assert "z (quoted)" in results.report("out").read_text("utf-8")
    assert Path("out/tables/one_error.tex").exists()


def test_a_notebook_shows_a_table_in_which_names_stay_text():
    page = load_results("r")._repr_html_()
    assert "<table>" in page and "&lt;b&gt;x&lt;/b&gt;" in page and "Mean rank" in page


def test_one_small_run_prints_as_the_command_line_prints_it():
    assert repr(load_results(STORED)).startswith("emotions: mean ± std over 2 folds")


@pytest.mark.parametrize(
    "use, message",
    [
        (lambda: load_results("nowhere"), "no such file"),
        (lambda: load_results(["r"]), "an argument of its own"),
        (lambda: load_results("r").table("one_eror"), "did you mean 'one_error'"),
        (lambda: load_results("r").stats("one_error", alfa=0.1), "did you mean 'alpha'"),
        (lambda: load_results("r").stats("one_error", alpha=5), "expected an alpha"),
        (lambda: load_results("r").stats("one_error", protocol="selection"), "unknown protocol"),
    ],
)
def test_a_mistake_is_named(use, message):
    with pytest.raises(InputError, match=message):
        use()
