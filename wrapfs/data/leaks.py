"""Features that give away what is to be predicted."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.data.columns import Column
from wrapfs.data.notes import note_listing
from wrapfs.data.target import LABEL_SETS, Target
from wrapfs.notes import Note

# A perfect match can be chance in a small table, or if few rows differ from the rest.
_FEWEST_ROWS = 50
_FEWEST_APART = 10
_SCREENED_ROWS = 200


def leak_notes(
    X: Matrix, names: Sequence[str], columns: Sequence[Column], target: Target
) -> list[Note]:
    if len(target) < _FEWEST_ROWS:
        return []
    text = "kept as features, but each {}, unless left out with 'ignore'"
    if target.kind == LABEL_SETS:
        copies = _label_copies(X, names, target.y)
        return note_listing("label-copy", text.format("is a copy of a label"), copies)
    revealers = _class_revealers(X, columns, target.y)
    return note_listing("class-revealed", text.format("may give the class away"), revealers)


def _label_copies(X: Matrix, names: Sequence[str], y: Array) -> list[str]:
    """Return the features that equal a label, its negation, or the label as -1 and +1.

    They are compared by a randomly weighted sum, which whole weights keep exact.
    """
    weights = np.random.RandomState(0).randint(2**52 // len(y), size=len(y), dtype=np.int64)
    counts = y.sum(axis=0)
    telling = np.minimum(counts, len(y) - counts) >= _FEWEST_APART
    positive = np.einsum("r,rl->l", weights, y)[telling]
    negative = weights.sum() - positive
    with np.errstate(all="ignore"):
        sums = X.T @ weights.astype(float)
    copies = np.isin(sums, [positive, negative, positive - negative])
    return [names[index] for index in np.flatnonzero(copies).tolist()]


def _class_revealers(X: Matrix, columns: Sequence[Column], y: Array) -> list[str]:
    """Return the columns whose values follow the classes.

    A few rows rule out nearly every column, and the rest are checked on all rows.
    """
    # Multiplying by `merge` turns one-hot features back into one column of codes.
    widths = [len(column.features) for column in columns]
    source = np.repeat(np.arange(len(columns)), widths)
    codes = pd.Series(source).groupby(source).cumcount().to_numpy() + 1.0
    merge = sparse.csc_matrix((codes, (np.arange(len(source)), source)))
    classes = pd.factorize(y)[0]
    rows = np.random.RandomState(0).permutation(len(y))[:_SCREENED_ROWS]
    sample = X[rows] @ merge
    suspects = np.flatnonzero((sample != 0).sum(axis=0) > 2)
    suspects = suspects[_follow_classes(sample[:, suspects], classes[rows], repeats=1, apart=1)]
    features = np.flatnonzero(np.isin(source, suspects))
    values = X[:, features] @ merge[:, suspects][features]
    apart = max(_FEWEST_APART, 0.05 * len(y))
    found = suspects[_follow_classes(values, classes, 0.8 * len(y), apart)]
    return [columns[index].name for index in found.tolist()]


def _follow_classes(values: Matrix, classes: Array, repeats: float, apart: float) -> Array:
    """Return which columns have one value per class, as a family does, or one class per code.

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
    return telling & (one_value | one_class) & (len(starts) > 1)
