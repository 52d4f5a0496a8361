"""Tables with named columns: pandas, pyarrow and Polars."""

import ctypes
import sys
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from reproboost._arrays import Numbers, is_from, numbers_of
from reproboost._extras import require_extra
from reproboost._libxgboost import XGBOOST_VERSION
from reproboost._structs import Categories


@dataclass(frozen=True)
class CategoryList:
    """Integers, or else the bytes of texts and their offsets."""

    values: Numbers
    offsets: Numbers | None = None

    def __len__(self) -> int:
        return self.values.values.size if self.offsets is None else self.offsets.values.size - 1

    def view(self, column: int) -> Categories:
        offsets = None if self.offsets is None else ctypes.pointer(self.offsets.view())
        return Categories(column, self.values.view(), offsets)


@dataclass(frozen=True)
class Column:
    name: str
    numbers: Numbers  # Codes, if there are categories.
    categories: CategoryList | None = None

    @property
    def feature_type(self) -> str:
        """What XGBoost calls it."""
        if self.categories is not None:
            return "c"
        return {"b": "i", "f": "float"}.get(self.numbers.values.dtype.kind, "int")


def columns_of(data: Any, what: str) -> list[Column] | None:
    """None unless the data is a frame. Names are XGBoost's, so that it predicts on the same one."""
    if is_from("polars", data, "LazyFrame"):
        data = data.collect()
    if is_from("polars", data, "DataFrame"):
        require_extra("arrow", "a Polars table", "pyarrow")
        data = data.to_arrow()
    if is_from("pyarrow", data, "Table", "RecordBatch"):
        named = zip(data.column_names, data.columns, strict=True)
        return [_from_arrow(name, column, what) for name, column in named]
    if not is_from("pandas", data, "DataFrame"):
        return None
    is_nested = data.columns.nlevels > 1
    return [
        _from_pandas(" ".join(map(str, name)) if is_nested else str(name), column, what)
        for name, column in data.items()
    ]


def category_list(values: Any, what: str) -> CategoryList:
    """From a pandas Index or a pyarrow array."""
    is_arrow = is_from("pyarrow", values, "Array")
    items = values.to_pylist() if is_arrow else values.tolist()
    if all(isinstance(item, str | bytes) for item in items):
        texts = [item.encode() if isinstance(item, str) else item for item in items]
        if XGBOOST_VERSION < (3, 4) and not all(map(bytes.isascii, texts)):
            warnings.warn(
                f"{what} has categories that are not ASCII, which XGBoost before 3.4 misreads in "
                "a DMatrix and when it predicts; upgrade XGBoost",
                stacklevel=1,
            )
        offsets = np.cumsum([0, *map(len, texts)])
        return CategoryList(Numbers(np.frombuffer(b"".join(texts), np.uint8)), Numbers(offsets))
    if not all(type(item) is int for item in items):
        kinds = " and ".join(sorted({type(item).__name__ for item in items}))
        raise ValueError(
            f"{what} has categories of the type {kinds}; XGBoost takes all texts or all integers"
        )
    return CategoryList(numbers_of(values if is_arrow or values.dtype != object else items, what))


def _from_pandas(name: str, series: Any, what: str) -> Column:
    where = f"{what} {name!r}"
    if is_from("pandas", series.dtype, "CategoricalDtype"):
        codes = series.cat.codes.to_numpy()
        return Column(name, Numbers(codes, codes < 0), category_list(series.cat.categories, where))
    if is_from("pandas", series.dtype, "ArrowDtype"):
        return _from_arrow(name, sys.modules["pyarrow"].array(series), what)
    return Column(name, numbers_of(series, where))


def _from_arrow(name: str, array: Any, what: str) -> Column:
    where = f"{what} {name!r}"
    if not sys.modules["pyarrow"].types.is_dictionary(array.type):
        return Column(name, numbers_of(array, where))
    if is_from("pyarrow", array, "ChunkedArray"):
        array = array.combine_chunks()  # Also unites the chunks' dictionaries.
    return Column(name, numbers_of(array.indices, where), category_list(array.dictionary, where))
