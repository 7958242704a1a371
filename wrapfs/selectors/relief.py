"""ReliefF."""

from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.compiled import compiled
from wrapfs.numerics.manhattan import distance_blocks, weighted_differences
from wrapfs.numerics.neighbours import smallest
from wrapfs.params import Count, parameters
from wrapfs.repeats import group_codes
from wrapfs.selectors.base import Selector, varying_labels
from wrapfs.selectors.columns import range_scaled

_TIE = 1e-9  # distances closer than this are equal


@parameters
class ReliefF(Selector):
    """Score how much more a feature differs from a row's nearest misses than from its hits.

    Every row is used. Distances are Manhattan on features scaled by their range, and ties go to
    the lower row. Misses of class c weigh P(c) / (1 - P(the row's class)). For a label matrix,
    the score is the mean of the two-class scores of the labels that have both values.

    Parameters
    ----------
    n_features_to_select : int, default=10
        How many of the best features `transform` keeps.
    k : int, default=5
        Neighbours from each class. A class with fewer rows gives what it has. Multi-label studies
        usually take 10.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The mean difference from misses less that from hits, between -1 and 1. A constant feature
        scores 0, or just below the lowest of the others if that is less.

    References
    ----------
    K. Kira and L. A. Rendell, "A Practical Approach to Feature Selection", International Workshop
    on Machine Learning, pp. 249-256, 1992.

    I. Kononenko, "Estimating Attributes: Analysis and Extensions of RELIEF", European Conference
    on Machine Learning, pp. 171-182, 1994.

    Examples
    --------
    The class is the exclusive or of the first two features, so neither tells anything alone.

    >>> from wrapfs import ReliefF
    >>> X = [[a, b, noise] for a in (0, 1) for b in (0, 1) for noise in (0, 1)]
    >>> y = [a ^ b for a, b, noise in X]
    >>> ReliefF(k=1, n_features_to_select=2).fit(X, y).get_support()
    array([ True,  True, False])
    """

    _takes_labels = True
    __metadata_request__fit: ClassVar = {"groups": True}

    k: Count = 5

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Rank the features by each row's hits and misses outside its own group.

        Parameters
        ----------
        X : {array-like, sparse matrix} of shape (n_rows, n_features)
            The training rows. Constant columns take no part in the fit, and are ranked last.
        y : {array-like, sparse matrix} of shape (n_rows,) or (n_rows, n_labels)
            The class of each row, or a 0/1 label matrix.
        groups : array-like of shape (n_rows,), optional
            Each row's patient, recording or the like. By default, copies of a row form a group,
            but not rows that are equal by chance. To treat every row on its own, give
            ``numpy.arange(n_rows)``.

        Returns
        -------
        Self
            The fitted selector, with `scores_` and `order_`.

        Raises
        ------
        InputError
            If a parameter is out of range, a label matrix holds anything but 0 and 1, or a row has
            no group.
        """
        return self._fit(X, y, groups=groups)

    def _score(self, X: Matrix, y: Array, groups: Any = None) -> Array:
        groups = group_codes(X, groups)
        X = range_scaled(X)
        _, classes, class_sizes = np.unique(y, return_inverse=True, return_counts=True)
        n = len(y)
        total = np.zeros(X.shape[1])
        for block, distances in distance_blocks(X):
            rows = np.arange(n)[block]
            n_outside_class = np.maximum(n - class_sizes[classes[rows]], 1)
            for c, size in enumerate(class_sizes):
                members = np.flatnonzero(classes == c)
                k = min(self.k, size)
                to_members = distances.take(members, axis=1)
                nearest = smallest(
                    to_members, 1.0, np.zeros(size), k, _TIE, groups[block], groups[members]
                )
                is_hit = classes[rows] == c
                n_neighbours = (nearest >= 0).sum(axis=1)
                # weight = -1 for hits, and P(c) / (1 - P(own class)) = n_c / (n - n_own) for misses
                class_weights = np.where(is_hit, -1, size / n_outside_class)
                # total += sum_i weight_i mean_j |x_i - x_j|, over row i's neighbours j in class c
                i, j = np.nonzero(nearest >= 0)
                neighbours = members[nearest[i, j]]
                pair_weights = class_weights[i] / n_neighbours[i]
                total += weighted_differences(X, rows[i], neighbours, pair_weights)
        return (total / n).round(12)  # so that ties are exact

    def _score_labels(self, X: Matrix, Y: Array, groups: Any = None) -> Array:
        """Score all labels in one pass: sort each row's neighbours once, and weigh each pair."""
        groups = group_codes(X, groups)
        X = range_scaled(X)
        Y = varying_labels(Y)
        n, n_labels = Y.shape
        has_label = Y > 0
        by_row = sparse.csr_matrix(has_label)
        sizes = has_label.sum(axis=0)
        sizes_in_group = np.zeros((groups.max() + 1, n_labels), int)
        np.add.at(sizes_in_group, groups, has_label)
        total = np.zeros(X.shape[1])
        for block, weights in distance_blocks(X):
            rows = np.arange(n)[block]
            for row, line in zip(rows, weights, strict=True):
                # The line holds the row's distances, and is then overwritten with its weights.
                rounded = np.rint(line / _TIE).astype(np.int64)
                keys = rounded * n + np.arange(n)  # a tie in distance goes to the lower row
                others = np.sort(keys[groups != groups[row]]) % n
                outside = sizes - sizes_in_group[groups[row]]
                line[:] = _pair_weights(
                    row, others, has_label, by_row.indptr, by_row.indices, outside, min(self.k, n)
                )
            i, j = np.nonzero(weights)
            total += weighted_differences(X, rows[i], j, weights[i, j])
        return (total / max(n_labels, 1) / n).round(12)


@compiled()
def _pair_weights(
    row: int, others: Array, has_label: Array, start: Array, labels: Array, sizes: Array, k: int
) -> Array:
    """Return each row's weight as a hit or a miss of `row`, summed over the labels.

    `others` lists the rows outside its group, nearest first, and `sizes` counts their labels.
    `start` and `labels` are `has_label` in CSR form.
    """
    n = len(has_label)
    own = has_label[row].astype(np.int64)
    n_positive = np.minimum(k, sizes)
    n_negative = np.minimum(k, len(others) - sizes)
    weights = np.zeros(n)
    # weight = -1 / k for a hit and 1 / k for a miss. Positives are rare, so one pass finds all.
    wanted = n_positive.copy()
    for other in others:
        for p in range(start[other], start[other + 1]):
            label = labels[p]
            if wanted[label]:
                wanted[label] -= 1
                weights[other] += (1 - 2 * own[label]) / n_positive[label]
    for label in range(len(sizes)):
        found = 0
        for other in others:
            if found == n_negative[label]:
                break
            if not has_label[other, label]:
                found += 1
                weights[other] += (2 * own[label] - 1) / n_negative[label]
    return weights
