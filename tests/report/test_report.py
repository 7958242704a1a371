import csv
import io
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest

from tests import programs
from tests.generated import ladder, write_run
from wrapfs import load_results
from wrapfs.report.figures import cd_diagram

NAMES = ["ML_kNN & co", "<script>x</script>", "$a^$ 50%", "[red]x[/red]", "=1+1", "_a|b", "雪é"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.sources = set(), set(), []
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for key, value in attributes if key == "src"]

    def handle_data(self, data):
        self.texts.add(data)


@pytest.fixture(scope="module")
def awkward_folder(tmp_path_factory):
    """A generated run with awkward names in r/, and its report in report/."""
    folder = tmp_path_factory.mktemp("awkward")
    write_run(folder / "r", ladder(NAMES, ["../up", "=cmd", "a_b & c"]))
    load_results(folder / "r").report(folder / "report")
    return folder


@pytest.fixture
def awkward(awkward_folder, monkeypatch):
    monkeypatch.chdir(awkward_folder)


def test_names_stay_text_on_the_terminal_and_in_csv(awkward, cli):
    text = cli("stats", "r").stdout
    assert all(name in text for name in NAMES)
    rows = csv.DictReader(io.StringIO(cli("stats", "r", "--format", "csv").stdout))
    assert {row["method"] for row in rows} == {n.replace("=", "'=") for n in NAMES}


def test_names_stay_text_in_every_file_of_the_report(awkward):
    page = Page("report/report.html")
    assert set(NAMES) <= page.texts and "script" not in page.tags
    assert len(page.sources) == 4 and all(s.startswith("data:image/png") for s in page.sources)
    latex = Path("report/tables/one_error.tex").read_text()
    assert r"ML\_kNN \& co" in latex and r"\$a\textasciicircum{}\$ 50\%" in latex
    assert re.search(r"\\textbf\{0\.\d{3}", latex) and r"\toprule" in latex
    markdown = Path("report/tables/one_error.md").read_text()
    assert r"\<script\>" in markdown and r"\_a\|b" in markdown and r"\[red\]" in markdown
    cells = [
        c
        for row in csv.reader(io.StringIO(Path("report/tables/one_error.csv").read_text()))
        for c in row
    ]
    assert "'=cmd" in cells and "'=1+1" in cells


def test_the_latex_report_compiles(awkward):
    programs.require("pdflatex")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "report.tex"]
    done = subprocess.run(command, cwd="report", capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert Path("report/report.pdf").read_bytes().startswith(b"%PDF")


def test_a_diagrams_bars_are_the_groups():
    def bars(figure):
        return [
            tuple(line.get_xdata()) for line in figure.axes[0].lines if line.get_gid() == "group"
        ]

    ranks = {"a": 1.2, "b": 1.8, "c": 3.0, "d": 4.0}
    assert bars(cd_diagram.all_pairs(ranks, [["a", "b"], ["b", "c"], ["d"]], 1.3)) == [
        (1.2, 1.8),
        (1.8, 3),
    ]
    assert bars(cd_diagram.against_control(ranks, "b", 1.0)) == [(1, 2.8)]


def test_real_runs_give_every_kind_of_figure_and_no_name_leaves_the_folder(project, cli):
    Path("study.yaml").write_text(
        "role: analysis\nfolds: 2\ndatasets: [{path: toy.arff, name: ../../toy}]\nmethods:\n"
        "- {method: wrap, grid: {}, trace: true}\n- {method: wrap-degenerate, grid: {}}\n"
        "- {method: ridge, sweep: {alpha: [0.1, 1]}}\n"
    )
    Path("select.yaml").write_text(
        "folds: 2\nduplicates: apart\nscaling: none\n"
        "datasets: [{name: glass, budgets: [2, 5]}]\nmethods: [fisher, rfs, all-features]"
    )
    cli("run", "study.yaml", "select.yaml", "--jobs", 1)
    cli("report", "results")
    own = set(project.rglob("*.png"))
    assert {path.name.split("-")[0] for path in own} == {
        "standing",
        "ablation",
        "sensitivity",
        "convergence",
        "budgets",
    }
    assert all(
        path.parent == project / "report/figures" and path.with_suffix(".pdf").exists()
        for path in own
    )
    assert "all-features" not in cli("stats", "results", "--format", "csv").stdout
    assert re.search(r"All +4 ", cli("compare", "results").stdout)
