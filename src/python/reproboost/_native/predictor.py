import ctypes
import weakref

import numpy as np
from numpy.typing import NDArray

from reproboost._native.hooks import Caller
from reproboost._native.library import library
from reproboost._native.params import Params, encode_params
from reproboost._native.structs import PredictOptions
from reproboost._native.table import Table


class Predictor:
    """A model, given as UBJSON, that the library has read."""

    def __init__(self, model: bytes) -> None:
        self._handle = ctypes.c_void_p()
        library.RbPredictorCreate(model, len(model), self._handle)
        weakref.finalize(self, library.RbPredictorFree, self._handle)

    def predict(
        self, table: Table, params: Params, rounds: tuple[int, int], *, as_margins: bool
    ) -> NDArray[np.float32]:
        """Of one dimension if a row gets one value."""
        width, encoded = ctypes.c_size_t(), encode_params(params)
        library.RbPredictorGetWidth(self._handle, as_margins, width)
        out = np.empty((table.row_count, width.value), np.float32)
        options = PredictOptions(encoded, len(encoded), *rounds, as_margins)
        with Caller() as hooks:
            library.RbPredictorPredict(
                self._handle, table.handle, options, hooks, out.ctypes.data, out.size
            )
        return out.reshape(-1) if width.value == 1 else out
