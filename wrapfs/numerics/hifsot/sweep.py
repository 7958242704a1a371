"""The compiled inner loop of the dual solver: improve one row's dual variables at a time."""

from typing import NamedTuple

import numpy as np
from numba import njit

from wrapfs.arrays import Array
from wrapfs.numerics.hifsot.problem import Contests

_STEPS_PER_VISIT = 8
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


@_compiled
def sweep(
    rows: Rows, contests: Contests, duals: Duals, inverse: Array, W: Array, B: Array, order: Array
) -> Array:
    """Visit the rows in `order`, updating `duals`, W and B. Return the rows that moved."""
    n_nodes, moved = len(W), np.zeros(len(order), np.bool_)
    score, change, shift = np.zeros(n_nodes), np.zeros(n_nodes), np.zeros(n_nodes)
    for visit, i in enumerate(order):
        pairs = slice(contests.first[rows.classes[i]], contests.first[rows.classes[i] + 1])
        winner, loser = contests.winner[pairs], contests.loser[pairs]
        entries = slice(rows.start[i], rows.start[i + 1])
        columns, values, leading = rows.columns[entries], rows.values[entries], rows.leading[i]
        for p in range(len(winner)):
            for node in (loser[p], winner[p] if p == 0 or winner[p] != winner[p - 1] else -1):
                if node >= 0:
                    score[node] = _dot(W[node], columns, values) + _dot(B[node], columns, leading)
        a = duals.a[duals.start[i] : duals.start[i + 1]]
        moved[visit] = _improve(a, winner, loser, score, inverse, rows.norms[i], change)
        if not moved[visit]:
            continue
        shift[:] = 0
        for node in range(n_nodes):
            if change[node] != 0:
                duals.net[i, node] += change[node]
                _add(shift, columns, inverse[node], change[node])
                change[node] = 0
        for node in range(n_nodes):
            if shift[node] != 0:
                _add(W[node], columns, values, shift[node])
                for j in range(len(leading)):
                    B[node, j] -= shift[node] * rows.damping[j] * leading[j]
    return order[moved]


@_compiled
def _improve(
    a: Array, winner: Array, loser: Array, score: Array, inverse: Array, norm: float, change: Array
) -> bool:
    """Move weight from the least violated pair that has some to the most violated, a few times."""
    for step in range(_STEPS_PER_VISIT):
        to, source, most, least = -1, -1, 0.0, 0.0 if a[0] > 0 else np.inf  # -1: the unused part
        for p in range(len(winner)):
            violation = 1 - score[winner[p]] + score[loser[p]]
            if violation > most:
                to, most = p, violation
            if violation < least and a[p + 1] > 0:
                source, least = p, violation
        if most - least < 1e-9:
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
                _add(score, winner, inverse[nodes[j]], norm * amount * signs[j])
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
