"""Hands numbers to the library where they lie, in their own type.

A cast here would round under the caller's floating-point settings, so the library does them all.
"""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproboost._library import Array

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
            _ELEMENT_TYPES.index(self.values.dtype.str[1:]),
            None if self.mask is None else self.mask.ctypes.data,
        )


def is_pandas(value: object, *class_names: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, tuple(getattr(pandas, n) for n in class_names))


def numbers_of(values: Any, what: str) -> Numbers:
    mask = None
    if is_pandas(values, "Series", "Index"):
        _require_numeric(values.dtype, what)
        if hasattr(values.dtype, "numpy_dtype"):  # Nullable or Arrow.
            mask = np.ascontiguousarray(values.isna())
            values = values.to_numpy(dtype=values.dtype.numpy_dtype, na_value=0)
    elif np.ma.isMaskedArray(values):
        mask = np.ascontiguousarray(np.ma.getmaskarray(values))
    array = np.asarray(values)
    _require_numeric(array.dtype, what)
    if array.dtype.kind == "b":
        return Numbers(array.view(np.uint8), mask)
    # Neither of these rounds.
    readable = np.float32 if array.dtype.str[1:] == "f2" else array.dtype.newbyteorder("=")
    return Numbers(array.astype(readable, copy=False), mask)


def one_per_row(values: Any, what: str) -> Numbers:
    if is_pandas(values, "DataFrame") and values.shape[1] == 1:
        values = values.iloc[:, 0]
    numbers = numbers_of(values, what)
    shape = numbers.values.shape
    if not shape or shape[1:] not in ((), (1,)):
        raise ValueError(f"{what} must have one value per row, but has the shape {shape}")
    return numbers.columns()[0] if shape[1:] else numbers


def _require_numeric(dtype: Any, what: str) -> None:
    if dtype.kind not in "biuf":
        raise ValueError(
            f"{what} has the type {dtype}, which is not supported; encode it as numbers"
        )
