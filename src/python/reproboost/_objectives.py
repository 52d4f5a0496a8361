"""Custom objectives: plain functions, or the classes that newer versions of XGBoost have."""

import sys
from typing import Any


def takes_the_round(obj: object) -> bool:
    classes = sys.modules.get("xgboost.objective")
    return classes is not None and isinstance(obj, classes.Objective)


def call_objective(obj: Any, epoch: int, margins: Any, dtrain: Any) -> Any:
    if not takes_the_round(obj):
        return obj(margins, dtrain)
    derivatives = obj(epoch, margins, dtrain)
    if hasattr(obj, "split_grad") and obj.split_grad(epoch, *derivatives) is not None:
        raise ValueError("split_grad needs vector leaves, which reproboost does not support")
    return derivatives
