"""The ways of running a fold. A new one is a file here, and a line in `PROTOCOLS`."""

from wrapfs.errors import InputError, unknown
from wrapfs.metrics import Metric
from wrapfs.protocols.base import Protocol
from wrapfs.protocols.classification import Classification
from wrapfs.protocols.multilabel_selection import MultilabelSelection
from wrapfs.protocols.per_node_selection import PerNodeSelection
from wrapfs.protocols.selection import Selection

PROTOCOLS: list[Protocol] = [
    Classification(),
    Selection(),
    MultilabelSelection(),
    PerNodeSelection(),
]
"""Where a config or a file of scores names none, the first that fits is meant."""


def protocol_named(name: str) -> Protocol:
    by_name = {protocol.name: protocol for protocol in PROTOCOLS}
    if name not in by_name:
        raise InputError(unknown("protocol", name, by_name))
    return by_name[name]


def protocol_for_data(kind: str) -> Protocol:
    """The usual protocol for a kind of data."""
    return next(protocol for protocol in PROTOCOLS if protocol.data_kind == kind)


def protocol_for_metric(name: str) -> Protocol:
    """The usual protocol for a metric; the very first, for a metric that none has."""
    return next((protocol for protocol in PROTOCOLS if protocol.metric(name)), PROTOCOLS[0])


def known_metrics() -> dict[str, Metric]:
    return {metric.name: metric for protocol in PROTOCOLS for metric in protocol.all_metrics}
