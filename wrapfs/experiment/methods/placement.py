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
    """Return the protocols that can run an estimator."""
    if only := _only_protocol(type(estimator)):
        return [only]
    return [protocol for protocol in PROTOCOLS if protocol.accepts(estimator)]


def implied_protocols(entries: Iterable[MethodEntry], kinds: Collection[str]) -> list[Protocol]:
    """Return the protocols of a config that names none, in the order in which to try them.

    Each kind of data has its usual one. If a method runs under one protocol only, that protocol
    is added, and the config's other selectors for that kind of data run under it too.
    """
    required = {_only_protocol(_known_class(entry)) for entry in entries}
    implied: list[Protocol] = []
    for protocol in PROTOCOLS:
        if protocol.data_kind not in kinds:
            continue
        if protocol in required:
            implied.insert(_position_for(protocol, implied), protocol)
        elif protocol.description.is_usual:
            implied.append(protocol)
    return implied


def place(
    estimator: Any, name: str, protocols: Sequence[Protocol], fallbacks: Sequence[Protocol]
) -> Protocol:
    """Return the first of `protocols` that can run the estimator.

    The `fallbacks` are tried next, if it is ours or says that it is a selector.
    """
    possible = protocols_of(estimator)
    is_known = is_ours(estimator) or hasattr(estimator, "get_support")
    for protocol in [*protocols, *fallbacks] if is_known else protocols:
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


def _position_for(required: Protocol, implied: list[Protocol]) -> int:
    """Return the position of the first protocol that selects from the same kind of data."""
    for position, protocol in enumerate(implied):
        if protocol.selects_features and protocol.data_kind == required.data_kind:
            return position
    return len(implied)


def _only_protocol(kind: type) -> Protocol | None:
    for method in METHODS.values():
        if method.protocol and issubclass(kind, method.estimator):
            return code_of(method.protocol)
    return None


def _known_class(entry: MethodEntry) -> type:
    """Return an entry's class, as far as it is known without importing a user's code."""
    if entry.method in METHODS:
        return METHODS[entry.method].estimator
    exported = {f"wrapfs.{m.estimator.__name__}": m.estimator for m in METHODS.values()}
    return exported.get(str(entry.class_), type(entry.estimator))
