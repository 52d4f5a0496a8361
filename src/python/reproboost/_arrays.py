"""Hands numbers to the library where they lie, in their own type.

A cast here would round under the caller's floating-point settings, so the library does them all.
"""

import ctypes
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproboost._extras import require_extra
from reproboost._structs import Array

# In the order of RbElementType.
_ELEMENT_TYPES = ("f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f16")


@dataclass(frozen=True)
class Numbers:
    values: NDArray[Any]
    mask: NDArray[np.bool_] | None = None  # True where a value is masked or null.

    def columns(self) -> list["Numbers"]:
        if self.mask is None:
            return [Numbers(column) for column in self.values.T]
        return list(map(Numbers, self.values.T, np.ascontiguousarray(self.mask.T)))

    def flattened(self) -> "Numbers":
        """In any order."""
        if self.mask is not None:
            return Numbers(self.values.ravel(), self.mask.ravel())
        return self if self.values.ndim == 1 else Numbers(self.values.ravel(order="K"))

    def view(self) -> Array:
        """Of one dimension. Keep these numbers alive for as long as the view is used."""
        return Array(
            self.values.ctypes.data,
            self.values.size,
            self.values.strides[0],
            element_type(self.values.dtype),
            None if self.mask is None else self.mask.ctypes.data,
        )


def element_type(dtype: np.dtype[Any]) -> int:
    return _ELEMENT_TYPES.index("u1" if dtype.kind == "b" else dtype.str[1:])


def views_of(columns: Sequence[Numbers]) -> "ctypes.Array[Array]":
    return (Array * len(columns))(*(column.view() for column in columns))


def is_from(package: str, value: object, *class_names: str) -> bool:
    """Whether the value is of one of the package's classes. The package need not be installed."""
    module = sys.modules.get(package)
    return module is not None and isinstance(value, tuple(getattr(module, n) for n in class_names))


def numbers_of(values: Any, what: str) -> Numbers:
    if is_from("polars", values, "Series"):
        require_extra("arrow", "a Polars series", "pyarrow")
        values = values.to_arrow()
    if is_from("pyarrow", values, "Array", "ChunkedArray"):
        return _from_arrow(values, what)
    mask = None
    if is_from("pandas", values, "Series", "Index"):
        require_numeric(values.dtype, what)
        if hasattr(values.dtype, "numpy_dtype"):  # Nullable or Arrow.
            mask = np.ascontiguousarray(values.isna()) if values.hasnans else None
            values = values.to_numpy(dtype=values.dtype.numpy_dtype, na_value=0)
    elif is_from("cupy", values, "ndarray"):
        values = values.get()
    elif np.ma.isMaskedArray(values):
        mask = np.ascontiguousarray(np.ma.getmaskarray(values))
    array = np.asarray(values)
    if array.dtype == object:
        array = _from_objects(array, what)
    require_numeric(array.dtype, what)
    # Neither of these rounds.
    readable = np.float32 if array.dtype.str[1:] == "f2" else array.dtype.newbyteorder("=")
    return Numbers(array.astype(readable, copy=False), mask)


def require_numeric(dtype: Any, what: str) -> None:
    if dtype.kind not in "biuf":
        raise _unsupported(dtype, what)


def _unsupported(dtype: Any, what: str) -> ValueError:
    return ValueError(
        f"{what} has the type {dtype}, which is not supported; "
        "encode it as numbers or, if it is a feature, as categories"
    )


def _from_objects(array: NDArray[np.object_], what: str) -> NDArray[np.float64]:
    if any(isinstance(item, str | bytes) for item in array.flat):
        raise _unsupported("object, with text in it", what)
    return array.astype(np.float64)


def _from_arrow(array: Any, what: str) -> Numbers:
    types = sys.modules["pyarrow"].types
    if not any(
        test(array.type) for test in (types.is_integer, types.is_floating, types.is_boolean)
    ):
        raise _unsupported(array.type, what)
    if array.null_count == 0:
        return numbers_of(array.to_numpy(zero_copy_only=False), what)
    mask = array.is_null().to_numpy(zero_copy_only=False)
    if not types.is_floating(array.type):  # Or NumPy would be given floats, which may round.
        array = array.fill_null(False if types.is_boolean(array.type) else 0)
    return Numbers(numbers_of(array.to_numpy(zero_copy_only=False), what).values, mask)
