"""Custom objectives: plain functions, or the classes that newer versions of XGBoost have."""

import sys
from typing import Any

from reproboost._arrays import Numbers
from reproboost._per_row import per_row_columns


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


def derivative_columns(
    gradient: Any, hessian: Any, rows: int
) -> tuple[list[Numbers], list[Numbers]]:
    return (
        per_row_columns(gradient, "the custom objective's gradient", rows),
        per_row_columns(hessian, "the custom objective's hessian", rows),
    )
