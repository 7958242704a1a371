"""The methods that a config can name, each with its paper's settings."""

from dataclasses import dataclass, field
from typing import Any

from wrapfs.classifiers.kernel_wrap import KernelWRAP
from wrapfs.classifiers.wrap import WRAP
from wrapfs.experiment.schema import Scaling


@dataclass(frozen=True)
class Method:
    estimator: type
    summary: str
    citation: str
    params: dict[str, Any] = field(default_factory=dict)
    grid: dict[str, list[Any]] = field(default_factory=dict)
    scaling: Scaling = "minmax"


_WRAP = (
    "Yu and Zhang, Multi-label classification with label-specific feature generation: "
    "a wrapped approach, IEEE TPAMI"
)
_LAMBDAS = list(range(11))

METHODS = {
    "wrap": Method(WRAP, "Linear WRAP", _WRAP, grid={"lambda1": _LAMBDAS, "lambda2": _LAMBDAS}),
    "wrap-kernel": Method(
        KernelWRAP, "WRAP with a Gaussian kernel", _WRAP, grid={"sigma": [2**i for i in range(16)]}
    ),
    "wrap-degenerate": Method(
        WRAP, "WRAP with no embedding", _WRAP, {"embed": False}, {"lambda2": _LAMBDAS}
    ),
}
