"""k-means on many subsets of the same rows, from one Gram matrix.

A centre is a mean of rows, so its inner product with a row is a mean of Gram entries. When a row
changes cluster only two running sums change, and no iteration touches the features.
"""

import numpy as np
from numba import njit

from wrapfs.arrays import Array

_MAX_ITERATIONS = 300


def cluster(K: Array, rows: Array, k: int, rng: np.random.RandomState) -> Array:
    """The cluster of each of `rows`, by Lloyd's algorithm from a greedy k-means++ start.

    Clusters are numbered from 0 without gaps. There are fewer than k if fewer rows are distinct.
    """
    draws = rng.random_sample((k, 2 + int(np.log(k))))
    assigned = _lloyd(K, rows.astype(np.uint32), draws)
    return np.unique(assigned, return_inverse=True)[1]


@njit(cache=True, nogil=True)
def _seed(K: Array, rows: Array, norms: Array, draws: Array) -> Array:
    """Assign the rows to seeds, each the best of a few drawn in proportion to squared distance."""
    n = len(rows)
    assigned, distance = np.zeros(n, np.int64), np.full(n, np.inf)
    trial, kept, running = np.empty(n), np.empty(n), np.empty(n)
    for c in range(len(draws)):
        total = 0.0
        for t in range(n):
            total += distance[t] if c else 1.0
            running[t] = total
        least = np.inf
        for draw in draws[c, : len(draws[c]) if c else 1]:
            seed = 0
            while seed < n - 1 and running[seed] <= draw * total:
                seed += 1
            line, potential = K[rows[seed]], 0.0
            for t in range(n):
                trial[t] = min(distance[t], max(norms[t] + norms[seed] - 2.0 * line[rows[t]], 0.0))
                potential += trial[t]
            if potential < least:
                least, trial, kept = potential, kept, trial
        for t in range(n):
            if kept[t] < distance[t]:
                assigned[t], distance[t] = c, kept[t]
    return assigned


@njit(cache=True, nogil=True)
def _lloyd(K: Array, rows: Array, draws: Array) -> Array:
    n, k = len(rows), len(draws)
    norms = np.empty(n)
    for t in range(n):
        norms[t] = K[rows[t], rows[t]]
    wanted, assigned = _seed(K, rows, norms, draws), np.full(n, -1)
    sums, sizes = np.zeros((k, n)), np.zeros(k)  # sums[c, t]: of K[t, s] over the members s of c
    for _ in range(_MAX_ITERATIONS):
        moved = False
        for s in range(n):
            if wanted[s] != assigned[s]:
                line = K[rows[s]]
                for c, sign in ((wanted[s], 1.0), (assigned[s], -1.0)):
                    if c >= 0:
                        sizes[c] += sign
                        into = sums[c]
                        for t in range(n):
                            into[t] += sign * line[rows[t]]
                assigned[s], moved = wanted[s], True
        if not moved:
            break
        lengths, best = np.zeros(k), np.full(n, np.inf)
        for t in range(n):
            lengths[assigned[t]] += sums[assigned[t], t] / sizes[assigned[t]] ** 2
        for c in range(k):
            if sizes[c]:
                scale = 2 / sizes[c]
                for t in range(n):
                    distance = lengths[c] - scale * sums[c, t]
                    if distance < best[t]:
                        best[t], wanted[t] = distance, c
    return assigned
