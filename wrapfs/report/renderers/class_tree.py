"""A class tree as text."""

from collections.abc import Iterator, Mapping
from typing import Any

from wrapfs.data.hierarchy import Hierarchy


def draw_tree(hierarchy: Hierarchy, captions: Mapping[Any, str]) -> str:
    """Return a line for each node, with its caption if it has one."""

    def lines(node: Any, lead: str, indent: str) -> Iterator[str]:
        caption = f": {captions[node]}" if node in captions else ""
        yield f"{lead}{hierarchy.name(node)}{caption}"
        children = hierarchy.children(node)
        for child in children:
            fork, stem = ("└── ", "    ") if child == children[-1] else ("├── ", "│   ")
            yield from lines(child, indent + fork, indent + stem)

    return "\n".join(lines(hierarchy.root, "", ""))
