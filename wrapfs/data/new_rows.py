"""Unlabelled rows, with the features of a training set: matched by name, and encoded alike."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.data import in_memory
from wrapfs.data.columns import TRUTH, Column, encode_features, truths
from wrapfs.data.dataset import Dataset
from wrapfs.data.formats.columns_by_name import ArffColumns, TableColumns
from wrapfs.data.formats.matlab.npz import read_arrays
from wrapfs.data.formats.matlab.variables import read_variables
from wrapfs.data.load import family_of
from wrapfs.data.notes import listed, missing_values, note_listing
from wrapfs.errors import InputError
from wrapfs.notes import Note
from wrapfs.text import unpacked


class NewRows(NamedTuple):
    X: Matrix
    kept: dict[str, list[str | None]]  # the columns under `ignore` and `groups`, such as an ID
    notes: list[Note]


def read_new_rows(path: Path, data: Dataset, options: dict[str, Any]) -> NewRows:
    """Read rows to predict. `options` are those that `data` was loaded with."""
    family = family_of(path, options)
    if family == "libsvm":
        raise InputError(f"{path}: new rows should be a table, or an ARFF, .mat or .npz file")
    if family == "matrices":
        rows = NewRows(_only_matrix(path, data, options.get("features")), {}, [])
    else:
        source = (ArffColumns if family == "arff" else TableColumns)(path, options)
        rows = _by_name(path, source, data)
    X = sparse.csr_matrix(rows.X) if sparse.issparse(data.X) else rows.X
    X = X.toarray() if sparse.issparse(X) and not sparse.issparse(data.X) else X
    return rows._replace(X=X, notes=rows.notes + missing_values(X))


def _by_name(path: Path, source: ArffColumns | TableColumns, data: Dataset) -> NewRows:
    features = [column for column in data.columns if column.role == "feature"]
    if absent := [column.name for column in features if column.name not in source]:
        raise InputError(f"{path}: lacks these features of the training data: {listed(absent)}")
    values = []
    notes = []
    for column in features:
        if column.type == "number":
            values.append(source.numbers(column.name))
            continue
        codes, unseen = _codes(column, source.cells(column.name))
        values.append(codes)
        text = f"values of {column.name!r} that no training row has count as missing"
        notes += note_listing("unseen-category", text, unseen, column.name)
    carried = [column.name for column in data.columns if column.role in ("ignored", "group")]
    kept = {name: source.cells(name) for name in carried if name in source}
    return NewRows(encode_features(np.column_stack(values), features), kept, notes)


def _codes(column: Column, cells: list[str | None]) -> tuple[Array, list[str]]:
    """Return each cell's position among the column's categories, and the values that it lacks.

    No and yes may be spelt another way than in the training data.
    """
    codes = {value.strip(): code for code, value in enumerate(column.values)}
    by_truth = {truth: code for code, truth in enumerate(truths(column.values))}

    def code_of(cell: str) -> float:
        return codes.get(cell.strip(), by_truth.get(TRUTH.get(cell.lower(), -1), np.nan))

    found = {cell: code_of(cell) for cell in set(cells) if cell is not None}
    unseen = sorted(cell for cell, code in found.items() if np.isnan(code))
    return np.array([np.nan if cell is None else found[cell] for cell in cells], float), unseen


def _only_matrix(path: Path, data: Dataset, name: str | None) -> Matrix:
    """Return the file's one matrix of the right width. Its columns are matched by position."""
    is_numpy = unpacked(path).suffix.lower() == ".npz"
    variables = (read_arrays if is_numpy else read_variables)(path, ".*")
    width = data.X.shape[1]
    fitting = [key for key, value in variables.items() if np.shape(value)[1:] == (width,)]
    if name in fitting:
        fitting = [str(name)]
    if len(fitting) != 1:
        raise InputError(
            f"{path}: expected one matrix with a column for each of the {width:,} features, "
            f"found {listed(fitting) or 'none'}"
        )
    try:
        return in_memory.features(variables[fitting[0]], data.feature_names).X
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
