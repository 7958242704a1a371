import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge

from tests import generated
from wrapfs.numerics import left_out
from wrapfs.numerics.groups import Groups
from wrapfs.numerics.ridge import PENALTIES, fit_ridge
from wrapfs.numerics.spectrum import linear_spectrum
from wrapfs.repeats import row_codes

X, Y = generated.multilabel(600)
ROWS = np.arange(600)


def test_copies_share_one_weight_and_unrelated_rows_keep_theirs():
    copies = np.repeat(np.arange(100), np.arange(100) % 3 + 1)
    groups = Groups.of(X[copies], Y[copies], None)
    assert_allclose(np.bincount(copies, groups.weights), 1)
    assert Groups.of(X, Y, ROWS // 3).weights.min() > 0.9


def test_a_group_too_large_to_leave_out_is_split_into_its_repeats_or_its_rows():
    assert Groups.of(X, Y, np.zeros(600)).are_single
    assert (Groups.of(X[ROWS // 2], Y, np.zeros(600)).sizes == 2).all()
    mostly_equal = X[np.maximum(ROWS // 2, 289)]
    assert_array_equal(
        Groups.of(mostly_equal, Y, row_codes(mostly_equal)).sizes, [1] * 580 + [2] * 20
    )


def test_a_sample_takes_small_groups_whole_and_a_part_of_each_large_one():
    small = Groups.of(X, Y, ROWS % 200)
    assert_array_equal(small[small.sample(200)].sizes, [3] * 201)
    sites = Groups.of(X, Y, ROWS % 3)
    taken = np.bincount(sites.codes[sites.sample(200)], minlength=3)
    assert taken.sum() == 200 and taken.min() >= 20


@pytest.mark.parametrize("n_features", [4, 90])
def test_ridge_chooses_its_penalty_by_the_residuals_of_refits(n_features, monkeypatch):
    X, Y = generated.multilabel(60, n_features)
    codes = np.random.default_rng(0).permutation(np.repeat(range(8), [1, 1, 2, 2, 4, 10, 10, 30]))
    groups = Groups(codes, 1 / (1 + codes))
    found = []
    from_features = left_out.from_features

    def recorded(*arguments):
        found.append(from_features(*arguments))
        return found[-1]

    monkeypatch.setattr(left_out, "from_features", recorded)
    chosen = fit_ridge(linear_spectrum(X), X, Y, None, groups).penalty
    expected = np.empty((len(PENALTIES), *Y.shape))
    for residuals, penalty in zip(expected, PENALTIES, strict=True):
        for out in codes == np.arange(8)[:, None]:
            residuals[out] = Y[out] - Ridge(penalty).fit(X[~out], Y[~out]).predict(X[out])
    assert_allclose(found, expected, atol=1e-4)
    assert chosen == PENALTIES[np.argmin((expected**2).sum(axis=2) @ groups.weights)]
