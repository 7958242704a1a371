"""Dual coordinate descent for a linear SVM on sparse rows (Hsieh and others, ICML 2008).

A step costs only a row's non-zeros. LIBLINEAR drops the constraint sum(b) = 0, and so penalises the
intercept. Here the intercept is that constraint's multiplier, in the augmented Lagrangian

    y'b - 1/2 |X'b|^2 - intercept sum(b) - rho/2 sum(b)^2

and it rises with sum(b) after each pass, so the solution is LIBSVM's.
"""

import numpy as np

from wrapfs.arrays import Array
from wrapfs.numerics.compiled import compiled
from wrapfs.numerics.gram import SparseRows
from wrapfs.numerics.svm.problem import TOL, bounds

_RHO = 0.05  # rho is this times the rows' mean squared length, or times 1 / cost if that is larger
_OVERRELAXATION = 1.6
_DAMPING = 0.3  # shortens the intercept's steps, which diverge above 4 / _OVERRELAXATION - 2
_STRICTER = 5  # the constraint is met this much more closely than the other conditions
_NEAR = 0.15  # a row at a bound becomes inactive if its |gradient| exceeds this share of the gap
_PROGRESS = 0.3  # all rows become active again when the gap has shrunk by this factor


@compiled(error_model="numpy", fastmath={"contract", "nnan"})
def solve(X: SparseRows, y: Array, cost: Array, max_steps: int) -> tuple[Array, bool]:
    """Return w, without the intercept, and whether it converged."""
    low, high = bounds(y, cost)
    rows = np.empty(len(y), np.uint32)  # the active rows come first
    n_rows = 0
    squared_lengths = np.zeros(len(y))
    total_length = 0.0
    total_cost = 0.0
    majority = 0.0
    for t in range(len(y)):
        if cost[t] > 0:
            for entry in range(X.starts[t], X.starts[t + 1]):
                squared_lengths[t] += np.float64(X.values[entry]) ** 2
            total_length += squared_lengths[t]
            total_cost += cost[t]
            majority += y[t] * cost[t]
            rows[n_rows] = t
            n_rows += 1
    rho = _RHO * max(total_length / n_rows, n_rows / total_cost)
    rates = np.empty(len(y))
    for t in range(len(y)):
        rates[t] = _OVERRELAXATION / (squared_lengths[t] + rho)
    w = np.zeros(X.n_features)
    b = np.zeros(len(y))
    imbalance = 0.0  # sum(b)
    intercept = np.sign(majority)
    n_active = n_rows
    was_shrunk = False
    last_full_gap = np.inf  # the gap when the inactive rows were last brought back
    share = _NEAR
    near = np.inf
    target = _PROGRESS
    state = np.uint64(1)
    steps = 0
    while steps < max_steps:
        state = _shuffle(rows[:n_active], state)
        top = 0.0
        bottom = 0.0
        kept = np.uint64(0)
        for place in range(n_active):
            t = rows[place]
            entries = range(X.starts[t], X.starts[t + np.uint32(1)])
            product = 0.0
            for entry in entries:
                product += w[X.features[entry]] * X.values[entry]
            gradient = y[t] - product - intercept - rho * imbalance
            moved = min(max(b[t] + rates[t] * gradient, low[t]), high[t])
            change = moved - b[t]
            if change != 0:
                top = max(top, gradient)
                bottom = min(bottom, gradient)
                b[t] = moved
                imbalance += change
                for entry in entries:
                    w[X.features[entry]] += change * X.values[entry]
            rows[place] = rows[kept]
            rows[kept] = t
            kept += np.uint64((change != 0) | (abs(gradient) < near))
        intercept += _DAMPING * rho * imbalance
        gap = max(top - bottom, _STRICTER * abs(rho * imbalance))
        if gap < TOL and n_active == n_rows:
            return w, True
        if n_active == n_rows and was_shrunk:
            # If the inactive rows have undone the progress, keep more rows active from now on.
            share = 2 * share if gap > last_full_gap else share
            last_full_gap = gap
        was_shrunk = n_active < n_rows
        steps += n_active + 1
        near = share * gap
        n_active = int(kept)
        if gap < max(target, 0.8 * TOL) or not n_active:
            n_active = n_rows
            target = _PROGRESS * gap
    return w, False


@compiled()
def _shuffle(rows: Array, state: np.uint64) -> np.uint64:
    """Shuffle `rows` (Fisher and Yates) with a congruential generator, and return its new state."""
    half = np.uint64(32)
    for place in range(len(rows)):
        state = state * np.uint64(6364136223846793005) + np.uint64(1)
        other = np.uint64(place) + ((state >> half) * np.uint64(len(rows) - place) >> half)
        rows[place], rows[other] = rows[other], rows[place]
    return state
