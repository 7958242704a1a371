"""The experiment as a user would write it with scikit-learn and scikit-multilearn-ng.

    python user_script.py DATA.arff N_LABELS SEED

It imports nothing of wrapfs, and prints a CSV table of means over five folds. The methods are those
of wrapfs: SVMs are Platt-scaled on three inner folds, and ECC has five chains on bootstrap samples.
A method computes one kernel for all its labels.
"""

import sys

import arff
import numpy as np
import pandas as pd
import sklearn
from joblib import Parallel, delayed
from sklearn import metrics
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics.pairwise import linear_kernel, rbf_kernel
from sklearn.model_selection import KFold
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from skmultilearn.adapt import MLkNN


def probabilities(K, y, K_test, weight=None):
    """Of a Platt-scaled SVM. A label too rare for three inner folds gets its frequency."""
    if min(y.sum(), len(y) - y.sum()) < 3:
        return np.full(len(K_test), (y.sum() + 1) / (len(y) + 2))
    model = CalibratedClassifierCV(SVC(kernel="precomputed"), cv=3, ensemble=False)
    return model.fit(K, y, weight).predict_proba(K_test)[:, 1]


def br(X, Y, X_test):
    K = linear_kernel(X)
    K_test = linear_kernel(X_test, X)
    return np.column_stack([probabilities(K, y, K_test) for y in Y.T])


def br_kernel(X, Y, X_test):
    gamma = 1 / (X.shape[1] * X.var())
    K = rbf_kernel(X, gamma=gamma)
    K_test = rbf_kernel(X_test, X, gamma=gamma)
    return np.column_stack([probabilities(K, y, K_test) for y in Y.T])


def ecc(X, Y, X_test):
    rng = np.random.RandomState(0)
    total = np.zeros((len(X_test), Y.shape[1]))
    for _ in range(5):
        rows, weight = np.unique(rng.randint(len(Y), size=len(Y)), return_counts=True)
        K = linear_kernel(X[rows])
        K_test = linear_kernel(X_test, X[rows])
        for label in rng.permutation(Y.shape[1]):
            y = Y[rows, label]
            link = probabilities(K, y, K_test, weight)
            total[:, label] += link
            K[y == 1] += y  # the label joins the features
            K_test[link > 0.5] += y
    return total / 5


def rakel(X, Y, X_test):
    """By hand, since the library's RakelO gives no scores to rank by."""
    rng = np.random.RandomState(0)
    n_labels = Y.shape[1]
    K = linear_kernel(X)
    K_test = linear_kernel(X_test, X)
    ring = np.tile(rng.permutation(n_labels), 2)
    votes = np.zeros((len(X_test), n_labels))
    for labels in (ring[first : first + 3] for first in range(n_labels)):
        patterns, classes = np.unique(Y[:, labels], axis=0, return_inverse=True)
        votes[:, labels] += patterns[SVC(kernel="precomputed").fit(K, classes).predict(K_test)]
    return votes / 3


def mlknn(X, Y, X_test):
    model = MLkNN(k=10, ignore_first_neighbours=1).fit(X, Y)
    model.ignore_first_neighbours = 0  # only a training row is its own nearest neighbour
    return model.predict_proba(X_test).toarray()


def evaluate(name, method, X, Y, train, test):
    sklearn.set_config(assume_finite=True)  # or each fit would scan the whole kernel
    scaler = MinMaxScaler().fit(X[train])
    scores = method(scaler.transform(X[train]), Y[train], scaler.transform(X[test]))
    truth = Y[test]
    varies = np.ptp(Y[test], axis=0) > 0
    return {
        "method": name,
        "hamming_loss": metrics.hamming_loss(truth, scores > 0.5),
        "one_error": 1 - truth[np.arange(len(test)), scores.argmax(axis=1)].mean(),
        "ranking_loss": metrics.label_ranking_loss(truth, scores),
        "average_precision": metrics.label_ranking_average_precision_score(truth, scores),
        "macro_auc": metrics.roc_auc_score(truth[:, varies], scores[:, varies]),
    }


def main(path, n_labels, seed):
    with open(path) as file:  # noqa: PTH123
        table = np.array(arff.load(file, encode_nominal=True)["data"], dtype=float)
    X = table[:, : -int(n_labels)]
    Y = table[:, -int(n_labels) :].astype(int)
    methods = {"ecc": ecc, "br-kernel": br_kernel, "rakel": rakel, "br": br, "mlknn": mlknn}
    folds = list(KFold(5, shuffle=True, random_state=int(seed)).split(X))
    rows = Parallel(n_jobs=-1)(
        delayed(evaluate)(name, method, X, Y, *fold)
        for name, method in methods.items()
        for fold in folds
    )
    print(pd.DataFrame(rows).groupby("method").mean().to_csv())


if __name__ == "__main__":
    main(*sys.argv[1:])
