"""Arrays in the emulator's memory, behind the protocols that GPU libraries speak."""

import ctypes
import sys
import types
from pathlib import Path

import numpy as np

import reproboost as rb

library = ctypes.CDLL(str(Path(rb.__file__).with_name("libreproboost.so")))
library.RbTestProduce.argtypes = ctypes.c_char_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int
library.RbTestProduce.restype = ctypes.c_void_p
library.RbTestBytesMoved.restype = ctypes.c_size_t


def produced(values, ordinal=0, *, pinned=False):
    """A NumPy view of emulated memory, which another stream has yet to write."""
    values = np.asarray(values)
    address = library.RbTestProduce(values.tobytes(), values.nbytes, ordinal, pinned)
    memory = (ctypes.c_char * values.nbytes).from_address(address)
    return np.frombuffer(memory, values.dtype).reshape(values.shape)


class WithInterface:
    def __init__(self, view):
        self.__cuda_array_interface__ = view.__array_interface__ | {"stream": 0x1234}


class WithDlpack:
    """NumPy writes the capsule."""

    def __init__(self, view):
        self._view, self.streams = view, []

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, *, stream):
        self.streams.append(stream)
        return self._view.__dlpack__()


class Series:
    """As much of cuDF's as is used, over a pandas one."""

    def __init__(self, series):
        self._series, self.dtype, self.has_nulls = series, series.dtype, series.hasnans

    @property
    def __cuda_array_interface__(self):
        assert not self.has_nulls
        kind = getattr(self.dtype, "numpy_dtype", self.dtype)
        return produced(self._series.to_numpy(kind)).__array_interface__

    @property
    def cat(self):
        codes = self._series.cat.codes.astype("Int8").mask(self._series.isna()).astype("UInt8")
        listed = types.SimpleNamespace(to_pandas=lambda: self._series.cat.categories)
        return types.SimpleNamespace(codes=Series(codes), categories=listed)

    def fillna(self, value):
        return Series(self._series.fillna(value))

    def isna(self):
        return Series(self._series.isna())


class DataFrame:
    def __init__(self, frame):
        self._frame, self.columns = frame, frame.columns

    def __len__(self):
        return len(self._frame)

    def items(self):
        return [(name, Series(series)) for name, series in self._frame.items()]


sys.modules["cudf"] = types.SimpleNamespace(Series=Series, DataFrame=DataFrame)
