"""Sequential minimal optimisation for a binary SVM, on a Gram matrix that many problems share.

Inner folds and pairs of classes all use the one matrix, and get their held-out decision values for
free. The pair selection and the stopping rule are those of Fan, Chen and Lin (JMLR 6, 2005), so the
solutions are LIBSVM's within its tolerance. The speed comes from scans that compile to SIMD: over
the matrix itself at first, and over a compact copy of the rows that can still move once that pays.
"""

from typing import NamedTuple

import numpy as np

from wrapfs.arrays import Array
from wrapfs.numerics.compiled import compiled
from wrapfs.numerics.svm.problem import TOL, bounds

_BLOCKED = np.float32(1e30)  # subtracted from a gradient, so that a row at its bound is not picked
_GATHERED = 2**22  # the most entries in the compact copy
_COPY_COST = 3  # copying a row costs as much as this many steps
_compiled = compiled(error_model="numpy", fastmath={"contract", "nnan", "nsz"})


class _Dual(NamedTuple):
    K: Array
    diagonal: Array
    low: Array
    high: Array
    b: Array
    gradient: Array  # y - Kb


@_compiled
def solve(
    K: Array, diagonal: Array, y: Array, cost: Array, max_steps: int
) -> tuple[Array, float, Array, bool]:
    """Return b, the intercept, the decision value of every row, and whether it converged.

    K and its diagonal are float32. Both classes need a positive cost.
    """
    n = len(y)
    low, high = bounds(y, cost)
    b = np.zeros(n)
    gradient = y.copy()
    dual = _Dual(K, diagonal, low, high, b, gradient)
    rows = np.empty(n, np.uint32)
    steps = 0
    while True:
        top = -np.inf
        bottom = np.inf
        for t in range(n):
            top = max(top, gradient[t] if b[t] < high[t] else -np.inf)
            bottom = min(bottom, gradient[t] if b[t] > low[t] else np.inf)
        # Optimal when no gradient of a row that can rise exceeds that of one that can fall
        if top - bottom < TOL or steps >= max_steps:
            break
        movable = 0
        free = 0
        for t in range(n):
            rises = (b[t] < high[t]) & (gradient[t] >= bottom)
            falls = (b[t] > low[t]) & (gradient[t] <= top)
            rows[movable] = t
            movable += rises | falls
            free += (low[t] < b[t]) & (b[t] < high[t])
        # Many steps for few free rows mark an ill-conditioned problem, where longer ones help.
        relaxation = 1.5 if steps > 2.5 * free + 100 else 1.15
        saving = steps * (n - movable)
        if 4 * movable < n or saving > _COPY_COST * free * (movable + n / 2):
            # Rows that are left out may become movable again, so the rest are solved only roughly.
            target = max(0.8 * TOL, 0.1 * (top - bottom))
            steps += _descend(dual, rows[:movable], target, 20 * movable, relaxation)
        else:
            for t in range(n):
                rows[t] = t
            steps += _descend(dual, rows, 0.95 * TOL, 100 + steps // 3, relaxation)
    # intercept = mean of y - Kb over the rows strictly between their bounds
    total = 0.0
    free = 0
    for t in range(n):
        if low[t] < b[t] < high[t]:
            total += gradient[t]
            free += 1
    intercept = total / free if free else (top + bottom) / 2
    # f = Kb + intercept
    decisions = np.empty(n)
    for t in range(n):
        decisions[t] = y[t] - gradient[t] + intercept
    return b, intercept, decisions, top - bottom < TOL


@_compiled
def _descend(dual: _Dual, rows: Array, target: float, max_steps: int, relaxation: float) -> int:
    """Take steps among `rows` in single precision, then bring the gradient up to date."""
    K, _, low, high, b, gradient = dual
    size = len(rows)
    is_whole = size == len(K)
    g = np.empty(size, np.float32)
    diagonal = np.empty(size, np.float32)
    no_rise = np.empty(size, np.float32)
    no_fall = np.empty(size, np.float32)
    change = np.zeros(size)
    slot = np.empty(size, np.int64)
    top = -np.inf
    i = 0
    for t in range(size):
        r = rows[t]
        diagonal[t] = dual.diagonal[r]
        no_rise[t] = 0 if b[r] < high[r] else _BLOCKED
        no_fall[t] = 0 if b[r] > low[r] else _BLOCKED
        slot[t] = t if is_whole else -1
        if gradient[r] - no_rise[t] > top:
            top = gradient[r] - no_rise[t]
            i = t
    for t in range(size):
        g[t] = gradient[rows[t]] - top
    gathered = K if is_whole else np.empty((min(size, _GATHERED // size) + 2, size), np.float32)
    mask = np.int32(1)  # the low bits of a key, enough to hold any row's position
    while mask < size - 1:
        mask = np.int32(2 * mask + 1)
    used = 0
    steps = 0
    while steps < max_steps and used + 2 <= len(gathered):
        used = _gather(K, rows, i, gathered, slot, used)
        K_i = gathered[slot[i]]
        j, violation = _partner(g, K_i, diagonal, no_fall, i, mask)
        if violation < target:
            break
        used = _gather(K, rows, j, gathered, slot, used)
        p = rows[i]
        q = rows[j]
        # step = relaxation (g_i - g_j) / (K_ii + K_jj - 2 K_ij), or as far as the bounds allow
        curvature = max(np.float64(diagonal[i]) + diagonal[j] - 2.0 * K_i[j], 1e-12)
        step = min(relaxation * (g[i] - g[j]) / curvature, high[p] - b[p], b[q] - low[q])
        for t, r, move in ((i, p, step), (j, q, -step)):
            b[r] += move
            change[t] += move
            # A value within rounding error of a bound is set to the bound.
            rounding = 1e-12 * (abs(b[r]) + step)
            if high[r] - b[r] < rounding:
                b[r] = high[r]
            elif b[r] - low[r] < rounding:
                b[r] = low[r]
            no_rise[t] = 0 if b[r] < high[r] else _BLOCKED
            no_fall[t] = 0 if b[r] > low[r] else _BLOCKED
        i = _shift_and_pick(g, K_i, gathered[slot[j]], np.float32(step), no_rise, j, mask)
        steps += 1
    for t in range(size):
        if is_whole:
            gradient[t] = g[t] + top
        elif change[t] != 0:
            row = K[rows[t]]
            amount = change[t]
            for r in range(len(gradient)):
                gradient[r] -= amount * row[r]
    return steps + 1


@_compiled
def _gather(K: Array, rows: Array, t: int, gathered: Array, slot: Array, used: int) -> int:
    """Copy row t of the subproblem's matrix on first use, and return the number of slots used."""
    if slot[t] >= 0:
        return used
    source = K[rows[t]]
    copy = gathered[used]
    for s in range(len(rows)):
        copy[s] = source[rows[s]]
    slot[t] = used
    return used + 1


@_compiled
def _key(value: np.float32, position: int, mask: np.int32) -> np.int32:
    """Return the bits of a positive value as an integer, with `position` in the lowest bits.

    Keys sort as the values do, apart from those bits, so the largest key is nearly an argmax.
    LLVM vectorises a maximum, but not a true argmax.
    """
    return np.int32(np.int32(np.float32(value).view(np.int32) & ~mask) | np.int32(position))


@_compiled
def _shift_and_pick(
    g: Array, K_i: Array, K_j: Array, step: np.float32, no_rise: Array, j: int, mask: np.int32
) -> int:
    """Apply a step to the gradient, and find its largest entry among the rows that can rise."""
    floor = g[j] - step * (K_i[j] - K_j[j])  # j has just fallen, so it can rise
    best = np.int32(0)
    for t in range(len(g)):
        g[t] -= step * (K_i[t] - K_j[t])
        best = max(best, _key(g[t] - floor - no_rise[t], t, mask))
    return int(best & mask) if best > mask else j


@_compiled
def _partner(
    g: Array, K_i: Array, diagonal: Array, no_fall: Array, i: int, mask: np.int32
) -> tuple[int, float]:
    """Return the row whose pairing with i gains most, and the largest violation of optimality."""
    best = np.int32(0)
    widest = np.int32(0)
    g_i = g[i]
    K_ii = diagonal[i]
    for t in range(len(g)):
        # gain = (g_i - g_t)^2 / (K_ii + K_tt - 2 K_it)
        slope = max(g_i - g[t] - no_fall[t], np.float32(0))
        curvature = max(K_ii + diagonal[t] - (K_i[t] + K_i[t]), np.float32(1e-12))
        best = max(best, _key(slope * slope / curvature, t, mask))
        widest = max(widest, np.float32(slope).view(np.int32))
    return int(best & mask), np.int32(widest).view(np.float32)  # type: ignore[return-value]
