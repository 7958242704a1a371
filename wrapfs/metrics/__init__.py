"""The metrics: their names, titles and directions here, their formulas in the submodules."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial

from wrapfs.arrays import Array
from wrapfs.metrics import multilabel, precision_recall

DECORATION = re.compile(r"[(\[]\s*(?:in )?[↑↓%]\s*[)\]]|[↑↓]|\s%$")
"""The arrows and percent signs in a metric's heading."""
_BETWEEN_WORDS = re.compile(r"(?:[\s_]|(?<![\s_@-])-|-(?!\d))+")  # but no minus sign, as in P@-1
_PRECISION_AT = re.compile(r"(?:p|prec|precision)_?(?:@|at)_?([1-9][0-9]{0,8})")
CONVENTIONS = ("standard", "paper")


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    higher_is_better: bool
    is_fraction: bool = True  # whether it lies between 0 and 1
    function: Callable[[Array, Array, Array], float] | None = None  # of Y, scores and predictions

    @property
    def heading(self) -> str:
        return f"{self.title} {'↑' if self.higher_is_better else '↓'}"


def metric_name(written: str) -> str:
    """Return a metric's name however it is written, as in 'Hamming Loss ↓' or 'hamming-loss'."""
    return _BETWEEN_WORDS.sub("_", DECORATION.sub("", written).strip().lower())


@cache
def precision_at(k: int) -> Metric:
    function = partial(multilabel.precision_at, k)
    return Metric(f"precision_at_{k}", f"Precision at {k}", True, function=function)


def precisions_in(names: Iterable[str]) -> list[Metric]:
    """Return the metrics that names such as 'precision_at_3' and 'P@3' stand for, by rising k."""
    matches = filter(None, (_PRECISION_AT.fullmatch(metric_name(name)) for name in names))
    return [precision_at(k) for k in sorted({int(match[1]) for match in matches})]


MULTILABEL_METRICS = (
    Metric("hamming_loss", "Hamming loss", False),
    Metric("one_error", "One-error", False),
    Metric("ranking_loss", "Ranking loss", False),
    Metric("average_precision", "Average precision", True),
    Metric("macro_auc", "Macro-AUC", True),
    Metric("coverage", "Coverage", False),
    Metric("micro_f1", "Micro-F1", True),
    Metric("macro_f1", "Macro-F1", True),
    Metric("subset_accuracy", "Subset accuracy", True),
)
POOLED_AVERAGE_PRECISION = Metric(
    "pooled_average_precision",
    "Pooled average precision",
    True,
    function=precision_recall.pooled_average_precision,
)
PRECISION_RECALL_METRICS = (
    POOLED_AVERAGE_PRECISION,
    Metric(
        "macro_average_precision",
        "Macro average precision",
        True,
        function=precision_recall.macro_average_precision,
    ),
    Metric("fmax", "Fmax", True, function=precision_recall.fmax),
)
VIOLATIONS = Metric("violations", "Violations", False)
LABEL_HIERARCHY_METRICS = (*PRECISION_RECALL_METRICS, VIOLATIONS)
"""Label sets under a hierarchy always get these."""
OPTIONAL_MULTILABEL_METRICS = (
    Metric("example_accuracy", "Example accuracy", True, function=multilabel.example_accuracy),
    Metric("example_precision", "Example precision", True, function=multilabel.example_precision),
    Metric("example_recall", "Example recall", True, function=multilabel.example_recall),
    Metric("example_f1", "Example F1", True, function=multilabel.example_f1),
    Metric("micro_auc", "Micro-AUC", True, function=multilabel.micro_auc),
    *PRECISION_RECALL_METRICS,
)
HIERARCHICAL_METRICS = (
    Metric("accuracy", "Accuracy", True),
    Metric("hierarchical_f1", "Hierarchical F1", True),
    Metric("tree_induced_error", "Tree-induced error", False, is_fraction=False),
    Metric("hierarchical_f1_with_root", "Hierarchical F1 with root", True),
    Metric("lca_f1", "LCA F1", True),
)
METRICS = {
    metric.name: metric
    for metric in (
        *MULTILABEL_METRICS,
        *OPTIONAL_MULTILABEL_METRICS,
        VIOLATIONS,
        *HIERARCHICAL_METRICS,
    )
}
TIME_METRICS = {
    metric.name: metric
    for metric in (
        Metric("search_seconds", "Search time (s)", False, is_fraction=False),
        Metric("fit_seconds", "Fit time (s)", False, is_fraction=False),
        Metric("predict_seconds", "Prediction time (s)", False, is_fraction=False),
    )
}
STABILITY = Metric("stability", "Stability", True, is_fraction=False)
UNSAVED_METRICS = TIME_METRICS | {STABILITY.name: STABILITY}
"""These are not in scores.csv, and are worked out from a run's other files when they are named."""
