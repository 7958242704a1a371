"""The names of damaged data sets, such as yeast[missing=0.6]."""

from typing import Literal

DamageKind = Literal["missing", "extra", "candidates"]


def level_name(dataset: str, kind: str, level: float) -> str:
    return f"{dataset}[{kind}={level}]"
