import numpy as np
from numpy.testing import assert_allclose

from tests import generated
from wrapfs.numerics.auto.coupling import Coupling


def test_the_evidence_is_its_definition_with_and_without_each_row():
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
    without = [[evidence(i, j, np.delete(Y, i, axis=0)) for j in range(5)] for i in range(30)]
    assert_allclose(coupling.left_out(scores, Y), without)
