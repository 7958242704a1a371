"""The feature selectors against their peers, on one training fold of dd and one thread."""

import warnings

import numpy as np
import pandas as pd
from mrmr import mrmr_classif
from skfeature.function.similarity_based.reliefF import reliefF
from skfeature.function.sparse_learning_based.RFS import rfs
from threadpoolctl import threadpool_limits

from benchmarks.common import Fold, first_folds, print_table, timed
from wrapfs import MRMR, RFS, HiFSOT, ReliefF, load_dataset
from wrapfs.selectors.base import one_hot

TOP = 50


def row(method: str, peer: str, ours: float, theirs: float, quality: str) -> list[str]:
    return [method, peer, f"{ours:.2f} s", f"{theirs:.1f} s", f"{theirs / ours:.0f}x", quality]


def relief(fold: Fold) -> list[str]:
    ours, model = timed(ReliefF().fit, fold.X, fold.y)
    X = fold.X / np.ptp(fold.X, axis=0).clip(1e-12)  # the peer does not scale by the range itself
    theirs, scores = timed(lambda: reliefF(X, fold.y, mode="raw"))
    shared = len(set(model.order_[:TOP]) & set(np.argsort(-scores)[:TOP]))
    return row("ReliefF", "skfeature-chappers", ours, theirs, f"{shared} of the top {TOP} shared")


def robust(fold: Fold) -> list[str]:
    Y, model = 2 * one_hot(fold.y) - 1, RFS()  # the peer codes classes as -1 and +1
    ours, _ = timed(model._regress, fold.X, Y)
    theirs, W = timed(lambda: rfs(fold.X, fold.y, mode="raw"))
    objective = sum(np.linalg.norm(A, axis=1).sum() for A in (fold.X @ W - Y, W))
    quality = f"objective {model.objective_history_[-1]:.4f} against {objective:.4f}"
    return row("RFS", "skfeature-chappers", ours, theirs, quality)


def mrmr(fold: Fold) -> list[str]:
    ours, _ = timed(MRMR(n_features_to_select=TOP).fit, fold.X, fold.y)
    X, y = pd.DataFrame(fold.X), pd.Series(fold.y)
    theirs, _ = timed(lambda: mrmr_classif(X, y, TOP, n_jobs=1, show_progress=False))
    return row("mRMR", "mrmr_selection", ours, theirs, "another criterion: F over correlation")


def hifsot(fold: Fold) -> list[str]:
    tree = load_dataset(fold.name).hierarchy
    ours, model = timed(HiFSOT(hierarchy=tree).fit, fold.X, fold.y, budget=5)
    paper = HiFSOT(hierarchy=tree, solver="rda", max_rounds=200)
    paper.max_rounds = int(200 * 25 * ours / timed(paper.fit, fold.X, fold.y)[0])
    theirs, _ = timed(paper.fit, fold.X, fold.y)
    quality = f"objective {model.objective_:.1f} against {paper.objective_:.1f} when stopped"
    return row("HiFSOT", "dual averaging", ours, theirs, quality)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        for fold in first_folds("dd", scaling="none"):
            print_table(
                ["Method", "Peer", "wrapfs", "Peer's time", "Ratio", "Quality"],
                [case(fold) for case in (relief, robust, mrmr, hifsot)],
            )
