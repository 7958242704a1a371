import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest

import wrapfs
from tests.generated import ladder, multilabel, write_run
from wrapfs.report.names import Names
from wrapfs.report.tables.paper import Style
from wrapfs.report.tables.side import time_tables

TWO = ("one_error", "micro_f1")


@pytest.fixture
def study(project):
    """The control, `ours`, is lower than `rival` on zoo and art, and ties with it on mid."""
    means = {"zoo": [0.5, 0.2, 0.1], "art": [0.4, 0.3, 0.6], "mid": [0.3, 0.3, 0.9]}
    write_run("r", pd.DataFrame(means, ["rival", "ours", "third"]), metrics=TWO)


@pytest.fixture(scope="module")
def fitted():
    methods = [
        {"method": "ridge", "name": "fixed", "grid": {}},
        {"method": "ridge", "name": "single", "grid": {"alpha": [1]}},
        {"method": "ridge", "name": "tuned", "grid": {"alpha": [1, 10]}},
    ]
    data = wrapfs.Dataset(*multilabel(), name="toy")
    return wrapfs.run(datasets=[data], methods=methods, per_label=True, folds=2, jobs=1, out=None)


def cells(markdown):
    rows = [line.split("|")[1:-1] for line in markdown.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in row] for row in (rows[0], *rows[2:])]


def printed(cli, *options):
    return cli("table", "r", "--control", "ours", "--format", "markdown", *options).stdout


def test_the_table_worked_out_on_paper(study, cli):
    markdown = printed(cli, "--metric", "one_error", "--digits", 1, "--ranks")
    header, zoo, art, mid, record, _ = cells(markdown)
    assert header == ["Data set", "rival", "ours", "third"]
    assert zoo == ["zoo", "0.5 ± 0.0 (3) •", "0.2 ± 0.0 (2)", "**0.1 ± 0.0 (1) ◦**"]
    assert art == ["art", "0.4 ± 0.0 (2) •", "**0.3 ± 0.0 (1)**", "0.6 ± 0.0 (3) •"]
    assert not re.search("[•◦]", mid[1])
    assert record == ["Win/tie/loss", "2/1/0", "-", "2/0/1"]
    assert "•/◦: ours is significantly better/worse" in markdown


def test_blocks_obey_each_metrics_direction_and_agree_with_stats(study, cli):
    rows = cells(printed(cli, "--ranks"))
    assert [row[0] for row in rows if not row[1]] == ["*One-error ↓*", "*Micro-F1 ↑*"]
    assert [row[1] for row in rows if row[0] == "Win/tie/loss"] == ["2/1/0", "0/1/2"]
    stats = json.loads(cli("stats", "r", "--format", "json").stdout)
    for metric, row in zip(TWO, (row for row in rows if row[0] == "Mean rank"), strict=True):
        ranks = dict(zip(rows[0][1:], (float(cell.strip("*")) for cell in row[1:]), strict=True))
        assert ranks == pytest.approx(stats[metric]["ranks"], abs=1e-3)


def test_methods_give_the_order_and_transposing_moves_no_score(study, cli):
    options = ["--metric", "one_error", "--methods", "third,ours", "--ranks"]
    upright = cells(printed(cli, *options))
    assert upright[0] == ["Data set", "third", "ours"]
    upright[0][0] = "Method"
    assert cells(printed(cli, *options, "--transpose")) == list(
        map(list, zip(*upright, strict=True))
    )


def test_a_gap_changes_no_order(project, cli):
    means = ladder(["b", "a", "c"], ["z", "y"])
    means.loc["b", "z"] = None
    write_run("r", means)
    scores = pd.read_csv("r/scores.csv").sort_values("dataset", ascending=False, kind="stable")
    scores.to_csv("r/scores.csv", index=False)
    for options in ([], ["--methods", "b,a,c"]):
        header, z, y, *_ = cells(cli("table", "r", "--format", "markdown", *options).stdout)
        assert (header[1:], z[:2], y[0]) == (["b", "a", "c"], ["z", "-"], "y")


def test_an_ablations_csv_keeps_the_bare_names(project, drawn):
    write_run("r", ladder(["full", "less"], ["zoo"]), role="analysis")
    Path("n.yaml").write_text("less: Less\none_error: OE")
    wrapfs.load_results("r").report("out", names="n.yaml")
    assert "| Less" in Path("out/tables/ablation-r.md").read_text()
    table = pd.read_csv("out/tables/ablation-r.csv", index_col="Method")
    assert (list(table.index), list(table)) == (["full", "less"], ["One-error ↓"])


def test_one_table_has_one_control_and_one_data_set_a_row_per_metric(project, cli):
    write_run("r", ladder(["a", "b"], ["only"]), metrics=TWO)  # each is the best by one metric
    header, first, second, record = cells(cli("table", "r", "--format", "markdown").stdout)
    assert (header, record) == (["Metric", "a", "b"], ["Win/tie/loss", "-", "1/0/1"])
    assert "•" in first[2] and "◦" in second[2]


def test_the_csv_is_long_numeric_and_bare(study, cli):
    Path("n.yaml").write_text("ours: Ours\nzoo: Zoo")
    options = ["--control", "ours", "--names", "n.yaml", "--digits", 1, "--format", "csv"]
    table = pd.read_csv(io.StringIO(cli("table", "r", *options).stdout))
    assert ",".join(table) == "dataset,method,metric,mean,std,rank,versus_control"
    zoo = table.query("dataset == 'zoo' and metric == 'one_error'").fillna("")
    assert list(zoo["versus_control"]) == ["worse", "", "better"]
    assert list(zoo["rank"]) == [3, 2, 1]
    means = wrapfs.load_results("r").table("one_error").loc["zoo"]
    assert list(zoo["mean"]) == pytest.approx(list(means))


def test_quoted_and_missing_scores_get_no_marks(study, cli):
    Path("q.csv").write_text(
        "dataset,method,metric,value,convention\nzoo,old,one_error,0.9,standard\n"
    )
    Path("n.yaml").write_text("old: Old")
    markdown = printed(cli, "q.csv", "--metric", "one_error", "--ranks", "--names", "n.yaml")
    column = [row[-1] for row in cells(markdown)]
    assert column == ["Old (quoted)", "0.900 (4)", "-", "-", "-", "4.000"]
    assert "2/1/0" in markdown


@pytest.mark.parametrize(
    ("file", "content"),
    [
        (
            "n.yaml",
            "methods:\n  ours: {text: O_k, latex: 'O$_k$'}\n  rival: R$_1$\n"
            "datasets: {zoo: no}\none_error: OE",
        ),
        (
            "n.csv",
            "kind,name,text,latex\nmethod,ours,O_k,O$_k$\n,rival,R$_1$,\n"
            "data set,zoo,no,\nmetrics,one_error,OE,\n",
        ),
    ],
)
def test_names_are_text_unless_marked_as_latex(study, cli, file, content):
    Path(file).write_text(content, "utf-8-sig")
    command = ["table", "r", "--control", "ours", "--names", file]
    latex = cli(*command, "--format", "latex").stdout
    assert r"Data set & R\$\_1\$ & {O$_k$} & third" in latex
    assert "{O$_k$} is significantly" in latex and "\nno & " in latex and r"{OE $\down" in latex
    assert re.search(r"R\$_1\$ +O_k", cli(*command).stdout)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("n.yaml", "ours: A\nours: B", "line 2: 'ours' is given twice"),
        ("n.yaml", "ours: rival", "both be shown as 'rival'"),
        ("n.yaml", 'ours: {latex: "\\textsc{a}"}', "single quotes"),
        ("n.yaml", 'ours: {latex: "$\\kappa$"}', "single quotes"),
        ("n.yaml", "ours: {latex: '$a'}", "in pairs"),
        ("n.yaml", "ours: {text: a, latex: true}", "the name in LaTeX"),
        ("n.yaml", "method:\n  ours: A", "line 2: unknown key 'ours'"),
        ("n.yaml", "ours:", "expected a text"),
        ("n.yaml", "- ours", "such as 'wrap: WRAP'"),
        ("n.csv", "name,label\nours,A", "unknown column 'label'"),
    ],
)
def test_a_bad_file_of_names_is_refused(study, cli, file, content, message):
    Path(file).write_text(content)
    assert message in cli("table", "r", "--names", file, status=2).stderr


def test_a_name_that_fits_nothing_gets_a_note(study, cli):
    Path("n.yaml").write_text("zoo: Zoo\nrivl: R")
    assert re.search("line 2.*did you mean 'rival'", cli("table", "r", "--names", "n.yaml").stderr)


def test_the_report_has_the_same_tables_and_marks_what_is_imported(study, cli, drawn):
    manifest = json.loads(Path("r/run.json").read_text())
    manifest["methods"]["rival"]["predictions"] = "theirs/{fold}.csv"
    Path("r/run.json").write_text(json.dumps(manifest))
    Path("n.yaml").write_text("ours: Ours")
    results = wrapfs.load_results("r")
    results.report("out", control="ours", ranks=True, transpose=True, digits=2, names="n.yaml")
    markdown = printed(cli, "--ranks", "--transpose", "--digits", 2, "--names", "n.yaml")
    assert Path("out/tables/all-scores.md").read_text() == markdown
    assert Path("out/tables/one_error.md").read_text() in Path("out/report.md").read_text()
    files = {file: file.read_text() for file in Path("out").glob("tables/*")}
    assert {file.stem for file in files} >= {"data-sets", "friedman-test", "wilcoxon-test"}
    for file, text in files.items():
        if file.suffix == ".csv":
            assert "imported" not in text and "Ours" not in text
        else:
            assert not re.search(r"rival(?! \(imported\))|ours", text), file
    assert files[Path("out/tables/one_error.csv")].startswith("Method,zoo,art,mid,Mean rank\n")
    holm = pd.read_csv("out/tables/holm-test.csv").query("metric == 'one_error'")
    steps = results.stats("one_error", "ours")["holm"]
    assert list(holm["p"]) == pytest.approx([step["p"] for step in steps])
    assert "rival (imported)" in repr(results) and "rival (imported)" in cli("stats", "r").stdout
    assert "imported" not in cli("stats", "r", "--format", "json").stdout


def test_a_real_run_gives_its_data_times_and_labels(project, fitted, drawn):
    fitted.report("out", metric="one_error", methods=["tuned"])
    Y = multilabel()[1]
    (data,) = pd.read_csv("out/tables/data-sets.csv").to_dict("records")
    assert (data["rows"], data["features"], data["labels"]) == (60, 8, 5)
    assert (data["cardinality"], data["density"]) == pytest.approx((Y.sum() / 60, Y.mean()))
    (times,) = pd.read_csv("out/tables/running-times.csv").to_dict("records")
    for stage in ("search_seconds", "fit_seconds", "predict_seconds"):
        assert times[stage] == pytest.approx(fitted.table(stage).loc["toy", "tuned"])
    f1 = fitted.label_scores.query("method == 'tuned'").groupby("label")["f1"].mean()
    labels = pd.read_csv("out/tables/per-label.csv", index_col="label")
    assert labels["f1"].to_dict() == pytest.approx(f1.to_dict())


def test_the_given_control_holds_though_it_lacks_the_headline_metric(project, cli):
    both = ("one_error", "average_precision")
    write_run("r/a", pd.DataFrame({"x": [0.2, 0.6]}, ["low", "high"]), metrics=both)
    write_run("r/b", pd.DataFrame({"x": [0.4]}, ["ours"]))
    Path("names.yaml").write_text("ours: Ours")
    assert "•/◦: Ours is significantly" in printed(cli, "--names", "names.yaml")
    result = cli("table", "r", "--control", "ours", "--format", "csv")
    versus = pd.read_csv(io.StringIO(result.stdout)).dropna(subset="versus_control")
    assert versus[["method", "metric", "versus_control"]].to_numpy().tolist() == [
        ["low", "one_error", "better"],
        ["high", "one_error", "worse"],
    ]
    assert "is the control" not in result.stderr


def test_on_one_data_set_the_overview_has_no_columns_for_tests_over_several(project, cli):
    write_run("r", ladder(["low", "high"], ["x"]), metrics=TWO)
    overview = cli("stats", "r", "--format", "markdown").stdout.partition("All metrics")[2]
    assert cells(overview) == [
        ["Metric", "Sets", "Ranked first"],
        ["One-error ↓", "1", "low"],
        ["Micro-F1 ↑", "1", "high"],
    ]


def test_an_ablation_obeys_digits_but_for_its_csv(project, cli, drawn):
    write_run("r", pd.DataFrame({"x": [0.3, 0.5]}, ["full", "lean"]), role="analysis")
    cli("report", "r", "--digits", 1)
    _, full, lean = cells(Path("report/tables/ablation-r.md").read_text("utf-8"))
    assert (full[1], lean[1]) == ("0.3 ± 0.0", "0.5 (+0.2) •")
    assert re.search(r"full,0\.\d{3} ±", Path("report/tables/ablation-r.csv").read_text("utf-8"))


@pytest.mark.parametrize(("digits", "shown"), [(None, ["12.346", "0.00032"]), (1, ["12.3", "0.0"])])
def test_a_block_of_zeros_is_dropped_and_short_times_get_more_digits(digits, shown):
    seconds = {"search_seconds": 0.0, "fit_seconds": 12.3456, "predict_seconds": 0.000321}
    numbers = pd.DataFrame([{"dataset": "x", "method": "m", **seconds}])
    (table,) = time_tables(numbers, Names(), Style(digits=digits))
    assert [row[1].text for row in table.rows[1::2]] == shown


def test_no_std_reaches_every_table_that_is_shown_and_no_csv(project, cli, drawn):
    Path("s.yaml").write_text(
        "folds: 2\ndatasets: [{name: glass, budgets: [2, 5]}]\n"
        "methods: [fisher, {method: fisher, name: twin}]"
    )
    cli("run", "s.yaml", "--jobs", 1, "--out", "r/s")
    write_run("r/m", ladder(["a", "b"], ["zoo"]), metrics=TWO)
    wrapfs.load_results("r").report("out", std=False)
    stems = {path.stem.split("-")[0] for path in Path("out/tables").iterdir()}
    assert stems >= {"all", "budgets", "ablation", "one_error"}
    assert not [path for path in Path("out").glob("*/*.md") if "±" in path.read_text("utf-8")]
    assert "±" in Path("out/tables/one_error.csv").read_text("utf-8")
    assert "±" not in cli("table", "r", "--no-std").stdout


def test_twelve_methods_are_one_table_in_text_too(project, cli):
    write_run("r", ladder([f"m{number}" for number in range(12)], ["zoo", "art"]))
    assert cli("table", "r").stdout.count("Data set") == 1


def test_methods_with_nothing_to_search_tie_at_no_search_time(fitted):
    seconds = fitted.table("search_seconds").loc["toy"]
    assert list(seconds.index[seconds == 0]) == ["fixed", "single"]
