"""Mutual information in bits, from plain counts, for all features at once.

A variable is a vector of states 0, 1, ... Only the states above 0 are stored and counted, and the
count of state 0 follows by subtraction. The largest table is labels by states by features.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.compiled import compiled


class Information:
    """The information that each feature f, a column of `states`, has on variables and labels l."""

    def __init__(self, states: Matrix, Y: Array | None = None) -> None:
        by_row = sparse.csr_matrix(states, copy=True)
        by_row.eliminate_zeros()
        self.n, self.m = by_row.shape
        self._Y = np.zeros((self.n, 0), np.int8) if Y is None else Y.astype(np.int8)
        self.n_labels = self._Y.shape[1]
        self._n_states = 1 + int(by_row.data.max(initial=0))
        # Three tables of 32-bit counts, and three matrices of information
        numbers = (1.5 * self._n_states + 3) * self.m * self.n_labels
        memory.require(numbers, f"counting {self.m:,} features by {self.n_labels:,} labels")
        self._by_column = by_row.tocsc()
        cells = by_row.data.astype(np.int64) * self.m + by_row.indices
        self._cells = (by_row.indptr.astype(np.int64), cells.astype(np.uint64))
        # Append a label that every row has, so that a table's last line counts the features alone.
        labels = sparse.csr_matrix(np.column_stack([self._Y, np.ones(self.n, np.int8)]))
        self._labels = (labels.indptr, labels.indices)
        counts = np.arange(self.n + 1)
        self._n_log_n = xlogy(counts, counts) / np.log(2)
        self._total = self._count(np.arange(self.n), 0)
        # I(f; l), of shape (n_labels, m)
        self.with_labels = _scaled_information(self._total, self._n_log_n) / self.n

    def feature(self, f: int) -> Array:
        """Return feature f as a variable."""
        stored = slice(*self._by_column.indptr[f : f + 2])
        variable = np.zeros(self.n, np.int64)
        variable[self._by_column.indices[stored]] = self._by_column.data[stored]
        return variable

    def entropies(self) -> Array:
        """Return H(f)."""
        return (self._n_log_n[self.n] - self._n_log_n[self._total[-1]].sum(axis=0)) / self.n

    def with_variable(self, variable: Array) -> Array:
        """Return I(f; v) for the variable v."""
        # n H(f | v) = sum_b (n_b log n_b - sum_a n_ab log n_ab), over the states a of f and b of v
        remaining = np.zeros(self.m)
        for (joint,) in self._tables(variable, self.n_labels):
            remaining += self._n_log_n[joint[:, 0].sum()] - self._n_log_n[joint].sum(axis=0)
        return self.entropies() - remaining / self.n

    def between_features(self) -> Array:
        """Return I(f; g) for all pairs of features, as an m by m matrix."""
        matrix = np.empty((self.m, self.m))
        for g in range(self.m):
            matrix[g] = self.with_variable(self.feature(g))
        return matrix

    def interaction(self, variable: Array, first_label: int = 0) -> Array:
        """Return sum_l I(f; v; l), over the labels from `first_label` on."""
        # n I(f; l | v) = sum_b n_b I(f; l) within the rows where v = b
        conditional = np.zeros(self.m)
        for table in self._tables(variable, first_label):
            conditional += _scaled_information(table, self._n_log_n).sum(axis=0)
        # I(f; v; l) = I(f; l) - I(f; l | v)
        return self.with_labels[first_label:].sum(axis=0) - conditional / self.n

    def label_interaction(self) -> Array:
        """Return sum_{a<b} I(f; a; b), over the pairs of labels."""
        total = np.zeros(self.m)
        for a in range(self.n_labels - 1):
            total += self.interaction(self._Y[:, a], first_label=a + 1)
        return total

    def _tables(self, variable: Array, first_label: int) -> Iterator[Array]:
        """Yield a table of counts for the rows in each state of the variable, with state 0 last."""
        rest = self._total[first_label:]
        for state in range(1, variable.max() + 1):
            table = self._count(np.flatnonzero(variable == state), first_label)
            rest = rest - table
            yield table
        yield rest

    def _count(self, rows: Array, first_label: int) -> Array:
        """Count the rows that have label l and f in state a, as table[l - first_label, a, f]."""
        table = np.zeros((self.n_labels + 1 - first_label, self._n_states, self.m), np.uint32)
        _fill(table, rows, first_label, *self._cells, *self._labels)
        return table


@compiled()
def _fill(
    table: Array,
    rows: Array,
    first_label: int,
    cell_start: Array,
    cells: Array,
    label_start: Array,
    labels: Array,
) -> None:
    """Count the rows into a table of zeros. A row's cells are a * m + f, for its states a > 0."""
    lines = table.reshape(len(table), -1)
    sizes = np.zeros(len(table), np.uint32)
    for row in rows:
        row_cells = cells[cell_start[row] : cell_start[row + 1]]
        for p in range(label_start[row], label_start[row + 1]):
            label = labels[p] - first_label
            if label < 0:
                continue
            sizes[label] += 1
            line = lines[label]
            for c in range(len(row_cells)):
                line[row_cells[c]] += 1
    for label in range(len(table)):
        in_state_0 = table[label, 0]
        in_state_0[:] = sizes[label]
        for state in range(1, table.shape[1]):
            in_state = table[label, state]
            for f in range(len(in_state)):
                in_state_0[f] -= in_state[f]


@compiled()
def _scaled_information(table: Array, n_log_n: Array) -> Array:
    """Return n I(f; l) over the n rows that the table counts, for all its labels but the last."""
    n_lines, n_states, m = table.shape
    alone = table[-1]
    n = alone[:, 0].sum()
    feature_term = np.zeros(m)
    for state in range(n_states):
        feature_term += n_log_n[alone[state]]
    information = np.zeros((n_lines - 1, m))
    for label in range(n_lines - 1):
        size = table[label, :, 0].sum()
        if size == 0 or size == n:
            continue
        # n I = n log n - sum_b n_b log n_b - sum_a n_a log n_a + sum_ab n_ab log n_ab
        label_term = n_log_n[n] - n_log_n[size] - n_log_n[n - size]
        line = information[label]
        for f in range(m):
            line[f] = label_term - feature_term[f]
        for state in range(n_states):
            with_label = table[label, state]
            in_state = alone[state]
            for f in range(m):
                line[f] += n_log_n[with_label[f]] + n_log_n[in_state[f] - with_label[f]]
    return information
