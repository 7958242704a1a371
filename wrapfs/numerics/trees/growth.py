"""The growth of one tree, whose splits minimise sum_j w_j SSE_j over the labels j.

If a side of a split has n rows, of which s_j have label j, then SSE_j = s_j - s_j^2 / n. So the
best split maximises the sum over both sides of sum_j w_j s_j^2 / n. Moving a row across changes s_j
only for the row's own labels, which are few. The rows in which a sparse feature is zero never
move: cuts below them are reached from the left, and cuts above them from the right.
"""

from typing import NamedTuple

import numpy as np

from wrapfs.arrays import Array
from wrapfs.numerics.compiled import compiled

LEAF = -1
_FEW = 40  # up to this many rows are sorted by comparing every pair
_TIE = 1 + 1e-12  # merits within this ratio differ by rounding alone


class Ranks(NamedTuple):
    """The features' ranks, laid out as a CSC matrix. An entry that is not stored has rank 0.

    A column stores none of its zeros, or else all its rows in order, and then `rows` is unused.
    """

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
    keys, best_keys, spare = np.empty((3, len(rows) + 1), np.int64)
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
        n_left = best_low = best_stored = 0
        any_varies = False
        for drawn in range(len(features)):
            if drawn >= n_tried and any_varies:
                break
            other = drawn + int(rng.random() * (len(features) - drawn))
            features[drawn], features[other] = features[other], features[drawn]
            n_stored, n_low, spread = _gather(ranks, features[drawn], here, leaves, keys)
            any_varies |= spread > 0 or 0 < n_stored < size
            if n_stored < least or (n_stored == size and not spread):
                continue
            if spread:
                _sort(keys[:n_stored], spare[:n_stored], spread)
            merit, cut = _best_cut(
                labels, counts, keys, n_low, n_stored, size, sums, overlaps, total, squares, least
            )
            if merit > best * _TIE:
                best = merit
                n_left = cut
                best_low = n_low
                best_stored = n_stored
                nodes[node, 0] = features[drawn]
                keys, best_keys = best_keys, keys
        if n_left:
            _arrange(here, best_keys[:best_stored], best_low, leaves, spare)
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
def _best_cut(
    labels: Labels,
    counts: Array,
    keys: Array,
    n_low: int,
    n_stored: int,
    size: int,
    sums: Array,
    overlaps: Array,
    total: float,
    squares: float,
    least: int,
) -> tuple[float, int]:
    """Return the merit of a node's best cut, and the number of rows on its left.

    Of its `size` rows, `n_stored` have sorted keys. The others lie after the first `n_low` keys.
    """
    starts, columns, weights = labels
    best = 0.0
    cut = 0
    for first, step, n_keys in ((0, 1, n_low), (n_stored - 1, -1, n_stored - n_low)):
        if n_keys < least:
            continue
        n_moved = 0.0
        moved_squares = 0.0
        overlap = 0.0
        margin = _TIE
        for n_rows in range(1, min(n_keys, size - least) + 1):
            place = first + step * (n_rows - 1)
            row = _row(keys[place])
            count = counts[row]
            growth = 0.0
            for entry in range(starts[row], starts[row + 1]):
                label = columns[entry]
                growth += weights[label] * (2 * sums[label] + count)
                sums[label] += count
            n_moved += count
            moved_squares += count * growth
            overlap += count * overlaps[row]
            if n_rows < least:
                continue
            if n_rows == n_keys or keys[place] >> 32 != keys[place + step] >> 32:
                # |rest|^2 = |all|^2 - 2 all . moved + |moved|^2
                rest_squares = squares - 2 * overlap + moved_squares
                merit = moved_squares / n_moved + rest_squares / (total - n_moved)
                if merit > best * margin:
                    best = merit
                    cut = n_rows if step > 0 else size - n_rows
                    margin = _TIE if step > 0 else 1 / _TIE  # The leftmost of equal cuts wins.
        _clear(labels, keys[:n_stored], sums)
    return best, cut


@compiled(inline="always")
def _gather(
    ranks: Ranks, feature: int, rows: Array, leaves: Array, keys: Array
) -> tuple[int, int, int]:
    """Make a key for each of a node's rows that a feature stores.

    Return their number, how many of them come before the other rows, and the range of their ranks.
    """
    start = ranks.starts[feature]
    stop = ranks.starts[feature + 1]
    is_full = stop - start == len(leaves)
    if is_full:
        n_stored = len(rows)
        for place in range(n_stored):
            keys[place] = ranks.values[start + rows[place]] << 32 | rows[place]
    else:
        node = leaves[rows[0]]
        n_stored = 0
        for entry in range(np.uint64(start), np.uint64(stop)):
            row = ranks.rows[entry]
            keys[np.uint64(n_stored)] = np.int64(ranks.values[entry]) << 32 | row
            n_stored += leaves[row] == node
    lowest = highest = keys[0] >> 32
    n_negative = 0
    for place in range(n_stored):
        lowest = min(lowest, keys[place] >> 32)
        highest = max(highest, keys[place] >> 32)
        n_negative += keys[place] < 0
    for place in range(n_stored):
        keys[place] -= lowest << 32
    return n_stored, n_stored if is_full else n_negative, highest - lowest


@compiled()
def _arrange(rows: Array, keys: Array, n_low: int, leaves: Array, spare: Array) -> None:
    """Put a node's rows in the order of its keys, with the keyless ones after the first `n_low`.

    This spoils their entries in `leaves`, which the node's children set anew.
    """
    for key in keys:
        leaves[_row(key)] = LEAF
    n_keyless = 0
    for row in rows:
        spare[n_keyless] = row
        n_keyless += leaves[row] != LEAF
    for place in range(n_keyless):
        rows[n_low + place] = spare[place]
    for place, key in enumerate(keys):
        rows[place if place < n_low else place + n_keyless] = _row(key)


@compiled()
def _sort(keys: Array, spare: Array, highest: int) -> None:
    if len(keys) <= _FEW:
        _sort_by_counting_smaller(keys, spare)
    else:
        _sort_by_digits(keys, spare, highest)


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
