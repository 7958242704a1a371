"""Fit one method to all of a data set, as a fold would be fitted, and label new rows."""

from functools import partial
from typing import Any, NamedTuple

from wrapfs.arrays import Array, Matrix
from wrapfs.data.dataset import Dataset
from wrapfs.experiment.methods.resolve import Entrant
from wrapfs.experiment.resampling.base import derive_seed
from wrapfs.experiment.resampling.together import rows_together
from wrapfs.experiment.task import seed_generators
from wrapfs.experiment.tuning import choose
from wrapfs.isolation import is_ours
from wrapfs.notes import Note
from wrapfs.protocols.base import Setup


class Labelled(NamedTuple):
    predicted: Array
    scores: Array
    are_probabilities: bool
    chosen: dict[str, Any]
    notes: list[Note]


def label_rows(entrant: Entrant, data: Dataset, X: Matrix) -> Labelled:
    recipe, protocol = entrant
    seed = derive_seed(0, 0, 0)  # that of a run's first fold
    seed_generators(seed)
    setup = Setup(partial(recipe.build, seed), recipe.scaling, groups=rows_together(data))
    chosen = choose(protocol, setup, recipe.points, data.X, data.y, seed)
    fitted = protocol.fit(setup, chosen, data.X, data.y)
    predictions = protocol.predict(setup, fitted, X)
    scores = predictions["scores"]
    estimator = fitted.model.estimator
    are_probabilities = hasattr(estimator, "predict_proba")
    if are_probabilities and is_ours(estimator):
        scores = estimator._probabilities(scores)
    if are_probabilities:
        scores = scores.clip(0, 1)  # a label that never varied has an infinite score
    notes = list(fitted.model.record.get("notes", ()))
    return Labelled(predictions["predicted"], scores, are_probabilities, chosen, notes)
