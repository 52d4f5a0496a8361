"""A column's categories as XGBoost's dictionary holds them: all integers, or all texts."""

import ctypes
import itertools
import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray
from xgboost.core import XGBoostError

from reproboost._arrays import Numbers, is_from, numbers_of
from reproboost._category_text import is_integer, text_of
from reproboost._libxgboost import LIBXGBOOST, XGBOOST_VERSION
from reproboost._structs import Categories

_INT64 = range(-(2**63), 2**63)


@dataclass(frozen=True)
class CategoryList:
    """Integers, or else the bytes of texts and their offsets."""

    values: Numbers
    offsets: Numbers | None = None

    @staticmethod
    def of_texts(texts: Sequence[bytes]) -> "CategoryList":
        offsets = np.cumsum([0, *map(len, texts)])
        return CategoryList(Numbers(np.frombuffer(b"".join(texts), np.uint8)), Numbers(offsets))

    def __len__(self) -> int:
        return self.values.values.size if self.offsets is None else self.offsets.values.size - 1

    def items(self) -> list[Any]:
        """Each an int, or a text's bytes."""
        if self.offsets is None:
            return list(self.values.values.tolist())
        joined, offsets = self.values.values.tobytes(), self.offsets.values.tolist()
        return [joined[start:end] for start, end in itertools.pairwise(offsets)]

    def view(self, column: int) -> Categories:
        offsets = None if self.offsets is None else ctypes.pointer(self.offsets.view())
        return Categories(column, self.values.view(), offsets)

    def is_misread(self) -> bool:
        """By the installed XGBoost, in a frame."""
        is_text = self.offsets is not None
        return XGBOOST_VERSION < (3, 4) and is_text and bool((self.values.values > 127).any())

    def is_miswritten(self) -> bool:
        """By the installed XGBoost, in UBJSON."""
        dtype = self.values.values.dtype
        return XGBOOST_VERSION < (3, 4) and dtype.kind == "u" and dtype.itemsize > 1

    def safe_to_write(self) -> "CategoryList":
        if self.is_miswritten():
            return CategoryList(Numbers(self.values.values.astype(np.int64)))
        return self


def category_list(values: Any, what: str) -> CategoryList:
    """From a pandas Index or a pyarrow array."""
    items = _items_of(values)
    if items and all(map(_is_storable_integer, items)):
        is_typed = is_from("pyarrow", values, "Array") or values.dtype != object
        return CategoryList(numbers_of(values if is_typed else list(map(int, items)), what))
    try:
        return CategoryList.of_texts([_encoded(item) for item in items])
    except ValueError as error:
        raise ValueError(f"{what} has a category that cannot be stored: {error}") from error


def coded(codes: Numbers, values: Any, what: str) -> tuple[Numbers, CategoryList]:
    """A categorical column, from its codes into a pandas Index or a pyarrow array."""
    listed = category_list(values, what)
    if listed.offsets is None or str(getattr(values, "dtype", None) or values.type) not in _MIXABLE:
        return codes, listed
    # A category that does not occur must not turn the others from integers into texts.
    is_kept = np.array([_is_storable_integer(item) for item in _items_of(values)], bool)
    present = codes.values if codes.mask is None else codes.values[~codes.mask]
    if not is_kept.any() or not is_kept[present].all():
        return codes, listed
    new_codes = Numbers((np.cumsum(is_kept) - 1)[codes.values], codes.mask)
    return new_codes, category_list(values.take(np.flatnonzero(is_kept)), what)


def warn_of_old_xgboost(listed: CategoryList, what: str) -> None:
    if listed.is_misread():
        fault = "that are not ASCII, which XGBoost before 3.4 misreads in a DMatrix and when a "
        fault += "Booster predicts; upgrade XGBoost"
    elif listed.is_miswritten():
        fault = "that are unsigned, with which XGBoost before 3.4 writes damaged pickles and "
        fault += "UBJSON files; save the model as JSON, make them int64, or upgrade XGBoost"
    else:
        return
    warnings.warn(f"{what} has categories {fault}", stacklevel=1)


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


# The types whose lists may hold both integers that XGBoost can store and other values.
_MIXABLE = ("object", "uint64", "UInt64", "uint64[pyarrow]")


def _items_of(values: Any) -> list[Any]:
    return list(values.to_pylist() if is_from("pyarrow", values, "Array") else values.tolist())


def _is_storable_integer(item: Any) -> bool:
    return (type(item) is int or is_integer(item)) and int(item) in _INT64


def _encoded(item: Any) -> bytes:
    if isinstance(item, bytes):
        return item
    return (item if isinstance(item, str) else text_of(item)).encode()


def _exported(column: dict[str, Any]) -> CategoryList:
    if "offsets" not in column:
        return CategoryList(Numbers(_copy_of(column)))
    return CategoryList(*(Numbers(_copy_of(column[part])) for part in ("values", "offsets")))


def _copy_of(interface: dict[str, Any]) -> NDArray[Any]:
    dtype = np.dtype(interface["typestr"])
    size = interface["shape"][0] * dtype.itemsize
    return np.frombuffer(ctypes.string_at(interface["data"][0], size), dtype)
