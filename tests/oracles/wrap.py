"""WRAP exactly as the paper's equations read, with none of the solver's shortcuts.

X is the feature matrix, or the kernel matrix K when `kernel` is set; V is then the paper's H.
"""

import numpy as np


def objective(X, Y, U, V, b, C, l1, l2, l3, kernel):
    size = np.trace(V.T @ X @ V) if kernel else (V**2).sum()
    loss = ((X @ V @ U + b - Y) ** 2).sum()
    return loss / 2 + l1 / 2 * size + l2 / 2 * np.trace(U @ C @ U.T) + l3 * np.abs(U).sum()


def u_step(XV, Y, U, b, C, l2, l3, y_norm):
    L = np.linalg.norm(XV, 2) ** 2 + l2 * y_norm**2
    for _ in range(20):
        gradient = XV.T @ (XV @ U + b - Y) + l2 * U @ C  # Eq. 5
        Z = U - gradient / L  # Eq. 7
        S = np.sign(Z) * np.maximum(np.abs(Z) - l3 / L, 0)  # Eq. 8
        for j in np.flatnonzero(~S.any(axis=0)):
            i = np.abs(Z[:, j]).argmax()
            S[i, j] = np.sign(Z[i, j])
        U, previous = S / np.linalg.norm(S, axis=0), U  # Eq. 9
        if np.abs(U - previous).max() < 1e-5:
            break
    return U


def divide(numerator, denominator):
    """Entrywise pseudo-inverse."""
    usable = denominator > 1e-11 * denominator.max()
    return np.divide(numerator, denominator, out=np.zeros_like(numerator), where=usable)


def fit(X, Y, U, l1, l2, l3, *, kernel=False, embed=True, centre=False, rounds=100, tol=1e-4):
    """Return U, V, b and the objective after each V step.

    With `centre`, the least-squares term sees centred X and Y, while C keeps its raw counts.
    """
    C, y_norm = -Y.T @ Y, np.linalg.norm(Y, 2)
    if centre:
        J = np.eye(len(X)) - 1 / len(X)
        X, Y = (J @ X @ J if kernel else J @ X), J @ Y
    a, P = np.linalg.eigh(X if kernel else X.T @ X)
    V, b, history = np.eye(X.shape[1]), np.zeros(Y.shape[1]), []
    while True:
        if embed:
            g, Q = np.linalg.eigh(U @ U.T)
            linear_term = X.T @ (b - Y) @ U.T
            W = divide(-P.T @ linear_term @ Q, np.outer(a, g) + l1)
            V = P @ (divide(np.ones_like(a), a)[:, None] * W if kernel else W) @ Q.T  # Eqs. 23, 14
        XV = X @ V
        b = -(XV @ U - Y).mean(axis=0)  # Eqs. 15, 24
        history.append(objective(X, Y, U, V, b, C, l1, l2, l3, kernel))
        if len(history) > rounds or (len(history) > 1 and history[-2] - history[-1] < tol):
            return U, V, b, np.array(history)
        U = u_step(XV, Y, U, b, C, l2, l3, y_norm)
