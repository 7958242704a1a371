import numpy as np

from wrapfs.numerics.svm.chain import fit_chain
from wrapfs.numerics.svm.trainer import Trainer


def test_a_chain_in_reverse_order_returns_columns_in_the_datas_order():
    features = np.array([[0.0], [1], [8], [9]])
    labels = np.array([[1.0, 0], [1, 0], [0, 1], [0, 1]])
    chain = fit_chain(
        Trainer(features, 1.0, 2), labels, np.array([1, 0]), np.ones(4), np.arange(4), False, None
    )
    scores = np.empty((4, 2))
    chain.write_log_odds(features, scores)
    assert ((scores > 0) == labels).all()
