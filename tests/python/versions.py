"""Where the installed XGBoost differs from 3.4, whose formulas the engine follows."""

import os

import pytest
import xgboost

XGBOOST = tuple(map(int, xgboost.__version__.split(".")[:2]))
IS_FROM_PYPI = "REPROBOOST_XGBOOST" in os.environ  # Else it is the pinned one, from conda-forge.
DART = {"rate_drop": 0.5} if XGBOOST >= (3, 3) else {"rate_drop": 0.5, "booster": "dart"}
# For stock, whose default for it is no limit from 3.5 on.
ONE_HOT = {"max_cat_to_onehot": 4}
# For the engine, to follow the installed version.
LIKE_STOCK = {"algorithm_version": 3} if XGBOOST >= (3, 5) else {}

_IS_NEWER, _IS_OLDER = XGBOOST >= (3, 5), XGBOOST < (3, 4)
# Each with its objectives, whether the installed version is concerned, and what that does instead.
_GRADIENTS = [
    ("count:poisson reg:gamma reg:tweedie", _IS_NEWER, "mixes the label into the hessian"),
    ("reg:pseudohubererror", _IS_NEWER, "takes the hessian of a quadratic bound"),
    ("multi:softprob multi:softmax", _IS_NEWER, "takes the absolute residual as the hessian"),
    ("reg:absoluteerror reg:quantileerror", _IS_OLDER, "refits each leaf and does not smooth"),
]
_INTERCEPTS = [
    ("reg:squaredlogerror", _IS_NEWER, "takes the mean of log1p"),
    ("reg:pseudohubererror", _IS_NEWER, "steps with another hessian"),
    ("reg:absoluteerror", _IS_NEWER or _IS_OLDER, "takes the median"),
    ("binary:logitraw", _IS_NEWER, "takes the logit of the mean"),
    ("binary:hinge", _IS_NEWER, "takes -1 or 1"),
    ("multi:softprob multi:softmax", XGBOOST < (3, 2), "takes the classes' shares, not their logs"),
]


def _skip(params, part, what):
    pytest.skip(f"the {part} of {params['objective']}: XGBoost {xgboost.__version__} {what}")


def _skip_if_listed(params, part, table):
    for objectives, is_concerned, what in table:
        if is_concerned and params.get("objective") in objectives.split():
            _skip(params, part, what)


def skip_if_gradients_differ(params):
    if _IS_NEWER and params.get("algorithm_version") == 3:
        return
    _skip_if_listed(params, "gradients", _GRADIENTS)


def skip_if_intercepts_differ(params, *, weighted):
    if _IS_NEWER and params.get("algorithm_version") == 3:
        return
    _skip_if_listed(params, "intercept", _INTERCEPTS)
    if _IS_NEWER and params.get("scale_pos_weight", 1) != 1:
        _skip(params, "intercept", "takes the reweighted mean under scale_pos_weight")
    if _IS_NEWER and "quantile_alpha" in params and not weighted:
        _skip(params, "intercept", "does not interpolate between labels")


def skip_if_slices_lose_categories():
    if _IS_OLDER:
        pytest.skip(f"XGBoost {xgboost.__version__} drops the categories from a slice of a model")


def readable(texts):
    """XGBoost before 3.4 misreads categories that are not ASCII."""
    return [t.encode("ascii", "replace").decode() for t in texts] if _IS_OLDER else texts


def skip_if_quantiles_may_cross(params):
    if _IS_OLDER and isinstance(params.get("quantile_alpha"), list):
        _skip(params, "predictions", "does not sort a row's quantiles")


needs_updater = pytest.mark.skipif(IS_FROM_PYPI, reason="PyPI's XGBoost cannot take the updater")
