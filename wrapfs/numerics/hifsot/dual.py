"""Coordinate ascent on the dual, which stops on a certified gap.

|w_u . w_v| is the maximum of s w_u . w_v over s in [-1, 1]. With K(s) = tree.coupling(mu s), and
G = sum_i sum_pairs a (e_winner - e_loser) x_i', any a >= 0 with at most C in each row gives

    sum(a) - 1/2 tr(G' K(s)^-1 G)  <=  min J,   with equality at the optimum, where W = K(s)^-1 G.

The bound is concave in a and s together. A round raises it in a, row by row, then in s.

Such sweeps stall when a few directions dominate X, as the mean does in features that are not
centred. So W follows G only slowly along the leading axes of X, by way of a correction B that
decays each round. This is the proximal point method; it changes the path, but neither the optimum
nor the certificate.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.utils.extmath import randomized_svd

from wrapfs.arrays import Array
from wrapfs.numerics.hifsot.problem import Problem, Solution
from wrapfs.numerics.hifsot.sweep import Duals, Inverse, Rows, sweep
from wrapfs.numerics.linalg import dense, squared_norms

_DAMPED_AXES = 8
_VISITS_PER_ROW = 4  # in a round; rows that have settled give their share to the others
_WEAKEST_AXIS = 30.0  # C times a squared singular value; damping below this slows the rounds down


def solve(problem: Problem, tol: float, max_rounds: int, rng: np.random.RandomState) -> Solution:
    X, tree, (n, m) = problem.X, problem.tree, problem.X.shape
    rows, axes = _prepare_rows(problem, rng)
    duals = _start(problem)
    s = np.zeros(len(tree.above))
    inverse = _inverse(problem, s)
    Z, B = np.zeros((len(tree.sizes), m)), np.zeros((len(tree.sizes), len(axes)))
    best, average, bound = Z.copy(), Z.copy(), 0.0
    average_scores = np.zeros((n, len(Z)))
    history = [problem.objective(average, average_scores)]
    while history[-1] - bound > tol * history[-1] and len(history) <= max_rounds:
        visits, unsettled = 0, np.arange(n)
        while len(unsettled) and visits < _VISITS_PER_ROW * n:
            visits += len(unsettled) + 50  # a sweep costs something, however short
            unsettled = sweep(rows, tree.contests, duals, inverse, Z, B, rng.permutation(unsettled))
        # The iterates jump about, and their running average often has the lower objective.
        current, share = inverse.P @ (Z + B @ axes), min(1, 8 / (len(history) + 7))
        scores = problem.scores(current)
        average += (current - average) * share
        average_scores += (scores - average_scores) * share
        history.append(history[-1])
        for candidate, its_scores in ((current, scores), (average, average_scores)):
            if (objective := problem.objective(candidate, its_scores)) < history[-1]:
                best, history[-1] = candidate.copy(), objective
        G = dense(sparse.csr_matrix(duals.net).T @ X)
        lag = tree.coupling(problem.mu * s) @ inverse.P @ B
        damped = G + lag @ axes
        s = _best_signs(problem, damped @ damped.T, s)
        inverse = _inverse(problem, s)
        Z, B = inverse.P.T @ G, inverse.P.T @ lag * rows.damping
        used = duals.a.sum() - duals.a[duals.start[:-1]].sum()
        bound = max(bound, used - np.vdot(Z, Z) / 2)
    history[-1] = _prune(problem, best, duals)
    return Solution(best, np.array(history), bound)


def _inverse(problem: Problem, s: Array) -> Inverse:
    inverse = np.linalg.inv(problem.tree.coupling(problem.mu * s))
    return Inverse(inverse, problem.tree.factor(inverse), problem.tree.parent)


def _prune(problem: Problem, W: Array, duals: Duals) -> float:
    """Zero the idle nodes, such as an only child, whose weights are only the solver's residue."""
    lengths, scores = np.linalg.norm(W, axis=1), problem.scores(W)
    objective = problem.objective(W, scores)
    idle = (np.abs(duals.net).sum(axis=0) < 1e-9 * problem.C) | (lengths < 0.01 * lengths.max())
    for node in np.flatnonzero(idle & (lengths > 0)):
        kept = W[node].copy(), scores[:, node].copy()
        W[node] = scores[:, node] = 0
        if (without := problem.objective(W, scores)) <= objective * (1 + 1e-12):
            objective = without
        else:
            W[node], scores[:, node] = kept
    return objective


def _prepare_rows(problem: Problem, rng: np.random.RandomState) -> tuple[Rows, Array]:
    """The rows as `sweep` wants them, and the axes that are damped to the strength of the next."""
    X, (n, m) = problem.X, problem.X.shape
    _, singular, axes = randomized_svd(X, min(_DAMPED_AXES + 1, n, m), random_state=rng)
    cap = max(singular[-1] ** 2, _WEAKEST_AXIS / problem.C)
    strong = singular**2 > cap
    axes, damping = axes[strong], 1 - cap / singular[strong] ** 2
    leading = np.ascontiguousarray(X @ axes.T)
    norms = np.maximum(squared_norms(X) - leading**2 @ damping, 0)
    if sparse.issparse(X):
        storage = X.indptr.astype(np.int64), X.indices.astype(np.uint32), X.data.copy()
    else:
        storage = (
            np.arange(n + 1) * m,
            np.empty(0, np.uint32),
            X.reshape(-1) if X.flags.writeable else X.flatten(),
        )
    return Rows(*storage, problem.classes, leading, damping, norms), axes


def _start(problem: Problem) -> Duals:
    counts = np.diff(problem.tree.contests.first)[problem.classes] + 1
    start = np.concatenate([[0], np.cumsum(counts)])
    a = np.zeros(start[-1])
    a[start[:-1]] = problem.C
    return Duals(start, a, np.zeros((len(counts), len(problem.tree.sizes))))


def _best_signs(problem: Problem, products: Array, s: Array) -> Array:
    """Lower tr(K(s)^-1 GG') over the box, given products = GG'."""
    tree, mu = problem.tree, problem.mu
    if not (len(s) and mu and products.any()):
        return s
    inverse = np.linalg.inv(tree.coupling(mu * s))
    lengths, reach = (inverse @ products @ inverse).diagonal(), inverse.diagonal()
    # Scaling each variable by the root of its rough curvature makes a few iterations enough.
    curvature = lengths[tree.above] * reach[tree.below] + lengths[tree.below] * reach[tree.above]
    total = np.vdot(inverse, products)
    scale = mu * np.sqrt(np.maximum(curvature / total, 1e-12))

    def cost(scaled: Array) -> tuple[float, Array]:
        inverse = np.linalg.inv(tree.coupling(mu * scaled / scale))
        gradient = -mu * (inverse @ products @ inverse)[tree.above, tree.below]
        return np.vdot(inverse, products) / (2 * total), gradient / (scale * total)

    options = {"maxiter": 5, "ftol": 1e-10, "gtol": 1e-6}  # any further, it follows rounding errors
    box = np.column_stack([-scale, scale])
    found = minimize(cost, s * scale, jac=True, method="L-BFGS-B", bounds=box, options=options)
    return np.clip(found.x / scale, -1, 1)
