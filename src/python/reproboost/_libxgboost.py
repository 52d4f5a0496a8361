"""The libxgboost that this process has loaded."""

import ctypes
import os

import xgboost

LIBXGBOOST: ctypes.CDLL = xgboost.core._LIB  # type: ignore[attr-defined]
XGBOOST_VERSION = tuple(map(int, xgboost.__version__.split(".")[:2]))

_OMP_PAUSE_SOFT = 1

# PyPI's has its own copy of OpenMP, whose threads start when it loads a model of ours. A forked
# child would wait for them for ever, so they are ended first, as the library ends its own.
if hasattr(LIBXGBOOST, "omp_pause_resource_all"):
    os.register_at_fork(before=lambda: LIBXGBOOST.omp_pause_resource_all(_OMP_PAUSE_SOFT))
