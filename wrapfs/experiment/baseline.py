"""The scores of a predictor that ignores the features, which every method should beat."""

import math

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.target import Classes, Target
from wrapfs.experiment.damage import training_labels
from wrapfs.experiment.inputs import Input
from wrapfs.metrics import POOLED_AVERAGE_PRECISION, hierarchical, multilabel
from wrapfs.metrics.precision_recall import pooled_average_precision
from wrapfs.results.files import as_saved
from wrapfs.results.manifest import Baseline


def baseline_scores(given: Input) -> Baseline:
    """Fit the constant predictor to each training fold, and score it on the test fold."""
    baseline: Baseline = {}
    for split in given.splits:
        y_train = training_labels(given.data, split, given.damage)
        for convention, values in _scores(given.data.target, y_train, split.test).items():
            for metric, value in values.items():
                by_fold = baseline.setdefault(convention, {}).setdefault(metric, [])
                by_fold.append(None if math.isnan(value) else as_saved(value))
    return baseline


def _scores(target: Target, y_train: Array, test: Array) -> dict[str, dict[str, float]]:
    """Score the most frequent class, or the labels' frequencies with a cut at one half."""
    if isinstance(target, Classes):
        positions = target.hierarchy._positions
        predicted = np.full(len(test), np.bincount(positions(y_train)).argmax())
        classes = positions(target.y[test])
        return {"standard": hierarchical.evaluate(target.hierarchy, classes, predicted)}
    frequencies = np.tile(y_train.mean(axis=0), (len(test), 1))
    columns = target.scored()
    arrays = target.y[test][:, columns], frequencies[:, columns], frequencies[:, columns] > 0.5
    values = multilabel.evaluate(*arrays)
    if target.hierarchy:
        for by_metric in values.values():
            by_metric[POOLED_AVERAGE_PRECISION.name] = pooled_average_precision(*arrays)
    return values
