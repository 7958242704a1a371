"""A new way of resampling takes one class and one registration."""

import numpy as np
import pytest

from tests import generated
from wrapfs import Dataset
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.plan import make_plans
from wrapfs.experiment.resampling.base import Drawn
from wrapfs.experiment.resampling.registry import RESAMPLINGS
from wrapfs.experiment.task import attempt


class OneQuarter(Drawn):
    @classmethod
    def from_config(cls, config, entry):
        return cls(repeats=config.settings.repeats) if entry.name == "held-out" else None

    def draw(self, data, units, seed):
        yield np.random.default_rng(seed).permutation(len(units))[: len(units) // 4]


@pytest.fixture(autouse=True)
def registered():
    RESAMPLINGS.insert(0, OneQuarter)
    yield
    RESAMPLINGS.remove(OneQuarter)


@pytest.mark.parametrize("groups", [None, np.arange(60) % 20])
def test_a_hold_out_repeats_keeps_groups_whole_and_can_stop_early(groups):
    entry = {"data": Dataset(*generated.multilabel(), groups=groups), "name": "held-out"}
    keys = {"datasets": [entry], "methods": ["ridge"], "repeats": 4, "first_folds": 3}
    (plan,) = make_plans([load_config(None, keys)])
    splits = [task.split for task in plan.tasks]
    assert [(split.repeat, split.fold) for split in splits] == [(0, 0), (1, 0), (2, 0)]
    assert len({tuple(split.test) for split in splits}) == 3
    for split in splits:
        assert sorted([*split.train, *split.test]) == list(range(60))
        assert groups is None or set(groups[split.train]).isdisjoint(groups[split.test])
    assert attempt(plan.tasks[0]).arrays["scores"].shape[0] == 15
