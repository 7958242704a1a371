"""Seeded cross-validation splits."""

import hashlib
import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from iterstrat.ml_stratifiers import MultilabelStratifiedKFold
from sklearn.model_selection import KFold, StratifiedKFold

from wrapfs.arrays import Array
from wrapfs.errors import InputError


class Split(NamedTuple):
    repeat: int
    fold: int
    train: Array
    test: Array


def derive_seed(*parts: object) -> int:
    """A seed that depends on `parts` alone, so that no result depends on what else is run."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:4])


def make_splits(
    y: Array, folds: int, repeats: int, seed: int, stratify: bool, groups: Array | None = None
) -> list[Split]:
    if len(y) < 2 * folds:
        raise InputError(f"{folds} folds need at least {2 * folds} rows, and there are {len(y)}")
    if groups is not None:
        strata = y if stratify else None
        return [
            Split(repeat, fold, *parts)
            for repeat in range(repeats)
            for fold, parts in enumerate(
                by_groups(groups, folds, derive_seed(seed, repeat), strata)
            )
        ]
    splitter = KFold
    if stratify:
        splitter = MultilabelStratifiedKFold if y.size > len(y) else StratifiedKFold
    if splitter is StratifiedKFold and np.unique(y, return_counts=True)[1].max() < folds:
        raise InputError(f"no class has {folds} rows, so the folds cannot be stratified")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about classes with fewer rows than folds
        return _split(splitter, y, folds, repeats, seed)


def own_split(n_rows: int, n_train: int | None) -> list[Split]:
    """The one split of a data set that came as a training part and a test part."""
    if n_train is None:
        raise InputError(
            "'own_split' needs data in parts: the training file and then the test file, with any "
            "validation file between them and no names that say another order; or one file with "
            "training and test variables"
        )
    if not 2 <= n_train < n_rows:
        raise InputError(
            f"'own_split' needs 2 training rows and a test row; there are {n_train} and "
            f"{n_rows - n_train}"
        )
    return [Split(0, 0, np.arange(n_train), np.arange(n_train, n_rows))]


def first_of(splits: list[Split], count: int | None) -> list[Split]:
    """With a count it is never all of them, so that such a run can be marked as partial."""
    if count and count >= len(splits):
        raise InputError(
            f"expected 'first_folds' below the number of folds, {len(splits)}, not {count}; "
            "remove it to run them all"
        )
    return splits[:count]


def by_groups(
    groups: Array, folds: int, seed: int, y: Array | None = None
) -> list[tuple[Array, Array]]:
    """Training and test rows, with each group whole. Folds balance their rows, and `y` if given.

    Each group in turn, the large ones roughly first, goes to the fold where it adds least to the
    sum of the squares of the folds' shares. scikit-learn stratifies groups by classes only.
    """
    codes, names = pd.factorize(groups)
    if len(names) < folds:
        raise InputError(f"{folds} folds need at least {folds} groups, and there are {len(names)}")
    shares = _shares(codes, y)
    random = np.random.RandomState(seed)  # Unlike Generator's, its stream never changes.
    sizes = np.linalg.norm(shares, axis=1) * random.uniform(0.5, 1.5, len(names))
    held = np.zeros((folds, shares.shape[1]))
    fold_of_group = np.empty(len(names), int)
    for group in np.argsort(-sizes):
        overlaps = (held * shares[group]).sum(axis=1)  # not BLAS, whose rounding would break ties
        fold_of_group[group] = overlaps.argmin()
        held[fold_of_group[group]] += shares[group]
    fold_of_row = fold_of_group[codes]
    tested = (fold_of_row == fold for fold in range(folds))
    return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in tested]


def _shares(codes: Array, y: Array | None) -> Array:
    """Each group's share of the rows, and of each label or class, which together weigh as much."""
    of_rows = np.bincount(codes)[:, np.newaxis] / len(codes)
    if y is None:
        return of_rows
    indicators = pd.get_dummies(y) if y.ndim == 1 else pd.DataFrame(y, dtype=bool)
    counts = indicators.groupby(codes).sum().to_numpy()
    of_labels = counts / np.maximum(counts.sum(axis=0), 1)
    return np.hstack([of_rows, of_labels / np.sqrt(counts.shape[1])])


def check_splits(splits: list[Split], groups: Array | None) -> None:
    for split in splits:
        which = f"repeat {split.repeat}, fold {split.fold}"
        if len(split.train) < 2:
            raise InputError(f"expected 2 training rows or more in {which}, not {len(split.train)}")
        if groups is None:
            continue
        broken = np.intersect1d(groups[split.train], groups[split.test]).tolist()
        if broken:
            raise InputError(
                f"the group {broken[0]!r} has both training and test rows in {which}; to use "
                "these splits all the same, give its column as 'ignore' instead of 'groups'"
            )


def _split(splitter: type, y: Array, folds: int, repeats: int, seed: int) -> list[Split]:
    return [
        Split(repeat, fold, train, test)
        for repeat in range(repeats)
        for fold, (train, test) in enumerate(
            splitter(folds, shuffle=True, random_state=derive_seed(seed, repeat)).split(y, y)
        )
    ]


def digest(splits: list[Split]) -> str:
    """A hash that is equal exactly when the same rows are tested in the same folds."""
    summary = hashlib.sha256()
    for split in splits:
        summary.update(repr((split.repeat, split.fold, len(split.train))).encode())
        summary.update(np.asarray(split.test, dtype="<i8").tobytes())
    return summary.hexdigest()
