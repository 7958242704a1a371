"""Which protocol each method of a config runs under."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from wrapfs.data.target import KINDS
from wrapfs.errors import InputError
from wrapfs.experiment.config.schema import MethodEntry
from wrapfs.experiment.methods.builtin import METHODS
from wrapfs.isolation import is_ours
from wrapfs.protocols.base import Protocol
from wrapfs.protocols.registry import PROTOCOLS, code_of


def protocols_of(estimator: Any) -> list[Protocol]:
    """All that can run it."""
    if only := _only_protocol(type(estimator)):
        return [only]
    return [protocol for protocol in PROTOCOLS if protocol.accepts(estimator)]


def implied_protocols(entries: Iterable[MethodEntry], kinds: Collection[str]) -> list[Protocol]:
    """Of a config that names none: the usual one for each kind of data, and those brought.

    A method that has one protocol only brings it, for the other selectors of that data too.
    """
    brought = {_only_protocol(_known_class(entry)) for entry in entries}
    implied: list[Protocol] = []
    for protocol in PROTOCOLS:
        if protocol.data_kind not in kinds:
            continue
        if protocol in brought:
            implied.insert(_place_of(protocol, implied), protocol)
        elif protocol.description.is_usual:
            implied.append(protocol)
    return implied


def place(
    estimator: Any, name: str, protocols: Sequence[Protocol], spare: Sequence[Protocol]
) -> Protocol:
    """The first of `protocols` that can run it; or of `spare`, if it is plainly a selector."""
    possible = protocols_of(estimator)
    is_plain = is_ours(estimator) or hasattr(estimator, "get_support")
    for protocol in [*protocols, *spare] if is_plain else protocols:
        if protocol.name in {each.name for each in possible}:
            return protocol
    if not (possible and is_ours(estimator)):
        raise InputError(f"{name} {protocols[0].requirement or 'fits no protocol here'}")
    kinds = {protocol.data_kind for protocol in protocols}
    if for_this_data := [protocol for protocol in possible if protocol.data_kind in kinds]:
        problem = f"{name} does not run under the protocol {protocols[0].name}"
        advice = f"write 'protocol: {for_this_data[0].name}', or leave that key out"
        if protocols[0].selects_features and not for_this_data[0].selects_features:
            advice = f"to judge the selected features, it goes under 'classifier'; or {advice}"
        raise InputError(f"{problem}: {advice}")
    usual = possible[0]
    raise InputError(
        f"{name} is for {KINDS[usual.data_kind]}, under the protocol {usual.name}, "
        "but this config has none"
    )


def _place_of(brought: Protocol, implied: list[Protocol]) -> int:
    """Before any other that selects from the same kind of data."""
    for position, protocol in enumerate(implied):
        if protocol.selects_features and protocol.data_kind == brought.data_kind:
            return position
    return len(implied)


def _only_protocol(kind: type) -> Protocol | None:
    for method in METHODS.values():
        if method.protocol and issubclass(kind, method.estimator):
            return code_of(method.protocol)
    return None


def _known_class(entry: MethodEntry) -> type:
    """Its estimator's class, as far as is known without importing a user's code."""
    if entry.method in METHODS:
        return METHODS[entry.method].estimator
    exported = {f"wrapfs.{m.estimator.__name__}": m.estimator for m in METHODS.values()}
    return exported.get(str(entry.class_), type(entry.estimator))
