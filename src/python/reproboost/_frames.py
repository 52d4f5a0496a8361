"""Tables with named columns: pandas, pyarrow and Polars."""

import sys
from dataclasses import dataclass
from typing import Any

from reproboost._arrays import Numbers, is_from, numbers_of
from reproboost._categories import CategoryList, coded
from reproboost._extras import require_extra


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
    is_nested = is_from("pandas", data.columns, "MultiIndex")
    return [
        _from_pandas(" ".join(map(str, name)) if is_nested else str(name), column, what)
        for name, column in data.items()
    ]


def former_names(data: Any) -> list[str] | None:
    """Release 0.1.0 spelt the names of a MultiIndex with one level as tuples, and its models do."""
    columns = data.columns if is_from("pandas", data, "DataFrame") else None
    if is_from("pandas", columns, "MultiIndex") and data.columns.nlevels == 1:
        return list(map(str, data.columns))
    return None


def _from_pandas(name: str, series: Any, what: str) -> Column:
    where = f"{what} {name!r}"
    if is_from("pandas", series.dtype, "CategoricalDtype"):
        codes = series.cat.codes.to_numpy()
        return Column(name, *coded(Numbers(codes, codes < 0), series.cat.categories, where))
    if is_from("pandas", series.dtype, "ArrowDtype"):
        return _from_arrow(name, sys.modules["pyarrow"].array(series), what)
    return Column(name, numbers_of(series, where))


def _from_arrow(name: str, array: Any, what: str) -> Column:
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
    return Column(name, *coded(numbers_of(array.indices, where), values, where))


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
