"""The growth of one tree, whose splits minimise sum_j w_j SSE_j over the labels j.

If a side of a split has n rows, of which s_j have label j, then SSE_j = s_j - s_j^2 / n. So the
best split maximises the sum over both sides of sum_j w_j s_j^2 / n. Moving a row across changes s_j
only for the row's own labels, which are few.
"""

from typing import NamedTuple

import numpy as np

from wrapfs.arrays import Array
from wrapfs.numerics.compiled import compiled

LEAF = -1
_FEW = 40  # up to this many rows are sorted by comparing every pair
_TIE = 1 + 1e-12  # merits within this ratio differ by rounding alone


class Ranks(NamedTuple):
    """The features' ranks, laid out as a CSC matrix. An entry that is not stored has rank 0."""

    starts: Array
    rows: Array
    values: Array


class Labels(NamedTuple):
    """Each row's labels, laid out as a CSR matrix, and each label's weight."""

    starts: Array
    columns: Array
    weights: Array


@compiled(error_model="numpy")
def grow(
    ranks: Ranks, labels: Labels, counts: Array, n_tried: int, least: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Grow a tree on `counts` copies of each row, with at least `least` distinct rows in a leaf.

    A split tries `n_tried` random features, or more if none of them varies among its rows.
    Return the nodes, and the leaf of each row that was used. A node holds its feature or LEAF, its
    left child, which the right one follows, and the two rows between whose values it cuts.
    """
    rows = np.flatnonzero(counts)
    nodes = np.full((2 * len(rows), 4), LEAF)
    leaves = np.full(len(counts), LEAF)
    features = np.arange(len(ranks.starts) - 1)
    sums = np.zeros(len(labels.weights))
    overlaps = np.zeros(len(counts))
    column = np.zeros(len(counts), np.int64)
    keys, best_keys, spare = np.empty((3, len(rows)), np.int64)
    n_nodes = 1
    waiting = [(0, 0, len(rows))]
    while waiting:
        node, start, stop = waiting.pop()
        here = rows[start:stop]
        size = stop - start
        leaves[here] = node
        if size < 2 * least:
            continue
        total, squares = _measure(labels, counts, here, sums, overlaps)
        best = squares / total
        n_left = 0
        any_varies = False
        for drawn in range(len(features)):
            if drawn >= n_tried and any_varies:
                break
            other = drawn + int(rng.random() * (len(features) - drawn))
            features[drawn], features[other] = features[other], features[drawn]
            if not _sort(ranks, features[drawn], here, column, keys[:size], spare[:size]):
                continue
            any_varies = True
            merit, cut = _sweep(labels, counts, keys[:size], sums, overlaps, total, squares, least)
            if merit > best * _TIE:
                best = merit
                n_left = cut
                nodes[node, 0] = features[drawn]
                keys, best_keys = best_keys, keys
        if n_left:
            for place in range(size):
                here[place] = _row(best_keys[place])
            nodes[node, 1] = n_nodes
            nodes[node, 2] = here[n_left - 1]
            nodes[node, 3] = here[n_left]
            waiting.append((n_nodes, start, start + n_left))
            waiting.append((n_nodes + 1, start + n_left, stop))
            n_nodes += 2
    return nodes[:n_nodes].copy(), leaves


@compiled(inline="always")
def _row(key: int) -> int:
    """Return the row of a key, whose upper 32 bits hold a rank."""
    return key & 0xFFFFFFFF


@compiled()
def _measure(
    labels: Labels, counts: Array, rows: Array, sums: Array, overlaps: Array
) -> tuple[float, float]:
    """Return n and sum_j w_j s_j^2 for a node, and set each row's overlap: sum_j w_j s_j y_j."""
    starts, columns, weights = labels
    for row in rows:
        for entry in range(starts[row], starts[row + 1]):
            sums[columns[entry]] += counts[row]
    total = 0.0
    squares = 0.0
    for row in rows:
        overlap = 0.0
        for entry in range(starts[row], starts[row + 1]):
            overlap += weights[columns[entry]] * sums[columns[entry]]
        overlaps[row] = overlap
        total += counts[row]
        squares += counts[row] * overlap
    _clear(labels, rows, sums)
    return total, squares


@compiled(inline="always")
def _clear(labels: Labels, keys: Array, sums: Array) -> None:
    """Zero the sums of these rows' labels, or all the sums if that is quicker."""
    if 100 * len(keys) > len(sums):
        sums[:] = 0
        return
    for key in keys:
        for entry in range(labels.starts[_row(key)], labels.starts[_row(key) + 1]):
            sums[labels.columns[entry]] = 0


@compiled(error_model="numpy")
def _sweep(
    labels: Labels,
    counts: Array,
    keys: Array,
    sums: Array,
    overlaps: Array,
    total: float,
    squares: float,
    least: int,
) -> tuple[float, int]:
    """Return the merit of the best cut of the sorted rows, and the number of rows on its left."""
    starts, columns, weights = labels
    n_left = 0.0
    left_squares = 0.0
    overlap = 0.0
    best = 0.0
    cut = 0
    for place in range(len(keys) - least):
        row = _row(keys[place])
        count = counts[row]
        growth = 0.0
        for entry in range(starts[row], starts[row + 1]):
            label = columns[entry]
            growth += weights[label] * (2 * sums[label] + count)
            sums[label] += count
        n_left += count
        left_squares += count * growth
        overlap += count * overlaps[row]
        if place + 1 >= least and keys[place] >> 32 != keys[place + 1] >> 32:
            # |right|^2 = |all|^2 - 2 all . left + |left|^2
            right_squares = squares - 2 * overlap + left_squares
            merit = left_squares / n_left + right_squares / (total - n_left)
            if merit > best * _TIE:
                best = merit
                cut = place + 1
    _clear(labels, keys, sums)
    return best, cut


@compiled()
def _sort(
    ranks: Ranks, feature: int, rows: Array, column: Array, keys: Array, spare: Array
) -> bool:
    """Fill `keys` with the rows in the order of a feature. Return whether it varies among them."""
    start = ranks.starts[feature]
    stop = ranks.starts[feature + 1]
    if stop - start == len(column):
        for place, row in enumerate(rows):
            keys[place] = ranks.values[start + row]
    else:
        for entry in range(start, stop):
            column[ranks.rows[entry]] = ranks.values[entry]
        for place, row in enumerate(rows):
            keys[place] = column[row]
        for entry in range(start, stop):
            column[ranks.rows[entry]] = 0
    lowest = highest = keys[0]
    for key in keys:
        lowest = min(lowest, key)
        highest = max(highest, key)
    if lowest == highest:
        return False
    for place, row in enumerate(rows):
        keys[place] = (keys[place] - lowest) << 32 | row
    if len(keys) <= _FEW:
        _sort_by_counting_smaller(keys, spare)
    else:
        _sort_by_digits(keys, spare, highest - lowest)
    return True


@compiled(inline="always")
def _sort_by_counting_smaller(keys: Array, spare: Array) -> None:
    """Sort a few distinct keys, with no branch for the processor to guess."""
    for place in range(len(keys)):
        spare[place] = keys[place]
    for key in spare:
        smaller = 0
        for place in range(len(spare)):
            smaller += spare[place] < key
        keys[smaller] = key


@compiled()
def _sort_by_digits(keys: Array, spare: Array, highest: int) -> None:
    """Sort the keys by their ranks, six bits at a time (a radix sort)."""
    places = np.empty(65, np.int64)
    shift = 32
    while highest:
        places[:] = 0
        for place, key in enumerate(keys):
            spare[place] = key
            places[(key >> shift & 63) + 1] += 1
        for digit in range(64):
            places[digit + 1] += places[digit]
        for key in spare:
            digit = key >> shift & 63
            keys[places[digit]] = key
            places[digit] += 1
        highest >>= 6
        shift += 6
