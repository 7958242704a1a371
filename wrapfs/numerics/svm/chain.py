"""A chain of linear SVMs, each of which sees the features and the labels before its own."""

from dataclasses import dataclass

import numpy as np

from wrapfs.arrays import Array, Matrix
from wrapfs.numerics.svm.platt import Sigmoids, fit_sigmoids, held_out_decisions
from wrapfs.numerics.svm.trainer import Machines, Trainer


@dataclass(frozen=True)
class Chain:
    order: Array  # the label that each link predicts
    links: Machines
    sigmoids: Sigmoids

    def write_log_odds(self, X: Matrix, scores: Array) -> None:
        """Write each link's log-odds into its label's column of `scores`."""
        n_features = X.shape[1]
        feature_coef = self.links.coef[:n_features]
        label_coef = self.links.coef[n_features:]
        decisions = X @ feature_coef + self.links.intercept
        predicted = np.zeros(decisions.shape)
        for link, label in enumerate(self.order):
            # f_j(x) = w_j'x + b_j + sum over earlier links k of v_jk predicted_k
            earlier = predicted[:, :link] @ label_coef[:link, link]
            scores[:, label] = self.sigmoids.log_odds(decisions[:, link] + earlier, link)
            predicted[:, link] = scores[:, label] > 0


def fit_chain(
    trainer: Trainer,
    Y: Array,
    order: Array,
    weight: Array,
    groups: Array,
    calibrate: bool,
    rng: np.random.RandomState,
) -> Chain:
    """Fit a link for each label in `order`, on the true values of the labels before it.

    The trainer keeps the labels as extra features afterwards.
    """
    fits = []
    held_out = []
    for label in order:
        fits.append(trainer.fit(Y[:, label], weight))
        if calibrate:
            held_out.append(held_out_decisions(trainer, Y[:, label], weight, groups, rng))
        trainer.append_feature(Y[:, label])
    sigmoids = fit_sigmoids(fits, held_out, Y[:, order], weight, groups)
    return Chain(order, trainer.machines(fits), sigmoids)
