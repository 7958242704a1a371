"""Regularised dual averaging, the solver of the HiFSOT paper. It converges very slowly."""

import numpy as np

from wrapfs.arrays import Array
from wrapfs.numerics.hifsot.problem import Problem, Solution


def solve(problem: Problem, tol: float, max_rounds: int, rng: np.random.RandomState) -> Solution:
    """Split J into phi (Eq. 4) and lam/2 |W|^2 (Eq. 5), and average the subgradients of phi.

    The averaged subgradients also make a feasible point of the dual, and so a lower bound.
    """
    X = problem.X
    tree = problem.tree
    # The lambda_min of Eqs. 4 and 5. Phi is convex if it comes from k with -mu in place of mu.
    lam = np.linalg.eigvalsh(tree.coupling(-problem.mu))[0]
    W = np.zeros((len(tree.sizes), X.shape[1]))
    subgradient_sum = np.zeros_like(W)
    G_sum = np.zeros_like(W)
    sign_sum = np.zeros(len(tree.ancestor))
    n_violations = 0
    losses, worst = problem.losses(problem.scores(W))
    history = [problem.C * losses.sum()]
    best_W = W
    best_objective = np.inf
    bound = 0.0
    for t in range(1, max_rounds + 1):
        G = _loss_descent(problem, worst)
        # s_uv = sign(w_u . w_v)
        signs = np.sign((W @ W.T)[tree.ancestor, tree.descendant])
        # Eq. 4: a subgradient of phi is g = K(s) W - lam W - G
        subgradient_sum += tree.coupling(problem.mu * signs) @ W - lam * W - G
        # Eq. 5: W = argmin <mean(g), W> + lam/2 |W|^2 = -mean(g) / lam
        W = subgradient_sum / (-lam * t)

        G_sum += G
        sign_sum += signs
        n_violations += int(np.count_nonzero(worst >= 0))
        # bound = sum(a) - 1/2 tr(G' K(s)^-1 G), at the means of a, s and G over the rounds
        inverse = np.linalg.inv(tree.coupling(problem.mu * sign_sum / t))
        trace = np.vdot(inverse, G_sum @ G_sum.T) / t**2
        bound = max(bound, problem.C * n_violations / t - trace / 2)

        # Eq. 3: J = penalty + C sum_i xi_i
        losses, worst = problem.losses(problem.scores(W))
        objective = problem.penalty(W) + problem.C * losses.sum()
        if objective < best_objective:
            best_W = W
            best_objective = objective
        history.append(best_objective)
        if best_objective - bound <= tol * best_objective:
            break
    return Solution(best_W, np.array(history), bound)


def _loss_descent(problem: Problem, worst: Array) -> Array:
    """Return minus a subgradient of Eq. 4's last term, given each row's worst pair (v, u)."""
    pairs = problem.tree.pairs
    rows = np.flatnonzero(worst >= 0)
    # G = C sum_i (e_v - e_u) x_i', over the rows that have a loss
    coefficients = np.zeros((len(worst), len(problem.tree.sizes)))
    coefficients[rows, pairs.on_path[worst[rows]]] = problem.C
    coefficients[rows, pairs.sibling[worst[rows]]] = -problem.C
    return (problem.X.T @ coefficients).T
