"""Custom objectives: plain functions, or the classes that newer versions of XGBoost have."""

import sys
from typing import Any

from reproboost._data.containers import per_row_columns
from reproboost._native.rows import Numbers


def takes_the_round(obj: object) -> bool:
    classes = sys.modules.get("xgboost.objective")
    return classes is not None and isinstance(obj, classes.Objective)


def derivatives_of(
    obj: Any, epoch: int, margins: Any, dtrain: Any
) -> tuple[list[Numbers], list[Numbers]]:
    """The columns of gradients and of hessians. A worker without rows does not call ``obj``."""
    rows = len(margins)
    gradient, hessian = _call(obj, epoch, margins, dtrain) if rows else ([], [])
    return (
        per_row_columns(gradient, "the custom objective's gradient", rows),
        per_row_columns(hessian, "the custom objective's hessian", rows),
    )


def _call(obj: Any, epoch: int, margins: Any, dtrain: Any) -> Any:
    if not takes_the_round(obj):
        return obj(margins, dtrain)
    derivatives = obj(epoch, margins, dtrain)
    if hasattr(obj, "split_grad") and obj.split_grad(epoch, *derivatives) is not None:
        raise ValueError("split_grad needs vector leaves, which reproboost does not support")
    return derivatives
