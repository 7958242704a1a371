"""Imported scores that may mean something else than wrapfs would take them to."""

from collections.abc import Iterator

import numpy as np

from wrapfs.arrays import Array
from wrapfs.data.dataset import Dataset
from wrapfs.doubts import Doubt, Remedy
from wrapfs.experiment.resampling.base import Split
from wrapfs.metrics import multilabel
from wrapfs.notes import Note

CUT = 0.5  # for probabilities, and for regression on 0 and 1


def scale_doubts(data: Dataset, scores: Array, density: float) -> Iterator[Doubt]:
    """Doubt scores that look like neither probabilities nor a regression on 0 and 1.

    `density` is the share of ones among the labels that the method learned from.
    """
    if _suit_the_cut(scores, density):
        return
    low = scores.min()
    high = scores.max()
    remedies = []
    if low < 0:
        remedies.append(Remedy("threshold", 0, "if they are margins or log-odds"))
    if high <= 0:
        remedies.append(Remedy("threshold", -0.693, "if they are logarithms of probabilities"))
    if high > 1 and low > -high / 2:
        remedies.append(Remedy("threshold", 50, "if they are percentages"))
    remedies.append(Remedy("threshold", CUT, "if they are probabilities; or give your own cut"))
    text = (
        f"the scores for {data.name} run from {low:.3g} to {high:.3g}, so {CUT} may not be the "
        "score above which a label is predicted"
    )
    yield Doubt(Note("scores-on-another-scale", text, data.name), tuple(remedies))


def _suit_the_cut(scores: Array, density: float) -> bool:
    values = np.unique(scores)
    are_decisions = len(values) == 2 and values[0] <= CUT < values[1]
    if are_decisions or set(values[:3]) <= {0, 1}:
        return True
    # Regression on 0 and 1 also leaves that range, but few of its scores go far.
    are_margins = np.mean(scores < -0.25) > 0.25 or scores.clip(-1, 1).mean() < -0.02
    are_large = np.mean(scores > 1.5) > density / 4
    # The probabilities of rare labels may all be low, but they average the labels' frequency.
    are_small = values[-1] <= CUT and scores.mean() < density / 3
    return not (are_margins or are_large or are_small or values[0] > CUT)


def chance_doubts(
    data: Dataset, splits: list[Split], scores: list[Array], rows_are_known: bool
) -> Iterator[Doubt]:
    """Doubt scores that look as if they were for other rows, or as if lower meant likelier."""
    if all((matrix == matrix[0]).all() for matrix in scores):
        return  # any rows would get these
    truths = [data.y[split.test] for split in splits]
    aucs = np.array(list(map(multilabel.macro_auc, truths, scores)))
    if np.isnan(aucs).all():
        return
    auc = np.nanmean(aucs)
    error = _error_by_chance(truths)
    if auc < 0.5 - max(0.15, 4 * error):
        problem = "far below chance, as if lower scores meant likelier labels"
        when = "if higher does mean likelier; if not, negate the scores instead"
    elif auc < 0.5 + max(0.05, 2.5 * error) and not rows_are_known:
        problem = "as by chance, and nothing shows that they were made for these folds' rows"
        when = "if they were; a column 'row', or wrapfs's folds.csv beside them, shows it too"
    else:
        return
    text = f"the scores for {data.name} have a macro AUC of {auc:.2f}, {problem}"
    yield Doubt(Note("scores-at-chance", text, data.name), (Remedy("checked", True, when),))


def _error_by_chance(truths: list[Array]) -> float:
    """Return the standard error of the mean AUC of random scores, over labels and folds."""
    variances = []
    for Y in truths:
        positives = Y.sum(axis=0, dtype=float)
        pairs = positives * (len(Y) - positives)
        variances.extend((len(Y) + 1) / (12 * pairs[pairs > 0]))
    return float(np.sqrt(np.sum(variances)) / len(variances))
