"""Minimum redundancy, maximum relevance."""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.linalg import centred, column_means, dense, squared_norms
from wrapfs.params import parameters
from wrapfs.selectors.base import Selector, one_hot, scores_of_order

_LEAST_GREEDY = 200
_MOST_PAIRED = 2000  # features; up to here one product for all pairs beats one for each step


@parameters
class MRMR(Selector):
    """Greedily, the feature with the most information on the class, less its mean redundancy.

    The difference criterion of Peng, Long and Ding. Features are cut into three states at their
    mean plus and minus one standard deviation. Counts that are mostly zero, whether stored sparse
    or not, are cut into absent and present instead. `scores_` only reflects the order.

    Parameters
    ----------
    n_features_to_select : int, default 10
        The greedy search runs this far, and at least to 200. The remaining features follow in
        the order of their criterion at that point.
    """

    def _score(self, X: Matrix, y: Array) -> Array:
        states, m = _States(X), X.shape[1]
        relevance, redundancy = states.information(one_hot(y)[:, 1:]), np.zeros(m)
        criterion, chosen = relevance.round(12), list[int]()
        while len(chosen) < min(m, max(self.n_features_to_select, _LEAST_GREEDY)):
            chosen.append(int(criterion.argmax()))
            redundancy += states.shared_with(chosen[-1])
            criterion = (relevance - redundancy / len(chosen)).round(12)  # so that ties are exact
            criterion[chosen] = -np.inf
        rest = np.argsort(-criterion, kind="stable")[: m - len(chosen)]
        return scores_of_order(np.concatenate([chosen, rest]))


class _States:
    """Two indicator rows per feature, for the states that the value zero is not in."""

    def __init__(self, X: Matrix) -> None:
        (self.n, self.m), is_sparse = X.shape, sparse.issparse(X)
        values, columns = (X.data, X.indices) if is_sparse else (X, np.arange(self.m))
        if np.count_nonzero(values) < self.n * self.m / 2 and (values == abs(values.round())).all():
            codes = (values > 0).astype(np.int8)
        else:
            mean = column_means(X)
            moved = centred(X, mean)
            std = np.sqrt(np.maximum(squared_norms(moved.T) / self.n - column_means(moved) ** 2, 0))
            low, high = mean - std * (1 + 1e-9), mean + std * (1 + 1e-9)
            state = (values > high[columns]).astype(np.int8) - (values < low[columns])
            codes = (state - ((high < 0).astype(np.int8) - (low > 0))[columns]) % 3
        if is_sparse:
            codes = sparse.csr_matrix((codes, X.indices, X.indptr), X.shape)
        indicators = [(codes == state).T.astype(np.float32) for state in (1, 2)]
        self.rows = sparse.vstack(indicators, "csr") if is_sparse else np.vstack(indicators)
        self.sizes = np.asarray(self.rows.sum(axis=1)).reshape(2, self.m).astype(np.int64)
        self.n_log_n = xlogy(np.arange(self.n + 1), np.arange(self.n + 1))
        self.pairs = None if is_sparse or self.m > _MOST_PAIRED else self.rows @ self.rows.T

    def shared_with(self, feature: int) -> Array:
        """Each feature's mutual information with this one."""
        own = [feature, self.m + feature]
        if self.pairs is None:
            return self.information(dense(self.rows[own]).T)
        return self._from_counts(self.pairs[own].T, self.sizes[:, feature])

    def information(self, other: Array) -> Array:
        """Each feature's mutual information with a variable, given all its indicators but one."""
        joint = self.rows @ other.astype(np.float32)
        return self._from_counts(joint, other.sum(axis=0).astype(np.int64))

    def _from_counts(self, joint: Array, theirs: Array) -> Array:
        joint = joint.astype(np.int64, order="C").reshape(2, self.m, -1)
        joint = np.concatenate([joint, (self.sizes - joint.sum(axis=2))[..., None]], axis=2)
        theirs = np.append(theirs, self.n - theirs.sum())
        joint = np.concatenate([joint, (theirs - joint.sum(axis=0))[None]])
        f = self.n_log_n
        total = f[joint].sum(axis=(0, 2)) - f[joint.sum(axis=2)].sum(axis=0) - f[theirs].sum()
        return (total + f[self.n]) / self.n
