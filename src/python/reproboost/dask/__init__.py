"""``xgboost.dask``, whose model is the one that a single process would give."""

from typing import Any

from reproboost._extras import require_extra

require_extra("dask", "reproboost.dask", "dask", "distributed")

from xgboost.dask import DaskDMatrix, DaskQuantileDMatrix, inplace_predict

from reproboost._names.lookup import resolve
from reproboost.dask._calls import predict, train, verify
from reproboost.dask._estimators import (
    DaskXGBClassifier,
    DaskXGBRanker,
    DaskXGBRegressor,
    DaskXGBRFClassifier,
    DaskXGBRFRegressor,
)

__all__ = [
    "DaskXGBClassifier",
    "DaskXGBRFClassifier",
    "DaskXGBRFRegressor",
    "DaskXGBRanker",
    "DaskXGBRegressor",
    "predict",
    "train",
    "verify",
]
for _name in __all__:  # A pickle holds this path.
    globals()[_name].__module__ = __name__
__all__ += ["DaskDMatrix", "DaskQuantileDMatrix", "inplace_predict"]


def __getattr__(name: str) -> Any:
    """The other names of ``xgboost.dask``."""
    return resolve(__name__, name)
