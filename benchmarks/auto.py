"""wrap-auto: its time against kernel WRAP's search, and what each of its parts adds."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.common import Fold, all_folds, first_folds, print_table, timed
from wrapfs import AutoWRAP
from wrapfs.experiment.classification import Classification
from wrapfs.experiment.recipe import resolve
from wrapfs.experiment.schema import MethodEntry
from wrapfs.experiment.tuning import choose
from wrapfs.metrics.multilabel import average_precision
from wrapfs.numerics.coupling import Coupling, LeaveOneOut

SAVED = Path(__file__).parents[1] / "results/paper/extra-baselines/scores.csv"


def tuned(method: str, fold: Fold) -> float:
    (recipe,) = resolve(MethodEntry(method=method))
    protocol = Classification(recipe, 0)
    chosen = choose(recipe, fold.X, fold.y, 0, protocol.judge)
    _, arrays = protocol.fit_and_predict(chosen, fold.X, fold.y, fold.X_test)
    return average_precision(fold.y_test, arrays["scores"])


def speed(fold: Fold) -> list[str]:
    (ours, quality), (theirs, peer) = (timed(tuned, m, fold) for m in ("wrap-auto", "wrap-kernel"))
    times = f"{ours:.1f} s", f"{theirs:.1f} s", f"{theirs / ours:.1f}x"
    return [fold.name, *times, f"{quality:.3f}", f"{peer:.3f}"]


class Uncoupled(AutoWRAP):
    """Plain kernel ridge on the blended kernel."""

    def _couple(self, judge: LeaveOneOut) -> Coupling:
        return judge.tune("independent labels", np.eye(len(self.classes_)))


def stages(fold: Fold) -> list[float]:
    plain, full = (model.fit(fold.X, fold.y) for model in (Uncoupled(), AutoWRAP()))
    steps = plain._regression, full._regression, full.decision_function
    return [average_precision(fold.y_test, step(fold.X_test)) for step in steps]


def ablation(*names: str) -> list[list[str]]:
    saved = pd.read_csv(SAVED).query(
        "method == 'kernel-ridge' and metric == 'average_precision' and convention == 'standard'"
    )
    rows = []
    for name in names:
        if found := [stages(fold) for fold in all_folds(name)]:
            values = saved["value"][saved["dataset"] == name].mean(), *np.mean(found, axis=0)
            rows.append([name, *(f"{value:.3f}" for value in values)])
    return rows


if __name__ == "__main__":
    with threadpool_limits(1):
        if sys.argv[1:] != ["ablation"]:
            header = ["Data", "wrap-auto", "wrap-kernel", "Ratio", "AP", "wrap-kernel's AP"]
            print_table(header, [speed(fold) for fold in first_folds("yeast", "medical")])
        if sys.argv[1:] != ["speed"]:
            header = ["Data", "kernel-ridge", "+ kernel blend", "+ label coupling", "+ calibration"]
            print_table(header, ablation("emotions", "birds", "cal500", "medical"))
