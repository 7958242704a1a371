"""What results, statistics and reports know of each protocol: its name and its metrics.

Reading results needs nothing else, so this module imports no estimator.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from wrapfs.data.target import CLASSES, LABEL_SETS, Kind
from wrapfs.errors import InputError, unknown
from wrapfs.metrics import (
    CONVENTIONS,
    HIERARCHICAL_METRICS,
    LABEL_HIERARCHY_METRICS,
    MULTILABEL_METRICS,
    OPTIONAL_MULTILABEL_METRICS,
    POOLED_AVERAGE_PRECISION,
    VIOLATIONS,
    Metric,
    precisions_in,
)


@dataclass(frozen=True, kw_only=True)
class Description:
    name: str
    data_kind: Kind
    metrics: tuple[Metric, ...]
    headline: str  # the metric that tunes, and that stands for the others in a short output
    optional_metrics: tuple[Metric, ...] = ()  # a config may add these; each has its function
    has_precision_at_k: bool = False  # whether a config may add it too, for any k
    hierarchy_metrics: tuple[Metric, ...] = ()  # added where labels lie under a hierarchy
    conventions: tuple[str, ...] = ("standard",)
    control: str = ""  # the method that the others are tested against, unless the user names one
    metrics_by_budget: tuple[str, ...] = ()  # where there are too many for a table each; else all

    @property
    def all_metrics(self) -> tuple[Metric, ...]:
        return tuple(
            dict.fromkeys([*self.metrics, *self.optional_metrics, *self.hierarchy_metrics])
        )

    def knowing(self, names: Iterable[str]) -> "Description":
        """Return it with each precision at k that is among the names as an optional metric."""
        precisions = precisions_in(names) if self.has_precision_at_k else []
        return replace(self, optional_metrics=(*self.optional_metrics, *precisions))

    def for_scores(self, scores: pd.DataFrame) -> "Description":
        """Return it as it applies to these scores, which may all be of data with a hierarchy.

        The metrics of a hierarchy then come first, and the first of them is the headline.
        """
        described = self.knowing(scores["metric"].unique())
        under_hierarchy = scores["dataset"][scores["metric"] == VIOLATIONS.name]
        pooled = scores["dataset"][scores["metric"] == POOLED_AVERAGE_PRECISION.name]
        all_pooled = scores["dataset"].isin(pooled).all()  # quoted figures have no violations
        if not (self.hierarchy_metrics and len(under_hierarchy) and all_pooled):
            return described
        headline = self.hierarchy_metrics[0].name
        return replace(
            described,
            metrics=(*self.hierarchy_metrics, *self.metrics),
            headline=headline,
            metrics_by_budget=(headline,),
        )

    @property
    def is_usual(self) -> bool:
        """Tell whether it is the first for its kind of data, so that its name can go unsaid."""
        return self.name == protocol_for_data(self.data_kind).name

    def metric(self, name: str) -> Metric | None:
        metrics = self.knowing([name]).all_metrics
        return next((metric for metric in metrics if metric.name == name), None)

    def shows_by_budget(self, metric: Metric) -> bool:
        """Tell whether this metric gets a table by number of features without being asked for."""
        return not self.metrics_by_budget or metric.name in self.metrics_by_budget

    def key(self, name: str, separator: str = "/") -> str:
        """Return what statistics call one of its metrics, or the report one of its files."""
        return name if self.is_usual else f"{self.name}{separator}{name}"

    def titled(self, title: str) -> str:
        """Add the protocol's name to a title, unless it is the usual one."""
        return title if self.is_usual else f"{title} ({self.name})"

    def convention(self, wanted: str) -> str:
        """Return `wanted` if it has that convention, and otherwise its first."""
        return wanted if wanted in self.conventions else self.conventions[0]

    def qualified(self, title: str, convention: str) -> str:
        """Add the convention to a title, if there is a choice of them."""
        is_a_choice = convention in self.conventions and len(self.conventions) > 1
        return f"{title}, {convention} convention" if is_a_choice else title


CLASSIFICATION = Description(
    name="classification",
    data_kind=LABEL_SETS,
    metrics=MULTILABEL_METRICS,
    headline="average_precision",
    optional_metrics=OPTIONAL_MULTILABEL_METRICS,
    has_precision_at_k=True,
    hierarchy_metrics=LABEL_HIERARCHY_METRICS,
    conventions=CONVENTIONS,
    control="wrap",
    metrics_by_budget=("average_precision",),
)
SELECTION = Description(
    name="selection",
    data_kind=CLASSES,
    metrics=HIERARCHICAL_METRICS,
    headline="accuracy",
    control="hifsot",
)
MULTILABEL_SELECTION = replace(CLASSIFICATION, name="multilabel-selection", control="forward")
PER_NODE_SELECTION = replace(SELECTION, name="per-node-selection", control="hier-fs")

DESCRIPTIONS = [CLASSIFICATION, SELECTION, MULTILABEL_SELECTION, PER_NODE_SELECTION]
"""Where a config or a file of scores names no protocol, the first that fits is meant."""


def protocol_named(name: str) -> Description:
    by_name = {protocol.name: protocol for protocol in DESCRIPTIONS}
    if name not in by_name:
        raise InputError(unknown("protocol", name, by_name))
    return by_name[name]


def protocol_for_data(kind: str) -> Description:
    """Return the usual protocol for a kind of data."""
    return next(protocol for protocol in DESCRIPTIONS if protocol.data_kind == kind)


def protocol_for_metric(name: str) -> Description:
    """Return the first protocol that has this metric, or the very first if none has."""
    return next((protocol for protocol in DESCRIPTIONS if protocol.metric(name)), DESCRIPTIONS[0])


def known_metrics(names: Iterable[str] = ()) -> dict[str, Metric]:
    """Return every protocol's metrics by name, and each precision at k that is among the names."""
    listed = [metric for protocol in DESCRIPTIONS for metric in protocol.all_metrics]
    return {metric.name: metric for metric in (*listed, *precisions_in(names))}
