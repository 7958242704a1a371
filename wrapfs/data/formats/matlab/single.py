"""Files of a single matrix: features, labels, or both side by side."""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np

from wrapfs.arrays import Matrix
from wrapfs.data.columns import dense_column
from wrapfs.data.formats.columns import positions_by_count
from wrapfs.data.formats.matlab.layout import VariablePair
from wrapfs.data.formats.matlab.names import Names
from wrapfs.data.formats.matlab.variables import read_variables
from wrapfs.data.notes import listed
from wrapfs.errors import InputError, unknown

COLUMN = re.compile(r"column ([1-9]\d{0,8})")  # as a table with no header names its columns


def read_single(path: Path, given: str | None, option: str) -> tuple[str, Any]:
    """Return the name and value of the `given` variable, or else of the file's only matrix."""
    variables = read_variables(path, re.escape(given) if given else ".*")
    if given:
        if given not in variables:
            raise InputError(f"{path}: {unknown('variable', given, variables, 'the file has')}")
        return given, variables[given]
    names = [name for name, value in variables.items() if math.prod(np.shape(value)) > 1]
    if len(names) != 1:
        advice = f"; name one variable with the option {option}" if names else " of real numbers"
        raise InputError(f"{path}: expected one matrix, found {listed(names) or 'none'}{advice}")
    return names[0], variables[names[0]]


def split_columns(
    path: Path, name: str, table: Matrix, labels: int | None, target: str | None
) -> VariablePair:
    """Separate the features from a count of labels at one end, or from a column of classes."""
    width = table.shape[1]
    column = COLUMN.fullmatch(target or "")
    if labels:
        outputs = positions_by_count(path, labels, width, "'labels'")
    elif column and int(column[1]) <= width:
        outputs = [int(column[1]) - 1]
    else:
        raise InputError(
            f"{path}: expected features and labels, found {name!r} alone, with {width} columns; "
            f"{_advice(table)}, or name a file of labels with the option 'label_file'"
        )
    features = np.delete(np.arange(width), outputs)
    return VariablePair(Names(name, name), table[:, features], table[:, outputs])


def _advice(table: Matrix) -> str:
    """Return the option that suits the columns of 0 and 1 at the matrix's ends."""
    width = table.shape[1]
    limit = min(width, 1000)
    for sign, columns in ((-1, range(width)[::-1]), (1, range(width))):
        binary = (
            np.isin(dense_column(table, index), (-1, 0, 1)).all() for index in columns[:limit]
        )
        if count := next((count for count, is_binary in enumerate(binary) if not is_binary), 0):
            end = "last" if sign < 0 else "first"
            value = sign * count
            return f"if the {end} {count} are the labels, add labels: {value} (--labels {value})"
    return (
        f'if the last holds classes, add target: column {width} (--target "column {width}"); '
        "if the last n are labels, add labels: -n"
    )
