"""What the classifiers that are built from SVMs share."""

from typing import Any, Literal, Self

from wrapfs.arrays import Matrix
from wrapfs.classifiers.base import MultiLabelClassifier
from wrapfs.numerics.svm.trainer import one_convergence_warning, scale_gamma
from wrapfs.params import Positive, Seed, parameters

Kernel = Literal["linear", "rbf"]
Gamma = Positive | Literal["scale"]


@parameters
class SVMClassifier(MultiLabelClassifier):
    C: Positive = 1.0
    random_state: Seed = 0

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        with one_convergence_warning():
            return super().fit(X, y, groups)

    fit.__doc__ = MultiLabelClassifier.fit.__doc__


def gamma_for(X: Matrix, kernel: Kernel, gamma: Gamma) -> float | None:
    """Return the Gaussian kernel's gamma on X, or None for the linear kernel."""
    if kernel == "linear":
        return None
    return scale_gamma(X) if gamma == "scale" else gamma
