import shlex
from pathlib import Path

import numpy as np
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
        "dataset,Kind,A,B\nd,audio,.1,.2\ne,text,.3,.4",
        "dataset,A,Std. dev. A,B,sd_B\nd,.1,.01,.2,.01\ne,.3,.01,.4,.01",
        "dataset,A,B\nd,-.1,-.2\ne,-.3,-.4",
        "dataset,method,test_one_error\nd,A,-.1\nd,B,-.2\ne,A,-.3\ne,B,-.4",
        "dataset,metric,A,B\nd,neg_one_error,-.1,-.2\ne,neg_one_error,-.3,-.4",
        "dataset,A,B,Delta\nd,.1,.2,-.1\ne,.3,.4,-.1",
        ",Method,d,e\nOneError,A,.1,.3\n,B,.2,.4",
        "dataset,Coverage,,One-error,\n,A,B,A,B\nd,0,0,.1,.2\ne,0,0,.3,.4",
        ",A,A,B,B\nData set,Coverage,One-error,Coverage,One-error\nd,0,.1,0,.2\ne,0,.3,0,.4",
        "metric,one_error,one_error\nmethod,A,B\ndataset,,\nd,.1,.2\ne,.3,.4",
        ",,coverage,coverage,one_error,one_error\n,,mean,std,mean,std\ndataset,method,,,,\n"
        "d,A,0,0,.1,0\nd,B,0,0,.2,0\ne,A,0,0,.3,0\ne,B,0,0,.4,0",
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
    "text, options",
    [
        (",A,B\nd,.1,.2\ne,.3,.4", {"rows": "dataset"}),
        ("One-error,d,e\nA,.1,.3\nB,.2,.4", {"rows": "method"}),
        ("Dataset,d,e\nA,.1,.3\nB,.2,.4", {"rows": "method"}),
        ("Task,A,B\nd,.1,.2\ne,.3,.4", {"columns": {"dataset": "task"}}),
        (
            "Model,Task,Learner,Err\nx,d,A,.1\nx,d,B,.2\nx,e,A,.3\nx,e,B,.4",
            {"columns": {"dataset": "Task", "method": "Learner", "value": "Err"}},
        ),
    ],
)
def test_a_stated_layout_is_obeyed(text, options):
    assert load_results(write(text), **options).table("one_error").to_dict() == MEANS


def test_names_never_turn_a_table_round():
    table = load_results(write("Data,yeast,B,C\nBR,.1,.2,.5\ne,.3,.4,.1")).table("one_error")
    assert list(table.index) == ["BR", "e"]
    stated = load_results(write("dataset,yeast\nd,.1"), rows="dataset").table("one_error")
    assert list(stated) == ["yeast"]


def test_a_column_that_may_name_the_data_set_is_offered():
    write_run("r", pd.DataFrame(MEANS).T)
    with pytest.raises(InputError, match="--columns dataset=Task"):
        load_results("r", write("Task,method,one_error,coverage\nd,C,.5,.1"))


def test_rows_without_names_are_numbered():
    table = load_results(write("A,B\n.1,.2\n.3,.4"), rows="dataset").table("one_error")
    assert table["B"].to_dict() == {"row 1": 0.2, "row 2": 0.4}


@pytest.mark.parametrize("command", ["stats", "table", "report"])
def test_the_option_in_a_refusal_reads_the_file(cli, command):
    text = "Úloha,Learner,Test error\nd,Řez,.1\nd,B,.2\ne,Řez,.3\ne,B,.4"
    Path("t.csv").write_text(text, "cp1250")
    arguments = command, "t.csv", "--metric", "one_error", "--encoding", "cp1250"
    option = shlex.split(cli(*arguments, status=2).stderr.rpartition(" add ")[2])
    assert option == ["--columns", "dataset=Úloha,method=Learner,value=Test error"]
    shown = cli(*arguments, *option).stdout
    assert "Řez" in (Path("report/report.md").read_text("utf-8") if command == "report" else shown)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"rows": "methods"}, "expected 'dataset' or 'method'"),
        ({"columns": {"score": "A"}}, "dataset, method, metric"),
        ({"columns": {"value": "Los"}}, "unknown column 'Los'"),
        ({"rows": "dataset"}, "u.csv: --rows contradicts"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message):
    files = write(",A\nd,.1"), write("method,d\nB,.2", "u.csv")
    with pytest.raises(InputError, match=message):
        load_results(*files[::-1], **{"rows": "method"} | options)


@pytest.mark.parametrize(
    "text",
    [
        "dataset,method,Seed,value\nd,A,7,.1\nd,A,9,.3\nd,B,7,.2\nd,B,9,.6",
        "dataset,method,fold,value\nd,A,one,.1\nd,A,two,.3\nd,B,one,.2\nd,B,two,.6\nd,B,std,.3",
        "dataset,fold,A,B\nd,1,.1,.2\n,2,.3,.6",
        "Fold,A,B\n1,.1,.2\n2,.3,.6\nMean,.2,.4",
        "dataset,A,B\nFold 1,.1,.2\nFold 2,.3,.6",
        "dataset,A,B\nd_run1,.1,.2\nd_run2,.3,.6",
        "model,split0_test_score,split1_test_score,mean_test_score\nA,.1,.3,.2\nB,.2,.6,.4",
        "dataset,method,metric,Run 1,Run 2\nd,A,one_error,.1,.3\nd,B,one_error,.2,.6",
        "dataset,A (fold 1),A (fold 2),B (fold 1),B (fold 2)\nd,.1,.3,.2,.6",
    ],
)
def test_folds_are_averaged_and_never_counted_as_data_sets(text):
    table = load_results(write(text, "d.csv")).table("one_error")
    assert table.round(9).to_dict() == {"A": {"d": 0.2}, "B": {"d": 0.4}}


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("extra", ["Moyenne", "Ours over BR", "Average of all", None])
def test_a_mean_or_a_difference_is_not_ranked_whatever_its_name(extra, transposed):
    values = np.random.default_rng(0).uniform(0.1, 0.6, (5, 4)).round(3)
    clean = pd.DataFrame(values, list("defgh"), ["Ours", "BR", "Mean Teacher", "GAIN"])
    table = clean.copy()
    if extra == "Ours over BR":
        table[extra] = table["Ours"] - table["BR"]
    elif extra:
        table.loc[extra] = table.mean() if extra == "Moyenne" else 0.5
    table = table.T.rename_axis("method") if transposed else table.rename_axis("dataset")
    results = load_results(write(table.round(3).to_csv(), "one_error.csv"))
    assert results.table("one_error").to_dict() == clean.to_dict()
    assert any(repr(extra) in note for note in results.notes) == bool(extra)


@pytest.mark.parametrize("heading, first", [("Energy (↓)", "A"), ("Energy ↑", "B")])
def test_an_arrow_gives_a_new_metric_its_direction(heading, first):
    results = load_results(write(f"dataset,method,{heading}\nd,A,3\nd,B,14"))
    assert results.stats("energy")["ranks"][first] == 1


@pytest.mark.parametrize(
    "header, middle", [("Data set,One-error", ""), ("data,metric,mean", "OneError,")]
)
def test_a_file_for_each_method(header, middle):
    files = [
        write("\n".join([header, *(f"{d},{middle}{v}" for d, v in means.items())]), f"{name}.csv")
        for name, means in MEANS.items()
    ]
    assert load_results(*files).table("one_error").to_dict() == MEANS


@pytest.mark.parametrize(
    "old, new",
    [
        ("value", "score"),
        (",", ";"),
        (",0,", ",0.5,"),
        (",0,", ",x,"),
        ("\nd", '\n"d'),
        ("d", "\xff"),
    ],
)
def test_a_damaged_scores_file_is_named(old, new):
    write_run("r", pd.DataFrame(MEANS).T)
    file = Path("r/scores.csv")
    file.write_text(file.read_text().replace(old, new, 1), "latin-1")
    with pytest.raises(InputError, match=r"scores\.csv: expected the columns"):
        load_results("r")


def test_a_run_keeps_names_that_look_like_missing_values_or_numbers():
    write_run("r", pd.DataFrame({"NA": {"null": 0.1, "=1": 0.2}, "007": {"null": 0.1, "=1": 0.2}}))
    table = load_results("r").table("one_error")
    assert (list(table.index), list(table)) == (["NA", "007"], ["null", "=1"])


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
        (",A,B\nd,.1,.2\ne,.3,.4", "--rows dataset if 'd' is a data set"),
        (",BR,ECC\nyeast,.1,.2", "--rows dataset if 'yeast'"),
        ("Dataset,Yeast\nA,.1\nB,.2", "--rows method"),
        ("dataset,A,B\nd,-.1,.2", "one_error of A on d is negative"),
        ("Task,method,value\nd,A,.1\ne,A,.2", "--columns dataset=Task"),
        ("dataset,method,i,value\nd,A,1,.1\nd,A,2,.2", "--columns fold=i"),
        ("dataset,method,metric,Score\nd,A,one_error,.1", "--columns value=Score"),
        (",x,x,y,y\ndataset,A,B,A,B\nd,.1,.2,.3,.4", "metrics in one of the two rows"),
        ("BR,B\n.1,.2\n.3,.4", "--rows dataset if each row"),
        ("dataset & A & B\nd & .1 & .2", "above line 2: .*'&' repeated; .*commas or tabs"),
        ("method,10,20\nA,.1,.2\nB,.3,.4", "n_features"),
        ("dataset,Ours,OURS\nd,.1,.2", "'Ours' and 'OURS' differ only in case"),
        ("dataset,A,B\nd,.1,.2\nD,.3,.4", "line 3: the datasets 'd' and 'D'"),
        ("dataset,A,B\nd,.1,.2\nd,.3,.4", "line 3: a second, different value"),
        ("dataset,A,B\nd,.1,.2\n,.3,.4", "line 3: expected a name"),
        ("dataset,A,B\nd,.1,20\ne,.3,40", "percent"),
        ("dataset,A,B\nd,.1,.2\ne,30,40", "percent"),
        ("dataset,A,B\nd,10%,20", "percent"),
        ("dataset,A,B\nd,.1,$0.2^{1}$", "line 2: expected a number for 'B'"),
        ("dataset,A,B\nd,.1,.2a\ne,.3,.4b", "line 2: expected a number for 'B'"),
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
