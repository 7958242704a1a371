"""Read a YAML file as its author meant it, and remember the line of everything in it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from wrapfs.errors import InputError
from wrapfs.text import read_text

MAX_CHARACTERS = 200_000
MAX_VALUES = 100_000  # once aliases are expanded
MAX_DEPTH = 30

Key = tuple[str | int, ...]


class _Loader(yaml.SafeLoader):
    """Numbers are decimal, as in YAML 1.2: 1e-3 is one, 010 is ten, and dates stay text."""


_REDEFINED = {f"tag:yaml.org,2002:{kind}" for kind in ("int", "float", "timestamp", "value")}
_Loader.yaml_implicit_resolvers = {
    first: [resolver for resolver in resolvers if resolver[0] not in _REDEFINED]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}
_Loader.add_implicit_resolver("!int", re.compile(r"[-+]?\d+(_\d+)*$"), list("-+0123456789"))
_Loader.add_implicit_resolver(
    "!float", re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"), list("-+.0123456789")
)
_Loader.add_constructor("!int", lambda loader, node: int(node.value))
_Loader.add_constructor("!float", lambda loader, node: float(node.value))


@dataclass(frozen=True)
class Document:
    path: Path | None  # None for keys given in Python
    content: Any
    lines: dict[Key, int]

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path else Path()

    def where(self, key: Key) -> str:
        """Name the file, line and key for a message about `key`, or the nearest key above it."""
        if self.path is None:
            subscripts = "".join(f"[{part!r}]" for part in key[1:])
            return f"{key[0]}{subscripts}" if key else "the study"
        while key and key not in self.lines:
            key = key[:-1]
        if not key:
            return str(self.path)
        dotted = ".".join(part for part in key if isinstance(part, str))
        return f"{self.path}, line {self.lines[key]} ({dotted})"


def read_yaml(path: Path) -> Document:
    text = read_text(path).replace("\N{NO-BREAK SPACE}", " ")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path}: a config may have at most {MAX_CHARACTERS:,} characters")
    lines: dict[Key, int] = {}
    try:
        loader = _Loader(text)
        root = loader.get_single_node()
        if root is None:
            return Document(path, None, lines)
        _index(root, (), lines, path)
        return Document(path, loader.construct_document(root), lines)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line = f", line {mark.line + 1}" if mark else ""
        problem = ", ".join(filter(None, (error.context, error.problem)))
        hint = "; indent with spaces, not tabs" if r"'\t'" in problem else ""
        raise InputError(f"{path}{line}: not valid YAML: {problem}{hint}") from None
    except InputError:
        raise
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from None


def _index(node: yaml.Node, key: Key, lines: dict[Key, int], path: Path) -> None:
    if len(lines) > MAX_VALUES or len(key) > MAX_DEPTH:
        raise InputError(
            f"{path}: with its aliases expanded, a config may hold at most {MAX_VALUES:,} values, "
            f"nested at most {MAX_DEPTH} deep"
        )
    children: list[tuple[str | int, yaml.Node, yaml.Node]] = []
    if isinstance(node, yaml.MappingNode):
        if not all(isinstance(name, yaml.ScalarNode) for name, _ in node.value):
            raise InputError(f"{path}, line {node.start_mark.line + 1}: a key should be a name")
        children = [(name.value, name, value) for name, value in node.value]
    elif isinstance(node, yaml.SequenceNode):
        children = [(position, item, item) for position, item in enumerate(node.value)]
    for name, start, value in children:
        child = (*key, name)
        line = start.start_mark.line + 1
        if child in lines:
            raise InputError(
                f"{path}, line {line}: the key {name!r} is already set on line {lines[child]}"
            )
        lines[child] = line
        _index(value, child, lines, path)
