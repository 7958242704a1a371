from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from tests.splits import make_splits
from wrapfs import WRAP, load_dataset
from wrapfs.experiment.config.schema import MethodEntry
from wrapfs.experiment.methods.recipe import combinations
from wrapfs.experiment.methods.resolve import resolve
from wrapfs.experiment.task import Task, attempt
from wrapfs.experiment.tuning import choose, grid_merits
from wrapfs.metrics.multilabel import average_precision, macro_auc
from wrapfs.protocols.base import Protocol, Setup
from wrapfs.protocols.classification import Classification


@pytest.fixture(scope="module")
def emotions():
    return load_dataset("emotions")


def recipe_of(method, **settings):
    return resolve(MethodEntry(method=method, **settings))[0].recipe


@pytest.mark.parametrize("method", ["wrap", "wrap-kernel", "wrap-auto"])
def test_shuffled_labels_score_at_chance_even_with_tuning(emotions, method):
    rng = np.random.default_rng(0)
    aucs = []
    for split in make_splits(emotions.y, 5, 1, 0, False):
        # A shuffle for each fold, as a single one may itself lie 0.03 from chance
        data = replace(emotions, y=rng.permutation(emotions.y))
        outcome = attempt(Task(Classification(), data, recipe_of(method), split, 0))
        aucs.append(macro_auc(data.y[split.test], outcome.arrays["scores"]))
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.03)


def test_nothing_about_the_test_rows_reaches_the_model(emotions):
    split = make_splits(emotions.y, 5, 1, 0, False)[0]
    X, y = emotions.X.copy(), emotions.y.copy()
    X[split.test[1:]] *= 1000
    X[split.test[1], 0] = np.nan
    y[split.test] = 1 - y[split.test]
    clean, changed = (
        attempt(Task(Classification(), data, recipe_of("wrap"), split, 0))
        for data in (emotions, replace(emotions, X=X, y=y))
    )
    assert clean.record == changed.record
    assert changed.arrays["scores"][0] == pytest.approx(clean.arrays["scores"][0])


class Unscreened(Classification):
    grid_merits = Protocol.grid_merits


@pytest.mark.parametrize("screen", [True, False])
def test_the_search_agrees_with_scikit_learns(emotions, screen):
    grid = {"lambda1": [0, 1, 100], "lambda2": [0, 5]}
    recipe = recipe_of("wrap", grid=grid, params={"max_rounds": 3})
    search = GridSearchCV(
        make_pipeline(MinMaxScaler(), WRAP(max_rounds=3, random_state=4)),
        {f"wrap__{key}": values for key, values in grid.items()},
        scoring=make_scorer(average_precision, response_method="decision_function"),
        cv=KFold(3, shuffle=True, random_state=4),
    ).fit(emotions.X, emotions.y)
    protocol = Classification() if screen else Unscreened()
    setup = Setup(partial(recipe.build, 4), recipe.scaling)
    problem = protocol, setup, combinations(recipe.grid), emotions.X, emotions.y, 4
    scores = grid_merits(*problem)
    assert scores == pytest.approx(search.cv_results_["mean_test_score"])
    chosen = choose(*problem)
    assert {f"wrap__{key}": value for key, value in chosen.items()} == search.best_params_
