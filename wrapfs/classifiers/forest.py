"""A random forest over all labels at once."""

from sklearn.ensemble import RandomForestRegressor

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import CUT, MultiLabelClassifier
from wrapfs.numerics.linalg import indexed_by_int32
from wrapfs.numerics.units import Units
from wrapfs.params import Count, Seed, parameters


@parameters
class MultiLabelForest(MultiLabelClassifier):
    """A random forest whose trees predict every label.

    Scores are probabilities, minus 0.5. A config names it ``forest``.

    Each split tries the square root of the number of features. The trees are regression trees: on
    0/1 labels variance orders splits as the Gini index does, and their leaves take half the memory.

    Parameters
    ----------
    n_estimators : int, default 100
        The number of trees.
    min_samples_leaf : int, default 1
        The fewest training rows in a leaf. Larger values smooth the scores and save memory.
    random_state : int, RandomState or None, default 0
        Seeds the bootstrap samples and the features that each split tries.

    References
    ----------
    Breiman, "Random forests", Machine Learning 45(1), 2001.

    Examples
    --------
    >>> from wrapfs.classifiers.forest import MultiLabelForest
    >>> model = MultiLabelForest().fit([[0], [1], [8], [9]], [[1, 0], [1, 0], [0, 1], [0, 1]])
    >>> model.predict([[2]])
    array([[1, 0]])
    """

    n_estimators: Count = 100
    min_samples_leaf: Count = 1
    random_state: Seed = 0

    def _fit(self, X: Matrix, Y: Array) -> None:
        # A bootstrap sample holds 63% of the rows, and a tree has two nodes per leaf.
        n_nodes = 1.3 * len(Y) / self.min_samples_leaf * self.n_estimators
        advice = "raise min_samples_leaf, or lower n_estimators"
        memory.require(n_nodes * (Y.shape[1] + 8), "the forest", advice)
        targets = Y[:, 0] if Y.shape[1] == 1 else Y
        self._forest = RandomForestRegressor(max_features="sqrt", **self.get_params())
        # The trees work in single precision, and treat values within 1e-7 as equal.
        self._units = Units.of(X)
        self._forest.fit(indexed_by_int32(self._units(X)), targets)

    def _scores(self, X: Matrix) -> Array:
        # P(y_j = 1 | x) = mean over the trees of the share of label j in x's leaf
        probabilities = self._forest.predict(indexed_by_int32(self._units(X)))
        return probabilities.reshape(X.shape[0], -1) - CUT
