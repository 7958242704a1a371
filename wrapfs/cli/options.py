"""Options that several commands share."""

import csv
import re
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*options: _Decorator) -> _Decorator:
    return lambda command: reduce(lambda done, option: option(done), reversed(options), command)


def _labels(_: click.Context, __: click.Parameter, value: str | None) -> int | list[str] | None:
    if value is None:
        return None
    if re.fullmatch(r"[-+]?\d{1,9}", value):
        return int(value)
    return _names(value)


def _ignored(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [name for value in values for name in _names(value)]


def _levels(_: click.Context, __: click.Parameter, value: str | None) -> list[str] | None:
    return None if value is None else _names(value)


def _missing(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> list[str] | None:
    return list(values) or None


def _names(value: str) -> list[str]:
    names = next(csv.reader([" ".join(value.splitlines())], skipinitialspace=True))
    return [name.strip() for name in names if name.strip()]


def data_source(data: tuple[str, ...]) -> str | tuple[str, ...]:
    """The arguments DATA... as `load_dataset` takes them: only one alone can be a catalog name."""
    return data[0] if len(data) == 1 else data


# How to read DATA. Each is passed on under its name in `load_dataset` and in a config.
data_options = _together(
    click.option(
        "--labels",
        metavar="A,B,C|N",
        callback=_labels,
        help="The label columns, or one that lists the labels; N: the first N; -N: the last N.",
    ),
    click.option("--xml", metavar="FILE", help="Mulan's label file, if not named after the data."),
    click.option("--target", metavar="COLUMN", help="The column of classes."),
    click.option("--tree", metavar="FILE", help="The class tree: node,parent and optionally name."),
    click.option(
        "--ignore", metavar="A,B,C", multiple=True, callback=_ignored, help="Columns to leave out."
    ),
    click.option(
        "--nominal",
        type=click.Choice(["onehot", "codes"]),
        default="onehot",
        show_default=True,
        help="A column per category, or one column of codes.",
    ),
    click.option("--sample", type=click.IntRange(min=2), help="Use a stratified sample of rows."),
    click.option("--label-file", metavar="FILE", help="A second table that holds the labels."),
    click.option(
        "--levels", metavar="A,B,C", callback=_levels, help="The tree's columns, from the top down."
    ),
    click.option("--features", metavar="NAME", help="The features' variable, in .mat or .npz."),
    click.option("--encoding", metavar="NAME", help="If not UTF-8, UTF-16 or Windows-1252."),
    click.option("--header/--no-header", default=None, help="Whether the first row holds names."),
    click.option(
        "--missing",
        metavar="CELL",
        multiple=True,
        callback=_missing,
        help="A cell that means a missing value, instead of NA and the like; repeatable.",
    ),
    click.option("--tag-separator", metavar="MARK", help="Between the labels that a cell lists."),
    click.option("--sheet", metavar="NAME|N", help="A workbook's sheet; the first is 1."),
    click.option("--groups", metavar="COLUMN", help="Rows that share its value stay in one fold."),
)


paths_argument = click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
format_option = click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "markdown", "latex", "csv", "json"]),
    default="text",
    show_default=True,
)
table_options = _together(
    click.option("--ranks", is_flag=True, help="Give each cell its rank, and add the mean ranks."),
    click.option("--transpose", is_flag=True, help="A row per method, and a column per data set."),
    click.option("--digits", type=int, metavar="N", help="After the point.  [default: 3]"),
    click.option(
        "--names",
        metavar="FILE",
        type=click.Path(path_type=Path),
        help="YAML or CSV: the names to show for methods, data sets and metrics.",
    ),
)
analysis_options = _together(
    click.option("--metric", metavar="NAME", multiple=True, help="One metric, or all; repeatable."),
    click.option("--methods", metavar="A,B,C", help="Compare only these methods."),
    click.option("--protocol", metavar="NAME", help="Keep only the scores of this protocol."),
    click.option(
        "--control",
        metavar="NAME",
        multiple=True,
        help="The method to test the others against; once for each protocol.  "
        "[default: wrap, hifsot, forward or hier-fs, by protocol; else the best ranked]",
    ),
    click.option(
        "--alpha",
        type=click.FloatRange(1e-6, 0.5),
        default=0.05,
        show_default=True,
        help="The significance level.",
    ),
    click.option(
        "--convention",
        type=click.Choice(["standard", "paper"]),
        help="Of the multi-label metrics.  [default: standard, unless all scores follow paper]",
    ),
    click.option(
        "--missing",
        type=click.Choice(["drop", "worst"]),
        default="drop",
        show_default=True,
        help="Leave out a data set that lacks a score, or rank the missing score last.",
    ),
    click.option("--higher-is-better", metavar="METRIC", multiple=True, help="For a new metric."),
    click.option("--lower-is-better", metavar="METRIC", multiple=True, help="For a new metric."),
)
