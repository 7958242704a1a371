"""What a report puts in tables/: each table as Markdown, LaTeX and CSV."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from wrapfs.data.target import LABEL_SETS
from wrapfs.protocols.descriptions import DESCRIPTIONS
from wrapfs.report.document import Table
from wrapfs.report.figures.canvas import file_name
from wrapfs.report.names import Names
from wrapfs.report.renderers.latex import as_latex
from wrapfs.report.renderers.plain import as_csv, as_markdown
from wrapfs.report.tables import side, statistics
from wrapfs.report.tables.paper import Style, paper_numbers, paper_tables
from wrapfs.report.tables.summary import budget_tables
from wrapfs.results.files import to_csv
from wrapfs.results.pool import Pool
from wrapfs.stats.analysis import Analysis


class Entry(NamedTuple):
    name: str
    tables: list[Table]
    csv: str

    def files(self, typeset: Mapping[str, str]) -> dict[str, str]:
        path = f"tables/{self.name}"
        return {
            f"{path}.md": as_markdown(self.tables) + "\n",
            f"{path}.tex": as_latex(self.tables, label=self.name, typeset=typeset) + "\n",
            f"{path}.csv": self.csv,
        }


def table_files(
    pool: Pool, bare: Sequence[Analysis], shown: Sequence[Analysis], names: Names, style: Style
) -> dict[str, str]:
    """By their paths in the report. `shown` are the `bare` analyses under their display names."""
    if not bare:
        return {}
    typeset = names.typeset(analysis.table.metric for analysis in bare)
    entries = [*_of_numbers(pool, bare, shown, names, style), *_as_printed(bare, shown, style)]
    return {path: text for entry in entries for path, text in entry.files(typeset).items()}


def _as_printed(
    bare: Sequence[Analysis], shown: Sequence[Analysis], style: Style
) -> Iterator[Entry]:
    """Those whose CSV holds mean ± std as text, in one form whatever the options."""
    for analysis, twin in zip(bare, shown, strict=True):
        stem = analysis.table.protocol.key(analysis.table.metric.name, "-")
        tables = list(paper_tables([twin], style, mean_rank=True))
        yield Entry(file_name(stem), tables, as_csv(statistics.score_table(analysis)))
        budgets = budget_tables(analysis.table).items()
        twins = budget_tables(twin.table, style.digits).values()
        for (dataset, table), twin_table in zip(budgets, twins, strict=True):
            yield Entry(file_name("budgets", stem, dataset), [twin_table], as_csv(table))
    for protocol in DESCRIPTIONS:
        own = [analysis for analysis in bare if analysis.table.protocol is protocol]
        datasets = {name for analysis in own for name in analysis.table.means}
        if len(own) > 1 and len(datasets) == 1 and protocol.data_kind == LABEL_SETS:
            own_shown = [analysis for analysis in shown if analysis.table.protocol is protocol]
            table = statistics.all_metrics(own_shown, style.digits)
            csv = as_csv(statistics.all_metrics(own))
            yield Entry(protocol.key("all-metrics", "-"), [table], csv)


def _of_numbers(
    pool: Pool, bare: Sequence[Analysis], shown: Sequence[Analysis], names: Names, style: Style
) -> Iterator[Entry]:
    """Those whose CSV holds numbers. A hyphen keeps their names apart from those of metrics."""
    yield Entry("all-scores", list(paper_tables(shown, style)), to_csv(paper_numbers(bare)))
    friedman = side.friedman_numbers(bare)
    if len(friedman):
        yield Entry("friedman-test", [statistics.friedman_table(shown)], to_csv(friedman))
    for test in ("holm", "wilcoxon"):
        steps = side.rival_numbers(bare, test)
        if len(steps):
            tables = list(side.rival_tables(shown, test))
            yield Entry(f"{test}-test", tables, to_csv(steps))
    if pool.scores["quoted"].all():
        return
    datasets = side.dataset_numbers(pool, bare)
    if len(datasets):
        yield Entry("data-sets", [side.dataset_table(datasets, names)], to_csv(datasets))
    times = side.time_numbers(pool, bare, names)
    if len(times):
        tables = list(side.time_tables(times, names, style))
        yield Entry("running-times", tables, to_csv(times))
    labels = side.label_numbers(pool, bare)
    if len(labels):
        tables = list(side.label_tables(labels, names, style))
        yield Entry("per-label", tables, to_csv(labels))
