"""XGBoost ``hist`` training that gives the same model, bit for bit, on any CPU or GPU."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from reproboost import _library
from reproboost._cuts import cuts
from reproboost._dataset import Dataset
from reproboost._diff import diff
from reproboost._digest import digest
from reproboost._estimators import XGBClassifier, XGBRegressor
from reproboost._exact_sum import exact_sum
from reproboost._library import NoDeviceError
from reproboost._manifest import manifest
from reproboost._quantile_dmatrix import QuantileDMatrix
from reproboost._training import train
from reproboost._updater import load_updater
from reproboost._verify import verify

if TYPE_CHECKING:
    from reproboost import dask as dask

__version__: str = _library.BUILD_INFO["version"]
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


def __getattr__(name: str) -> ModuleType:
    """``reproboost.dask`` loads on first use, as Dask need not be installed."""
    if name != "dask":
        raise AttributeError(f"module 'reproboost' has no attribute {name!r}")
    return importlib.import_module("reproboost.dask")
