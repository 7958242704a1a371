"""k-means on many subsets of the same rows, from one Gram matrix.

A centre is a mean of rows, so its inner product with a row is a mean of Gram entries. When a row
changes cluster only two running sums change, and no iteration touches the features.
"""

import numpy as np

from wrapfs.arrays import Array
from wrapfs.numerics.compiled import compiled

_MAX_ITERATIONS = 300
_compiled = compiled(error_model="numpy", fastmath={"nnan", "nsz", "reassoc"})


def cluster(K: Array, totals: Array, rows: Array, k: int, rng: np.random.RandomState) -> Array:
    """Return the cluster of each of `rows`, by Lloyd's algorithm from a greedy k-means++ start.

    Clusters are numbered from 0 without gaps. There are fewer than k if fewer rows are distinct.
    `totals` are the sums of K's rows, in double precision.
    """
    n_trials = 2 + int(np.log(k))
    draws = rng.random_sample((k, n_trials))
    if k == 1:
        return np.zeros(len(rows), int)
    assigned = _lloyd(K, totals, rows.astype(np.uint32), draws)
    return np.unique(assigned, return_inverse=True)[1]


@_compiled
def _seed(K: Array, rows: Array, norms: Array, draws: Array) -> Array:
    """Choose seeds by greedy k-means++, and return the index of each row's nearest seed.

    Each seed is the best of a few rows, which are drawn in proportion to squared distance.
    """
    n = len(rows)
    assigned = np.zeros(n, np.int64)
    distance = np.full(n, np.inf)  # squared, to the nearest seed so far
    trial = np.empty(n)  # the same, if the seed on trial were added
    best_trial = np.empty(n)
    cumulative = np.empty(n)
    for c in range(len(draws)):
        total = 0.0
        for t in range(n):
            total += distance[t] if c else 1.0
            cumulative[t] = total
        least = np.inf
        n_trials = len(draws[c]) if c else 1  # the first seed is one uniform draw
        for draw in draws[c, :n_trials]:
            seed = 0
            while seed < n - 1 and cumulative[seed] <= draw * total:
                seed += 1
            products = K[rows[seed]]
            # potential = sum_t min(distance_t, |x_t - x_seed|^2)
            potential = 0.0
            for t in range(n):
                to_seed = max(norms[t] + norms[seed] - 2.0 * products[rows[t]], 0.0)
                trial[t] = min(distance[t], to_seed)
                potential += trial[t]
            if potential < least:
                least = potential
                trial, best_trial = best_trial, trial
        for t in range(n):
            if best_trial[t] < distance[t]:
                assigned[t] = c
                distance[t] = best_trial[t]
    return assigned


@_compiled
def _lloyd(K: Array, totals: Array, rows: Array, draws: Array) -> Array:
    """Move each row to its nearest centre until none moves, and return the rows' clusters."""
    n = len(rows)
    k = len(draws)
    norms = np.empty(n)
    for t in range(n):
        norms[t] = K[rows[t], rows[t]]
    assigned = _seed(K, rows, norms, draws)
    sizes = np.zeros(k)
    for c in assigned:
        sizes[c] += 1
    sums = _cluster_sums(K, totals, rows, assigned, sizes)
    least = np.empty(len(K))
    nearest = np.empty(len(K), np.int64)
    for _ in range(_MAX_ITERATIONS):
        # |centre_c|^2 = sum_{t in c} sums[c, t] / size_c^2
        centre_norms = np.zeros(k)
        for t in range(n):
            centre_norms[assigned[t]] += sums[assigned[t], rows[t]] / sizes[assigned[t]] ** 2
        least[:] = np.inf
        for c in range(k):
            if sizes[c]:
                # |x_r - centre_c|^2 - |x_r|^2 = |centre_c|^2 - 2 sums[c, r] / size_c
                norm = centre_norms[c]
                scale = 2 / sizes[c]
                for r in range(len(K)):
                    distance = norm - scale * sums[c, r]
                    nearest[r] = c if distance < least[r] else nearest[r]
                    least[r] = min(distance, least[r])
        moved = False
        for s in range(n):
            target = nearest[rows[s]]
            if target != assigned[s]:
                _move(K[rows[s]], sums[assigned[s]], sums[target])
                sizes[assigned[s]] -= 1
                sizes[target] += 1
                assigned[s] = target
                moved = True
        if not moved:
            break
    return assigned


@_compiled
def _cluster_sums(K: Array, totals: Array, rows: Array, assigned: Array, sizes: Array) -> Array:
    """Return sums[c, r], the sum of K[r, s] over the members s of cluster c.

    It covers every row r of K, since adding whole rows is faster than picking entries from them.
    """
    k = len(sizes)
    cluster_of = np.full(len(K), k)  # a last cluster has the rows that take no part
    for t in range(len(rows)):
        cluster_of[rows[t]] = assigned[t]
    # The largest cluster's rows are not read: its sums are the totals minus the others' sums.
    largest = k
    most = len(K) - len(rows)
    for c in range(k):
        if sizes[c] > most:
            largest = c
            most = sizes[c]
    sums = np.zeros((k + 1, len(K)))
    for s in range(len(K)):
        if cluster_of[s] != largest:
            total = sums[cluster_of[s]]
            products = K[s]
            for r in range(len(K)):
                total[r] += products[r]
    for r in range(len(K)):
        sums[largest, r] = totals[r] - sums[:, r].sum()
    return sums[:k]


@_compiled
def _move(products: Array, source: Array, target: Array) -> None:
    """Move one row's products from the sums of its old cluster to those of its new one."""
    for r in range(len(products)):
        source[r] -= products[r]
        target[r] += products[r]
