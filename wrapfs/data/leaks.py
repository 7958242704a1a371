"""Features that may give away what is to be predicted. Each is a doubt for the user to settle."""

from collections import Counter
from collections.abc import Iterator, Sequence
from string import digits
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.data.columns import Column, codes_matrix, dense_column, truths
from wrapfs.data.group_columns import group_columns
from wrapfs.data.notes import note_listing
from wrapfs.data.target import LABEL_SETS
from wrapfs.doubts import Doubt, Remedy
from wrapfs.notes import Note

if TYPE_CHECKING:
    from wrapfs.data.dataset import Dataset

# A perfect match can be chance in a small table, or if few rows differ from the rest.
_FEWEST_ROWS = 30
_FEWEST_APART = 10
_SCREENED_ROWS = 200
_LONG_SERIES = 500


def column_doubts(data: "Dataset") -> Iterator[Doubt]:
    """Doubt the features that may name groups, copy a label or spell the class."""
    kept = set(data.keep)
    columns = [each for each in data.columns if each.features and each.name not in kept]
    if len(data.y) < _FEWEST_ROWS or not columns:
        return
    finer: list[str] = []
    if data.target.kind == LABEL_SETS:
        code, text = "label-copy", "features that are copies of a label"
        copies = _label_copies(data.X, data.y)
        candidates = _outside_long_series(columns) if copies else []
        revealing = [each.name for each in candidates if not copies.isdisjoint(each.features)]
    else:
        code, text = "class-revealed", "features that spell the class"
        revealing, finer = _class_revealers(data.X, columns, data.y)
    known = set(revealing)
    others = [column for column in columns if column.name not in known]
    groups = group_columns(data, others) if data.groups is None else []
    for name in groups:
        problem = f"{name!r} may name groups of rows, which a method could score by recognising"
        grouped = Remedy("groups", name, "if it names patients, recordings or the like")
        ignore, keep = _remedies(data, [name])
        remedies = (
            grouped,
            ignore._replace(when="if it is no feature, and the rows are independent"),
            keep._replace(when="if new rows will have the same values"),
        )
        yield Doubt(Note("group-column", problem, name), remedies)
    revealing += [name for name in finer if name not in groups]
    for note in note_listing(code, text, revealing):
        yield Doubt(note, _remedies(data, revealing))


def _outside_long_series(columns: Sequence[Column]) -> list[Column]:
    """Return all columns but the no/yes ones of a long numbered series, such as protein motifs.

    Such a series was measured as a whole, so a member that equals a label is an honest finding.
    """
    stems = {each.name: each.name.rstrip(digits) for each in columns if truths(each.values)}
    lengths = Counter(stems.values())
    return [each for each in columns if lengths[stems.get(each.name, each.name)] < _LONG_SERIES]


def _remedies(data: "Dataset", names: list[str]) -> tuple[Remedy, Remedy]:
    return (
        Remedy("ignore", [*data.ignore, *names], "if that is not known for new rows"),
        Remedy("keep", [*data.keep, *names], "if that is known before the answer is"),
    )


def _label_copies(X: Matrix, y: Array) -> set[int]:
    """Return the features with one value where a label applies, and another where it does not.

    The rows that hold one of a feature's values are compared with each label's by a randomly
    weighted sum, which whole weights keep exact. A feature with missing values is compared in full.
    """
    weights = np.random.RandomState(0).randint(2**52 // len(y), size=len(y), dtype=np.int64)
    positive = np.einsum("r,rl->l", weights, y)
    counts = y.sum(axis=0)
    telling = np.minimum(counts, len(y) - counts) >= _FEWEST_APART
    label_sums = [positive[telling], weights.sum() - positive[telling]]
    if sparse.issparse(X):
        X = X.tocsc(copy=True)
        X.eliminate_zeros()
        owners = np.repeat(np.arange(X.shape[1]), np.diff(X.indptr))
        is_first_value = X.data == X.data[X.indptr[owners]]
        sums = np.bincount(owners, weights[X.indices] * is_first_value, X.shape[1])
        incomplete = np.unique(owners[np.isnan(X.data)])
    else:
        sums = np.einsum("r,rf->f", weights, np.equal(X, X[0]))
        incomplete = np.flatnonzero(np.isnan(X).any(axis=0))
    suspects = np.union1d(np.flatnonzero(np.isin(sums, label_sums)), incomplete)
    return {index for index in suspects.tolist() if _is_copy(dense_column(X, index), y)}


def _is_copy(values: Array, y: Array) -> bool:
    known = ~np.isnan(values)
    distinct, counts = np.unique(values[known], return_counts=True)
    if len(distinct) != 2 or counts.min() < _FEWEST_APART or counts.sum() < _FEWEST_ROWS:
        return False
    agrees = y[known] == (values[known] == distinct[1])[:, None]
    return bool((agrees == agrees[0]).all(axis=0).any())


def _class_revealers(X: Matrix, columns: Sequence[Column], y: Array) -> tuple[list[str], list[str]]:
    """Return the columns with one value per class, and the others with one class per code.

    A few rows rule out nearly every column, and the rest are checked on all rows.
    """
    classes = pd.factorize(y)[0]
    rows = np.random.RandomState(0).permutation(len(y))[:_SCREENED_ROWS]
    sample = codes_matrix(X[rows], columns)
    filled = np.flatnonzero((sample != 0).sum(axis=0) > 2)
    follow = np.logical_or(*_follow_classes(sample[:, filled], classes[rows], repeats=1, apart=1))
    suspects = [columns[index] for index in filled[follow].tolist()]
    if not suspects:
        return [], []
    values = codes_matrix(X, suspects)
    apart = max(_FEWEST_APART, 0.05 * len(y))
    one_value, one_class = _follow_classes(values, classes, 0.8 * len(y), apart)
    coarser = []
    finer = []
    for index, column in enumerate(suspects):
        if one_value[index]:
            if one_class[index] or not _is_trait(column, dense_column(values, index)):
                coarser.append(column.name)
        elif one_class[index]:
            finer.append(column.name)
    return coarser, finer


def _is_trait(column: Column, values: Array) -> bool:
    """Return whether a column says no or yes, which whole classes may share, as birds do wings."""
    return bool(truths(column.values)) if column.values else pd.Series(values).nunique() == 2


def _follow_classes(
    values: Matrix, classes: Array, repeats: float, apart: float
) -> tuple[Array, Array]:
    """Return which columns have one value per class, as a family does, and one class per code.

    At least `repeats` rows must repeat a value, and `apart` rows differ from the median.
    """
    values = values.toarray() if sparse.issparse(values) else values
    by_class = np.argsort(classes)
    _, starts = np.unique(classes[by_class], return_index=True)
    highest = np.fmax.reduceat(values[by_class], starts)
    lowest = np.fmin.reduceat(values[by_class], starts)
    one_value = ~(highest > lowest).any(axis=0)

    order = np.argsort(values, axis=0)
    rising = np.take_along_axis(values, order, axis=0)
    repeated = rising[1:] == rising[:-1]
    other_class = np.diff(classes[order], axis=0) != 0
    is_code = ~(values > np.floor(values)).any(axis=0)
    one_class = is_code & ~(repeated & other_class).any(axis=0)

    median = rising[len(rising) // 2]
    n_apart = ((values < median) | (values > median)).sum(axis=0)
    telling = (repeated.sum(axis=0) >= repeats) & (n_apart >= apart)
    telling &= len(starts) > 1
    return telling & one_value, telling & one_class
