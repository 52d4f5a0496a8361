"""The libxgboost that this process has loaded."""

import ctypes
import json
import os
import re
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray
from xgboost.core import XGBoostError

from reproboost._native.library import library
from reproboost._native.rows import CategoryList, Numbers
from reproboost._native.stock_limits import require_loadable

LIBXGBOOST: ctypes.CDLL = xgboost.core._LIB  # type: ignore[attr-defined]

_OMP_PAUSE_SOFT = 1

# PyPI's has its own copy of OpenMP, whose threads start when it loads a model of ours. A forked
# child would wait for them for ever, so they are ended first, as the library ends its own.
if hasattr(LIBXGBOOST, "omp_pause_resource_all"):
    os.register_at_fork(before=lambda: LIBXGBOOST.omp_pause_resource_all(_OMP_PAUSE_SOFT))


def load_updater() -> None:
    """Makes ``updater="grow_reproboost"`` and ``"grow_reproboost_cuda"`` work in ``xgboost.train``.

    They need an XGBoost 3.4 that exports its C++ symbols, as conda-forge's does. With any other,
    this raises an ``XGBoostError``.
    """
    library.RbLoadUpdater()


def booster_of(contents: bytearray) -> xgboost.Booster:
    """Quietly, as XGBoost's advice to save it again in a newer form is not for our copies."""
    require_loadable(contents)
    with xgboost.config_context(verbosity=0):
        try:
            return xgboost.Booster(model_file=contents)
        except XGBoostError as error:
            if not (unknown := re.search(r"Unknown objective function: `(\S+)`", str(error))):
                raise
            raise XGBoostError(
                f"XGBoost {xgboost.__version__} could not predict from a model with the objective "
                f"{unknown[1]}, which it lacks; upgrade XGBoost"
            ) from None


def categories_in(booster: xgboost.Booster) -> dict[int, CategoryList]:
    """By column. ``Booster.get_categories`` would need pyarrow."""
    if "c" not in (booster.feature_types or ["c"]):
        return {}
    booster.num_features()  # Makes a booster that was just loaded configure itself.
    handle, text = ctypes.c_void_p(), ctypes.c_char_p()
    export = LIBXGBOOST.XGBoosterGetCategoriesExportToArrow
    if export(booster.handle, None, ctypes.byref(handle), ctypes.byref(text)) != 0:
        raise XGBoostError(LIBXGBOOST.XGBGetLastError().decode(errors="replace"))
    if text.value is None:
        return {}
    try:
        lists = {i: _exported(own) for i, own in enumerate(json.loads(text.value)) if own}
    finally:
        LIBXGBOOST.XGBCategoriesFree(handle)
    return {column: listed for column, listed in lists.items() if len(listed) > 0}


def _exported(column: dict[str, Any]) -> CategoryList:
    if "offsets" not in column:
        return CategoryList(Numbers(_copy_of(column)))
    return CategoryList(*(Numbers(_copy_of(column[part])) for part in ("values", "offsets")))


def _copy_of(interface: dict[str, Any]) -> NDArray[Any]:
    dtype = np.dtype(interface["typestr"])
    size = interface["shape"][0] * dtype.itemsize
    return np.frombuffer(ctypes.string_at(interface["data"][0], size), dtype)
