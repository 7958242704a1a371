"""Assemble the report, and write it in every format."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from wrapfs.data.target import LABEL_SETS
from wrapfs.protocols.descriptions import DESCRIPTIONS
from wrapfs.report.answer import answers
from wrapfs.report.document import Block, Heading, Picture
from wrapfs.report.figures import cd_diagram, curves
from wrapfs.report.figures.canvas import file_name, picture, styled
from wrapfs.report.figures.sweeps import sweep_points, without_points
from wrapfs.report.names import Names
from wrapfs.report.notes import failures, report_notes
from wrapfs.report.renderers.html import as_html
from wrapfs.report.renderers.latex import as_latex
from wrapfs.report.renderers.plain import as_markdown
from wrapfs.report.studies import Studies
from wrapfs.report.table_files import Entry, table_files
from wrapfs.report.tables import statistics
from wrapfs.report.tables.comparison import comparison
from wrapfs.report.tables.paper import Style, paper_tables
from wrapfs.report.tables.summary import budget_tables, is_shown_by_budget
from wrapfs.results.files import write_atomically
from wrapfs.results.pool import Pool, pool_of
from wrapfs.results.run import LOCAL
from wrapfs.results.save import prepare_folder
from wrapfs.stats import published
from wrapfs.stats.analysis import Analysis
from wrapfs.stats.pooled import Choices, all_notes, analyse_pool


def write_report(
    pool: Pool, choices: Choices, out: Path, style: Style, names_file: Path | None
) -> list[str]:
    """Returns notes: on the analyses, and on what became of an earlier report."""
    pool = pool.holding(choices.metrics)
    names = Names.read(pool, names_file)
    unused_names = names.check(_all_scores(pool) if pool.scores.empty and pool.runs else pool)
    only_studies = pool.scores.empty and any(len(run.scores) for run in pool.runs.values())
    analyses = [] if only_studies else analyse_pool(pool, choices)
    if only_studies and choices.metrics:
        choices.tables(_all_scores(pool))  # refuses a metric that no run has
    points = sweep_points(pool, choices)
    analyses = [without_points(analysis, points, choices) for analysis in analyses]
    prepare_folder(out)
    notes = [*all_notes(pool, analyses), *unused_names]
    removed = _write_files(_render(pool, analyses, choices, names, style), out)
    if removed:
        notes.append(f"removed {removed} files of the earlier report in {out} that this one lacks.")
    return notes


def _all_scores(pool: Pool) -> Pool:
    """With those of the analysis runs, which may repeat one another."""
    pools = [pool_of({folder: run}) for folder, run in pool.runs.items()]
    return replace(pool, scores=pd.concat([each.scores for each in pools], ignore_index=True))


def _stem(analysis: Analysis) -> str:
    return analysis.table.protocol.key(analysis.table.metric.name, "-")


def _render(
    pool: Pool, analyses: Sequence[Analysis], choices: Choices, names: Names, style: Style
) -> dict[str, str | bytes]:
    shown = [names.analysis(analysis) for analysis in analyses]
    typeset = names.typeset(analysis.table.metric for analysis in analyses)
    tables: list[Entry] = []
    with styled():
        blocks = list(_blocks(pool, analyses, shown, choices, tables, names, style))
    files: dict[str, str | bytes] = {
        "report.html": as_html(blocks) + "\n",
        "report.md": f"# wrapfs report\n\n{as_markdown(blocks)}\n",
        "report.tex": as_latex(blocks, standalone=True, typeset=typeset) + "\n",
        **table_files(pool, analyses, shown, names, style),
    }
    for entry in tables:
        files |= entry.files(typeset)
    for block in blocks:
        if isinstance(block, Picture):
            files |= {
                f"figures/{block.name}.png": block.png,
                f"figures/{block.name}.pdf": block.pdf,
            }
    return files


def _write_files(files: dict[str, str | bytes], out: Path) -> int:
    """Returns how many files of an earlier report were removed, as this one lacks them."""
    listing = out / LOCAL / "report-files"
    earlier = listing.read_text().split() if listing.is_file() else []
    found = {f.relative_to(out).as_posix() for f in (*out.glob("tables/*"), *out.glob("figures/*"))}
    stale = found.intersection(earlier) - files.keys()
    for name in stale:
        (out / name).unlink()
    write_atomically(listing, "\n".join(files))
    for name, content in files.items():
        (out / name).parent.mkdir(exist_ok=True)
        write_atomically(out / name, content)
    return len(stale)


def _blocks(
    pool: Pool,
    analyses: Sequence[Analysis],
    shown: Sequence[Analysis],
    choices: Choices,
    tables: list[Entry],
    names: Names,
    style: Style,
) -> Iterator[Block]:
    """The report's content. The studies' tables that deserve files are added to `tables`."""
    points = set(map(names.method, sweep_points(pool, choices)))
    yield from failures(pool, names)
    yield from answers(shown, points)
    if contests := [analysis for analysis in shown if points.isdisjoint(analysis.ranks)]:
        yield Heading("Overview")
        yield statistics.overview(contests)
    for protocol in DESCRIPTIONS:
        own = [analysis for analysis in shown if analysis.table.protocol is protocol]
        datasets = {name for analysis in own for name in analysis.table.means}
        if len(own) > 1 and len(datasets) == 1 and protocol.data_kind == LABEL_SETS:
            yield statistics.all_metrics(own, style.digits)
    for bare, analysis in zip(analyses, shown, strict=True):
        if points.isdisjoint(analysis.ranks):
            (scores,) = paper_tables([analysis], style, mean_rank=True)
            yield from statistics.details(analysis, scores=scores)
            yield from _diagrams(analysis)
        else:
            yield Heading(statistics.title_of(analysis))
            yield statistics.score_table(analysis, digits=style.digits)
        yield from _budgets(bare, names, style, drawn=bool(choices.metrics))
    folders = [folder.resolve().name for folder in pool.runs]
    for number, (name, run) in enumerate(zip(folders, pool.runs.values(), strict=True), 1):
        label = name if folders.count(name) == 1 else f"{name}-{number}"
        yield from Studies(run, label, choices, names, style.digits).blocks(tables)
    cells = published.compare(pool)
    if len(cells):
        yield from comparison(names.rows(cells))
    if notes := report_notes(pool, analyses):
        yield Heading("Notes")
        yield from notes


def _diagrams(analysis: Analysis) -> Iterator[Picture]:
    if not analysis.friedman:
        return
    ranks = analysis.ranks
    name = _stem(analysis)
    caveat = ""
    if len(ranks) == 2:
        caveat = " For two methods, go by Wilcoxon's test."
    elif analysis.friedman.p >= analysis.alpha:
        caveat = " Friedman's test finds no difference, so none is claimed."
    bars = f"Nemenyi's test at {analysis.alpha:g} does not separate methods on one bar."
    outside = f"Methods outside the bar differ from {analysis.control}"
    yield picture(
        cd_diagram.all_pairs(ranks, analysis.nemenyi_groups, analysis.nemenyi_cd),
        file_name("cd", name),
        f"Mean ranks. {bars}{caveat}",
    )
    yield picture(
        cd_diagram.against_control(ranks, analysis.control, analysis.dunn_cd),
        file_name("cd-control", name),
        f"{outside}, by the Bonferroni-Dunn test.{caveat}",
    )


def _budgets(analysis: Analysis, names: Names, style: Style, drawn: bool) -> Iterator[Block]:
    """The headline metric has curves even if the others are not `drawn`."""
    table = analysis.table
    if not (drawn or is_shown_by_budget(table.protocol, table.metric)):
        return
    tables = budget_tables(names.table(table), style.digits)
    budgeted = table.per_budget.dropna(subset="n_features")
    for dataset, rows in budgeted.groupby("dataset", sort=False):
        name = file_name("budgets", _stem(analysis), dataset)
        yield tables[names.dataset(dataset)]
        if drawn or table.metric.name == table.protocol.headline:
            metric = names.metric(table.metric)
            references = [names.method(method) for method in table.references]
            figure = curves.budget_curves(names.rows(rows), references, metric)
            caption = f"{names.dataset(dataset)}: {metric.heading} by number of features"
            yield picture(figure, name, caption)
