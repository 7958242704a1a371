"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click

_DATA_OPTIONS = (
    click.option("--target", metavar="COLUMN", help="The class column of a table."),
    click.option("--tree", metavar="FILE", help="The class tree: node,parent and optionally name."),
    click.option(
        "--ignore", metavar="COLUMN", multiple=True, help="Leave out a column; repeatable."
    ),
    click.option("--sample", type=click.IntRange(min=1), help="Use a stratified sample of rows."),
)


def data_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """How to read DATA. Each is passed on under its name in `load_dataset` and in a config."""
    for option in reversed(_DATA_OPTIONS):
        command = option(command)
    return command
