"""Coordinate ascent on the dual of Eq. 1, which stops on a certified gap.

|w_u . w_v| is the maximum of s w_u . w_v over s in [-1, 1]. Let K(s) be the k of Eq. 2 with mu s in
place of mu. Each constraint of Eq. 1, for a row i and a pair (v, u), has a multiplier a. With
G = sum_i sum_pairs a (e_v - e_u) x_i', any a >= 0 with at most C in each row gives

    sum(a) - 1/2 tr(G' K(s)^-1 G)  <=  min J,   with equality at the optimum, where W = K(s)^-1 G.

The bound is concave in a and s together. A round raises it in a, row by row, then in s.

Such sweeps stall when a few directions dominate X, as the mean does in features that are not
centred. So W follows G only slowly along the leading axes of X, by way of a correction B that
decays each round. This is the proximal point method; it changes the path, but neither the optimum
nor the certificate.

Sweeps are also slow when the classes are only just separable, as they are at a certain number of
features. So after `_PLAIN_ROUNDS` rounds, a gets momentum, which is reset whenever the bound falls.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.utils.extmath import randomized_svd

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.hifsot.problem import Problem, Solution
from wrapfs.numerics.hifsot.sweep import Duals, Inverse, Rows, extrapolate, sweep
from wrapfs.numerics.linalg import dense, squared_norms

_DAMPED_AXES = 8
_VISITS_PER_ROW = 4  # on average in a round; settled rows leave their visits to the others
_SWEEP_OVERHEAD = 50  # the fixed cost of a sweep, counted in visits
_WEAKEST_AXIS = 30.0  # C times a squared singular value; damping below this slows the rounds down
_PLAIN_ROUNDS = 40  # most fits end within these, and momentum would save them little
_MAX_MOMENTUM = 0.9


def solve(problem: Problem, tol: float, max_rounds: int, rng: np.random.RandomState) -> Solution:
    """Minimise Eq. 3, until the objective is within the share `tol` of the dual's bound."""
    X = problem.X
    tree = problem.tree
    n, m = X.shape
    n_nodes = len(tree.sizes)
    rows, axes = _prepare_rows(problem, rng)
    duals = _zero_duals(problem)
    s = np.zeros(len(tree.ancestor))
    inverse = _inverse(problem, s)
    Z = np.zeros((n_nodes, m))
    B = np.zeros((n_nodes, len(axes)))
    best = np.zeros((n_nodes, m))
    average = np.zeros((n_nodes, m))
    average_scores = np.zeros((n, n_nodes))
    history = [problem.objective(average, average_scores)]
    bound = 0.0
    last_value = 0.0
    earlier_a = duals.a.copy()
    streak = 0
    while history[-1] - bound > tol * history[-1] and len(history) <= max_rounds:
        # Raise the bound in a.
        visits = 0
        unsettled = np.arange(n)
        while len(unsettled) and visits < _VISITS_PER_ROW * n:
            visits += len(unsettled) + _SWEEP_OVERHEAD
            unsettled = sweep(rows, tree.pairs, duals, inverse, Z, B, rng.permutation(unsettled))

        # W = P (Z + B axes), which is K(s)^-1 G once B has decayed
        current = inverse.P @ (Z + B @ axes)
        scores = problem.scores(current)
        # The iterates jump about, and their running average often has the lower objective.
        share = min(1, 8 / (len(history) + 7))
        average += (current - average) * share
        average_scores += (scores - average_scores) * share
        history.append(history[-1])
        for candidate, candidate_scores in ((current, scores), (average, average_scores)):
            objective = problem.objective(candidate, candidate_scores)
            if objective < history[-1]:
                best = candidate.copy()
                history[-1] = objective

        # Theorem 1: G, and so each w_v, is a combination of the rows x_i
        G = _combination(duals, X)
        # K(s) W = G + lag axes
        lag = tree.coupling(problem.mu * s) @ inverse.P @ B
        damped = G + lag @ axes
        # Raise the bound in s, which changes P.
        s = _best_signs(problem, damped @ damped.T, s)
        inverse = _inverse(problem, s)
        Z = inverse.P.T @ G
        B = inverse.P.T @ lag * rows.damping

        # bound = sum(a) - 1/2 tr(G' K(s)^-1 G) = sum(a) - 1/2 |Z|^2
        unused = duals.a[duals.start[:-1]].sum()
        value = duals.a.sum() - unused - np.vdot(Z, Z) / 2
        bound = max(bound, value)

        has_momentum = len(history) > _PLAIN_ROUNDS and value >= last_value
        streak = streak + 1 if has_momentum else 0
        last_value = value
        step = duals.a - earlier_a
        earlier_a = duals.a.copy()
        if streak:
            # Nesterov's schedule
            step *= min(streak / (streak + 3), _MAX_MOMENTUM)
            along_axes = extrapolate(rows, tree.pairs, duals, step)
            Z = inverse.P.T @ _combination(duals, X)
            B -= inverse.P.T @ along_axes * rows.damping
    history[-1] = _prune(problem, best, duals)
    return Solution(best, np.array(history), bound)


def _combination(duals: Duals, X: Matrix) -> Array:
    """Return G = coefficients' X."""
    return dense(sparse.csr_matrix(duals.coefficients).T @ X)


def _inverse(problem: Problem, s: Array) -> Inverse:
    inverse = np.linalg.inv(problem.tree.coupling(problem.mu * s))
    return Inverse(inverse, problem.tree.factor(inverse), problem.tree.parent)


def _prune(problem: Problem, W: Array, duals: Duals) -> float:
    """Set to zero the weights that are only solver error, and return the new objective.

    An only child has such weights, for example. They are kept if the objective would rise.
    """
    norms = np.linalg.norm(W, axis=1)
    scores = problem.scores(W)
    objective = problem.objective(W, scores)
    unsupported = np.abs(duals.coefficients).sum(axis=0) < 1e-9 * problem.C
    idle = unsupported | (norms < 0.01 * norms.max())
    for node in np.flatnonzero(idle & (norms > 0)):
        saved_weights = W[node].copy()
        saved_scores = scores[:, node].copy()
        W[node] = 0
        scores[:, node] = 0
        pruned_objective = problem.objective(W, scores)
        if pruned_objective <= objective * (1 + 1e-12):
            objective = pruned_objective
        else:
            W[node] = saved_weights
            scores[:, node] = saved_scores
    return objective


def _prepare_rows(problem: Problem, rng: np.random.RandomState) -> tuple[Rows, Array]:
    """Return the rows in the form that `sweep` takes, and the leading axes of X that are damped.

    Damping makes each of those axes as weak as the strongest axis that is not damped, but never
    weaker than `_WEAKEST_AXIS`.
    """
    X = problem.X
    n, m = X.shape
    _, singular, axes = randomized_svd(X, min(_DAMPED_AXES + 1, n, m), random_state=rng)
    cap = max(singular[-1] ** 2, _WEAKEST_AXIS / problem.C)
    strong = singular**2 > cap
    axes = axes[strong]
    # (1 - damping_j) singular_j^2 = cap
    damping = 1 - cap / singular[strong] ** 2
    leading = np.ascontiguousarray(X @ axes.T)
    # norm_i = |x_i|^2 - sum_j damping_j (x_i . axis_j)^2
    norms = np.maximum(squared_norms(X) - leading**2 @ damping, 0)
    if sparse.issparse(X):
        start = X.indptr.astype(np.int64)
        columns = X.indices.astype(np.uint32)
        values = X.data.copy()
    else:
        start = np.arange(n + 1) * m
        columns = np.empty(0, np.uint32)
        values = X.reshape(-1) if X.flags.writeable else X.flatten()
    return Rows(start, columns, values, problem.classes, leading, damping, norms), axes


def _zero_duals(problem: Problem) -> Duals:
    """Return duals with every multiplier at zero, so that each row's C is all unused."""
    counts = np.diff(problem.tree.pairs.first)[problem.classes] + 1
    start = np.concatenate([[0], np.cumsum(counts)])
    a = np.zeros(start[-1])
    a[start[:-1]] = problem.C
    coefficients = np.zeros((len(counts), len(problem.tree.sizes)))
    return Duals(start, a, coefficients)


def _best_signs(problem: Problem, products: Array, s: Array) -> Array:
    """Return an s in [-1, 1] that lowers tr(K(s)^-1 GG'), given products = GG'."""
    tree = problem.tree
    mu = problem.mu
    u, v = tree.ancestor, tree.descendant
    if not (len(s) and mu and products.any()):
        return s
    inverse = np.linalg.inv(tree.coupling(mu * s))
    # |w_v|^2 = (K^-1 GG' K^-1)_vv
    norms = (inverse @ products @ inverse).diagonal()
    # Scaling each variable by the root of its rough curvature makes a few iterations enough.
    # curvature_uv = |w_u|^2 (K^-1)_vv + |w_v|^2 (K^-1)_uu
    curvature = norms[u] * inverse[v, v] + norms[v] * inverse[u, u]
    total = np.vdot(inverse, products)
    scale = mu * np.sqrt(np.maximum(curvature / total, 1e-12))

    def cost(scaled: Array) -> tuple[float, Array]:
        inverse = np.linalg.inv(tree.coupling(mu * scaled / scale))
        # d/ds_uv 1/2 tr(K^-1 GG') = -mu (K^-1 GG' K^-1)_uv = -mu w_u . w_v
        gradient = -mu * (inverse @ products @ inverse)[u, v]
        return np.vdot(inverse, products) / (2 * total), gradient / (scale * total)

    # A more exact search would only follow rounding errors.
    options = {"maxiter": 5, "ftol": 1e-10, "gtol": 1e-6}
    box = np.column_stack([-scale, scale])
    found = minimize(cost, s * scale, jac=True, method="L-BFGS-B", bounds=box, options=options)
    return np.clip(found.x / scale, -1, 1)
