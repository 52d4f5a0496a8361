"""From whatever holds the features and the labels, to ``Rows``. A new container goes here."""

import math
import numbers
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from reproboost._data.categories import category_list, coded, warn_of_old_xgboost
from reproboost._data.columns import (
    Column,
    column_names,
    columns_of,
    former_names,
    numbers_of,
    type_of_numbers,
)
from reproboost._data.device_arrays import device_array, is_on_device, series_codes
from reproboost._data.queries import weights_by_row
from reproboost._extras import is_from
from reproboost._native.library import BUILD_INFO
from reproboost._native.rows import DeviceArray, Extras, Features, MatrixColumns, Numbers, Rows
from reproboost._native.table import copy_to_host

_Column = TypeVar("_Column")


def rows_of(
    data: Any,
    label: Any = None,
    weight: Any = None,
    base_margin: Any = None,
    row_id: Any = None,
    *,
    missing: float | None = None,
    feature_names: Sequence[str] | None = None,
    feature_types: Sequence[str] | None = None,
    **given_extras: Any,
) -> Rows:
    features = described(features_of(data), feature_names, feature_types)
    row_count = features.shape[0]

    def read(values: Any, what: str, flattened_rows: int = 0) -> Sequence[Numbers | DeviceArray]:
        if values is None:
            return []
        if features.on_device is not None and is_on_device(values):
            return _device_columns(device_array(values, what), what, flattened_rows)
        return per_row_columns(values, what, flattened_rows)

    extras = extras_of(given_extras)
    if weight is not None and extras.keys() & {"qid", "group"}:
        weights: list[Numbers | DeviceArray] = [
            weights_by_row(one_per_row(weight, "weight"), extras, row_count)
        ]
    else:
        weights = [] if weight is None else [_only(read(weight, "weight"), "weight")]
    rows = Rows(
        features,
        read(label, "label"),
        weights,
        read(base_margin, "base_margin", row_count),
        [] if row_id is None else [_only(read(row_id, "row_id"), "row_id")],
        missing_value(missing),
        extras,
    )
    for column, listed in features.categories.items():
        warn_of_old_xgboost(listed, f"column {(features.names or range(column + 1))[column]!r}")
    return rows


def extras_of(given: dict[str, Any]) -> Extras:
    return {name: one_per_row(own, name) for name, own in given.items() if own is not None}


def features_of(data: Any) -> Features:
    if isinstance(data, Features):
        return data
    if scipy.sparse.issparse(data):
        return _from_sparse(data)
    if (
        is_from("pandas", data, "Series")
        or is_from("polars", data, "Series")
        or is_from("cudf", data, "Series")
    ):
        data = data.to_frame()
    if is_from("cudf", data, "DataFrame"):
        return _from_device_frame(data)
    if (columns := columns_of(data, "column")) is not None:
        return _from_columns(columns, former_names(data))
    if is_on_device(data):
        array = device_array(data, "data")
        check_column_count("the data", _checked(array.shape)[1])
        return Features(_checked(array.shape), [], on_device=array.columns())
    if isinstance(data, list | tuple) or hasattr(data, "__array__") or hasattr(data, "__dlpack__"):
        matrix = numbers_of(data, "data")
        shape = _checked(matrix.values.shape)
        check_column_count("the data", shape[1])
        return Features(shape, _split(matrix))
    raise TypeError(
        f"data is a {type(data).__module__}.{type(data).__qualname__}, which is not supported; "
        "pass a NumPy or GPU array, a pandas, pyarrow, Polars or cuDF table, "
        "or a SciPy sparse matrix"
    )


def on_host(features: Features) -> Features:
    if features.on_device is None:
        return features
    return replace(features, arrays=list(map(copy_to_host, features.on_device)), on_device=None)


def features_at(features: Features, rows: NDArray[np.intp]) -> Features:
    """A copy of those rows, on the host."""
    whole = on_host(features)
    if whole.is_csr:
        arrays = _from_sparse(csr_of(whole)[rows]).arrays
    else:
        arrays = [column.at(rows) for column in whole.arrays]
    return replace(whole, shape=(len(rows), whole.shape[1]), arrays=arrays)


def values_at(columns: Sequence[Numbers | DeviceArray], rows: NDArray[np.intp]) -> Any:
    """Likewise for labels or weights, as a matrix; None if there are no columns."""
    hosts = [own if isinstance(own, Numbers) else copy_to_host(own) for own in columns]
    return np.column_stack([own.values[rows] for own in hosts]) if hosts else None


def csr_of(features: Features) -> Any:
    offsets, indices, values = (array.values for array in features.arrays)
    return scipy.sparse.csr_matrix((values, indices, offsets), features.shape)


def per_row_columns(values: Any, what: str, flattened_rows: int = 0) -> list[Numbers]:
    """Labels, weights, margins or gradients: the columns of a frame or a matrix, or the one column.

    With ``flattened_rows``, a longer vector may hold that many rows, one after another.
    """
    if (columns := columns_of(values, what)) is not None:
        for column in columns:
            if column.categories is not None:
                raise ValueError(f"{what} {column.name!r} is categorical; encode it as numbers")
        return [column.numbers for column in columns]
    if is_from("pandas", values, "Series") and values.dtype.name in ("category", "object"):
        values = np.asarray(values)  # The values, not their codes.
    found = numbers_of(values, what)
    shape = found.values.shape
    if not _is_matrix(shape, what):
        if not _holds_several(shape[0], flattened_rows):
            return [found]
        mask = None if found.mask is None else found.mask.reshape(flattened_rows, -1)
        found = Numbers(found.values.reshape(flattened_rows, -1), mask)
    check_column_count(what, found.values.shape[1], "max_outputs")
    return list(_split(found))


def one_per_row(values: Any, what: str) -> Numbers:
    return values if isinstance(values, Numbers) else _only(per_row_columns(values, what), what)


def described(
    features: Features, names: Sequence[str] | None, types: Sequence[str] | None
) -> Features:
    """With these in place of their own, where they are given."""
    if names is None and types is None:
        return features
    return replace(
        features,
        names=features.names if names is None else _texts(names, "feature_names"),
        former_names=features.former_names if names is None else None,
        types=features.types if types is None else _texts(types, "feature_types"),
    )


def require_categories_enabled(features: Features, enable_categorical: bool) -> None:
    if features.categories and not enable_categorical:
        raise ValueError("the data has categorical columns; set `enable_categorical` to True")


def missing_value(missing: float | None) -> float:
    if not isinstance(missing, numbers.Real | None):
        raise TypeError(f"missing must be a number, not {missing!r}")
    return math.nan if missing is None else missing


def check_column_count(what: str, columns: int, limit_name: str = "max_columns") -> None:
    """Before memory is spent on each, which would come before the library's own check."""
    if columns > (limit := BUILD_INFO[limit_name]):
        raise ValueError(f"{what} has {columns} columns; the limit is {limit}")


def _only(columns: Sequence[_Column], what: str) -> _Column:
    if len(columns) != 1:
        raise ValueError(f"{what} must have one value per row, but has {len(columns)} columns")
    return columns[0]


def _is_matrix(shape: tuple[int, ...], what: str) -> bool:
    if len(shape) not in (1, 2):
        raise ValueError(f"{what} must have one value per row, but has the shape {shape}")
    return len(shape) == 2


def _holds_several(size: int, rows: int) -> bool:
    return 0 < rows < size and size % rows == 0


def _device_columns(array: DeviceArray, what: str, rows: int) -> list[DeviceArray]:
    if (
        not _is_matrix(array.shape, what)
        and array.mask is None
        and _holds_several(array.shape[0], rows)
    ):
        width, step = array.shape[0] // rows, array.strides[0]
        array = replace(array, shape=(rows, width), strides=(width * step, step))
    return array.columns()


def _texts(texts: Sequence[str], what: str) -> list[str]:
    is_list = isinstance(texts, Iterable) and not isinstance(texts, str | set | frozenset)
    if not is_list or not all(isinstance(item, str) for item in texts):
        raise TypeError(f"{what} must be a list of strings, one per column")
    return list(texts)


def _checked(shape: tuple[int, ...]) -> tuple[int, int]:
    if len(shape) != 2:
        raise ValueError(
            f"data must have rows and columns, but has the shape {shape}; "
            "for one column, use reshape(-1, 1)"
        )
    return shape[0], shape[1]


def _split(matrix: Numbers) -> Sequence[Numbers]:
    """Into its columns."""
    if matrix.mask is None:
        return MatrixColumns(matrix.values)
    return list(map(Numbers, matrix.values.T, np.ascontiguousarray(matrix.mask.T)))


def _from_sparse(matrix: Any) -> Features:
    shape = _checked(matrix.shape)
    csr = matrix.tocsr()
    if matrix.format == "coo" and csr.nnz != matrix.nnz:
        # Converting has added them up, in an order that depends on how they were listed.
        raise ValueError("data has two entries for one cell; merge them with sum_duplicates()")
    arrays = [numbers_of(array, "data") for array in (csr.indptr, csr.indices, csr.data)]
    return Features(shape, arrays, is_csr=True)


def _from_columns(columns: list[Column], former: list[str] | None) -> Features:
    if not columns:
        raise ValueError("the data has no columns")
    arrays, lists = [column.numbers for column in columns], {}
    for i, column in enumerate(columns):
        if column.categories is not None:
            arrays[i], lists[i] = coded(arrays[i], column.categories, f"column {column.name!r}")
    return Features(
        (arrays[0].values.size, len(columns)),
        arrays,
        names=[column.name for column in columns],
        former_names=former,
        types=[column.feature_type for column in columns],
        categories=lists,
    )


def _from_device_frame(frame: Any) -> Features:
    names, arrays, types, lists = column_names(frame), [], [], {}
    if not names:
        raise ValueError("the data has no columns")
    for i, (name, (_, series)) in enumerate(zip(names, frame.items(), strict=True)):
        what = f"column {name!r}"
        if series.dtype.name == "category":
            lists[i] = category_list(series.cat.categories.to_pandas(), what)
        arrays.append(series_codes(series, what) if i in lists else device_array(series, what))
        types.append("c" if i in lists else type_of_numbers(arrays[-1].dtype))
    shape = len(frame), len(names)
    return Features(shape, [], names=names, types=types, categories=lists, on_device=arrays)
