"""What `select` and `predict` share: one method by its name, fitted once in this process."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from wrapfs.data.target import KINDS
from wrapfs.errors import InputError, unknown
from wrapfs.experiment.config.schema import MethodEntry
from wrapfs.experiment.methods.builtin import METHODS
from wrapfs.experiment.methods.imports import module_of, temporary_imports
from wrapfs.experiment.methods.placement import protocols_of
from wrapfs.experiment.methods.resolve import Entrant, resolve
from wrapfs.experiment.notes import warnings_as_notes
from wrapfs.experiment.task import failure
from wrapfs.protocols.base import Protocol
from wrapfs.terminal import tell, tell_notes


def check_name(method: str, protocols: Sequence[Protocol], kind: str) -> None:
    """Refuse a name that is neither a built-in method of the `protocols` nor a module.Class."""
    names = [
        name
        for name, known in METHODS.items()
        if not known.reference and set(protocols_of(known.estimator())) & set(protocols)
    ]
    if _is_class(method) or method in names:
        return
    if method in METHODS and not METHODS[method].reference:
        own = {protocol.data_kind for protocol in protocols_of(METHODS[method].estimator())}
        wanted = {protocol.data_kind for protocol in protocols}
        if own.isdisjoint(wanted):
            raise InputError(
                f"{method} is for {KINDS[own.pop()]}; a {kind} for {KINDS[wanted.pop()]} is "
                f"one of {', '.join(names)}"
            )
    raise InputError(unknown(kind, method, names))


def _is_class(method: str) -> bool:
    return module_of(method) != "" and not method.startswith("__main__")


def entrant_named(method: str, protocols: Sequence[Protocol], kind: str) -> Entrant:
    check_name(method, protocols, kind)
    entry = MethodEntry.model_validate({"class" if _is_class(method) else "method": method})
    with redirect_stdout(sys.stderr):
        return resolve(entry, protocols=protocols)[0]


def check_out(out: Path | None, inputs: Iterable[str | Path | None]) -> None:
    if out is None:
        return
    if not out.parent.is_dir():
        raise InputError(f"{out}: there is no folder {out.parent}")
    if out.resolve() in {Path(path).resolve() for path in inputs if path}:
        raise InputError(f"{out} is an input file; choose another name with --out")


@contextmanager
def fitting(method: str) -> Iterator[None]:
    """Show a fit's warnings as notes, its error as one line, and what it prints on stderr."""
    with temporary_imports(), redirect_stdout(sys.stderr), warnings_as_notes() as warned:
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            tell(f"Error: {method} failed: {failure(error).cause}")
            raise SystemExit(1) from None
    tell_notes(warned)
