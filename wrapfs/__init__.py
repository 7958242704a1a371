"""Benchmarks for multi-label learning and hierarchical feature selection.

The names in ``__all__`` are the public API; every submodule is private. They are imported on first
use, so that the command line starts without scikit-learn and Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wrapfs.api.results import Results as Results
    from wrapfs.api.results import load_results as load_results
    from wrapfs.api.run import run as run
    from wrapfs.api.score import score as score
    from wrapfs.classifiers.auto_wrap import AutoWRAP as AutoWRAP
    from wrapfs.classifiers.binary_relevance import BinaryRelevance as BinaryRelevance
    from wrapfs.classifiers.camel import CAMEL as CAMEL
    from wrapfs.classifiers.ecc import ECC as ECC
    from wrapfs.classifiers.glocal import GLOCAL as GLOCAL
    from wrapfs.classifiers.hmc_forest import HMCForest as HMCForest
    from wrapfs.classifiers.hmc_local import HMCLocal as HMCLocal
    from wrapfs.classifiers.kernel_wrap import KernelWRAP as KernelWRAP
    from wrapfs.classifiers.lift import LIFT as LIFT
    from wrapfs.classifiers.llsf import LLSF as LLSF
    from wrapfs.classifiers.lsml import LSML as LSML
    from wrapfs.classifiers.mlknn import MLkNN as MLkNN
    from wrapfs.classifiers.mlsf import MLSF as MLSF
    from wrapfs.classifiers.pml_ni import PMLNI as PMLNI
    from wrapfs.classifiers.rakel import RAkEL as RAkEL
    from wrapfs.classifiers.robust_wrap import RobustWRAP as RobustWRAP
    from wrapfs.classifiers.wrap import WRAP as WRAP
    from wrapfs.data.dataset import Dataset as Dataset
    from wrapfs.data.hierarchy import Hierarchy as Hierarchy
    from wrapfs.data.load import load_dataset as load_dataset
    from wrapfs.errors import InputError as InputError
    from wrapfs.selectors.d2f import D2F as D2F
    from wrapfs.selectors.fimf import FIMF as FIMF
    from wrapfs.selectors.fisher import FisherScore as FisherScore
    from wrapfs.selectors.forward import ForwardSelection as ForwardSelection
    from wrapfs.selectors.grro import GRRO as GRRO
    from wrapfs.selectors.hier_fs import HierFS as HierFS
    from wrapfs.selectors.hifsot import HiFSOT as HiFSOT
    from wrapfs.selectors.mdfs import MDFS as MDFS
    from wrapfs.selectors.mim import MIM as MIM
    from wrapfs.selectors.mrmr import MRMR as MRMR
    from wrapfs.selectors.pmu import PMU as PMU
    from wrapfs.selectors.relief import ReliefF as ReliefF
    from wrapfs.selectors.rfs import RFS as RFS
    from wrapfs.selectors.scls import SCLS as SCLS

__version__ = "0.1.0"

_HOMES = {
    "run": "api.run",
    "load_results": "api.results",
    "Results": "api.results",
    "score": "api.score",
    "Dataset": "data.dataset",
    "InputError": "errors",
    "Hierarchy": "data.hierarchy",
    "load_dataset": "data.load",
    "WRAP": "classifiers.wrap",
    "AutoWRAP": "classifiers.auto_wrap",
    "RobustWRAP": "classifiers.robust_wrap",
    "KernelWRAP": "classifiers.kernel_wrap",
    "BinaryRelevance": "classifiers.binary_relevance",
    "ECC": "classifiers.ecc",
    "RAkEL": "classifiers.rakel",
    "MLkNN": "classifiers.mlknn",
    "LIFT": "classifiers.lift",
    "MLSF": "classifiers.mlsf",
    "LLSF": "classifiers.llsf",
    "PMLNI": "classifiers.pml_ni",
    "LSML": "classifiers.lsml",
    "GLOCAL": "classifiers.glocal",
    "CAMEL": "classifiers.camel",
    "HMCForest": "classifiers.hmc_forest",
    "HMCLocal": "classifiers.hmc_local",
    "HiFSOT": "selectors.hifsot",
    "HierFS": "selectors.hier_fs",
    "FisherScore": "selectors.fisher",
    "ForwardSelection": "selectors.forward",
    "ReliefF": "selectors.relief",
    "MRMR": "selectors.mrmr",
    "RFS": "selectors.rfs",
    "MIM": "selectors.mim",
    "FIMF": "selectors.fimf",
    "PMU": "selectors.pmu",
    "D2F": "selectors.d2f",
    "SCLS": "selectors.scls",
    "GRRO": "selectors.grro",
    "MDFS": "selectors.mdfs",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wrapfs' has no attribute {name!r}")
    return getattr(import_module(f"wrapfs.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
