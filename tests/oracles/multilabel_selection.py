"""The multi-label selectors, one formula at a time."""

from collections import Counter
from itertools import combinations
from math import floor, log2

import numpy as np
from scipy.linalg import solve_sylvester
from scipy.spatial.distance import cdist, cosine


def bins(column, n_bins, binning):
    if binning == "width":
        share = (column - column.min()) / np.ptp(column)
        return np.minimum(np.floor((share * n_bins).round(10)), n_bins - 1)
    if len(set(column)) == 2:
        return column
    ranks = [floor(j * len(column) / n_bins + 0.5) for j in range(1, n_bins)]
    return sum(column > sorted(column)[rank - 1] for rank in ranks)


def entropy(*variables):
    n = len(variables[0])
    counts = Counter(zip(*(variable.tolist() for variable in variables), strict=True))
    return -sum(count / n * log2(count / n) for count in counts.values())


def mutual(a, b):
    return entropy(a) + entropy(b) - entropy(a, b)


def interaction(a, b, c):
    conditional = entropy(a, c) + entropy(b, c) - entropy(a, b, c) - entropy(c)
    return mutual(a, b) - conditional


def mim(f, chosen, labels):
    return sum(mutual(f, label) for label in labels)


def pairs(f, labels):
    return sum(interaction(f, a, b) for a, b in combinations(labels, 2))


def fimf(f, chosen, labels):
    return mim(f, chosen, labels) - pairs(f, labels)


def d2f(f, chosen, labels):
    overlap = sum(interaction(f, s, label) for s in chosen for label in labels)
    return mim(f, chosen, labels) - overlap


def pmu(f, chosen, labels):
    return d2f(f, chosen, labels) - pairs(f, labels)


def scls(f, chosen, labels):
    return mim(f, chosen, labels) * (1 - sum(mutual(f, s) for s in chosen) / entropy(f))


def greedy(criterion, features, labels):
    order = []
    while len(order) < len(features):
        chosen = [features[s] for s in order]
        left = [j for j in range(len(features)) if j not in order]
        order.append(max(left, key=lambda j: round(criterion(features[j], chosen, labels), 12)))
    return order


def grro(features, labels, alpha, beta):
    C = np.array([[mutual(f, label) for label in labels] for f in features])
    G = np.array([[mutual(f, g) for g in features] for f in features])
    np.fill_diagonal(G, 1)
    D = np.array([[cosine(a, b) if a.any() and b.any() else 0 for b in labels] for a in labels])
    return solve_sylvester(np.eye(len(G)) + alpha * G, beta * D, C).sum(axis=1)


def mdfs(X, labels, alpha, beta, gamma):
    """W, and the objective after each round."""
    Y = 2.0 * labels - 1
    n, q = Y.shape
    A = np.zeros((n, n))
    for i, distances in enumerate(cdist(X, X)):
        A[i, np.argsort(distances)[1:q]] = 1
    S = (A + A.T) / 2
    L = np.diag(S.sum(axis=1)) - S
    L0 = q * np.eye(q) - 1
    H = np.eye(n) - 1 / n
    W = np.zeros((X.shape[1], q))
    E = np.eye(X.shape[1])
    history = []
    while len(history) < 2 or abs(history[-1] / history[-2] - 1) >= 1e-3:
        F = solve_sylvester(L + alpha * H + alpha * np.eye(n), beta * L0, alpha * (H @ X @ W + Y))
        W = np.linalg.solve(alpha * X.T @ H @ X + gamma * E, alpha * X.T @ H @ F)
        norms = np.sqrt((W**2).sum(axis=1) + 2.0**-52)
        E = np.diag(1 / (2 * norms))
        misfit = ((H @ X @ W - H @ F) ** 2).sum() + ((F - Y) ** 2).sum()
        smoothness = np.trace(F.T @ L @ F) + beta * np.trace(F @ L0 @ F.T)
        history.append(smoothness + alpha * misfit + gamma * norms.sum())
    return W, history
