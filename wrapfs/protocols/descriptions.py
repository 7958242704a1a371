"""What results, statistics and reports know of each protocol: its name and its metrics.

Reading results needs nothing else, so this module imports no estimator.
"""

from dataclasses import dataclass, replace

from wrapfs.data.target import CLASSES, LABEL_SETS, Kind
from wrapfs.errors import InputError, unknown
from wrapfs.metrics import (
    CONVENTIONS,
    HIERARCHICAL_METRICS,
    MULTILABEL_METRICS,
    OPTIONAL_MULTILABEL_METRICS,
    Metric,
)


@dataclass(frozen=True, kw_only=True)
class Description:
    name: str
    data_kind: Kind
    metrics: tuple[Metric, ...]
    headline: str  # the metric that tunes, and that stands for the others in a short output
    optional_metrics: tuple[Metric, ...] = ()  # a config may add these; each has its function
    conventions: tuple[str, ...] = ("standard",)
    control: str = ""  # the method that the others are tested against, unless the user names one
    metrics_by_budget: tuple[str, ...] = ()  # where there are too many for a table each; else all

    @property
    def all_metrics(self) -> tuple[Metric, ...]:
        return (*self.metrics, *self.optional_metrics)

    @property
    def is_usual(self) -> bool:
        """Tell whether it is the first for its kind of data, so that its name can go unsaid."""
        return self == protocol_for_data(self.data_kind)

    def metric(self, name: str) -> Metric | None:
        return next((metric for metric in self.all_metrics if metric.name == name), None)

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


def known_metrics() -> dict[str, Metric]:
    return {metric.name: metric for protocol in DESCRIPTIONS for metric in protocol.all_metrics}
