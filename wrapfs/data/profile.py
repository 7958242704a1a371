"""What to know about a data set before using it: its figures, and what may distort results."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.data.attributes import column
from wrapfs.data.dataset import Dataset
from wrapfs.data.notes import is_id, kept_ids, listed

_RARE = 5  # With fewer rows than this, some of five folds must test on none.


def figures(data: Dataset) -> dict[str, str]:
    """Those of the papers' data tables."""
    n_rows, n_features = data.X.shape
    found = {"Rows": str(n_rows)}
    if data.n_train:
        found["Own split"] = f"{data.n_train} training rows, {n_rows - data.n_train} test rows"
    found["Features"] = str(n_features)
    if sparse.issparse(data.X):
        found["Non-zero values"] = f"{data.X.nnz / (n_rows * n_features):.2%}, stored sparse"
    target = data.target.figures()
    if tree := data.hierarchy:
        return found | {
            "Classes with rows": str(np.unique(data.y).size),
            "Nodes": str(len(tree.nodes)),
            "Leaves": str(len(tree.leaves)),
            "Levels below the root": str(target["depth"]),
        }
    n_sets = target["label_sets"]
    return found | {
        "Labels": str(data.y.shape[1]),
        "Label cardinality": f"{target['cardinality']:.3f}",
        "Label density": f"{data.y.mean():.3f}",
        "Distinct label sets": str(n_sets),
        "Distinct label sets per row": f"{n_sets / n_rows:.3f}",
    }


def findings(data: Dataset) -> list[str]:
    """The reader's notes, and what a closer look at the values adds."""
    return list(
        dict.fromkeys(
            [
                *data.notes,
                *_feature_findings(data),
                *_target_findings(data),
                *_duplicate_findings(data),
            ]
        )
    )


def _finding(what: str, names: Sequence[str], mask: Array) -> list[str]:
    picked = [names[index] for index in np.flatnonzero(mask).tolist()]
    return [f"{what}: {listed(picked)}"] if picked else []


def _feature_findings(data: Dataset) -> Iterator[str]:
    X = data.X
    names = data.feature_names
    if sparse.issparse(X):
        X = X.tocsc()
        low = X.nanmin(axis=0).toarray()[0]
        high = X.nanmax(axis=0).toarray()[0]
        has_missing = np.isnan(X.max(axis=0).toarray()[0])
    else:
        low = np.fmin.reduce(X)
        high = np.fmax.reduce(X)
        has_missing = np.isnan(X).any(axis=0)
    wide = np.flatnonzero(high - low >= X.shape[0] / 2).tolist()
    yield from kept_ids([names[index] for index in wide if is_id(column(X, index))])
    yield from _finding("constant features", names, ~(high > low))
    yield from _finding("features with missing values", names, has_missing)


def _target_findings(data: Dataset) -> Iterator[str]:
    if data.hierarchy:
        classes, counts = np.unique(data.y, return_counts=True)
        # A path tells apart classes whose last parts are the same.
        names = [
            node if "/" in str(node) else data.hierarchy.name(node) for node in classes.tolist()
        ]
        yield from _finding(f"classes with fewer than {_RARE} rows", names, counts < _RARE)
        return
    counts = data.y.sum(axis=0)
    rare = (counts > 0) & (counts < _RARE)
    yield from _finding(f"labels with fewer than {_RARE} positive rows", data.label_names, rare)
    yield from _finding("labels that every row has", data.label_names, counts == len(data.y))
    if unlabelled := (~data.y.any(axis=1)).sum():
        yield f"rows with no label: {unlabelled}"


def _duplicate_findings(data: Dataset) -> Iterator[str]:
    keys = _row_keys(data.X)
    if repeats := len(keys) - len(set(keys)):
        distinct_rows = set(zip(keys, _row_keys(data.y), strict=True))
        variants = Counter(key for key, _ in distinct_rows)
        clashes = sum(count > 1 for count in variants.values())
        finding = f"rows that repeat an earlier row's features: {repeats}"
        if clashes:
            finding += f"; groups of such rows whose labels differ: {clashes}"
        yield finding
    if data.n_train:
        trained = set(keys[: data.n_train])
        if leaked := sum(key in trained for key in keys[data.n_train :]):
            yield f"test rows whose features are also a training row's: {leaked}"


def _row_keys(X: Matrix) -> list[bytes]:
    if not sparse.issparse(X):
        return [row.tobytes() for row in X.reshape(len(X), -1)]
    spans = map(slice, X.indptr[:-1], X.indptr[1:])
    return [X.indices[span].tobytes() + X.data[span].tobytes() for span in spans]
