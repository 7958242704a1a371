import numpy as np
from sklearn.cluster import KMeans

from wrapfs.numerics.kmeans import cluster


def inertia(X, assigned):
    return sum(((X[assigned == c] - X[assigned == c].mean(0)) ** 2).sum() for c in set(assigned))


def test_the_result_is_a_fixed_point_of_lloyds_algorithm_and_as_tight_as_scikit_learns():
    X = np.random.default_rng(0).normal(size=(400, 4))
    rows = np.arange(0, 400, 2)
    K = (X @ X.T).astype("f4")
    ours = []
    theirs = []
    for seed in range(10):
        assigned = cluster(K, K.sum(axis=1, dtype=float), rows, 12, np.random.RandomState(seed))
        centres = np.array([X[rows][assigned == c].mean(axis=0) for c in range(12)])
        assert (KMeans(12, init=centres, n_init=1).fit_predict(X[rows]) == assigned).all()
        ours.append(inertia(X[rows], assigned))
        theirs.append(KMeans(12, n_init=1, random_state=seed).fit(X[rows]).inertia_)
    assert np.mean(ours) < 1.02 * np.mean(theirs)


def test_duplicate_rows_make_fewer_clusters():
    X = np.array([[0.0], [0], [0], [5], [5]])
    K = (X @ X.T).astype("f4")
    assigned = cluster(K, K.sum(axis=1, dtype=float), np.arange(5), 4, np.random.RandomState(0))
    assert assigned.max() == 1 and inertia(X, assigned) == 0
