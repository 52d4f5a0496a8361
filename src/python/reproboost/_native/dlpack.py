"""Reads the description in a DLPack capsule."""

import ctypes
import math
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64, c_void_p
from typing import Any

import numpy as np

from reproboost._native.rows import DeviceArray

# DLPack's types of device.
CPU, CUDA, PINNED, MANAGED = 1, 2, 3, 13
# The library works on this one. The producer makes it wait for the array.
_DEFAULT_STREAM = 1
_KINDS = {0: "i", 1: "u", 2: "f", 6: "b"}


class _Tensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


_pointer_in = ctypes.PYFUNCTYPE(POINTER(_Tensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def from_dlpack(array: Any, what: str) -> DeviceArray:
    """The capsule stays unconsumed, so that its own destructor releases the memory."""
    is_pinned = array.__dlpack_device__()[0] == PINNED
    capsule = array.__dlpack__(stream=None if is_pinned else _DEFAULT_STREAM)
    tensor = _pointer_in(capsule, b"dltensor").contents
    if tensor.code not in _KINDS or tensor.lanes != 1 or tensor.bits not in (8, 16, 32, 64):
        raise ValueError(f"{what} has a type that is not supported; convert it to float32")
    dtype = np.dtype(f"{_KINDS[tensor.code]}{tensor.bits // 8}")
    shape = tuple(tensor.shape[: tensor.ndim])
    steps = tensor.strides[: tensor.ndim] if tensor.strides else None
    strides = tuple(step * dtype.itemsize for step in steps) if steps else c_order(shape, dtype)
    return DeviceArray(capsule, (tensor.data or 0) + tensor.byte_offset, dtype, shape, strides)


def c_order(shape: tuple[int, ...], dtype: np.dtype[Any]) -> tuple[int, ...]:
    """The strides, in bytes."""
    return tuple(math.prod(shape[axis + 1 :]) * dtype.itemsize for axis in range(len(shape)))
