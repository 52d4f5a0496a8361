"""The arrays of CuPy, PyTorch, JAX and cuDF, and any others that say where on a GPU they are."""

import dataclasses
from typing import Any

import numpy as np

from reproboost._extras import is_from
from reproboost._native import dlpack
from reproboost._native.rows import DeviceArray


def is_on_device(values: Any) -> bool:
    if _is_cudf_series(values):
        return True
    if (device := _dlpack_device(values)) in (dlpack.CUDA, dlpack.MANAGED):
        return True
    if device == dlpack.PINNED:
        return not hasattr(values, "__array__")
    return hasattr(values, "__cuda_array_interface__")


def device_array(values: Any, what: str) -> DeviceArray:
    """Of something that ``is_on_device``. The library waits for the stream that is writing it."""
    if _is_cudf_series(values):
        return _from_series(values, what)
    values = _readable(values)
    # DLPack is preferred, as not all who have the other name their stream in it.
    has_dlpack = _dlpack_device(values) is not None
    array = dlpack.from_dlpack(values, what) if has_dlpack else _from_interface(values, what)
    if array.dtype.kind not in "biuf" or not array.dtype.isnative or array.dtype == np.float16:
        raise ValueError(f"{what} is on a GPU with the type {array.dtype.str}; make it float32")
    return array


def _is_cudf_series(values: Any) -> bool:
    return is_from("cudf", values, "Series")


def _dlpack_device(values: Any) -> int | None:
    # Arrow's is on the host, and raises if there are nulls.
    if not hasattr(values, "__dlpack_device__") or is_from("pyarrow", values, "Array"):
        return None
    return int(values.__dlpack_device__()[0])


def _readable(values: Any) -> Any:
    """None of these rounds."""
    is_tensor = is_from("torch", values, "Tensor")
    if is_tensor:
        values = values.detach()
    if "float16" not in str(getattr(values, "dtype", "")):  # Nor bfloat16.
        return values
    return values.float() if is_tensor else values.astype(np.float32)


def _from_interface(values: Any, what: str) -> DeviceArray:
    interface = values.__cuda_array_interface__
    if interface.get("mask") is not None:
        raise ValueError(f"{what} is on a GPU with a mask; fill the masked values with NaN")
    dtype, shape = np.dtype(interface["typestr"]), tuple(interface["shape"])
    strides = tuple(interface.get("strides") or dlpack.c_order(shape, dtype))
    return DeviceArray(values, interface["data"][0] or 0, dtype, shape, strides)


def _from_series(series: Any, what: str) -> DeviceArray:
    if series.dtype.kind not in "biuf":
        raise ValueError(
            f"{what} has the type {series.dtype}, which is not supported; "
            "encode it as numbers or, if it is a feature, as categories"
        )
    if not series.has_nulls:
        return _from_interface(series, what)
    filled = _from_interface(series.fillna(False if series.dtype.kind == "b" else 0), what)
    return dataclasses.replace(filled, mask=_from_interface(series.isna(), what))


def series_codes(series: Any, what: str) -> DeviceArray:
    """Of a categorical cuDF series."""
    codes = _from_interface(series.cat.codes.fillna(0), what)
    if not series.has_nulls:
        return codes
    return dataclasses.replace(codes, mask=_from_interface(series.isna(), what))
