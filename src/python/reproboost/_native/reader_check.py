"""The installed XGBoost must predict from a model what the engine trained."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse
import xgboost

from reproboost._native.library import keep_for_caller
from reproboost._native.libxgboost import booster_of
from reproboost._native.structs import Array, Batch, PredictMargins, Reader


def checked_booster(contents: bytearray, check: Callable[[Reader], object]) -> xgboost.Booster:
    """Loads a model. ``check`` is the library's function that has its own copy of it."""
    loaded: list[xgboost.Booster] = []

    def predict(_: object, batch: Any, out: Any, count: int) -> int:
        try:
            # Here and on one thread, the caller's floating-point settings do not reach XGBoost.
            loaded.append(booster_of(contents))
            loaded[0].set_param("nthread", "1")
            matrix = xgboost.DMatrix(_rows_of(batch.contents), nthread=1)
            margins = loaded[0].predict(matrix, output_margin=True, validate_features=False)
            np.ctypeslib.as_array(out, (count,))[:] = margins.reshape(count)
            loaded[0].set_param("nthread", "0")
        except BaseException as error:
            keep_for_caller(error)
            return -1
        return 0

    check(Reader(f"XGBoost {xgboost.__version__}".encode(), PredictMargins(predict)))
    return loaded.pop()


def _rows_of(batch: Batch) -> Any:
    offsets, indices, values = map(_copy_of, batch.arrays[:3], ("i8", "u4", "f4"))
    return scipy.sparse.csr_matrix(
        (values, indices, offsets), (batch.row_count, batch.column_count)
    )


def _copy_of(array: Array, dtype: str) -> Any:
    return np.frombuffer(bytearray(ctypes.string_at(array.data, array.size * array.stride)), dtype)
