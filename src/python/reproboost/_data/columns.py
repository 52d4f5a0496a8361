"""The arrays, series and frames of NumPy, pandas, pyarrow and Polars, as ``Numbers``."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproboost._data.device_arrays import device_array, is_on_device
from reproboost._extras import is_from, require_extra
from reproboost._native.rows import Numbers
from reproboost._native.table import copy_to_host


@dataclass(frozen=True)
class Column:
    name: str
    numbers: Numbers  # Codes, if there are categories.
    categories: Any = None  # A pandas Index or a pyarrow array.

    @property
    def feature_type(self) -> str:
        """What XGBoost calls it."""
        return "c" if self.categories is not None else type_of_numbers(self.numbers.values.dtype)


def type_of_numbers(dtype: np.dtype[Any]) -> str:
    return {"b": "i", "f": "float"}.get(dtype.kind, "int")


def numbers_of(values: Any, what: str) -> Numbers:
    """On the host."""
    if is_on_device(values):
        return copy_to_host(device_array(values, what))
    if is_from("polars", values, "Series"):
        require_extra("arrow", "a Polars series", "pyarrow")
        values = values.to_arrow()
    if is_from("pyarrow", values, "Array", "ChunkedArray"):
        return _arrow_numbers(values, what)
    mask = None
    if is_from("pandas", values, "Series", "Index"):
        require_numeric(values.dtype, what)
        if hasattr(values.dtype, "numpy_dtype"):  # Nullable or Arrow.
            mask = np.ascontiguousarray(values.isna()) if values.hasnans else None
            values = values.to_numpy(dtype=values.dtype.numpy_dtype, na_value=0)
    elif np.ma.isMaskedArray(values):
        mask = np.ascontiguousarray(np.ma.getmaskarray(values))
    elif hasattr(values, "__dlpack__") and not hasattr(values, "__array__"):
        values = np.from_dlpack(values)
    array = np.asarray(values)
    if array.dtype == object:
        array = _from_objects(array, what)
    require_numeric(array.dtype, what)
    # Neither of these rounds.
    readable = np.float32 if array.dtype.str[1:] == "f2" else array.dtype.newbyteorder("=")
    return Numbers(array.astype(readable, copy=False), mask)


def columns_of(data: Any, what: str) -> list[Column] | None:
    """None unless the data is a frame. Names are XGBoost's, so that it predicts on the same one."""
    if is_from("cudf", data, "DataFrame"):
        data = data.to_pandas()
    if is_from("polars", data, "LazyFrame"):
        data = data.collect()
    if is_from("polars", data, "DataFrame"):
        require_extra("arrow", "a Polars table", "pyarrow")
        data = data.to_arrow()
    if is_from("pyarrow", data, "Table", "RecordBatch"):
        fields = zip(data.column_names, data.columns, strict=True)
        return [_arrow_column(name, column, what) for name, column in fields]
    if not is_from("pandas", data, "DataFrame"):
        return None
    named = zip(column_names(data), data.items(), strict=True)
    return [_pandas_column(name, column, what) for name, (_, column) in named]


def column_names(frame: Any) -> list[str]:
    """Of pandas or cuDF."""
    is_nested = is_from("pandas", frame.columns, "MultiIndex")
    return [" ".join(map(str, name)) if is_nested else str(name) for name in frame.columns]


def former_names(data: Any) -> list[str] | None:
    """Release 0.1.0 spelt the names of a MultiIndex with one level as tuples, and its models do."""
    columns = data.columns if is_from("pandas", data, "DataFrame") else None
    if is_from("pandas", columns, "MultiIndex") and data.columns.nlevels == 1:
        return list(map(str, data.columns))
    return None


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


def _arrow_numbers(array: Any, what: str) -> Numbers:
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


def _pandas_column(name: str, series: Any, what: str) -> Column:
    where = f"{what} {name!r}"
    if is_from("pandas", series.dtype, "CategoricalDtype"):
        codes = series.cat.codes.to_numpy()
        return Column(name, Numbers(codes, codes < 0), series.cat.categories)
    if is_from("pandas", series.dtype, "ArrowDtype"):
        return _arrow_column(name, sys.modules["pyarrow"].array(series), what)
    return Column(name, numbers_of(series, where))


def _arrow_column(name: str, array: Any, what: str) -> Column:
    where = f"{what} {name!r}"
    if not sys.modules["pyarrow"].types.is_dictionary(array.type):
        return Column(name, numbers_of(array, where))
    if is_from("pyarrow", array, "ChunkedArray"):
        chunks = [_with_plain_dictionary(chunk) for chunk in array.chunks]
        # Combining also unites the chunks' dictionaries.
        array = (sys.modules["pyarrow"].chunked_array(chunks) if chunks else array).combine_chunks()
    else:
        array = _with_plain_dictionary(array)
    values = array.dictionary
    if getattr(values.type, "extension_name", "").startswith("pandas."):  # Such as intervals.
        values = sys.modules["pandas"].Index(values.to_pandas())
    return Column(name, numbers_of(array.indices, where), values)


def _with_plain_dictionary(array: Any) -> Any:
    """Arrow's may list a value twice, or a null or NaN, which are missing."""
    import pyarrow as pa
    from pyarrow import compute

    listed = array.dictionary
    if isinstance(listed.type, pa.BaseExtensionType) or pa.types.is_nested(listed.type):
        return array
    # Arrow computes little on these types.
    wider = {
        "string_view": pa.large_string(),
        "binary_view": pa.large_binary(),
        "halffloat": pa.float32(),
    }
    listed = listed.cast(wider.get(str(listed.type), listed.type))
    distinct = listed.filter(compute.invert(listed.is_null(nan_is_null=True))).unique()
    codes = array.indices
    if len(distinct) < len(listed):
        codes = compute.index_in(listed, distinct).take(codes).cast(codes.type)
    return pa.DictionaryArray.from_arrays(codes, distinct)
