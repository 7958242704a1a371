"""A random forest over all labels at once."""

from sklearn.ensemble import RandomForestRegressor

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import CUT, MultiLabelClassifier
from wrapfs.numerics import memory
from wrapfs.numerics.linalg import indexed_by_int32
from wrapfs.params import Count, Seed, parameters


@parameters
class MultiLabelForest(MultiLabelClassifier):
    """A random forest whose trees predict every label. Scores are probabilities, minus 0.5.

    Each split tries the square root of the number of features. The trees are regression trees: on
    0/1 labels variance orders splits as the Gini index does, and their leaves take half the memory.

    Parameters
    ----------
    n_estimators : int, default 100
    min_samples_leaf : int, default 1
    random_state : int, RandomState or None, default 0
    """

    n_estimators: Count = 100
    min_samples_leaf: Count = 1
    random_state: Seed = 0

    def _fit(self, X: Matrix, Y: Array) -> None:
        nodes = 1.3 * len(Y) / self.min_samples_leaf * self.n_estimators
        advice = "raise min_samples_leaf, or lower n_estimators"
        memory.require(nodes * (Y.shape[1] + 8), "the forest", advice)
        self._forest = RandomForestRegressor(max_features="sqrt", **self.get_params())
        self._forest.fit(indexed_by_int32(X), Y[:, 0] if Y.shape[1] == 1 else Y)

    def _scores(self, X: Matrix) -> Array:
        return self._forest.predict(indexed_by_int32(X)).reshape(X.shape[0], -1) - CUT
