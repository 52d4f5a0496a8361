"""Custom objectives: plain functions, or the classes that newer versions of XGBoost have."""

import sys
from itertools import chain
from typing import Any

from xgboost.core import XGBoostError

from reproboost._data.containers import per_row_columns
from reproboost._native.rows import Numbers


def takes_the_round(obj: object) -> bool:
    classes = sys.modules.get("xgboost.objective")
    return classes is not None and isinstance(obj, classes.Objective)


def derivatives_of(
    obj: Any, epoch: int, margins: Any, dtrain: Any
) -> tuple[list[Numbers], list[Numbers]]:
    """The columns of gradients and of hessians. A worker without rows does not call ``obj``."""
    rows, outputs = len(margins), margins[0].size if len(margins) else 0
    pairs = _call(obj, epoch, margins, dtrain) if rows else [([], [])]
    g, h = (
        [per_row_columns(pair[side], f"the custom objective's {name}", rows) for pair in pairs]
        for side, name in enumerate(("gradient", "hessian"))
    )
    # The library takes the columns beyond the outputs to be those for the splits.
    if rows and (len(g[0]), len(h[0])) != (outputs, outputs):
        raise XGBoostError(
            f"the custom objective gave {len(g[0])} column(s) of gradients and {len(h[0])} of "
            f"hessians, but the model has {outputs} output(s)"
        )
    return list(chain(*g)), list(chain(*h))


def _call(obj: Any, epoch: int, margins: Any, dtrain: Any) -> list[tuple[Any, Any]]:
    """The gradients and hessians, and then any others that are to choose the splits."""
    gradient, hessian = (
        obj(epoch, margins, dtrain) if takes_the_round(obj) else obj(margins, dtrain)
    )
    reduces = takes_the_round(obj) and hasattr(obj, "split_grad")
    reduced = obj.split_grad(epoch, gradient, hessian) if reduces else None
    return [(gradient, hessian)] if reduced is None else [(gradient, hessian), reduced]
