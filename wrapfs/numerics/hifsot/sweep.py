"""The compiled inner loop of the dual solver: improve one row's dual variables at a time."""

from typing import NamedTuple

import numpy as np

from wrapfs.arrays import Array
from wrapfs.numerics.compiled import compiled
from wrapfs.numerics.hifsot.problem import SiblingPairs

_STEPS_PER_VISIT = 8
_TIE = 1e-7
_ALL = np.empty(0, np.uint32)  # passed as `columns` for a dense vector, which needs none
_compiled = compiled(error_model="numpy", fastmath={"reassoc", "contract"})


class Rows(NamedTuple):
    """The features in CSR form. A row that has every column needs no `columns`."""

    start: Array
    columns: Array
    values: Array
    classes: Array
    leading: Array  # coordinates along the damped axes
    damping: Array  # for each damped axis, the share that an update leaves out
    norms: Array  # squared lengths, after damping


class Duals(NamedTuple):
    """Row i's variables are a[start[i]:start[i + 1]]: its unused part of C, then one per pair."""

    start: Array
    a: Array
    coefficients: Array  # per row i, sum_pairs a (e_v - e_u), so that G = coefficients' X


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
    rows: Rows,
    pairs: SiblingPairs,
    duals: Duals,
    inverse: Inverse,
    Z: Array,
    B: Array,
    order: Array,
) -> Array:
    """Visit the rows in `order`, updating `duals`, Z and B. Return the rows that moved."""
    matrix, P, parent = inverse
    score = np.zeros(len(Z))
    product = np.zeros(len(Z))
    change = np.zeros(len(Z))
    shift = np.zeros(len(Z))
    last_visit = np.full(len(Z), -1)  # the visit in which each `product` was computed
    moved = np.zeros(len(order), np.bool_)
    for visit, i in enumerate(order):
        row_pairs = slice(pairs.first[rows.classes[i]], pairs.first[rows.classes[i] + 1])
        on_path = pairs.on_path[row_pairs]
        sibling = pairs.sibling[row_pairs]
        entries = slice(rows.start[i], rows.start[i + 1])
        columns = rows.columns[entries]
        values = rows.values[entries]
        leading = rows.leading[i]
        # w_v . x_i = sum_u P_vu (z_u . x_i + b_u . leading_i), over u in A+(v)
        for p in range(len(on_path)):
            for node in (sibling[p], on_path[p]):
                score[node] = 0
                u = node
                while u >= 0:
                    if last_visit[u] != visit:
                        last_visit[u] = visit
                        product[u] = _dot(Z[u], columns, values) + _dot(B[u], _ALL, leading)
                    score[node] += P[node, u] * product[u]
                    u = parent[u]
        a = duals.a[duals.start[i] : duals.start[i + 1]]
        moved[visit] = _improve(a, on_path, sibling, score, matrix, rows.norms[i], change)
        if not moved[visit]:
            continue
        # shift = P' change
        for node in range(len(Z)):
            if change[node] != 0:
                duals.coefficients[i, node] += change[node]
                _add(shift, _ALL, P[node], change[node])
                change[node] = 0
        # Z += shift x_i', and B -= shift (damping * leading_i)'
        for u in range(len(Z)):
            if shift[u] != 0:
                _add(Z[u], columns, values, shift[u])
                for j in range(len(leading)):
                    B[u, j] -= shift[u] * rows.damping[j] * leading[j]
                shift[u] = 0
    return order[moved]


@_compiled
def extrapolate(rows: Rows, pairs: SiblingPairs, duals: Duals, step: Array) -> Array:
    """Add `step` to the multipliers, and keep them feasible. Return G's change along the axes."""
    along_axes = np.zeros((duals.coefficients.shape[1], len(rows.damping)))
    for i in range(len(rows.classes)):
        row_variables = slice(duals.start[i], duals.start[i + 1])
        a = duals.a[row_variables]
        # No multiplier is negative, and with the unused part they still sum to C.
        ahead = np.maximum(a + step[row_variables], 0.0)
        ahead *= a.sum() / ahead.sum()
        for p in range(1, len(a)):
            change = ahead[p] - a[p]
            if change != 0:
                pair = pairs.first[rows.classes[i]] + p - 1
                for node, amount in ((pairs.on_path[pair], change), (pairs.sibling[pair], -change)):
                    duals.coefficients[i, node] += amount
                    _add(along_axes[node], _ALL, rows.leading[i], amount)
        a[:] = ahead
    return along_axes


@_compiled
def _improve(
    a: Array,
    on_path: Array,
    sibling: Array,
    score: Array,
    inverse: Array,
    norm: float,
    change: Array,
) -> bool:
    """Optimise one row's multipliers `a` for a few steps, and return whether they moved.

    Each step moves weight from the least violated pair that has some to the most violated pair.
    It leaves its two pairs tied. Rounding must not break such ties, or the path taken, and so
    the ranking, would differ from one processor to the next.
    """
    negligible = 1e-12 * a.sum()
    for step in range(_STEPS_PER_VISIT):
        # Pair -1 stands for the unused part of C, whose violation is 0.
        target = -1
        source = -1
        most = 0.0
        least = 0.0 if a[0] > negligible else np.inf
        for p in range(len(on_path)):
            # Eq. 1: the constraint is violated by 1 - w_v . x_i + w_u . x_i
            violation = 1 - score[on_path[p]] + score[sibling[p]]
            if violation > most + _TIE:
                target = p
                most = violation
            if violation < least - _TIE and a[p + 1] > negligible:
                source = p
                least = violation
        if most - least < 3 * _TIE:
            return step > 0
        # d = (e_v - e_u) of the target - (e_v - e_u) of the source = sum_j signs_j e_nodes_j
        nodes = (on_path[target], sibling[target], on_path[source], sibling[source])
        has_target = 1.0 if target >= 0 else 0.0
        has_source = 1.0 if source >= 0 else 0.0
        signs = (has_target, -has_target, -has_source, has_source)
        # curvature = |x_i|^2 d' K(s)^-1 d
        curvature = 0.0
        for j in range(4):
            for k in range(4):
                curvature += norm * signs[j] * signs[k] * inverse[nodes[j], nodes[k]]
        # Newton's step, as far as a >= 0 allows: min(a_source, (most - least) / curvature)
        amount = min(a[source + 1], (most - least) / max(curvature, 1e-300))
        a[target + 1] += amount
        a[source + 1] -= amount
        # change += amount d, and score += amount |x_i|^2 K(s)^-1 d
        for j in range(4):
            if signs[j] != 0:
                change[nodes[j]] += amount * signs[j]
                _add(score, _ALL, inverse[nodes[j]], norm * amount * signs[j])
    return True


@compiled(inline="always")
def _dot(w: Array, columns: Array, values: Array) -> float:
    total = 0.0
    if len(values) == len(w):
        for j in range(len(w)):
            total += w[j] * values[j]
    else:
        for j in range(len(values)):
            total += w[columns[j]] * values[j]
    return total


@compiled(inline="always")
def _add(w: Array, columns: Array, values: Array, factor: float) -> None:
    if len(values) == len(w):
        for j in range(len(w)):
            w[j] += factor * values[j]
    else:
        for j in range(len(values)):
            w[columns[j]] += factor * values[j]
