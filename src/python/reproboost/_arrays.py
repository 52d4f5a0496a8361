"""Hands numbers to the library where they lie. It does the rounding to float32 itself."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproboost._library import Array

# In the order of RbElementType.
_ELEMENT_TYPES = ("f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8")


def is_pandas(value: object, *class_names: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, n) for n in class_names))


def numeric_array(values: Any, what: str) -> NDArray[Any]:
    """``values`` in a type that the library reads, with NaN for whatever is masked or null."""
    if is_pandas(values, "Series", "Index") and not isinstance(values.dtype, np.dtype):
        if values.dtype.kind not in "biuf":
            raise _not_numeric(what, values.dtype)
        values = values.to_numpy(dtype=np.float64, na_value=np.nan)
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise _not_numeric(what, array.dtype)
    if np.ma.is_masked(values):
        array = np.where(np.ma.getmaskarray(values), np.nan, array)
    if array.dtype.kind == "b":
        return array.view(np.uint8)
    if array.dtype.str[1:] not in _ELEMENT_TYPES:
        return array.astype(np.float32 if array.dtype.itemsize < 4 else np.float64)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def one_per_row(values: Any, what: str) -> NDArray[Any]:
    if is_pandas(values, "DataFrame") and values.shape[1] == 1:
        values = values.iloc[:, 0]
    array = numeric_array(values, what)
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"{what} must have one value per row, but has the shape {array.shape}")
    return array


def view_of(vector: NDArray[Any]) -> Array:
    """The caller keeps ``vector`` alive for as long as the view is used."""
    element_type = _ELEMENT_TYPES.index(vector.dtype.str[1:])
    return Array(vector.ctypes.data, vector.size, vector.strides[0], element_type)


def _not_numeric(what: str, dtype: object) -> ValueError:
    return ValueError(f"{what} has the type {dtype}, which is not supported; encode it as numbers")
