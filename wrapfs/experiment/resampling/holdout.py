"""Repeated hold-out: each repeat tests a random share of the rows, and trains on the others."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.dataset import Dataset
from wrapfs.data.target import CLASSES
from wrapfs.errors import InputError
from wrapfs.experiment.config.load import Config
from wrapfs.experiment.config.schema import DatasetEntry
from wrapfs.experiment.resampling.base import Drawn, Units

_SWAP_ROUNDS = 20


@dataclass(frozen=True, kw_only=True)
class HoldOut(Drawn):
    share: float
    stratify: bool = False

    @classmethod
    def from_config(cls, config: Config, entry: DatasetEntry) -> Self | None:
        settings = config.settings
        if settings.holdout is None:
            return None
        return cls(
            share=settings.holdout,
            repeats=settings.repeats,
            seed=settings.seed,
            stratify=settings.stratify,
        )

    def fewest_splits(self) -> int:
        return self.first_folds or self.repeats

    def _too_few_draws(self, found: int, among: str) -> str:
        return (
            f"expected {self.repeats} different hold-out splits, found {found} among the {among}; "
            f"set 'repeats' to {found}, or use 'folds' instead"
        )

    def draw(self, data: Dataset, units: Units, seed: int) -> list[Array]:
        if len(units) < 2:
            raise InputError("a hold-out needs at least 2 groups, and there is 1")
        random = np.random.RandomState(seed)  # Unlike Generator's, its stream never changes.
        order = random.permutation(len(units))
        sizes = np.bincount(units.of_row)
        if self.share < 0.5 < sizes.max() / units.n_rows:
            order = order[order != sizes.argmax()]  # testing it would turn the split around
        rows_so_far = sizes[order].cumsum()[: len(units) - 1]
        n_tested = int(np.abs(rows_so_far - self.share * units.n_rows).argmin()) + 1
        if not self.stratify:
            return [order[:n_tested]]
        if units.groups is None and data.target.kind == CLASSES:
            return [_evenly_by_class(order, data.y, n_tested, random)]
        shares = units.shares(data.target)
        return [_balanced(order[:n_tested], order[n_tested:], shares, self.share, random)]


def _evenly_by_class(rows: Array, y: Array, count: int, random: np.random.RandomState) -> Array:
    """Sort shuffled rows by class, and pick `count` of them at even steps from a random start."""
    by_class = rows[np.argsort(y[rows], kind="stable")]
    return by_class[(np.arange(count) * len(rows) + random.randint(len(rows))) // count]


def _balanced(
    tested: Array, others: Array, shares: Array, wanted: float, random: np.random.RandomState
) -> Array:
    """Swap tested units for others, while that brings each column of `shares` nearer to `wanted`.

    Half a unit too many or too few is near enough. Otherwise, where there are few groups, every
    repeat would end at the same best split.
    """
    totals = shares.sum(axis=0)
    slack = totals / np.maximum(np.count_nonzero(shares, axis=0), 1) / 2

    def imbalance(excess: Array) -> Array:
        return np.square(np.maximum(np.abs(excess) - slack, 0)).sum(axis=-1)

    excess = shares[tested].sum(axis=0) - wanted * totals
    n_pairs = min(len(tested), len(others))
    for _ in range(_SWAP_ROUNDS):
        random.shuffle(tested)
        random.shuffle(others)
        changes = shares[others[:n_pairs]] - shares[tested[:n_pairs]]
        for pair in np.flatnonzero(imbalance(excess + changes) < imbalance(excess)):
            if imbalance(excess + changes[pair]) < imbalance(excess):  # earlier swaps count too
                excess += changes[pair]
                tested[pair], others[pair] = others[pair], tested[pair]
    return tested
