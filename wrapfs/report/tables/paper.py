"""The table of a paper: data sets by methods, in a block for each metric."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral

import pandas as pd

from wrapfs.errors import InputError
from wrapfs.report.document import Cell, Table, heading_row, score_cell, score_cells, spread
from wrapfs.stats.analysis import Analysis
from wrapfs.stats.pooled import by_protocol, leading
from wrapfs.stats.ranks import rank_scores

MAX_DIGITS = 8  # scores.csv holds no more
_MARKS = {"worse": " •", "better": " ◦"}
_OUTCOMES = {1: "worse", 0: "tie", -1: "better"}  # a rival, when the control wins, ties and loses


@dataclass(frozen=True)
class Style:
    """The options that shape a table."""

    ranks: bool = False
    transpose: bool = False
    digits: int | None = None
    std: bool = True

    def __post_init__(self) -> None:
        is_count = isinstance(self.digits, Integral) and 0 <= int(self.digits) <= MAX_DIGITS
        if not (self.digits is None or is_count):
            raise InputError(f"expected 'digits' from 0 to {MAX_DIGITS}, not {self.digits!r}")


DEFAULT_STYLE = Style()


@dataclass(frozen=True)
class _Line:
    """All methods on one data set by one metric."""

    label: str
    scores: pd.DataFrame  # rows of `_numbers`, by method
    analysis: Analysis


def paper_numbers(analyses: Sequence[Analysis]) -> pd.DataFrame:
    """Return a row for each score in the tables."""
    parts = [_numbers(a, _deciding(own)) for own in by_protocol(analyses) for a in own]
    return pd.concat(parts).dropna(subset=["mean", "rank"], how="all")


def paper_tables(
    analyses: Sequence[Analysis], style: Style, mean_rank: bool = False
) -> Iterator[Table]:
    """Yield a table per protocol. `mean_rank` adds that row even if the cells show no ranks."""
    for own in by_protocol(analyses):
        yield _table(own, style, mean_rank or style.ranks)


def _deciding(analyses: Sequence[Analysis]) -> Analysis:
    """Return the analysis whose control serves the whole table, as each metric may have another."""
    return min((*leading(analyses), *analyses), key=lambda a: (not a.control, a.stands_in))


def _numbers(analysis: Analysis, deciding: Analysis) -> pd.DataFrame:
    table = analysis.table
    higher_is_better = table.metric.higher_is_better
    versus = {}
    for test in analysis.tests_against(deciding.control):
        outcome = test.outcome(deciding.paired_alpha, deciding.paired_test)
        versus[test.dataset, test.method] = _OUTCOMES[outcome]
    parts = []
    for dataset, means in table.means.items():
        ranks = rank_scores(means[table.rivals], higher_is_better).reindex(means.index)
        columns = {
            "dataset": dataset,
            "method": means.index,
            "metric": table.key,
            "mean": means,
            "std": table.stds[dataset],
            "rank": ranks if dataset in analysis.datasets else float("nan"),
            "versus_control": [versus.get((dataset, method), "") for method in means.index],
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts)


def _table(analyses: Sequence[Analysis], style: Style, mean_rank: bool) -> Table:
    deciding = _deciding(analyses)
    methods = list(dict.fromkeys(name for a in analyses for name in a.table.means.index))
    datasets = list(dict.fromkeys(name for a in analyses for name in a.table.means))
    by_metric = len(datasets) == 1 and len(analyses) > 1  # rather than blocks of one row
    blocks: dict[str, list[_Line]] = {}
    for analysis in analyses:
        heading = analysis.table.heading
        numbers = _numbers(analysis, deciding)
        if not style.std:
            numbers["std"] = float("nan")
        for dataset, rows in numbers.groupby("dataset", sort=False):
            subject, label = (dataset, heading) if by_metric else (heading, dataset)
            blocks.setdefault(subject, []).append(_Line(label, rows.reindex(methods), analysis))
    lines = [line for block in blocks.values() for line in block]
    scores = pd.concat(line.scores for line in lines)
    has_tests = scores["versus_control"].isin(_OUTCOMES.values()).any()
    corner = "Metric" if by_metric else "Data set"
    labels = list(dict.fromkeys(line.label for line in lines))
    grids = {
        subject: _grid(block, labels, methods, style, has_tests, mean_rank)
        for subject, block in blocks.items()
    }
    header = [corner, *methods]
    if style.transpose:
        header = ["Method", *(row[0].text for row in next(iter(grids.values())))]
    body = []
    for subject, grid in grids.items():
        if len(grids) > 1:
            body.append(heading_row(subject, len(header)))
        if style.transpose:
            columns = zip(methods, *(row[1:] for row in grid), strict=True)
            body += [[Cell(method), *cells] for method, *cells in columns]
        else:
            body += grid
    subject = next(iter(grids)) if len(grids) == 1 else "Results"
    legend = _legend(scores, deciding, has_tests, style)
    return Table(_title(subject, analyses, scores), header, body, legend)


def _grid(
    lines: list[_Line],
    labels: list[str],
    methods: list[str],
    style: Style,
    has_tests: bool,
    mean_rank: bool,
) -> list[list[Cell]]:
    """Return the rows of one block, with a column for each method."""
    rows = [[Cell(line.label), *_cells(line, style)] for line in lines]
    if style.transpose:  # all blocks share their columns
        by_label = {row[0].text: row for row in rows}
        gaps = [Cell("-")] * len(methods)
        rows = [by_label.get(label, [Cell(label), *gaps]) for label in labels]
    counted = [line for line in lines if line.label not in line.analysis.levels]
    by_method = pd.concat(line.scores for line in counted).groupby(level=0)
    if has_tests:
        records = (_record(by_method.get_group(method)["versus_control"]) for method in methods)
        rows.append([Cell("Win/tie/loss", starts_totals=True), *records])
    if mean_rank:
        ranks = by_method["rank"].mean()[methods]
        best = ranks.min() if ranks.count() > 1 else None
        cells = (Cell(spread(rank), rank == best) for rank in ranks)
        rows.append([Cell("Mean rank", starts_totals=not has_tests), *cells])
    return rows


def _cells(line: _Line, style: Style) -> Iterator[Cell]:
    table = line.analysis.table
    scores = line.scores
    higher_is_better = table.metric.higher_is_better
    cells = score_cells(
        scores["mean"], scores["std"], higher_is_better, table.references, style.digits
    )
    for cell, rank, versus in zip(cells, scores["rank"], scores["versus_control"], strict=True):
        ranked = f"{rank:g}" if style.ranks and pd.notna(rank) else ""
        yield score_cell(cell.text, cell.best, ranked, _MARKS.get(versus, ""))


def _record(versus: pd.Series) -> Cell:
    counts = [int((versus == side).sum()) for side in _OUTCOMES.values()]
    return Cell("/".join(map(str, counts)) if any(counts) else "-")


def _title(subject: str, analyses: Sequence[Analysis], scores: pd.DataFrame) -> str:
    tables = [analysis.table for analysis in analyses]
    protocol = tables[0].protocol
    for convention in protocol.conventions:
        if any(table.convention == convention for table in tables):
            subject = protocol.qualified(subject, convention)
    if any(analysis.has_budgets for analysis in analyses):
        subject += ", averaged over feature budgets"
    return f"{subject}: {'mean ± std' if scores['std'].notna().any() else 'means'}"


def _legend(scores: pd.DataFrame, deciding: Analysis, has_tests: bool, style: Style) -> str:
    sentences = []
    if has_tests:
        control = deciding.control
        sentences.append(
            f"•/◦: {control} is significantly better/worse than that method "
            f"({deciding.paired_name}). Win/tie/loss counts these tests for {control}."
        )
    if deciding.points:
        sentences.append("The points of a sweep are not ranked or tested.")
    if deciding.averaged:
        sentences.append("In ranks and totals, a data set counts once, by the mean of its levels.")
    if style.ranks:
        sentences.append("Ranks are in parentheses.")
    if scores["mean"].hasnans:
        sentences.append("A dash stands for no score.")
    return " ".join(sentences)
