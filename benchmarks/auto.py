"""wrap-auto: its time against kernel WRAP's search, its rivals, and what each of its parts adds."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from mlrl.boosting import BoomerClassifier
from sklearn.ensemble import RandomForestClassifier

from benchmarks.common import Fold, Row, all_folds, first_fold, ratio, timed
from wrapfs import AutoWRAP
from wrapfs.arrays import Array
from wrapfs.classifiers.ridge import MultiLabelKernelRidge
from wrapfs.experiment.config.schema import MethodEntry
from wrapfs.experiment.methods.recipe import combinations
from wrapfs.experiment.methods.resolve import resolve
from wrapfs.experiment.tuning import choose
from wrapfs.metrics.multilabel import average_precision
from wrapfs.numerics.linalg import column_ranges, dense
from wrapfs.protocols.base import Setup

RIVAL_SETS = "emotions", "birds", "medical", "enron", "scene", "yeast", "flags", "genbase"
ABLATION_SETS = "emotions", "birds", "cal500", "medical", "yeast", "scene", "slashdot", "corel5k"
# How many of the calibration's further terms each stage sees
STAGES = {"+ calibration": 0, "+ second fit": 1, "+ label coupling": 2, "+ highest score": 3}


def tuned(method: str, fold: Fold) -> float:
    ((recipe, protocol),) = resolve(MethodEntry(method=method))
    setup = Setup(partial(recipe.build, 0), recipe.scaling)
    chosen = choose(protocol, setup, combinations(recipe.grid), fold.X, fold.y, 0)
    predictions = protocol.predict(setup, protocol.fit(setup, chosen, fold.X, fold.y), fold.X_test)
    return average_precision(fold.y_test, predictions["scores"])


def speed(name: str) -> Iterator[Row]:
    fold = first_fold(name)
    (ours, quality), (theirs, peer) = (timed(tuned, m, fold) for m in ("wrap-auto", "wrap-kernel"))
    yield ratio("wrap-auto", name, "wrap-kernel's search", ours, theirs, quality, peer)


def auto(fold: Fold) -> tuple[Array, Array]:
    scores = AutoWRAP().fit(fold.X, fold.y).decision_function(fold.X_test)
    return scores, scores > 0


def boomer(fold: Fold) -> tuple[Array, Array]:
    # It stops for good when it samples only constant columns, as it soon does if most are.
    varies = column_ranges(fold.X) > 0
    columns = varies if varies.mean() < 0.5 else slice(None)
    model = BoomerClassifier(random_state=1).fit(fold.X[:, columns], fold.y)
    X_test = fold.X_test[:, columns]
    return dense(model.predict(X_test, predict_scores=True)), dense(model.predict(X_test))


def forest(fold: Fold) -> tuple[Array, Array]:
    model = RandomForestClassifier(200, random_state=0).fit(fold.X, fold.y)
    by_label = zip(model.predict_proba(fold.X_test), model.classes_, strict=True)
    scores = np.column_stack([probabilities @ classes for probabilities, classes in by_label])
    return scores, scores > 0.5


def rivals(name: str) -> Iterator[Row]:
    fold = first_fold(name, "none")
    cells = {"Data": name}
    for heading, method in {"wrap-auto": auto, "BOOMER": boomer, "Random forest": forest}.items():
        started = time.process_time()
        scores, predictions = method(fold)
        seconds = time.process_time() - started
        precision = average_precision(fold.y_test, scores)
        loss = np.mean(predictions != fold.y_test)
        cells[heading] = f"{precision:.3f}, {loss:.4f}, {seconds:.1f} s"
    yield Row("rivals", cells)


class Staged(AutoWRAP):
    """Can be calibrated again, with less evidence."""

    n_terms = max(STAGES.values())

    def _calibrate(self, *arguments: Any) -> None:
        self.calibrated_on = arguments
        super()._calibrate(*arguments)

    def _evidence(self, *arguments: Any) -> list[Array]:
        return super()._evidence(*arguments)[: self.n_terms]


def stages(fold: Fold) -> list[float]:
    plain = MultiLabelKernelRidge().fit(fold.X, fold.y)
    model = Staged().fit(fold.X, fold.y)
    blended, _ = np.hsplit(model._solution.predict(model._kernel, fold.X_test), 2)
    scores = [plain.decision_function(fold.X_test), blended]
    for n_terms in STAGES.values():
        model.n_terms = n_terms
        model._calibrate(*model.calibrated_on)
        scores.append(model.decision_function(fold.X_test))
    return [average_precision(fold.y_test, each) for each in scores]


def ablation(name: str) -> Iterator[Row]:
    means = np.mean([stages(fold) for fold in all_folds(name)], axis=0)
    headings = ["kernel-ridge", "+ kernel blend", *STAGES]
    cells = {heading: f"{mean:.3f}" for heading, mean in zip(headings, means, strict=True)}
    yield Row("ablation", {"Data": name, **cells})


CASES = {
    **{name: partial(speed, name) for name in ("yeast", "medical")},
    **{f"rivals/{name}": partial(rivals, name) for name in RIVAL_SETS},
    **{f"ablation/{name}": partial(ablation, name) for name in ABLATION_SETS},
}
