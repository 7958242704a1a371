"""What to know about a data set before using it: its figures, and what may distort results."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array
from wrapfs.data.dataset import Dataset
from wrapfs.data.notes import note_listing
from wrapfs.data.target import Classes, LabelSets, Target
from wrapfs.notes import Note

_RARE = 5  # With fewer rows than this, some of five folds must test on none.


def figures(data: Dataset) -> dict[str, str]:
    """Return the figures that papers give in their tables of data sets."""
    n_rows, n_features = data.X.shape
    found = {"Rows": str(n_rows)}
    if data.n_train:
        found["Own split"] = f"{data.n_train} training rows, {n_rows - data.n_train} test rows"
    n_columns = sum(bool(column.features) for column in data.columns)
    found["Features"] = str(n_columns)  # Papers count a column of categories once.
    if n_columns != n_features:
        found["Features"] += f" ({n_features} once one-hot encoded)"
    if data.text:
        n_words = len(data._names_in_fit()) - n_features
        found["Text"] = f"{', '.join(data.text)} ({n_words} distinct words)"
    if sparse.issparse(data.X) and n_features:
        found["Non-zero values"] = f"{data.X.nnz / (n_rows * n_features):.2%}, stored sparse"
    return found | _target_figures(data.target)


def _target_figures(target: Target) -> dict[str, str]:
    recorded = target.figures()
    if isinstance(target, Classes):
        return {
            "Classes with rows": str(np.unique(target.y).size),
            "Nodes": str(len(target.hierarchy.nodes)),
            "Leaves": str(len(target.hierarchy.leaves)),
            "Levels below the root": str(recorded["depth"]),
        }
    return {
        "Labels": str(len(target.names)),
        "Label cardinality": f"{recorded['cardinality']:.3f}",
        "Label density": f"{target.y.mean():.3f}",
        "Distinct label sets": str(recorded["label_sets"]),
        "Distinct label sets per row": f"{recorded['label_sets'] / len(target):.3f}",
    } | _hierarchy_figures(target)


def _hierarchy_figures(target: Target) -> dict[str, str]:
    hierarchy = target.hierarchy
    if hierarchy is None or not isinstance(target, LabelSets):
        return {}
    n_shared = sum(len(hierarchy.parents(node)) > 1 for node in hierarchy.nodes)
    return {
        "Hierarchy": f"a DAG; labels with several parents: {n_shared}" if n_shared else "a tree",
        "Labels at the top": str(len(hierarchy.children(hierarchy.root))),
        "Leaves": str(len(hierarchy.leaves)),
        "Levels below the root": str(hierarchy._depth),
        "Scored labels": str(len(target.names) - len(target.unscored())),
    }


def findings(data: Dataset) -> list[Note]:
    """Return the reader's notes, and what a closer look at the values adds."""
    target = data.target
    notes = [*data.notes, *_feature_findings(data)]
    notes += _class_findings(target) if isinstance(target, Classes) else _label_findings(target)
    notes += _duplicate_findings(data)
    return list(dict.fromkeys(notes))


def _finding(code: str, text: str, names: Sequence[str], mask: Array) -> list[Note]:
    return note_listing(code, text, list(compress(names, mask)))


def _feature_findings(data: Dataset) -> Iterator[Note]:
    X = data.X
    names = data.feature_names
    if not names:
        return
    if sparse.issparse(X):
        X = X.tocsc()
        low = X.nanmin(axis=0).toarray()[0]
        high = X.nanmax(axis=0).toarray()[0]
        has_missing = np.isnan(X.max(axis=0).toarray()[0])
    else:
        low = np.fmin.reduce(X)
        high = np.fmax.reduce(X)
        has_missing = np.isnan(X).any(axis=0)
    yield from _finding("constant-feature", "constant features", names, ~(high > low))
    yield from _finding("incomplete-feature", "features with missing values", names, has_missing)


def _class_findings(target: Classes) -> list[Note]:
    nodes, counts = np.unique(target.y, return_counts=True)
    # A path tells apart classes whose last parts are the same.
    names = [node if "/" in str(node) else target.hierarchy.name(node) for node in nodes.tolist()]
    return _finding("rare-class", f"classes with fewer than {_RARE} rows", names, counts < _RARE)


def _label_findings(target: Target) -> Iterator[Note]:
    names = target.names
    counts = target.y.sum(axis=0)
    rare = (counts > 0) & (counts < _RARE)
    yield from _finding("rare-label", f"labels with fewer than {_RARE} positive rows", names, rare)
    if target.hierarchy is None:  # Under a hierarchy, the data's own notes name them.
        full = counts == len(target)
        yield from _finding("full-label", "labels that every row has", names, full)
    if unlabelled := (~target.y.any(axis=1)).sum():
        yield Note("unlabelled-rows", f"rows with no label: {unlabelled}")


def _duplicate_findings(data: Dataset) -> Iterator[Note]:
    if not any(column.role == "feature" for column in data.columns):
        return  # its text is still in doubt, so there is nothing to compare
    keys = data._row_codes.tolist()
    if repeats := len(keys) - len(set(keys)):
        distinct_rows = set(
            zip(keys, (row.tobytes() for row in data.y.reshape(len(keys), -1)), strict=True)
        )
        variants = Counter(key for key, _ in distinct_rows)
        clashes = sum(count > 1 for count in variants.values())
        finding = f"rows that repeat an earlier row's features: {repeats}"
        if clashes:
            finding += f"; groups of such rows whose labels differ: {clashes}"
        yield Note("repeated-rows", finding)
    if data.n_train:
        trained = set(keys[: data.n_train])
        if leaked := sum(key in trained for key in keys[data.n_train :]):
            text = f"test rows whose features are also a training row's: {leaked}"
            yield Note("test-rows-in-training", text)
