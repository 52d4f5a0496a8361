"""From whatever holds the features and the labels, to ``Rows``. A new container goes here."""

import math
import numbers
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import scipy.sparse

from reproboost._data.categories import coded, warn_of_old_xgboost
from reproboost._data.columns import (
    Column,
    columns_of,
    former_names,
    is_from,
    numbers_of,
    require_numeric,
)
from reproboost._native.library import BUILD_INFO
from reproboost._native.rows import Features, Numbers, OnDevice, Rows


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
) -> Rows:
    features = described(features_of(data), feature_names, feature_types)
    row_count = features.shape[0]
    rows = Rows(
        features,
        [] if label is None else per_row_columns(label, "label"),
        [] if weight is None else [one_per_row(weight, "weight")],
        [] if base_margin is None else per_row_columns(base_margin, "base_margin", row_count),
        [] if row_id is None else [one_per_row(row_id, "row_id")],
        missing_value(missing),
    )
    for column, listed in features.categories.items():
        warn_of_old_xgboost(listed, f"column {(features.names or range(column + 1))[column]!r}")
    return rows


def features_of(data: Any) -> Features:
    if isinstance(data, Features):
        return data
    if scipy.sparse.issparse(data):
        return _from_sparse(data)
    if is_from("pandas", data, "Series") or is_from("polars", data, "Series"):
        data = data.to_frame()
    if (columns := columns_of(data, "column")) is not None:
        return _from_columns(columns, former_names(data))
    if hasattr(data, "__cuda_array_interface__"):
        return _from_device(data)
    if isinstance(data, list | tuple) or hasattr(data, "__array__"):
        matrix = numbers_of(data, "data")
        shape = _checked(matrix.values.shape)
        check_column_count("the data", shape[1])
        return Features(shape, _split(matrix))
    raise TypeError(
        f"data is a {type(data).__module__}.{type(data).__qualname__}, which is not supported; "
        "pass a NumPy or CuPy array, a pandas, pyarrow or Polars table, or a SciPy sparse matrix"
    )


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
    if len(shape) not in (1, 2):
        raise ValueError(f"{what} must have one value per row, but has the shape {shape}")
    if len(shape) == 2:
        return _split(found)
    if flattened_rows and shape[0] > flattened_rows and shape[0] % flattened_rows == 0:
        mask = None if found.mask is None else found.mask.reshape(flattened_rows, -1)
        return _split(Numbers(found.values.reshape(flattened_rows, -1), mask))
    return [found]


def one_per_row(values: Any, what: str) -> Numbers:
    columns = per_row_columns(values, what)
    if len(columns) != 1:
        raise ValueError(f"{what} must have one value per row, but has {len(columns)} columns")
    return columns[0]


def described(
    features: Features, names: Sequence[str] | None, types: Sequence[str] | None
) -> Features:
    """With these in place of their own, where they are given."""
    return replace(
        features,
        names=features.names if names is None else _texts(names, "feature_names"),
        former_names=features.former_names if names is None else None,
        types=features.types if types is None else _texts(types, "feature_types"),
    )


def missing_value(missing: float | None) -> float:
    if not isinstance(missing, numbers.Real | None):
        raise TypeError(f"missing must be a number, not {missing!r}")
    return math.nan if missing is None else missing


def check_column_count(what: str, columns: int) -> None:
    """Before memory is spent on each, which would come before the library's own check."""
    if columns > (limit := BUILD_INFO["max_columns"]):
        raise ValueError(f"{what} has {columns} columns; the limit is {limit}")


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


def _split(matrix: Numbers) -> list[Numbers]:
    """Into its columns."""
    if matrix.mask is None:
        return [Numbers(column) for column in matrix.values.T]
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


def _from_device(array: Any) -> Features:
    if is_from("cupy", array, "ndarray") and array.dtype == np.float16:
        array = array.astype(np.float32)  # Does not round.
    interface = array.__cuda_array_interface__
    shape = _checked(tuple(interface["shape"]))
    dtype = np.dtype(interface["typestr"])
    require_numeric(dtype, "data")
    if interface.get("mask") is not None or not dtype.isnative or dtype == np.float16:
        raise ValueError("data on a GPU cannot be masked, big-endian or float16; convert it first")
    strides = interface.get("strides") or (shape[1] * dtype.itemsize, dtype.itemsize)
    return Features(shape, [], on_device=OnDevice(array, interface["data"][0], dtype, strides))
