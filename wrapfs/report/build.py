"""Assemble the report, and write it in every format."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from wrapfs.metrics import MULTILABEL
from wrapfs.report import cd_diagram, curves, statistics
from wrapfs.report.canvas import file_name, picture, styled
from wrapfs.report.comparison import comparison
from wrapfs.report.document import Block, Heading, Picture, Table
from wrapfs.report.latex import as_latex
from wrapfs.report.page import as_html
from wrapfs.report.plain import as_csv, as_markdown
from wrapfs.report.studies import studies
from wrapfs.report.summary import budget_table, fit_notes
from wrapfs.results.files import write_atomically
from wrapfs.results.pool import Pool
from wrapfs.results.run import LOCAL
from wrapfs.stats import published
from wrapfs.stats.analysis import Analysis


def write_report(
    pool: Pool, analyses: Sequence[Analysis], convention: str, alpha: float, out: Path
) -> int:
    """Returns how many files of an earlier report were removed, as this one lacks them."""
    tables = {file_name(a.table.metric.name): statistics.score_table(a) for a in analyses}
    with styled():
        blocks = list(_blocks(pool, analyses, convention, alpha, tables))
    files: dict[str, str | bytes] = {
        "report.html": as_html(blocks) + "\n",
        "report.md": f"# wrapfs report\n\n{as_markdown(blocks)}\n",
        "report.tex": as_latex(blocks, standalone=True) + "\n",
    }
    for name, table in tables.items():
        files[f"tables/{name}.md"] = as_markdown([table]) + "\n"
        files[f"tables/{name}.tex"] = as_latex([table], label=name) + "\n"
        files[f"tables/{name}.csv"] = as_csv(table)
    for block in blocks:
        if isinstance(block, Picture):
            files |= {
                f"figures/{block.name}.png": block.png,
                f"figures/{block.name}.pdf": block.pdf,
            }
    listing = out / LOCAL / "report-files"
    earlier = listing.read_text().split() if listing.is_file() else []
    found = {f.relative_to(out).as_posix() for f in (*out.glob("tables/*"), *out.glob("figures/*"))}
    for name in (stale := found.intersection(earlier) - files.keys()):
        (out / name).unlink()
    write_atomically(listing, "\n".join(files))
    for name, content in files.items():
        (out / name).parent.mkdir(exist_ok=True)
        write_atomically(out / name, content)
    return len(stale)


def _blocks(
    pool: Pool,
    analyses: Sequence[Analysis],
    convention: str,
    alpha: float,
    tables: dict[str, Table],
) -> Iterator[Block]:
    """The report's content. Tables that deserve files of their own are added to `tables`."""
    if analyses:
        yield Heading("Overview")
        yield statistics.overview(analyses)
    multilabel = [a for a in analyses if a.table.metric.task == MULTILABEL]
    if len(multilabel) > 1 and len({name for a in multilabel for name in a.table.means}) == 1:
        tables["all-metrics"] = statistics.all_metrics(multilabel)
        yield tables["all-metrics"]
    notes = [*pool.notes, *(note for analysis in analyses for note in analysis.notes)]
    notes += [note for run in pool.runs.values() for note in fit_notes(run)]
    yield from (f"Note: {note}" for note in dict.fromkeys(notes))
    for analysis in analyses:
        yield from statistics.details(analysis)
        yield from _diagrams(analysis)
        yield from _budgets(analysis, tables)
    names = [folder.resolve().name for folder in pool.runs]
    for number, (name, (folder, run)) in enumerate(zip(names, pool.runs.items(), strict=True), 1):
        label = name if names.count(name) == 1 else f"{name}-{number}"
        yield from studies(folder, run, label, convention, alpha)
    if len(cells := published.compare(pool)):
        yield from comparison(cells)


def _diagrams(analysis: Analysis) -> Iterator[Picture]:
    if not analysis.friedman:
        return
    ranks, name = analysis.ranks, analysis.table.metric.name
    yield picture(
        cd_diagram.all_pairs(ranks, analysis.nemenyi_groups, analysis.nemenyi_cd),
        file_name("cd", name),
        f"Mean ranks. Nemenyi's test at {analysis.alpha:g} does not separate methods on one bar.",
    )
    yield picture(
        cd_diagram.against_control(ranks, analysis.control, analysis.dunn_cd),
        file_name("cd-control", name),
        f"Methods outside the bar differ from {analysis.control}, by the Bonferroni-Dunn test.",
    )


def _budgets(analysis: Analysis, tables: dict[str, Table]) -> Iterator[Block]:
    metric, references = analysis.table.metric, analysis.table.references
    for dataset, rows in analysis.table.per_budget.dropna(subset="n_features").groupby(
        "dataset", sort=False
    ):
        name = file_name("budgets", metric.name, dataset)
        title = f"{dataset}: {metric.heading} by number of features"
        tables[name] = budget_table(rows, list(rows["method"].unique()), references, metric, title)
        yield tables[name]
        if metric.name == "accuracy":
            yield picture(curves.budget_curves(rows, references, metric), name, title)
