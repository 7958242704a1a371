"""PML-NI, LSML, GLOCAL and CAMEL as their equations read: dense, slow, and sharing no work.

Each function fits to X and Y, and returns the scores of the rows `new`.
"""

import numpy as np
from numpy.linalg import inv, norm, solve
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans
from sklearn.preprocessing import MinMaxScaler, normalize


def soft(A, t):
    return np.sign(A) * np.maximum(np.abs(A) - t, 0)


def with_ones(A):
    return np.column_stack([A, np.ones(len(A))])


def unit_rows_with_ones(X, new):
    scaler = MinMaxScaler().fit(X)
    return [with_ones(normalize(scaler.transform(A))) for A in (X, new)]


def best_cut(scores, y):
    s = np.sort(scores)
    cuts = [s[0] - 0.1, *(s[:-1] + s[1:]) / 2, s[-1] + 0.1]
    return min(cuts, key=lambda cut: np.sum((scores >= cut) != y))


def pml_ni(X, Y, new, penalty=10, beta=0.5, gamma=0.5):
    scaler = MinMaxScaler((-1, 1)).fit(X)
    X, new = (with_ones(scaler.transform(A)) for A in (X, new))
    U = V = M = np.zeros((X.shape[1], Y.shape[1]))
    mu = 1e-4
    for _ in range(500):
        W = solve(X.T @ X + (penalty + mu) * np.eye(len(U)), X.T @ Y + mu * (U + V) + M)
        U_old = U
        left, values, right = np.linalg.svd(W - V - M / mu, full_matrices=False)
        U = left @ np.diag(soft(values, beta / mu)) @ right
        V = soft(W - U - M / mu, gamma / mu)
        held = mu * norm(U - U_old) < 1e-5 * norm(W)
        if held:
            mu = min(1.1 * mu, 1e10)
        M = M + mu * (U + V - W)
        if held and norm(W - U - V) < 1e-7 * norm(W):
            break
    cuts = [best_cut(scores, y) for scores, y in zip(X @ U, Y, strict=True)]
    regression = np.linalg.pinv(with_ones(X @ U)) @ cuts
    return new @ U - (with_ones(new @ U) @ regression)[:, None]


def lsml(X, Y, new, lambda1=100, lambda2=1e-5, lambda3=1e-3, lambda4=1e-5, rho=1):
    l1, l2, l3, l4 = lambda1, lambda2, lambda3, lambda4
    X, new = unit_rows_with_ones(X, new)
    W = W_old = solve(X.T @ X + rho * np.eye(X.shape[1]), X.T @ Y)
    C = C_old = L = np.zeros((Y.shape[1], Y.shape[1]))
    b = b_old = 1
    losses = []
    for _ in range(30):
        blocks = [X.T @ X, X.T @ Y, (1 + l1) * Y.T @ Y, l4 * (L + L.T)]
        s = np.sqrt(2 * sum(norm(A, 2) ** 2 for A in blocks))
        Ct = C + (b_old - 1) / b * (C - C_old)
        Wt = W + (b_old - 1) / b * (W - W_old)
        C_old, W_old = C, W
        C = np.maximum(0, Ct - ((1 + l1) * Y.T @ Y @ Ct - Y.T @ X @ W - l1 * Y.T @ Y + l3) / s)
        L = np.diag(C.sum(axis=1)) - C
        W = soft(Wt - (X.T @ X @ Wt - X.T @ Y @ C + l4 * Wt @ (L + L.T)) / s, l2 / s)
        b_old, b = b, (1 + np.sqrt(1 + 4 * b**2)) / 2
        fit = norm(X @ W - Y @ C) ** 2 + l1 * norm(Y @ C - Y) ** 2
        losses.append(fit + l2 * (W != 0).sum() + l3 * (C != 0).sum() + l4 * np.trace(W @ L @ W.T))
        if len(losses) > 1 and abs(losses[-1] / losses[-2] - 1) <= 0.01:
            break
    return new @ W - 0.5


def solve_sum(terms, right):
    """Solve sum(P @ A @ Q for P, Q in terms) = right for A."""
    return solve(sum(np.kron(P, Q.T) for P, Q in terms), right.ravel()).reshape(right.shape)


def glocal(X, Y, new, n_latent, global_weight=1e-3, local_weight=1e-5):
    X, new = unit_rows_with_ones(X, new)
    Y = 2 * Y - 1
    (n, m), q, k, g, o = X.shape, Y.shape[1], n_latent, 3, Y.size
    random = np.random.RandomState(0)
    cluster = KMeans(g, n_init=1, random_state=random).fit_predict(X)
    B = [
        global_weight * o / n**2 * len(Xi) / n * X.T @ X
        + local_weight * o * g**2 / n**2 * Xi.T @ Xi
        for Xi in (X[cluster == i] for i in range(g))
    ]
    a = o / (k * n)
    rV, rU, rW = (0.125 * o / (k * size) for size in (n, q, m))
    U, V, W = random.rand(q, k), random.rand(n, k), np.zeros((m, k))
    Z = [normalize(random.rand(q, 20)) for _ in range(g)]
    B_and_M = []
    for step in "UVW" * 15 + "ZVUW" * 15:
        if step == "Z":
            for i in range(g):
                A = U @ W.T @ B[i] @ W @ U.T
                for _ in range(20):
                    Z[i] = Z[i] - A @ Z[i] / (2 * norm(A, 2))
                    Z[i] /= norm(Z[i], axis=1)[:, None]
            B_and_M = [(B[i], Z[i] @ Z[i].T) for i in range(g)]
        if step == "V":
            V = (Y @ U + a * X @ W) @ inv(U.T @ U + (a + rV) * np.eye(k))
        if step == "U":
            terms = [(M, W.T @ Bi @ W) for Bi, M in B_and_M]
            U = solve_sum([(np.eye(q), V.T @ V + rU * np.eye(k)), *terms], Y.T @ V)
        if step == "W":
            terms = [(Bi, U.T @ M @ U) for Bi, M in B_and_M]
            W = solve_sum([(a * X.T @ X + rW * np.eye(m), np.eye(k)), *terms], a * X.T @ V)
    return new @ W @ U.T


def lasso(A, y):
    t = np.abs(A.T @ y).max() / 100
    step = 1 / norm(A, 2) ** 2
    s = np.zeros(A.shape[1])
    for _ in range(500):
        s = soft(s - step * A.T @ (A @ s - y), step * t)
    return s


def camel(X, Y, new, alpha=0.1, lambda1=1, lambda2=0.1):
    scaler = MinMaxScaler().fit(X)
    X, new = scaler.transform(X), scaler.transform(new)
    Y = 2 * Y - 1
    n, q = Y.shape
    S = np.column_stack([np.insert(lasso(np.delete(Y, j, 1), Y[:, j]), j, 0) for j in range(q)])
    G = (1 - alpha) * np.eye(q) + alpha * S
    sigma = pdist(X).mean()
    K, K_new = (np.exp(-(cdist(A, X) ** 2) / (2 * sigma**2)) for A in (X, new))
    H_inverse = inv(K / lambda2 + np.eye(n))
    ones = np.ones(n)
    Z = Y
    for _ in range(50):
        b = ones @ H_inverse @ Z / (ones @ H_inverse @ ones)
        A = H_inverse @ (Z - b)
        Z = (Z - A + lambda1 * Y @ G.T) @ inv(np.eye(q) + lambda1 * G @ G.T)
    return (K_new @ A / lambda2 + b) @ G
