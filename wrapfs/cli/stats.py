"""`wrapfs stats`, `wrapfs compare` and `wrapfs report`, which only read saved results."""

import json
import math
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wrapfs.cli.options import analysis_options, format_option, paths_argument
from wrapfs.cli.output import show, tell
from wrapfs.errors import InputError

if TYPE_CHECKING:
    from wrapfs.report.document import Block
    from wrapfs.results.pool import Pool
    from wrapfs.stats.analysis import Analysis


@click.command()
@paths_argument
@analysis_options
@format_option
def stats(paths: tuple[Path, ...], format_: str, **options: Any) -> None:
    """Rank the methods and test their differences.

    PATH is a folder with runs beneath it, or a CSV file of scores.
    """
    from wrapfs.report import statistics
    from wrapfs.results.files import to_csv
    from wrapfs.results.pool import gather

    analyses = _analyse(gather(paths), **options)
    if format_ == "json":
        show(json.dumps({a.table.metric.name: a.as_dict() for a in analyses}, indent=2))
    elif format_ == "csv":
        show(to_csv(statistics.flat(analyses)).rstrip())
    else:
        brief = format_ == "text" and not options["metric"]
        blocks: list[Block] = []
        for analysis in statistics.leading(analyses) if brief else analyses:
            blocks += statistics.details(analysis, format_ != "text" or len(analysis.datasets) < 5)
        if len(analyses) > 1:
            blocks += [statistics.overview(analyses)]
            blocks += [
                "For the details of another metric, add --metric NAME or --metric all."
            ] * brief
        _print(blocks, format_)


@click.command()
@paths_argument
@format_option
def compare(paths: tuple[Path, ...], format_: str) -> None:
    """Put the scores beneath PATH beside those in the WRAP and HiFSOT papers."""
    from wrapfs.report.comparison import comparison
    from wrapfs.results.files import to_csv
    from wrapfs.results.pool import gather
    from wrapfs.stats import published

    pool = gather(paths)
    for note in pool.notes:
        tell(f"Note: {note}")
    if (cells := published.compare(pool)).empty:
        raise InputError("the papers give no figure for these methods on these data sets")
    table = cells.rename(columns={"mean": "quoted_mean", "std": "quoted_std"})
    if format_ == "json":
        show(table.to_json(orient="records", indent=2))
    elif format_ == "csv":
        show(to_csv(table).rstrip())
    else:
        _print(comparison(cells), format_)


@click.command()
@paths_argument
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="report",
    show_default=True,
    help="The folder to write.",
)
@analysis_options
def report(paths: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Write tables, figures and one HTML page for the results beneath PATH."""
    from wrapfs.report.build import write_report
    from wrapfs.results.pool import gather
    from wrapfs.results.run import prepare_folder

    pool = gather(paths)
    only_studies = pool.scores.empty and any(len(run.scores) for run in pool.runs.values())
    analyses = [] if only_studies else _analyse(pool, **options)
    prepare_folder(out)
    convention = options["convention"] or "standard"
    if removed := write_report(pool, analyses, convention, options["alpha"], out):
        tell(f"Note: removed {removed} files of the earlier report in {out} that this one lacks.")
    tell(f"Wrote {out / 'report.html'}, with its tables and figures beside it.")


def _analyse(
    pool: "Pool",
    metric: tuple[str, ...],
    methods: str | None,
    control: tuple[str, ...],
    alpha: float,
    convention: str | None,
    missing: str,
    higher_is_better: tuple[str, ...],
    lower_is_better: tuple[str, ...],
) -> list["Analysis"]:
    from wrapfs.results.metric_table import controls_for, metric_tables
    from wrapfs.results.score_file import metric_name
    from wrapfs.stats.analysis import analyse

    if math.isnan(alpha):
        raise InputError("expected a number for --alpha, such as 0.05")
    directions = dict.fromkeys(map(metric_name, higher_is_better), True)
    for name in map(metric_name, lower_is_better):
        if directions.setdefault(name, False):
            raise InputError(f"{name!r} cannot be better both when higher and when lower")
    metrics = [name for name in _split(metric) if name != "all"]
    tables = metric_tables(pool, metrics, _split([methods or ""]), convention, directions)
    controls = zip(tables, controls_for(tables, control, pool), strict=True)
    analyses = [analyse(table, chosen, alpha, missing) for table, chosen in controls]
    for note in dict.fromkeys([*pool.notes, *(note for a in analyses for note in a.notes)]):
        tell(f"Note: {note}")
    return analyses


def _split(lists: Iterable[str]) -> list[str]:
    return [name.strip() for listed in lists for name in listed.split(",") if name.strip()]


def _print(blocks: Iterable["Block"], format_: str) -> None:
    from wrapfs.report.latex import as_latex
    from wrapfs.report.plain import as_markdown, as_text

    render = as_latex if format_ == "latex" else as_markdown if format_ == "markdown" else as_text
    show(render(blocks))
