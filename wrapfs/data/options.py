"""The options that say how to read a data set, for configs, the command line and `load_dataset`.

To add one, declare it in `OPTIONS`, and give each reader that uses it a parameter of that name.
The reader of tables gets them all, except those that `load.py` refuses for it.
The command line imports this module as it starts, so it must stay light.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from numbers import Integral
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from wrapfs.errors import InputError, unknown

Nominal = Literal["onehot", "codes"]
UnknownLabels = Literal["absent", "drop"]


def _unchanged(name: str, value: Any) -> Any:
    return value


def _path(name: str, value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"expected {name!r} to be a path, found {value!r}")
    return str(os.fspath(value))


def _column(name: str, value: Any) -> str:
    return str(value).strip()


def texts(name: str, value: Any) -> list[str]:
    is_list = isinstance(value, Iterable) and not isinstance(value, str)
    return list(map(str, value if is_list else [value]))


def _names_or_count(name: str, value: Any) -> list[str] | int:
    if isinstance(value, Iterable) and (names := texts(name, value)):
        return names
    if isinstance(value, Integral) and not isinstance(value, bool) and value != 0:
        return int(value)
    raise InputError(f"expected {name!r} to be names or a count of columns, found {value!r}")


def _row_count(name: str, value: Any, fewest: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or value < fewest:
        raise InputError(
            f"expected {name!r} to be a number of rows, {fewest} or more, found {value!r}"
        )
    return int(value)


def _nominal(name: str, value: Any) -> Any:
    if value not in get_args(Nominal):
        raise InputError(unknown("nominal encoding", value, get_args(Nominal)))
    return value


def _unknown_labels(name: str, value: Any) -> Any:
    if value not in get_args(UnknownLabels):
        raise InputError(f"expected {name!r} to be 'absent' or 'drop', found {value!r}")
    return value


def _mark(name: str, value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise InputError(f"expected {name!r} to be one or more characters, found {value!r}")
    return value


class ValueType(NamedTuple):
    """What an option takes."""

    annotation: Any  # the type of its value in a config
    described: str  # the type in a docstring
    metavar: str | None  # the value in --help
    check: Callable[[str, Any], Any] = _unchanged  # returns the value as readers take it


PATH = ValueType(str, "str or Path", "FILE", _path)
COLUMN = ValueType(str, "str", "COLUMN", _column)
COLUMNS = ValueType(list[str], "sequence of str", "A,B,C", texts)
COLUMNS_OR_COUNT = ValueType(list[str] | int, "sequence of str or int", "A,B,C|N", _names_or_count)
CELLS = ValueType(list[str], "sequence of str", "CELL", texts)
NAME = ValueType(str, "str", "NAME")
NAME_OR_NUMBER = ValueType(str | int, "str or int", "NAME|N")
MARK = ValueType(str, "str", "MARK", _mark)  # Spaces count in it.
ROW_COUNT = ValueType(int, "int", "N", partial(_row_count, fewest=2))
ROW_MINIMUM = ValueType(int, "int", "N", partial(_row_count, fewest=1))
FLAG = ValueType(bool, "bool", None)
NOMINAL = ValueType(Nominal, '{"onehot", "codes"}', None, _nominal)
UNKNOWN_LABELS = ValueType(UnknownLabels, '{"absent", "drop"}', "[absent|drop]", _unknown_labels)


class Option(NamedTuple):
    name: str
    type: ValueType
    help: str
    details: str = ""  # what the docstring of `load_dataset` adds to `help`
    default: Any = None
    excludes: tuple[str, ...] = ()  # the options that cannot be given with it


OPTIONS = (
    Option(
        "labels",
        COLUMNS_OR_COUNT,
        "The label columns, or one that lists the labels; N: the first N; -N: the last N.",
        "In a LIBSVM file, 1 reads the first column as labels even if every row has exactly one.",
        excludes=("target", "xml", "levels"),
    ),
    Option("xml", PATH, "Mulan's label file, if not named after the data.", excludes=("levels",)),
    Option("target", COLUMN, "The column of classes.", excludes=("xml", "levels")),
    Option(
        "tree", PATH, "The classes' tree, or the labels' tree or DAG: a table of node and parent."
    ),
    Option("ignore", COLUMNS, "Columns to leave out.", default=()),
    Option(
        "keep",
        COLUMNS,
        "Columns that stay features, whatever they look like.",
        "Otherwise an ID is left out, and a run stops at a column that may give the answer away.",
        default=(),
    ),
    Option(
        "text",
        COLUMNS,
        "Columns of free text, whose words are features.",
        "They are not in `X`: a run fits their tf-idf to the training rows of each fold.",
        default=(),
    ),
    Option("categories", COLUMNS, "Columns whose numbers are codes.", default=()),
    Option("min_label_rows", ROW_MINIMUM, "Leave out the labels that fewer rows have."),
    Option(
        "label_sets",
        FLAG,
        "Read one class per row as label sets: the class and its ancestors.",
        "A run does so by itself if all its methods are for label sets.",
    ),
    Option(
        "also_score",
        COLUMNS,
        "Labels that are scored although every row has them.",
        "Under a hierarchy, other such labels are not.",
        default=(),
    ),
    Option(
        "nominal",
        NOMINAL,
        "A column per category, or one column of codes.",
        "A feature with two categories is always one column. A code is the position in an ARFF "
        "file's declaration, or among a table's sorted values.",
        default="onehot",
    ),
    Option("sample", ROW_COUNT, "Use a stratified sample of rows.", "It is the same every time."),
    Option(
        "label_file",
        PATH,
        "A second table that holds the labels.",
        "It has a row for each row of the data, and an ID that both tables have pairs them. "
        "`labels`, `target` or `levels` may choose among its columns.",
    ),
    Option(
        "levels",
        COLUMNS,
        "The columns that hold the levels of the class tree, from the top down.",
        excludes=("tree",),
    ),
    Option(
        "features",
        NAME,
        "The variable of a .mat or .npz file that holds the features.",
        "`labels` or `target` then names the variable to predict.",
    ),
    Option("encoding", NAME, "The text's encoding, such as cp1252, if not UTF-8 or UTF-16."),
    Option(
        "header",
        FLAG,
        "Whether the first row holds names.",
        "By default it does, and a row that looks like data is refused.",
    ),
    Option(
        "transposed",
        FLAG,
        "Whether the table has a row for each feature or label.",
        "Its first column then holds their names. A `label_file` is read as it stands.",
    ),
    Option("missing", CELLS, "The cells that mean a missing value, instead of NA and the like."),
    Option(
        "tag_separator",
        MARK,
        "The separator between the labels that a cell lists.",
        excludes=("target", "levels"),
    ),
    Option(
        "unknown_labels",
        UNKNOWN_LABELS,
        "Whether a blank or ? among a table's labels counts as 0, or its row is left out.",
        "By default it is refused.",
        excludes=("target", "levels"),
    ),
    Option(
        "path_separator",
        MARK,
        "The separator between the levels of a table's classes, if not /, or of its labels.",
        excludes=("levels", "tree"),
    ),
    Option("sheet", NAME_OR_NUMBER, "A workbook's sheet; the first is 1."),
    Option(
        "groups",
        COLUMN,
        "Rows that share this column's value stay in one fold.",
        "It names each row's patient, recording or the like, and is no feature.",
    ),
    Option(
        "case_sensitive",
        FLAG,
        "Whether case and spaces tell groups, tags, classes and categories apart.",
        "By default they do not, and each value is shown in its most frequent spelling.",
    ),
)


def checked_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """Return the options that are set, with their values as readers take them."""
    options = {}
    for option in OPTIONS:
        value = given.get(option.name, option.default)
        if value is None:
            continue
        value = option.type.check(option.name, value)
        if option.type is COLUMNS and not value:
            continue
        options[option.name] = Path(value) if option.type is PATH else value
    for option in OPTIONS:
        for other in option.excludes:
            if option.name in options and other in options:
                raise InputError(f"expected either {option.name!r} or {other!r}, found both")
    return options
