"""XGBoost ``hist`` training that gives the same model, bit for bit, on any CPU or GPU."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from reproboost._audit.diff import Difference, diff
from reproboost._audit.digest import digest
from reproboost._audit.manifest import manifest
from reproboost._audit.verify import Verification, verify
from reproboost._data.cuts import cuts
from reproboost._data.dataset import Dataset
from reproboost._data.exact_sum import exact_sum
from reproboost._data.quantile_dmatrix import QuantileDMatrix
from reproboost._native.cuts import Cuts
from reproboost._native.library import BUILD_INFO, ModelError, NoDeviceError, WorkerError
from reproboost._native.libxgboost import load_updater
from reproboost._pickles import fix_paths
from reproboost._train.estimators import XGBClassifier, XGBRegressor
from reproboost._train.training import train

if TYPE_CHECKING:
    from reproboost import dask as dask

__version__: str = BUILD_INFO["version"]
__all__ = [
    "Dataset",
    "NoDeviceError",
    "QuantileDMatrix",
    "XGBClassifier",
    "XGBRegressor",
    "cuts",
    "diff",
    "digest",
    "exact_sum",
    "load_updater",
    "manifest",
    "train",
    "verify",
]
# With the types that these return or raise.
fix_paths(*map(globals().get, __all__), Cuts, Difference, Verification, ModelError, WorkerError)


def __getattr__(name: str) -> ModuleType:
    """``reproboost.dask`` loads on first use, as Dask need not be installed."""
    if name != "dask":
        raise AttributeError(f"module 'reproboost' has no attribute {name!r}")
    return importlib.import_module("reproboost.dask")
