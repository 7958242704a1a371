"""Regularised dual averaging, the solver of the HiFSOT paper. It converges very slowly."""

import numpy as np

from wrapfs.numerics.hifsot.problem import Problem, Solution


def solve(problem: Problem, tol: float, max_rounds: int, rng: np.random.RandomState) -> Solution:
    """Average the subgradients of J - lam/2 |W|^2, and set W = -average / lam.

    The averaged subgradients also make a feasible point of the dual, and so a lower bound.
    """
    X, tree, mu = problem.X, problem.tree, problem.mu
    lam = np.linalg.eigvalsh(tree.coupling(-mu))[0]
    W, gradients, pulls = np.zeros((3, len(tree.sizes), X.shape[1]))
    signs, violated, bound = np.zeros(len(tree.above)), 0, 0.0
    losses, worst = problem.losses(problem.scores(W))
    history, best, least = [problem.C * losses.sum()], W, np.inf
    for t in range(1, max_rounds + 1):
        rows, net = np.flatnonzero(worst >= 0), np.zeros((X.shape[0], len(W)))
        net[rows, tree.contests.winner[worst[rows]]] = problem.C
        net[rows, tree.contests.loser[worst[rows]]] = -problem.C
        G, s = (X.T @ net).T, np.sign((W @ W.T)[tree.above, tree.below])
        gradients += tree.coupling(mu * s) @ W - lam * W - G
        W = gradients / (-lam * t)
        losses, worst = problem.losses(problem.scores(W))
        if (objective := problem.penalty(W) + problem.C * losses.sum()) < least:
            best, least = W, objective
        history.append(least)
        pulls, signs, violated = pulls + G, signs + s, violated + len(rows)
        spread = np.vdot(np.linalg.inv(tree.coupling(mu * signs / t)), pulls @ pulls.T) / t**2
        bound = max(bound, problem.C * violated / t - spread / 2)
        if least - bound <= tol * least:
            break
    return Solution(best, np.array(history), bound)
