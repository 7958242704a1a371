"""No protocol lets the units of a column decide, unless the config says `scaling: none`."""

import numpy as np
import pytest
from scipy import sparse

from wrapfs import Dataset
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.plan import make_plans
from wrapfs.experiment.task import attempt
from wrapfs.protocols.preprocessing import Preprocessing
from wrapfs.protocols.registry import PROTOCOLS

RANDOM = np.random.default_rng(0)
CLASSES = np.arange(90) % 3
X = RANDOM.normal(size=(90, 6))
X[:, 4] += 5 * CLASSES


def first_task(X, protocol, **keys):
    y = np.eye(3, dtype=int)[CLASSES] if protocol.predicts_labels else CLASSES
    method = "rfs" if protocol.selects_features else "ridge"
    keys |= {"datasets": [Dataset(X, y)], "methods": [method], "protocol": protocol.name}
    return make_plans([load_config(None, keys)])[0].tasks[0]


@pytest.mark.parametrize("protocol", PROTOCOLS, ids=lambda protocol: protocol.name)
def test_rescaled_columns_give_the_same_predictions(protocol):
    units = np.array([1e4, 1, 1e3, 1, 1e-4, 1])
    plain, rescaled = (attempt(first_task(each, protocol)) for each in (X, X * units))
    assert np.array_equal(plain.arrays["predicted"], rescaled.arrays["predicted"])
    assert first_task(X, protocol, scaling="none").recipe.scaling == "none"


@pytest.mark.parametrize(("least", "meant"), [(-9, "standard"), (1.5, "minmax")])
def test_auto_follows_the_values_and_not_their_storage(least, meant):
    values = np.where(least < X, X, 0)
    expected = Preprocessing(values, meant).apply(values)
    for stored in (values, sparse.csr_matrix(values)):
        scaled = Preprocessing(stored, "auto").apply(stored)
        assert sparse.csr_matrix(scaled).toarray() == pytest.approx(expected)
    assert sparse.issparse(scaled) == (meant == "minmax")
