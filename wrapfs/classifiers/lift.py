"""LIFT."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.calibrated import Calibrated
from wrapfs.classifiers.svm_base import Gamma, Kernel, SVMClassifier, gamma_for
from wrapfs.numerics.gram import compact, gram, origin_of
from wrapfs.numerics.kernels import Distances
from wrapfs.numerics.kmeans import cluster
from wrapfs.numerics.linalg import column_ranges, dense, indexed_by_int32, shifted
from wrapfs.numerics.svm import solvers
from wrapfs.numerics.svm.platt import fit_sigmoids, held_out_decisions
from wrapfs.numerics.svm.trainer import Trainer
from wrapfs.numerics.units import unit_factors
from wrapfs.params import Fraction, parameters


@parameters
class LIFT(SVMClassifier, Calibrated):
    """For each label, an SVM on the distances to cluster centres of its two classes.

    Parameters
    ----------
    C : float, default 1
        The weight of the hinge loss against the SVM's penalty. Larger values fit the training rows
        more closely.
    random_state : int, RandomState or None, default 0
        Seeds k-means and the inner folds of the calibration.
    ratio : float, default 0.1
        Each class gets ``ceil(ratio * min(positives, negatives))`` clusters, and at least one.
    kernel : {"linear", "rbf"}, default "linear"
        The kernel of the SVMs.
    gamma : float or "scale", default "scale"
        The gamma of the "rbf" kernel, ``exp(-gamma |x - z|^2)``. "scale" is one over the product of
        the number of the SVM's features and their overall variance.
    calibrate : bool, default True
        Whether scores are Platt-scaled log-odds. False gives raw decision values from a quarter of
        the SVM fits, but those rank poorly across labels.

    Attributes
    ----------
    centres_ : list of n_labels ndarrays of shape (n_centres, n_features)
        For each label, the positive centres and then the negative ones.

    References
    ----------
    Zhang and Wu, "LIFT: multi-label learning with label-specific features", IEEE TPAMI 37(1), 2015.

    Examples
    --------
    >>> from wrapfs import LIFT
    >>> model = LIFT(calibrate=False).fit([[0], [2], [8], [10]], [[1], [1], [0], [0]])
    >>> model.centres_[0]
    array([[1.],
           [9.]])
    >>> model.predict([[3]])
    array([[1]])
    """

    ratio: Fraction = 0.1
    kernel: Kernel = "linear"
    gamma: Gamma = "scale"
    calibrate: bool = True

    def _fit(self, X: Matrix, Y: Array) -> None:
        rng = check_random_state(self.random_state)
        weight = np.ones(len(Y))
        X = compact(X)
        self.centres_ = self._all_centres(X, Y, rng)
        self._origin = origin_of(X)
        distances = Distances(X, self._origin)
        self._svms = []
        fits = []
        held_out = []
        for y, centres in zip(Y.T, self.centres_, strict=True):
            # phi(x) = (|x - c_1|, ..., |x - c_2k|)
            features = distances.to(centres)
            gamma = gamma_for(features, self.kernel, self.gamma)
            trainer = Trainer(features, self.C, n_labels=1, gamma=gamma)
            fit = trainer.fit(y)
            fits.append(fit)
            self._svms.append(trainer.machines([fit]))
            if self.calibrate:
                held_out.append(held_out_decisions(trainer, y, weight, rng))
            del trainer  # frees its Gram matrix before the next label's is made
        self._sigmoids = fit_sigmoids(fits, held_out, Y, weight)

    def _all_centres(self, X: Matrix, Y: Array, rng: np.random.RandomState) -> list[Array]:
        """Return each label's centres, found from one Gram matrix if the rows are few enough."""
        clusterer = None
        if len(Y) <= solvers.MAX_GRAM_ROWS:
            # Centring and rescaling leave the clusters as they are, and reduce rounding errors.
            factor = float(unit_factors(column_ranges(X).max()))
            K = gram(shifted(X, origin_of(X)) * factor)
            clusterer = partial(cluster, K, K.sum(axis=1, dtype=float))
        return [self._centres(X, clusterer, y, rng) for y in Y.T]

    def _centres(
        self,
        X: Matrix,
        clusterer: Callable[..., Array] | None,
        y: Array,
        rng: np.random.RandomState,
    ) -> Array:
        """Return the centres of one label's positive rows, and then of its negative rows."""
        positives = np.flatnonzero(y)
        negatives = np.flatnonzero(y == 0)
        # k = ceil(ratio min(positives, negatives)), which rounding error must not raise by one
        k = max(1, math.ceil(self.ratio * min(len(positives), len(negatives)) - 1e-9))
        centres = []
        for rows in (positives, negatives):
            if not len(rows):
                continue
            if clusterer is None:
                kmeans = KMeans(k, n_init=1, random_state=rng).fit(indexed_by_int32(X[rows]))
                centres.append(kmeans.cluster_centers_)
                continue
            assigned = clusterer(rows, k, rng)
            # c = the mean of its cluster's rows
            shares = 1 / np.bincount(assigned)[assigned]
            shape = (assigned.max() + 1, len(y))
            averaging = sparse.csr_matrix((shares, (assigned, rows)), shape)
            centres.append(dense(averaging @ X))
        return np.vstack(centres)

    def _scores(self, X: Matrix) -> Array:
        distances = Distances(compact(X), self._origin)
        decisions = [
            svm.decision_function(distances.to(centres))
            for svm, centres in zip(self._svms, self.centres_, strict=True)
        ]
        return self._sigmoids.log_odds(np.hstack(decisions))
