import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests import generated
from wrapfs.numerics.auto.coupling import Coupling
from wrapfs.numerics.groups import Groups


@pytest.mark.parametrize("sizes", [[1] * 30, [1, 1, 2, 2, 3, 7, 7, 7]])
def test_the_evidence_is_its_definition_with_and_without_each_group(sizes):
    codes = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    _, Y = generated.multilabel(30)
    scores = np.random.default_rng(0).random(Y.shape)
    frequencies = np.linspace(0.2, 0.6, 5)

    def evidence(i, j, counted):
        others = np.arange(5) != j
        conditional = counted[:, j] @ counted / (counted.sum(axis=0) + 5)
        total = ((scores[i] - Y.mean(axis=0)) * conditional)[others].sum()
        return total / np.sqrt(frequencies[j] * (1 - frequencies[j]))

    coupling = Coupling(Y.astype(float), frequencies)
    assert_allclose(coupling(scores), [[evidence(i, j, Y) for j in range(5)] for i in range(30)])
    without = [[evidence(i, j, Y[codes != codes[i]]) for j in range(5)] for i in range(30)]
    assert_allclose(coupling.left_out(scores, Y, Groups(codes, np.ones(30))), without)
