"""Labels that are pure noise score at chance, or the run stops, whatever is done to the table."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from wrapfs import InputError
from wrapfs.experiment.config.load import load_config
from wrapfs.experiment.plan import make_plans
from wrapfs.experiment.task import attempt
from wrapfs.metrics.multilabel import macro_auc

N_PEOPLE = 200
LABELS = ["a", "b", "c"]
# The first remembers rows, and the second finds any one column that tells.
METHODS = [KNeighborsClassifier(1), DecisionTreeClassifier()]


def repeat_rows(table, random):
    return table.loc[table.index.repeat(random.integers(1, 4, len(table)))].reset_index(drop=True)


def several_visits_each(table, random):
    visits = repeat_rows(table.assign(person=random.permutation(len(table))), random)
    for name in visits.filter(like="x"):
        visits[name] += random.normal(0, 0.01, len(visits))
    return visits


def several_visits_by_name(table, random):
    visits = several_visits_each(table, random)
    return visits.assign(person=[f"{random.choice(['P', 'p'])}{n}" for n in visits["person"]])


def sort_by_labels(table, random):
    return table.sort_values(LABELS).reset_index(drop=True)


def shuffle(table, random):
    return table.iloc[random.permutation(len(table))].reset_index(drop=True)


def number_the_rows(table, random):
    return table.assign(number=1000 + np.arange(len(table)))


def name_the_rows(table, random):
    return table.assign(code=[f"case-{row:04}" for row in range(len(table))])


def copy_a_label(table, random):
    return table.assign(flag=random.choice([1, -1, 2.5]) * table["b"] + random.choice([0, 1]))


def change_units(table, random):
    return table.assign(x0=table["x0"] * 1e6)


VISITS = [several_visits_each, several_visits_by_name]
EDITS = [
    repeat_rows,
    sort_by_labels,
    shuffle,
    number_the_rows,
    name_the_rows,
    copy_a_label,
    change_units,
]


def aucs(folder, seed, edits, **options):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(N_PEOPLE, 4))).add_prefix("x")
    table[LABELS] = random.integers(0, 2, (N_PEOPLE, 3))
    for edit in edits:
        table = edit(table, random)
    table.to_csv(folder / "noise.csv", index=False)
    entry = {"path": folder / "noise.csv", "labels": LABELS, **options}
    (plan,) = make_plans([load_config(None, {"datasets": [entry], "methods": METHODS})])
    found = [macro_auc(t.data.y[t.split.test], attempt(t).arrays["scores"]) for t in plan.tasks]
    return np.reshape(found, (len(METHODS), -1)).mean(axis=1)


@settings(max_examples=40)
@given(
    seed=st.integers(0, 100),
    visits=st.lists(st.sampled_from(VISITS), max_size=1),
    edits=st.lists(st.sampled_from(EDITS), unique=True, max_size=4),
)
@example(seed=0, visits=[], edits=[sort_by_labels, number_the_rows, shuffle])
@example(seed=0, visits=[], edits=[repeat_rows, number_the_rows])
@example(seed=0, visits=[], edits=[sort_by_labels, number_the_rows, repeat_rows])
def test_noise_scores_at_chance_or_the_run_stops(tmp_path_factory, seed, visits, edits):
    try:
        found = aucs(tmp_path_factory.mktemp("noise"), seed, [*visits, *edits])
    except InputError as error:
        assert "the results could be wrong" in str(error)
        assert visits or copy_a_label in edits or repeat_rows in edits, "it stopped without cause"
    else:
        assert found == pytest.approx(0.5, abs=0.09)


@pytest.mark.parametrize("visits", VISITS)
def test_visits_score_at_chance_once_their_groups_are_named(tmp_path, visits):
    found = aucs(tmp_path, 0, [visits, sort_by_labels, number_the_rows], groups="person")
    assert found == pytest.approx(0.5, abs=0.09)
