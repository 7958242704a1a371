"""Global relevance and redundancy optimisation."""

import warnings

import numpy as np
from scipy.linalg import LinAlgWarning, eigh

from wrapfs import memory
from wrapfs.arrays import Array, Matrix
from wrapfs.notes import Note
from wrapfs.numerics.information import Information
from wrapfs.params import NonNegative, parameters
from wrapfs.selectors.criterion import Criterion

_SINGULAR = 1e-12  # a curvature below this share of the largest counts as zero


@parameters
class GRRO(Criterion):
    """Weigh all the features at once, for relevance to the labels against redundancy.

    For a label matrix. Solves ``(I + alpha G) Z + beta Z D = C``, where C holds the mutual
    information of features with labels, G that between features, with a diagonal of 1, and D the
    cosine distances between labels. The diagonal presumes two bins: with more, the objective may
    have no minimum, which gives a `LinAlgWarning`.

    Parameters
    ----------
    n_features_to_select : int, default=10
        How many of the best features `transform` keeps.
    n_bins : int, default=2
        How many bins each feature is cut into, at most 100. A feature that fills only one is
        ranked after the others.
    binning : {"frequency", "width"}, default="frequency"
        Bins hold equally many rows, as far as ties allow, or equal parts of the feature's range.
    alpha : float, default=100.0
        The weight of redundancy between features.
    beta : float, default=0.1
        The weight of the distances between labels.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
        The signed sum of each row of Z.

    References
    ----------
    J. Zhang, Y. Lin, M. Jiang, S. Li, Y. Tang and K. C. Tan, "Multi-Label Feature Selection via
    Global Relevance and Redundancy Optimization", IJCAI, 2020.

    Examples
    --------
    Features 0 and 1 are copies, and share their weight.

    >>> from wrapfs import GRRO
    >>> X = [[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]]
    >>> Y = [[0, 0], [0, 1], [1, 0], [1, 1]]
    >>> GRRO().fit(X, Y).scores_.round(3)
    array([0.005, 0.005, 0.01 ])
    """

    alpha: NonNegative = 100.0
    beta: NonNegative = 0.1

    def _score_states(self, states: Matrix, Y: Array) -> Array:
        m = states.shape[1]
        memory.require(4 * (m**2 + Y.shape[1] ** 2), f"GRRO on {m:,} features")
        information = Information(states, Y)
        G = information.between_features()
        np.fill_diagonal(G, 1)
        # G = U diag(g) U', D = V diag(d) V'
        g, U = eigh(G.T, overwrite_a=True, check_finite=False, driver="evd")
        d, V = eigh(_cosine_distances(Y), driver="evd")
        curvatures = 1 + self.alpha * g[:, None] + self.beta * d
        negligible = _SINGULAR * abs(curvatures).max()
        if curvatures.min() <= negligible:
            message = (
                "GRRO's objective has no minimum here, so a saddle point ranks the features; "
                "lower 'alpha', 'beta' or 'n_bins'"
            )
            warnings.warn(Note("no-minimum", message), LinAlgWarning, stacklevel=4)
        curvatures[abs(curvatures) <= negligible] = np.inf
        # Z = U [(U'CV) / (1 + alpha g_i + beta d_j)] V', and the scores are Z 1
        rotated = U.T @ information.with_labels.T @ V / curvatures
        scores = U @ (rotated @ V.sum(axis=0))
        # Round relative to the largest score, so that ties are exact whatever alpha is.
        largest = abs(scores).max() or 1
        return (scores / largest).round(10) * largest


def _cosine_distances(Y: Array) -> Array:
    """Return the cosine distances between labels, with 0 for a label that has no positive row."""
    shared = Y.T @ Y
    lengths = np.sqrt(shared.diagonal())
    products = np.outer(lengths, lengths)
    return 1 - np.divide(shared, products, out=np.ones_like(shared), where=products > 0)
