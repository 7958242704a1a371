"""From the columns of a table to a feature matrix and a 0/1 label matrix."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.data.arff_header import Attribute
from wrapfs.data.arff_rows import Table
from wrapfs.errors import InputError

Nominal: TypeAlias = Literal["onehot", "codes"]

_NO = ("0", "0.0", "-1", "no", "n", "false", "f")
_YES = ("1", "1.0", "+1", "yes", "y", "true", "t")
TRUTH = dict.fromkeys(_NO, 0) | dict.fromkeys(_YES, 1)


def truths(attribute: Attribute) -> tuple[int, ...]:
    """What each declared value means, 0 or 1; empty unless this is a no/yes nominal."""
    meanings = tuple(TRUTH.get(value.strip().lower(), -1) for value in attribute.values)
    return meanings if meanings in ((0, 1), (1, 0), (0,), (1,)) else ()


def column(values: Matrix, index: int) -> Array:
    """One column, dense."""
    return values[:, [index]].toarray()[:, 0] if sparse.issparse(values) else values[:, index]


def encode_labels(table: Table, columns: list[int]) -> Array:
    """The labels as int8. Anything but a known 0 or 1 is an error."""
    attributes = [table.attributes[index] for index in columns]
    for attribute in attributes:
        if attribute.kind != "numeric" and not truths(attribute):
            raise InputError(
                f"{table.path}: not multi-label data: expected the label {attribute.name!r} to be "
                f"{{0,1}}, {{no,yes}} or {{false,true}}, found {attribute.declared}"
            )
    entries = sparse.coo_matrix(table.values[:, columns])
    if (bad := np.flatnonzero((entries.data != 0) & (entries.data != 1))).size:
        value, name = entries.data[bad[0]], attributes[entries.col[bad[0]]].name
        where = f"{table.path}, line {table.lines[entries.row[bad[0]]]}"
        if np.isnan(value):
            raise InputError(f"{where}: the label {name!r} is missing; every label must be known")
        raise InputError(
            f"{where}: not multi-label data: expected 0 or 1 for the label {name!r}, "
            f"found {value:g}"
        )
    y = entries.astype(np.int8).toarray(order="C")
    y ^= np.array([truths(attribute)[:1] == (1,) for attribute in attributes], dtype=np.int8)
    return y


def encode_features(
    values: Matrix, attributes: Sequence[Attribute], columns: Iterable[int], nominal: Nominal
) -> tuple[Matrix, tuple[str, ...]]:
    """The features and their names, in the file's order. Sparse stays sparse."""
    is_sparse = sparse.issparse(values)
    if is_sparse:
        values = values.tocsc()
    # Recoded columns are appended to the table's, and one selection puts them all in order.
    blocks, width = [values], values.shape[1]
    picked: list[int] = []
    names: list[str] = []
    for index in columns:
        attribute = attributes[index]
        if nominal == "onehot" and len(attribute.values) > 2:
            block = _one_hot(column(values, index), len(attribute.values))
            names += [f"{attribute.name}={value}" for value in attribute.values]
        elif truths(attribute)[:1] == (1,):
            block = sparse.csc_matrix(1 - column(values, index)[:, None])
            names.append(attribute.name)
        else:
            picked.append(index)
            names.append(attribute.name)
            continue
        blocks.append(block if is_sparse else block.toarray())
        picked += range(width, width + block.shape[1])
        width += block.shape[1]
    if is_sparse:
        return sparse.hstack(blocks, format="csc")[:, picked].tocsr(), tuple(names)
    return (np.hstack(blocks) if len(blocks) > 1 else values).take(picked, axis=1), tuple(names)


def stack(blocks: Sequence[Matrix]) -> Matrix:
    """The rows of all blocks: canonical CSR if any is sparse, else a C-ordered array."""
    if not any(map(sparse.issparse, blocks)):
        return np.ascontiguousarray(blocks[0] if len(blocks) == 1 else np.vstack(blocks))
    X = sparse.vstack([sparse.csr_matrix(block) for block in blocks], format="csr")
    X.sum_duplicates()
    X.eliminate_zeros()
    return X


def _one_hot(codes: Array, n_values: int) -> Matrix:
    """A column per value; a row whose value is missing is NaN in all of them."""
    missing = np.isnan(codes)
    rows = np.flatnonzero(~missing)
    ones = sparse.csc_matrix(
        (np.ones(rows.size), (rows, codes[rows].astype(int))), shape=(codes.size, n_values)
    )
    gaps = sparse.csc_matrix(np.where(missing, np.nan, 0)[:, None])
    return ones + gaps[:, [0] * n_values]
