"""Models that the installed XGBoost would misread, lose part of, or crash on."""

import re

import xgboost
from xgboost.core import XGBoostError

XGBOOST_VERSION = tuple(map(int, xgboost.__version__.split(".")[:2]))
# Each matches a member in JSON and in UBJSON.
_TO_TEXT = rb'(?:"\s*:\s*"|SL\0{7}(?s:.))'
_LEAF_LENGTH = re.compile(rb"size_leaf_vector%b(\d{1,9})" % _TO_TEXT)
_DART_NAME = re.compile(rb"name%bdart" % _TO_TEXT)
_TREE_WEIGHTS = re.compile(rb'weight_drop(?:"\s*:\s*)?\[')


def require_loadable(contents: bytes | bytearray) -> None:
    if XGBOOST_VERSION >= (3, 2):
        length = _LEAF_LENGTH.search(contents)
        if length and int(length[1]) > 1 and b"leaf_weights" not in contents:
            raise _cannot("load vector leaves from XGBoost 3.1 or earlier", "use that version")
    if (
        XGBOOST_VERSION < (3, 3)
        and _TREE_WEIGHTS.search(contents)
        and not _DART_NAME.search(contents)
    ):
        raise _cannot("read the DART weights in this model", "upgrade it to 3.3 or later")


def require_storable(model_params: dict[str, str], outputs: int, *, has_categories: bool) -> None:
    """Before a training whose model it could not keep."""
    if "multi_strategy" not in model_params or outputs == 1:
        return
    for applies, what, version in (
        ("rate_drop" in model_params, "under DART", (3, 4)),
        (has_categories, "with categorical splits", (3, 3)),
        (True, "so that later versions load them", (3, 2)),
    ):
        if applies and version > XGBOOST_VERSION:
            raise _cannot(
                f"keep vector leaves {what}", "upgrade it to {}.{} or later".format(*version)
            )


def _cannot(what: str, advice: str) -> XGBoostError:
    return XGBoostError(f"XGBoost {xgboost.__version__} cannot {what}; {advice}")
