import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from wrapfs.dag import Dag
from wrapfs.metrics.precision_recall import fmax, macro_average_precision, pooled_average_precision


@pytest.fixture(params=[1, 6], ids=["tied", "distinct"])
def problem(request):
    random = np.random.default_rng(request.param)
    Y = (random.random((40, 7)) < 0.25).astype(np.int8)
    Y[:, 3] = 0
    return Y, (random.random(Y.shape) + 0.4 * Y).round(request.param)


def test_the_averages_are_scikit_learns(problem):
    Y, scores = problem
    present = Y.any(axis=0)
    pooled = average_precision_score(Y, scores, average="micro")
    macro = average_precision_score(Y[:, present], scores[:, present])
    assert pooled_average_precision(Y, scores, Y) == pytest.approx(pooled)
    assert macro_average_precision(Y, scores, Y) == pytest.approx(macro)


def test_fmax_is_the_best_of_every_cut(problem):
    Y, scores = problem
    labelled = Y.any(axis=1)
    values = []
    for cut in np.unique(scores[labelled]):
        predicted = scores[labelled] >= cut
        hits = (predicted * Y[labelled]).sum(axis=1)
        some = predicted.any(axis=1)
        precision = np.mean(hits[some] / predicted[some].sum(axis=1))
        recall = np.mean(hits / Y[labelled].sum(axis=1))
        values.append(2 * precision * recall / max(precision + recall, 1e-9))
    assert fmax(Y, scores, Y) == pytest.approx(max(values))


def test_a_case_worked_on_paper():
    Y = np.array([[1, 1, 0], [1, 0, 0]])
    scores = np.array([[0.9, 0.3, 0.6], [0.5, 0.7, -np.inf]])
    # In falling order the entries are +, -, -, +, +, -.
    assert pooled_average_precision(Y, scores, Y) == pytest.approx((1 + 2 / 4 + 3 / 5) / 3)
    # At 0.3, the rows' precisions are 2/3 and 1/2, and both recalls are 1.
    assert fmax(Y, scores, Y) == pytest.approx(2 * (7 / 12) / (7 / 12 + 1))
    # In the chain 0 -> 1 -> 2, each row has one of its two edges the wrong way round.
    assert Dag(np.array([0, 1]), np.array([1, 2])).violations(scores) == 0.5


@pytest.mark.parametrize("metric", [pooled_average_precision, macro_average_precision, fmax])
def test_no_positive_gives_nan(metric):
    nothing = np.zeros((3, 2))
    assert np.isnan(metric(nothing, nothing, nothing))
