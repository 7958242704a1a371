from pathlib import Path

import pandas as pd
import pytest

from tests.generated import write_run
from wrapfs import load_results
from wrapfs.errors import InputError
from wrapfs.results.pool import gather

pytestmark = pytest.mark.usefixtures("project")

MEANS = {"A": {"d": 0.1, "e": 0.3}, "B": {"d": 0.2, "e": 0.4}}
LONG = "dataset,method,metric,value\n"


def write(text, name="t.csv"):
    Path(name).write_text(text, "utf-8")
    return name


@pytest.mark.parametrize(
    "text",
    [
        "Data set,A,B\nd,.1,.2\ne,.3,.4",
        "Algorithm,d,e\nA,.1,.3\nB,.2,.4",
        "Table 2,,\ndataset,A,B\nd,.1,.2\ne,.3,.4\nAvg. Rank,1,2\nwin/tie/loss,-,2/0/0",
        "Method,d,e,Average,W/T/L\nA,.1,.3,.2,\nB,.2,.4,.3,2/0/0",
        "dataset;A;B\nd;0,1 (1);0,2 (2)\ne;0,3 (1);0,4 (2)",
        "dataset,A,A std,B,B std\nd,.1,.01,.2,.01\ne,.3,.01,.4,.01",
        "dataset,\\textbf{A},B~\\cite{b}\nd,.1,.2 \\\\\ne,.3,.4 \\\\ \\hline",
        "dataset,method,One-error ↓,Coverage ↓\nd,A,.1,0\n,B,.2,0\ne,A,.3,0\n,B,.4,0",
        "Metric,Method,d,e\nOneError,A,.1,.3\n,B,.2,.4\nCoverage,A,0,0\n,B,0,0",
        "dataset,A,B\nCoverage,,\nd,0,0\ne,0,0\nOne-error (%),,\nd,10,20\ne,30,40",
        "dataset,A,A rank,B,rank_B,Improvement\nd,.1,1,.2,2,50%\ne,.3,1,.4,2,25%",
        "dataset,A,Rank,B,Rank.1\nd,.1,1,.2,2\ne,.3,1,.4,2",
        "dataset,A,B\nd,.1,.2\ne,.3,.4\nFriedman rank,1,2\n#Best,2,0\nStd,.1,.1\n* p < 0.05,,",
        "| dataset | A | B |\n|:--|--:|--:|\n| d | **.1** | .2 |\n| e | **.3** | .4 |",
        "A,B,dataset\n.1,.2,d\n.3,.4,e",
        ",dataset,A,B\n0,d,.1,.2\n1,e,.3,.4",
        "dataset,method,value\nd,A,10%\nd,B,20 %\ne,A,30%\ne,B,0.4\nMean,A,20%",
        "dataset,method,metric,mean,std,rank,versus_control\nd,A,one_error,.1,,1,\n"
        "d,B,one_error,.2,.01,2,worse\ne,A,one_error,.3,,1,\ne,B,one_error,.4,,2,tie",
        LONG + "d,A,One-error ↓,.1\nD,B,one error,.2\ne,a,one_error,.3\ne,B,one_error,.4",
    ],
)
def test_layouts(text):
    assert load_results(write(text)).table("one_error").to_dict() == MEANS


@pytest.mark.parametrize(
    "text", [",BR,B\nd,.1,.2\ne,.3,.4", "x,yeast,e\nA,.1,.3\nB,.2,.4", "Dataset,Yeast\nA,.1\nB,.2"]
)
def test_known_names_tell_the_sides_apart(text):
    assert load_results(write(text)).table("one_error").columns[1] == "B"


@pytest.mark.parametrize(
    "cell, std",
    [
        ("0.25±0.01•", 0.01),
        ("0.25 (0.01)", 0.01),
        ("0.25 (±0.01) [3]", 0.01),
        ("0,25 +/- 0,01 (2,5) ◦", 0.01),
        ("25.0 ± 1.0 %", 0.01),
        (r"$\mathbf{25.0}_{\pm 1.0}\%^{\dagger}$", 0.01),
        (r"\cellcolor{gray!25}{\bf .25}$\pm$.01$\bullet$", 0.01),
        ("**0.25**†", None),
        ("0.25(2.5)", None),
        ("0.25 (+3.2%)", None),
    ],
)
def test_cells(cell, std):
    score = gather([Path(write(f'{LONG}d,A,one_error,"{cell}"'))]).scores.iloc[0]
    assert score["value"] == 0.25
    assert pd.isna(score["std"]) if std is None else score["std"] == std


@pytest.mark.parametrize(
    "text, message",
    [
        (",A,B\nd,.1,.2\ne,.3,.4", "cannot tell which names are data sets"),
        ("BR,B\n.1,.2\n.3,.4", "expected a column 'dataset' or 'method'"),
        ("method,10,20\nA,.1,.2\nB,.3,.4", "n_features"),
        ("dataset,Ours,OURS\nd,.1,.2", "'Ours' and 'OURS' differ only in case"),
        ("dataset,A,B\nd,.1,.2\nD,.3,.4", "line 3: the datasets 'd' and 'D'"),
        ("dataset,A,B\nd,.1,.2\nd,.3,.4", "line 3: a second, different value"),
        ("dataset,A,B\nd,.1,.2\n,.3,.4", "line 3: expected a name"),
        ("dataset,A,B\nd,.1,20\ne,.3,40", "percent"),
        ("dataset,A,B\nd,.1,.2\ne,30,40", "percent"),
        ("dataset,A,B\nd,10%,20", "percent"),
        ("dataset,A,B\nd,.1,$0.2^{1}$", "line 2: expected a number for 'B'"),
        ("dataset;A;B\nd;1.234;987", "ambiguous"),
        ("dataset,A,B\nMean,.1,.2", "only headings and summaries"),
        (LONG + "d,A,One-error ↑,.9", "the arrow"),
    ],
)
def test_what_is_unclear_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        load_results(write(text)).table("one_error")


def test_percentages_with_no_sign_are_ranked_only_alone():
    write_run("r", pd.DataFrame(MEANS).T)
    table = write("dataset,A,B\nd,0.9,1.2\ne,30,40")
    assert load_results(table).table("one_error")["B"].tolist() == [1.2, 40]
    with pytest.raises(InputError, match="percent"):
        load_results("r", table).table("one_error")


def test_coverage_that_counts_labels_does_not_block_the_rest():
    write_run("r", pd.DataFrame(MEANS).T)
    table = write("dataset,method,one_error,coverage\nd,C,.5,6.4\ne,C,.6,0.5")
    results = load_results("r", table, convention="standard")
    assert results.table("one_error")["C (quoted)"].tolist() == [0.5, 0.6]
    assert "coverage" not in set(results.scores.query("method == 'C (quoted)'")["metric"])
    assert any("coverage is left out" in note for note in results.notes)
    assert load_results(table).table("coverage")["C"].tolist() == [6.4, 0.5]


def test_a_wide_table_holds_the_one_metric_that_is_asked_for(cli):
    write_run("r", pd.DataFrame(MEANS).T)
    table = write("dataset,C\nd,.5\ne,.6")
    options = "--metric", "one_error", "--convention", "standard"
    assert "C (quoted)" in cli("stats", "r", table, *options).stdout
    assert "--metric" in cli("stats", "r", table, status=2).stderr
    assert "C (quoted)" not in repr(load_results("r", table))


def test_the_tables_of_a_report_read_back():
    rows = "yeast,=A,One-error,.1\nyeast,B,One-error,.2\nyeast,=A,Micro-F1,.6\nyeast,B,Micro-F1,-"
    original = load_results(write(LONG + rows))
    original.report("out")
    for name in ("one_error", "micro_f1"):
        expected = original.table(name)
        assert load_results(f"out/tables/{name}.csv").table(name).equals(expected)
        together = load_results("out/tables/all-metrics.csv").table(name)
        assert together.set_axis(expected.index).equals(expected)
    with pytest.raises(InputError, match="needs a column 'dataset'"):
        load_results("out/tables/all-metrics.csv", "out/tables/one_error.csv")


def test_a_table_of_budgets_reads_back():
    rows = ["A,1,.1", "A,2,.3", "B,1,.2", "B,2,.6", "all-features,9,.7"]
    lines = [f"my-set,accuracy,{row}" for row in rows]
    original = load_results(write("\n".join(["dataset,metric,method,n_features,value", *lines])))
    original.report("out")
    (table,) = Path("out/tables").glob("budgets-*.csv")
    assert load_results(table).table("accuracy").equals(original.table("accuracy"))


def test_a_reports_table_of_times_is_not_taken_for_another_metric(project):
    Path("fit_seconds.csv").write_text("Method,yeast,scene\nA,0.5,0.2\nB,0.1,0.1\n")
    results = load_results("fit_seconds.csv")
    assert results.stats("fit_seconds")["ranks"] == {"B": 1, "A": 2}
    with pytest.raises(InputError, match="unknown metric"):
        results.table("one_error")
