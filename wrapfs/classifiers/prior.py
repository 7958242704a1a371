"""The baseline that ignores the features."""

import numpy as np
from sklearn.utils import Tags

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.base import CUT
from wrapfs.classifiers.hierarchical import Hierarchical
from wrapfs.data.hierarchy import Hierarchy
from wrapfs.params import parameters


@parameters
class Prior(Hierarchical):
    """Each label's frequency among the training rows, whatever the features.

    Scores are the frequencies, minus 0.5. A config names it ``prior``.

    Parameters
    ----------
    hierarchy : Hierarchy or None, default None
        A tree or DAG whose nodes, other than the root, are the columns of `y`: in order, or by name
        if a data frame names them. A row has the ancestors of its labels too.

    Attributes
    ----------
    frequencies_ : ndarray of shape (n_labels,)
        The share of the training rows that have each label.

    References
    ----------
    Vens, Struyf, Schietgat, Dzeroski and Blockeel, "Decision trees for hierarchical multi-label
    classification", Machine Learning 73(2), 2008.

    Examples
    --------
    >>> from wrapfs.classifiers.prior import Prior
    >>> Prior().fit([[0], [1]], [[1, 0], [1, 1]]).predict_proba([[7]])
    array([[1. , 0.5]])
    """

    hierarchy: Hierarchy | None = None

    def _fit(self, X: Matrix, Y: Array) -> None:
        self.frequencies_ = Y.mean(axis=0)

    def _scores(self, X: Matrix) -> Array:
        return np.tile(self.frequencies_ - CUT, (X.shape[0], 1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
