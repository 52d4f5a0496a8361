"""A column's categories as XGBoost's dictionary holds them: all integers, or all texts."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from reproboost._data.category_text import is_integer, text_of
from reproboost._data.columns import numbers_of
from reproboost._extras import is_from
from reproboost._native.rows import CategoryList, Numbers
from reproboost._native.stock_limits import XGBOOST_VERSION

_INT64 = range(-(2**63), 2**63)
# The types whose lists may hold both integers that XGBoost can store and other values.
_MIXABLE = ("object", "uint64", "UInt64", "uint64[pyarrow]")


def category_list(values: Any, what: str) -> CategoryList:
    """From a pandas Index or a pyarrow array."""
    items = _items_of(values)
    if items and all(map(_is_storable_integer, items)):
        is_typed = is_from("pyarrow", values, "Array") or values.dtype != object
        return CategoryList(numbers_of(values if is_typed else list(map(int, items)), what))
    try:
        return _list_of_texts([_encoded(item) for item in items])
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
    if _is_misread(listed):
        fault = "that are not ASCII, which XGBoost before 3.4 misreads in a DMatrix and when a "
        fault += "Booster predicts; upgrade XGBoost"
    elif _is_miswritten(listed):
        fault = "that are unsigned, with which XGBoost before 3.4 writes damaged pickles and "
        fault += "UBJSON files; save the model as JSON, make them int64, or upgrade XGBoost"
    else:
        return
    warnings.warn(f"{what} has categories {fault}", stacklevel=1)


def safe_to_write(listed: CategoryList) -> CategoryList:
    if _is_miswritten(listed):
        return CategoryList(Numbers(listed.values.values.astype(np.int64)))
    return listed


def _is_misread(listed: CategoryList) -> bool:
    """By the installed XGBoost, in a frame."""
    is_text = listed.offsets is not None
    return XGBOOST_VERSION < (3, 4) and is_text and bool((listed.values.values > 127).any())


def _is_miswritten(listed: CategoryList) -> bool:
    """By the installed XGBoost, in UBJSON."""
    dtype = listed.values.values.dtype
    return XGBOOST_VERSION < (3, 4) and dtype.kind == "u" and dtype.itemsize > 1


def _items_of(values: Any) -> list[Any]:
    return list(values.to_pylist() if is_from("pyarrow", values, "Array") else values.tolist())


def _is_storable_integer(item: Any) -> bool:
    return (type(item) is int or is_integer(item)) and int(item) in _INT64


def _encoded(item: Any) -> bytes:
    if isinstance(item, bytes):
        return item
    return (item if isinstance(item, str) else text_of(item)).encode()


def _list_of_texts(texts: Sequence[bytes]) -> CategoryList:
    offsets = np.cumsum([0, *map(len, texts)])
    return CategoryList(Numbers(np.frombuffer(b"".join(texts), np.uint8)), Numbers(offsets))
