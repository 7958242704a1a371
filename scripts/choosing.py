"""The generated parts of docs/choosing.md. Each comes from the function of its name here."""

from collections.abc import Callable, Iterable

from wrapfs.report.document import Block

PARTS: list[Callable[[], Iterable[Block]]] = []
