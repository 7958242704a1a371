"""The names of damaged data sets, such as yeast[missing=0.6]. Quoted scores may use them too."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

DamageKind = Literal["missing", "extra", "candidates"]

_NAME = re.compile(rf"(.+)\[({'|'.join(get_args(DamageKind))})=(\d*\.?\d+(?:e-\d+)?)\](.*)")


class Level(NamedTuple):
    name: str
    kind: str  # "" for the undamaged set
    amount: float


def level_name(dataset: str, kind: str, level: float) -> str:
    return f"{dataset}[{kind}={level}]"


def levels_by_dataset(names: Iterable[str]) -> dict[str, list[Level]]:
    """Return the levels of each data set that has several among these names."""
    levels: dict[str, list[Level]] = {}
    for name in names:
        if match := _NAME.fullmatch(name):
            dataset, kind, amount, mark = match.groups()
            levels.setdefault(dataset + mark, []).append(Level(name, kind, float(amount)))
        else:
            levels.setdefault(name, []).append(Level(name, "", 0))
    return {dataset: own for dataset, own in levels.items() if len(own) > 1}
