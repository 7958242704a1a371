"""Tables in an article: nothing sticks out, and nothing is too small to read."""

import re
import subprocess
from pathlib import Path

import pytest

from tests import programs
from tests.generated import ladder, write_run
from wrapfs.report.document import Table
from wrapfs.report.renderers.latex import as_latex

METHODS = [
    "ML_kNN & co",
    "$a^$ 50% #1",
    "雪é",
    "[b]--{x}\\",
    "wrap[alpha=0.9,lambda1=10,lambda2=0.001,lambda3=100,kernel=rbf]",
    "A method with a name as long as a sentence",
    "WWWWWWWWWWWWWWWWWWWW",
]
DATASETS = ["a_b & c", "*[x]", "a_very_long_name_of_a_data_set_with_no_space_at_all_2024"]
TWELVE = [f"method-{number}" for number in range(12)]
FOURTEEN = [f"data{number}" for number in range(14)]
# Each tabular's font is logged, with its natural width, its width as set and the line's.
PROBE = r"""\makeatletter
\let\plainresizebox\resizebox
\renewcommand{\resizebox}[3]{\sbox0{#3}\edef\natural{\the\wd0}%
\sbox0{\plainresizebox{#1}{#2}{#3}}%
\typeout{TABLE \f@size pt \natural\space\the\wd0\space\the\linewidth}\usebox0}
"""
LONGER_SIDE = 550  # of the text in LaTeX's article, in points


def compiled(tables, columns="twocolumn"):
    """Compile with just the packages that the file asks for; give each tabular's size and room."""
    programs.require("pdflatex")
    Path("tables.tex").write_text(tables, "utf-8")
    packages = tables.splitlines()[0].removeprefix("% Needs ")
    probe = PROBE if "graphicx" in packages else r"\makeatletter"
    Path("article.tex").write_text(
        rf"\documentclass[{columns}]{{article}}{packages}{probe}\begin{{document}}"
        r"Text. \input{tables} \typeout{AFTER \if@twocolumn two\else one\fi column \thetable:"
        r"\f@size}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "article.tex"]
    done = subprocess.run(command, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert not re.search("Overfull|Float too large", done.stdout), done.stdout
    assert f"AFTER {columns} 1:10" in done.stdout  # one table, and the page and font as they were
    sizes = []
    for line in re.findall("^TABLE .*", done.stdout, re.MULTILINE):
        font, natural, width, room = map(float, re.findall(r"[\d.]+", line))
        assert width <= room + 0.1
        sizes.append((font * width / natural, round(room)))
    assert len(sizes) == tables.count(r"\begin{tabular}")
    return sizes


def printed(cli, *options):
    return cli("table", "r", "--format", "latex", *options).stdout


def count_stds(latex):
    return len(re.findall(r"\$\\pm\$ ?\d", latex))


def test_a_small_table_fits_one_column(project, cli):
    write_run("r", ladder(METHODS[:2], DATASETS[:1]), metrics=["one_error", "micro_f1"])
    latex = printed(cli)
    assert latex.startswith("% Needs \\usepackage{booktabs,graphicx}\n")
    assert compiled(latex) == [(pytest.approx(8, abs=0.01), 230)]


@pytest.mark.parametrize(
    ("options", "columns", "room"),
    [
        ([], "twocolumn", 469),
        ([], "onecolumn", LONGER_SIDE),
        (["--transpose", "--no-std"], "twocolumn", 469),
    ],
)
def test_12_methods_on_14_sets_are_one_readable_tabular(project, cli, options, columns, room):
    write_run("r", ladder(TWELVE, FOURTEEN))
    latex = printed(cli, "--ranks", *options)
    assert count_stds(latex) == (0 if "--no-std" in options else 12 * 14)
    ((size, room_given),) = compiled(latex, columns)
    assert size >= 6 and room_given == room


def test_awkward_names_wrap_in_one_tabular(project, cli):
    write_run("r", ladder([*METHODS, *TWELVE[:5]], DATASETS))
    ((size, _),) = compiled(printed(cli, "--ranks", "--control", METHODS[4]))
    assert size >= 6


def test_more_columns_than_a_page_holds_go_on_under_the_same_number(project, cli):
    write_run("r", ladder([f"m{number}" for number in range(17)], DATASETS))
    latex = printed(cli, "--ranks")
    assert count_stds(latex) == 17 * 3 and latex.count(r"\label") == 1
    first, second = compiled(latex)
    assert min(first[0], second[0]) >= 6.9


@pytest.mark.parametrize(
    ("n_methods", "columns"), [(2, "twocolumn"), (12, "twocolumn"), (12, "onecolumn")]
)
def test_a_long_table_continues_over_pages(project, cli, n_methods, columns):
    datasets = [f"d{number}" for number in range(30)]
    write_run("r", ladder(TWELVE[:n_methods], datasets), metrics=["one_error", "coverage"])
    latex = printed(cli, "--ranks")
    assert latex.count(r"\begin{longtable}") == 1 and count_stds(latex) == 2 * 30 * n_methods
    assert compiled(latex, columns) == []
    widths = re.findall(r"\\LT@entry\s*\{\d+\}\{([\d.]+)pt", Path("article.aux").read_text())
    assert len(widths) == n_methods + 1 and sum(map(float, widths)) <= LONGER_SIDE


def test_a_users_latex_keeps_what_follows_the_name_and_spares_other_names(project, cli):
    write_run("r", ladder(["ours", "ours v2"], ["zoo"]))
    Path("q.csv").write_text("dataset,method,one_error,convention\nzoo,ours,0.9,standard\n")
    Path("n.yaml").write_text("ours: {latex: 'O$_k$'}\none_error: {latex: '$E_1$'}")
    latex = printed(cli, "q.csv", "--names", "n.yaml")
    assert r"Data set & {O$_k$} & ours v2 & {O$_k$} (quoted) \\" in latex
    assert r"\caption{{$E_1$} $\downarrow$" in latex


def test_a_table_without_rows_compiles(project):
    assert len(compiled(as_latex([Table("Nothing", ["Method", "Wins"], [])]))) == 1
