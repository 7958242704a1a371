"""Which way round a file stores its features and what is to be predicted."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wrapfs.arrays import Matrix
from wrapfs.data.formats.matlab.names import DATA_AND_TARGET, FEA_AND_GND, Names
from wrapfs.errors import InputError
from wrapfs.notes import Note

# The axes of the features and of the labels along which the rows lie, the commonest first.
_LABEL_LAYOUTS = ((0, 1), (0, 0), (1, 1), (1, 0))
_CLASS_LAYOUTS = ((0, 0), (1, 0))


class VariablePair(NamedTuple):
    """The features, and the labels or classes."""

    names: Names
    data: Matrix
    target: Matrix


def orient_by_row(
    path: Path, pairs: Sequence[VariablePair], has_classes: bool, transposed: bool | None
) -> tuple[list[VariablePair], list[Note]]:
    """Return the pairs with a row per example, and any notes.

    `transposed` states whether the features have a column per example.
    """
    layouts = list(_CLASS_LAYOUTS if has_classes else _LABEL_LAYOUTS)
    if transposed is not None:
        layouts = [(i, j) for i, j in layouts if i == transposed]
    if has_classes:
        pairs = [pair._replace(target=pair.target.reshape(-1, 1)) for pair in pairs]
    for names, data, target in pairs:
        layouts = [(i, j) for i, j in layouts if data.shape[i] == target.shape[j]]
        if not layouts:
            raise InputError(
                f"{path}: expected {names.target!r} to have a column or a row for each of the "
                f"{data.shape[bool(transposed)]} {'columns' if transposed else 'rows'} of "
                f"{names.features!r}, found shape {target.shape}"
            )
    first = pairs[0]
    is_customary = first.names in DATA_AND_TARGET or (has_classes and first.names == FEA_AND_GND)
    if len(layouts) > 1 and not is_customary:
        if transposed is None:
            raise InputError(
                f"{path}: the shapes of {first.names.features!r}, {first.data.shape}, and of "
                f"{first.names.target!r}, {first.target.shape}, do not show whether the examples "
                "are rows or columns; add transposed: false (--no-transposed) if they are rows in "
                "both, or transposed: true (--transposed) if they are columns"
            )
        layouts = [(i, j) for i, j in layouts if i == j]
    data_axis, target_axis = layouts[0]
    notes = []
    if data_axis == 1 and transposed is None:
        text = "the features are stored with a column per example"
        notes.append(Note("transposed-features", text, first.names.features))
    if data_axis == 1:
        pairs = [pair._replace(data=pair.data.T) for pair in pairs]
    if (data_axis, 1 - target_axis) in layouts:
        text = "the label matrix is square; it is read as having a column per example"
        notes.append(Note("square-labels", text, first.names.target))
    if target_axis == 1:
        pairs = [pair._replace(target=pair.target.T) for pair in pairs]
    return list(pairs), notes
