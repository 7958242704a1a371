"""The metrics: their names, titles and directions here, their formulas in the submodules."""

from dataclasses import dataclass

CONVENTIONS = ("standard", "paper")
MULTILABEL, HIERARCHICAL = "multilabel", "hierarchical"


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    higher_is_better: bool
    task: str

    @property
    def heading(self) -> str:
        return f"{self.title} {'↑' if self.higher_is_better else '↓'}"


METRICS = {
    metric.name: metric
    for metric in (
        Metric("hamming_loss", "Hamming loss", False, MULTILABEL),
        Metric("one_error", "One-error", False, MULTILABEL),
        Metric("ranking_loss", "Ranking loss", False, MULTILABEL),
        Metric("average_precision", "Average precision", True, MULTILABEL),
        Metric("macro_auc", "Macro-AUC", True, MULTILABEL),
        Metric("coverage", "Coverage", False, MULTILABEL),
        Metric("micro_f1", "Micro-F1", True, MULTILABEL),
        Metric("macro_f1", "Macro-F1", True, MULTILABEL),
        Metric("subset_accuracy", "Subset accuracy", True, MULTILABEL),
        Metric("accuracy", "Accuracy", True, HIERARCHICAL),
        Metric("hierarchical_f1", "Hierarchical F1", True, HIERARCHICAL),
        Metric("tree_induced_error", "Tree-induced error", False, HIERARCHICAL),
    )
}
