"""The compiled inner loop of the dual solver: improve one row's dual variables at a time."""

from typing import NamedTuple

import numpy as np
from numba import njit

from wrapfs.arrays import Array
from wrapfs.numerics.hifsot.problem import Contests

_STEPS_PER_VISIT = 8
_TIE = 1e-7
_ALL = np.empty(0, np.uint32)  # stands for the columns of a vector that has them all
_compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})


class Rows(NamedTuple):
    """The features in CSR form. A row that has every column needs no `columns`."""

    start: Array
    columns: Array
    values: Array
    classes: Array
    leading: Array  # coordinates along the damped axes
    damping: Array  # the share of each of those that an update leaves out
    norms: Array  # squared lengths, after damping


class Duals(NamedTuple):
    """Row i's variables are a[start[i]:start[i + 1]]: its unused part of C, then one per pair."""

    start: Array
    a: Array
    net: Array  # per row and node, the sum of a over the pairs that the node wins, less those lost


class Inverse(NamedTuple):
    """matrix = K(s)^-1 = P P', where a node's row of P is zero off its path to the root.

    The weights are held as Z, with W = P Z. A step then changes Z along a few paths, where it would
    change W in every node that shares an ancestor with them.
    """

    matrix: Array
    P: Array
    parent: Array


@_compiled
def sweep(
    rows: Rows, contests: Contests, duals: Duals, inverse: Inverse, Z: Array, B: Array, order: Array
) -> Array:
    """Visit the rows in `order`, updating `duals`, Z and B. Return the rows that moved."""
    matrix, P, parent = inverse
    score, product, change, shift = np.zeros((4, len(Z)))
    moved, last_visit = np.zeros(len(order), np.bool_), np.full(len(Z), -1)
    for visit, i in enumerate(order):
        pairs = slice(contests.first[rows.classes[i]], contests.first[rows.classes[i] + 1])
        winner, loser = contests.winner[pairs], contests.loser[pairs]
        entries = slice(rows.start[i], rows.start[i + 1])
        columns, values, leading = rows.columns[entries], rows.values[entries], rows.leading[i]
        for p in range(len(winner)):
            for node in (loser[p], winner[p]):
                score[node], u = 0, node
                while u >= 0:
                    if last_visit[u] != visit:
                        last_visit[u] = visit
                        product[u] = _dot(Z[u], columns, values) + _dot(B[u], _ALL, leading)
                    score[node] += P[node, u] * product[u]
                    u = parent[u]
        a = duals.a[duals.start[i] : duals.start[i + 1]]
        moved[visit] = _improve(a, winner, loser, score, matrix, rows.norms[i], change)
        if not moved[visit]:
            continue
        for node in range(len(Z)):
            if change[node] != 0:
                duals.net[i, node] += change[node]
                _add(shift, _ALL, P[node], change[node])
                change[node] = 0
        for u in range(len(Z)):
            if shift[u] != 0:
                _add(Z[u], columns, values, shift[u])
                for j in range(len(leading)):
                    B[u, j] -= shift[u] * rows.damping[j] * leading[j]
                shift[u] = 0
    return order[moved]


@_compiled
def _improve(
    a: Array, winner: Array, loser: Array, score: Array, inverse: Array, norm: float, change: Array
) -> bool:
    """Move weight from the least violated pair that has some to the most violated, a few times.

    A step leaves its two pairs tied. Rounding must not break such ties, or the path taken, and so
    the ranking, would differ from one processor to the next.
    """
    crumb = 1e-12 * a.sum()
    for step in range(_STEPS_PER_VISIT):
        to, source, most, least = -1, -1, 0.0, 0.0 if a[0] > crumb else np.inf  # -1: unused
        for p in range(len(winner)):
            violation = 1 - score[winner[p]] + score[loser[p]]
            if violation > most + _TIE:
                to, most = p, violation
            if violation < least - _TIE and a[p + 1] > crumb:
                source, least = p, violation
        if most - least < 3 * _TIE:
            return step > 0
        nodes = (winner[to], loser[to], winner[source], loser[source])
        signs = (1.0 * (to >= 0), -1.0 * (to >= 0), -1.0 * (source >= 0), 1.0 * (source >= 0))
        curvature = 0.0
        for j in range(4):
            for k in range(4):
                curvature += norm * signs[j] * signs[k] * inverse[nodes[j], nodes[k]]
        amount = min(a[source + 1], (most - least) / max(curvature, 1e-300))
        a[to + 1] += amount
        a[source + 1] -= amount
        for j in range(4):
            if signs[j] != 0:
                change[nodes[j]] += amount * signs[j]
                _add(score, _ALL, inverse[nodes[j]], norm * amount * signs[j])
    return True


@njit(inline="always")
def _dot(w: Array, columns: Array, values: Array) -> float:
    total = 0.0
    if len(values) == len(w):
        for j in range(len(w)):
            total += w[j] * values[j]
    else:
        for j in range(len(values)):
            total += w[columns[j]] * values[j]
    return total


@njit(inline="always")
def _add(w: Array, columns: Array, values: Array, factor: float) -> None:
    if len(values) == len(w):
        for j in range(len(w)):
            w[j] += factor * values[j]
    else:
        for j in range(len(values)):
            w[columns[j]] += factor * values[j]
