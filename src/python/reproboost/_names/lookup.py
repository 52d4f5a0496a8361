"""What a name in one of XGBoost's modules is in ours."""

import importlib
from typing import Any

import xgboost

from reproboost._data.matrices import ExtMemQuantileDMatrix, QuantileDMatrix
from reproboost._native.workers import watching
from reproboost._train import estimators
from reproboost._train.cross_validation import cv
from reproboost._train.refusals import refusing, refusing_to_fit
from reproboost._train.training import train

ESTIMATORS = {
    name: getattr(estimators, name)
    for name in (
        "XGBModel",
        "XGBRegressor",
        "XGBClassifier",
        "XGBRFRegressor",
        "XGBRFClassifier",
        "XGBRanker",
    )
}
_OURS = {
    **ESTIMATORS,
    "ExtMemQuantileDMatrix": ExtMemQuantileDMatrix,
    "QuantileDMatrix": QuantileDMatrix,
    "cv": cv,
    "train": train,
}
CLUSTER_MODULES = ("reproboost.dask", "reproboost.spark")
# XGBoost's cv builds its models with these.
_PARTS_OF_CV = ("CVPack", "mkgroupfold", "mknfold")


def stock_name(module: str) -> str:
    return "xgboost" + module.removeprefix("reproboost")


def resolve(module: str, name: str) -> Any:
    """``module`` is ours. Whatever of XGBoost's would train or join workers is replaced."""
    stocks = importlib.import_module(stock_name(module))
    if name.startswith("__") or not hasattr(stocks, name):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    found = getattr(stocks, name)
    if getattr(found, "__name__", None) == f"{stocks.__name__}.{name}":
        return importlib.import_module(f"{module}.{name}")
    if found is xgboost:
        return importlib.import_module("reproboost")
    if not str(getattr(found, "__module__", "")).startswith("xgboost"):
        return found
    if (own_name := getattr(found, "__name__", None)) in _OURS:
        return _OURS[own_name]
    if name in _PARTS_OF_CV:
        return refusing(found, name)
    if isinstance(found, type) and xgboost.collective.CommunicatorContext in found.__mro__:
        return watching(found, module)
    if isinstance(found, type) and hasattr(found, "fit"):
        package = ".".join(module.split(".")[:2])
        ours = vars(importlib.import_module(package)) if package in CLUSTER_MODULES else {}
        return ours.get(name) or refusing_to_fit(found, module)
    return found


def public_names(module: str) -> list[str]:
    stocks = importlib.import_module(stock_name(module))
    listed = getattr(stocks, "__all__", None)
    return list(listed or (name for name in vars(stocks) if not name.startswith("_")))
