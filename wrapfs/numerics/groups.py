"""The groups of training rows that are left out together, and what each of their rows weighs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.repeats import fit_groups, row_codes

_LARGEST_SHARE = 2 / 3  # without a group of more of the rows, too little is left to fit
_FEWEST_LEFT_OUT = 10  # groups
_PIECES = 40  # a sample is made of at least this many groups, or pieces of groups
_BATCH_ROWS = 1024


@dataclass(frozen=True)
class Groups:
    """Each row's group, numbered from 0 with no gaps, and its weight in an error or a loss."""

    codes: Array
    weights: Array

    @classmethod
    def alone(cls, n_rows: int) -> Self:
        return cls(np.arange(n_rows), np.ones(n_rows))

    @classmethod
    def of(cls, X: Matrix, Y: Array, groups: Array | None) -> Self:
        """Return the given groups, or else those of the repeated rows.

        A group that is too large to leave out is split into its repeated rows, and if need be into
        single rows.
        """
        codes = fit_groups(X, groups)
        if codes is None:
            return cls.alone(len(Y))
        if _is_in_too_large(codes).any():
            for finer in (row_codes(X), np.arange(len(Y))):
                codes = _renumbered(np.where(_is_in_too_large(codes), -1 - finer, codes))
        unweighted = cls(codes, np.ones(len(Y)))
        if unweighted.are_single:
            return cls.alone(len(Y))
        # m rows whose labels have the correlation r say as much as m / (1 + (m - 1) r) others.
        return cls(codes, 1 / (1 + (unweighted.sizes - 1) * unweighted._correlation(Y)))

    def __getitem__(self, rows: Array) -> Self:
        return type(self)(_renumbered(self.codes[rows]), self.weights[rows])

    @cached_property
    def sizes(self) -> Array:
        """The size of each row's group."""
        return np.bincount(self.codes)[self.codes]

    @property
    def are_single(self) -> bool:
        return bool((self.sizes == 1).all())

    def sums(self, values: Array) -> Array:
        """Return for each row the sum of `values` over its group."""
        rows = np.arange(len(values))
        members = sparse.csr_matrix((np.ones(len(rows)), (self.codes, rows)))
        return (members @ values)[self.codes]

    def error(self, residuals: Array) -> float:
        """Return the mean of the weighted squares."""
        return float(np.mean(residuals**2 * self.weights[:, None]))

    def batches(self) -> Iterator[Array]:
        """Yield the rows of a few groups of one size at a time, in the shape (groups, size)."""
        order = np.lexsort((self.codes, self.sizes))
        sizes, starts = np.unique(self.sizes[order], return_index=True)
        for size, rows in zip(sizes, np.split(order, starts)[1:], strict=True):
            table = rows.reshape(-1, size)
            step = max(_BATCH_ROWS // size, 1)
            yield from np.split(table, range(step, len(table), step))

    def sample(self, n_rows: int) -> Array:
        """Return about `n_rows` rows to tune on: the first ones, if every row is alone.

        Small groups are taken whole. Large ones are cut up, so that a few do not fill the sample.
        """
        if self.are_single:
            return np.arange(min(n_rows, len(self.codes)))
        order = np.argsort(self.codes, kind="stable")
        place_in_group = np.arange(len(order)) - np.searchsorted(
            self.codes[order], self.codes[order]
        )
        pieces = np.empty_like(order)
        pieces[order] = np.cumsum(place_in_group % max(n_rows // _PIECES, 1) == 0) - 1
        return _draw(pieces, n_rows, 1)

    def to_leave_out(self, n_rows: int) -> Array:
        """Return about `n_rows` rows to measure errors on: the last ones, if every row is alone.

        They are whole groups, in the order of their batches. Large groups make them more.
        """
        if self.are_single or not n_rows:
            return np.arange(max(len(self.codes) - n_rows, 0), len(self.codes))
        rows = _draw(self.codes, n_rows, _FEWEST_LEFT_OUT)
        return rows[np.lexsort((self.codes[rows], self.sizes[rows]))]

    def _correlation(self, Y: Array) -> float:
        """Return the share of the labels' variance that the rows of a group have in common."""
        deviations = Y - self.sums(Y) / self.sizes[:, None]
        within = np.sum(deviations**2) / (len(Y) - self.codes.max() - 1)
        total = Y.var(axis=0, ddof=1).sum()
        return float(1 - within / total) if within < total else 0.0


def _renumbered(codes: Array) -> Array:
    return np.unique(codes, return_inverse=True)[1]


def _is_in_too_large(codes: Array) -> Array:
    return np.bincount(codes)[codes] > _LARGEST_SHARE * len(codes)


def _draw(codes: Array, n_rows: int, n_groups: int) -> Array:
    """Return the rows of random groups, just enough to reach both `n_rows` and `n_groups`."""
    sizes = np.bincount(codes)
    order = np.random.default_rng(0).permutation(len(sizes))
    count = np.searchsorted(np.cumsum(sizes[order]), n_rows) + 1
    return np.flatnonzero(np.isin(codes, order[: max(count, n_groups)]))
