"""wrap-auto for training labels that may be missing or false."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit

from wrapfs.arrays import Array, Matrix
from wrapfs.classifiers.auto_wrap import AutoWRAP
from wrapfs.numerics.auto.calibration import Calibration, label_frequencies
from wrapfs.numerics.auto.coupling import Coupling
from wrapfs.numerics.auto.noise import Correction, Noise
from wrapfs.numerics.groups import Groups
from wrapfs.numerics.kernel_ridge import LeftOut, Solution
from wrapfs.params import parameters

_ROUNDS = 3  # of calibrating and estimating the noise in turn
_REFITS = 2


class _Refit(NamedTuple):
    """A model of the corrected labels."""

    solution: Solution
    coupling: Coupling
    calibration: Calibration


@parameters
class RobustWRAP(AutoWRAP):
    """`AutoWRAP` for training labels that may be missing or false.

    An extension by this project. It estimates from the training labels how many were lost or added
    at random, and predicts the true ones. It is told no rate.

    Parameters
    ----------
    hierarchy : Hierarchy or None, default None
        A tree or DAG whose nodes, other than the root, are the columns of `y` in order. A row has
        the ancestors of its labels too. The model then also draws on a forest and on each row's
        neighbours, and no child outscores its parent.
    metric : {"hamming_loss", "micro_f1", "macro_f1"}, default "micro_f1"
        What `predict` should be good at, on the true labels. It sets one threshold.
    n_landmarks : int or None, default None
        With more than twice this many training rows, the kernel is approximated from this many of
        them, drawn at random (the Nystrom method). None is exact up to 25,000 rows, and takes 6,000
        landmarks beyond.
    random_state : int, RandomState or None, default 0
        Seeds the choice of landmarks, the rows on which errors are measured, and the forest.

    Attributes
    ----------
    chosen_ : dict
        What `AutoWRAP` chooses, and two estimates: the share of the relevant labels that are
        "missing", and the share of the irrelevant ones that are given, "false".

    References
    ----------
    Elkan and Noto, "Learning classifiers from only positive and unlabeled data", KDD 2008. The
    model of labels that are missing at random.

    Examples
    --------
    >>> import numpy as np
    >>> from wrapfs import RobustWRAP, load_dataset
    >>> emotions = load_dataset("emotions")
    >>> kept = np.random.default_rng(0).random(emotions.y.shape) < 0.5
    >>> model = RobustWRAP().fit(emotions.X, emotions.y * kept)
    >>> 0.4 < model.chosen_["missing"] < 0.6
    True
    """

    metric: Literal["hamming_loss", "micro_f1", "macro_f1"] = "micro_f1"

    def _fit_in_groups(self, X: Matrix, Y: Array, groups: Array | None) -> None:
        self._correction = Correction()
        self._refit: _Refit | None = None
        super()._fit_in_groups(X, Y, groups)
        noise = self._correction.noise
        self.chosen_ |= {"missing": round(1 - noise.high, 3), "false": round(noise.low, 3)}

    def _finish_stack(self, log_odds: Array, Y: Array, groups: Groups) -> None:
        """Correct all labels by one increasing map, which keeps children below their parents."""
        varies = Y.min(axis=0) < Y.max(axis=0)
        varies[self._dag.parents] = False  # a parent survives in any of its children
        if varies.any():
            given, Y = log_odds[:, varies], Y[:, varies]
            self._correction = Correction.fit(given, Y, groups.weights, Noise.at_extremes(given, Y))
        self._set_cut(self._correction(log_odds))

    def _finish_flat(self, X: Matrix, Y: Array, penalty: float, out: LeftOut) -> None:
        self._coupling = Coupling(Y, label_frequencies(Y))
        inputs = self._left_out_inputs(self._solution, self._coupling, Y, out)
        log_odds = self._estimate_noise(inputs, Y, out)
        if len(out.rows) == len(Y):  # only a row that was left out can be corrected
            log_odds = (log_odds + self._fit_again(X, Y, penalty, out, log_odds)) / 2
        self._set_cut(log_odds)

    def _estimate_noise(self, inputs: tuple[Array, list[Array]], Y: Array, out: LeftOut) -> Array:
        """Fit the calibration and the noise in turn, and return the left-out rows' log-odds."""
        Y, weights = Y[out.rows], out.groups.weights
        _, log_odds = _calibrated(inputs, Y, Y, weights, Noise())
        noise = Noise.at_extremes(log_odds, Y)
        p = noise.true(expit(log_odds))
        for _ in range(_ROUNDS):
            corrected = noise.posterior(p, Y)
            self._calibration, log_odds = _calibrated(inputs, Y, corrected, weights, noise)
            self._correction = Correction.fit(log_odds, Y, weights, noise)
            noise = self._correction.noise
            p = expit(self._correction(log_odds))
        return self._correction(log_odds)

    def _fit_again(
        self, X: Matrix, Y: Array, penalty: float, out: LeftOut, log_odds: Array
    ) -> Array:
        """Regress on each label's chance of being true, and return the left-out rows' log-odds."""
        noise = self._correction.noise
        given = Y[out.rows]
        corrected = np.empty_like(Y)
        for _ in range(_REFITS):
            corrected[out.rows] = noise.posterior(expit(log_odds), given)
            solution = self._regress(X, corrected, penalty, out)
            coupling = Coupling(corrected, label_frequencies(corrected))
            inputs = self._left_out_inputs(solution, coupling, corrected, out)
            calibration, log_odds = _calibrated(inputs, given, corrected, out.groups.weights, noise)
            self._refit = _Refit(solution, coupling, calibration)
        return log_odds

    def _set_cut(self, log_odds: Array) -> None:
        self._cut = self._threshold(log_odds, expit(log_odds))

    def _f1(self, Y: Array, predicted: Array) -> float:
        """Return the F1 of the expected counts, where Y holds each label's chance of being true."""
        axis = 0 if self.metric == "macro_f1" else None
        sizes = Y.sum(axis=axis) + predicted.sum(axis=axis)
        return float(np.mean(2 * (Y * predicted).sum(axis=axis) / np.maximum(sizes, 1)))

    def _log_odds(self, X: Matrix) -> Array:
        log_odds = self._correction(super()._log_odds(X))
        if self._refit is None:
            return log_odds
        solution, coupling, calibration = self._refit
        return (log_odds + calibration(*self._inputs(solution, coupling, X))) / 2


def _calibrated(
    inputs: tuple[Array, list[Array]], given: Array, corrected: Array, weights: Array, noise: Noise
) -> tuple[Calibration, Array]:
    """Return a calibration to the true labels, and each row's log-odds in a fit without it."""
    calibration = Calibration(*inputs, given, label_frequencies(corrected), weights, noise)
    return calibration, calibration.left_out(*inputs, given, weights, noise)
