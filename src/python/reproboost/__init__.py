"""XGBoost ``hist`` training that gives the same model, bit for bit, on any CPU or GPU.

``import reproboost as xgb`` serves a program written for XGBoost. Each of its public names is here:
ours if it trains or joins workers, and else XGBoost's own object.
"""

import importlib as _importlib
import sys as _sys
from importlib.util import find_spec as _find_spec
from typing import TYPE_CHECKING, Any

from xgboost import (
    Booster,
    DataIter,
    DMatrix,
    RabitTracker,
    build_info,
    config_context,
    get_config,
    plot_importance,
    plot_tree,
    set_config,
    to_graphviz,
)

from reproboost._audit.certificate import CertificateCheck, check_certificate
from reproboost._audit.diff import Difference, diff
from reproboost._audit.digest import digest
from reproboost._audit.evidence import Verification
from reproboost._audit.manifest import manifest
from reproboost._audit.predict import predict
from reproboost._audit.verify import verify
from reproboost._data.cuts import cuts
from reproboost._data.dataset import Dataset
from reproboost._data.exact_sum import exact_sum
from reproboost._data.matrices import ExtMemQuantileDMatrix, QuantileDMatrix
from reproboost._names import lookup as _lookup
from reproboost._names.onnx import register_with_onnxmltools as _register_with_onnxmltools
from reproboost._names.submodules import Submodules as _Submodules
from reproboost._native.cuts import Cuts
from reproboost._native.library import BUILD_INFO, ModelError, NoDeviceError, WorkerError
from reproboost._native.libxgboost import load_updater
from reproboost._native.workers import CommunicatorContext
from reproboost._pickles import fix_paths
from reproboost._train.cross_validation import cv
from reproboost._train.estimators import (
    XGBClassifier,
    XGBModel,
    XGBRanker,
    XGBRegressor,
    XGBRFClassifier,
    XGBRFRegressor,
)
from reproboost._train.training import train

if TYPE_CHECKING:
    from xgboost import callback as callback
    from xgboost import collective as collective

    from reproboost import dask as dask
    from reproboost import spark as spark

__version__: str = BUILD_INFO["version"]
__all__ = [
    "CommunicatorContext",
    "Dataset",
    "ExtMemQuantileDMatrix",
    "NoDeviceError",
    "QuantileDMatrix",
    "XGBClassifier",
    "XGBModel",
    "XGBRFClassifier",
    "XGBRFRegressor",
    "XGBRanker",
    "XGBRegressor",
    "check_certificate",
    "cuts",
    "cv",
    "diff",
    "digest",
    "exact_sum",
    "load_updater",
    "manifest",
    "predict",
    "train",
    "verify",
]
# With the types that these return or raise.
fix_paths(
    *map(globals().get, __all__),
    CertificateCheck,
    Cuts,
    Difference,
    Verification,
    ModelError,
    WorkerError,
)
__all__ += [
    "Booster",
    "DMatrix",
    "DataIter",
    "RabitTracker",
    "build_info",
    "config_context",
    "get_config",
    "plot_importance",
    "plot_tree",
    "set_config",
    "to_graphviz",
]
# Its submodules, and whatever a later XGBoost adds.
__all__.extend(name for name in _lookup.public_names(__name__) if name not in globals())

_sys.meta_path.insert(0, _Submodules())
_register_with_onnxmltools()


def __getattr__(name: str) -> Any:
    """A submodule loads on first use, as Dask or Spark need not be installed."""
    if name.isidentifier() and not name.startswith("_") and _find_spec(f"{__name__}.{name}"):
        return _importlib.import_module(f"{__name__}.{name}")
    return _lookup.resolve(__name__, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *(name for name in dir(_sys.modules["xgboost"]) if name[0] != "_")})
