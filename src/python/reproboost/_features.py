"""The containers that features may come in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import scipy.sparse

from reproboost._arrays import Numbers, element_type, is_from, numbers_of, require_numeric
from reproboost._categories import CategoryList
from reproboost._frames import Column, columns_of, former_names
from reproboost._library import BUILD_INFO
from reproboost._structs import DeviceMatrix


@dataclass(frozen=True)
class Features:
    shape: tuple[int, int]
    # Each column, or CSR's offsets, indices and values, or nothing if they are on a GPU.
    arrays: list[Numbers]
    is_csr: bool = False
    names: list[str] | None = None
    former_names: list[str] | None = None  # If release 0.1.0 had others for these columns.
    types: list[str] | None = None
    categories: dict[int, CategoryList] = field(default_factory=dict)
    on_device: DeviceMatrix | None = None
    owner: Any = None  # Of the memory on the GPU.

    def described(self, names: Sequence[str] | None, types: Sequence[str] | None) -> "Features":
        """With these in place of their own, where they are given."""
        return replace(
            self,
            names=self.names if names is None else _texts(names, "feature_names"),
            former_names=self.former_names if names is None else None,
            types=self.types if types is None else _texts(types, "feature_types"),
        )

    def in_order_of(self, names: Sequence[str] | None) -> "Features":
        """If they are the names of a frame's columns. Else as it is."""
        places = {name: column for column, name in enumerate(self.names or ())}
        if not names or sorted(names) != sorted(self.names or ()) or self.is_csr or not self.arrays:
            return self
        order = [places[name] for name in names]
        listed = self.categories
        return Features(
            self.shape,
            [self.arrays[column] for column in order],
            names=list(names),
            categories={new: listed[old] for new, old in enumerate(order) if old in listed},
        )


def features_of(data: Any) -> Features:
    if isinstance(data, Features):
        return data
    if scipy.sparse.issparse(data):
        return _from_sparse(data)
    if is_from("pandas", data, "Series") or is_from("polars", data, "Series"):
        data = data.to_frame()
    if (columns := columns_of(data, "column")) is not None:
        return replace(_from_columns(columns), former_names=former_names(data))
    if hasattr(data, "__cuda_array_interface__"):
        return _from_device(data)
    if isinstance(data, list | tuple) or hasattr(data, "__array__"):
        matrix = numbers_of(data, "data")
        shape = _checked(matrix.values.shape)
        check_column_count("the data", shape[1])
        return Features(shape, matrix.columns())
    raise TypeError(
        f"data is a {type(data).__module__}.{type(data).__qualname__}, which is not supported; "
        "pass a NumPy or CuPy array, a pandas, pyarrow or Polars table, or a SciPy sparse matrix"
    )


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


def _from_sparse(matrix: Any) -> Features:
    shape = _checked(matrix.shape)
    csr = matrix.tocsr()
    if matrix.format == "coo" and csr.nnz != matrix.nnz:
        # Converting has added them up, in an order that depends on how they were listed.
        raise ValueError("data has two entries for one cell; merge them with sum_duplicates()")
    arrays = [numbers_of(array, "data") for array in (csr.indptr, csr.indices, csr.data)]
    return Features(shape, arrays, is_csr=True)


def _from_columns(columns: list[Column]) -> Features:
    if not columns:
        raise ValueError("the data has no columns")
    return Features(
        (columns[0].numbers.values.size, len(columns)),
        [column.numbers for column in columns],
        names=[column.name for column in columns],
        types=[column.feature_type for column in columns],
        categories={
            i: column.categories
            for i, column in enumerate(columns)
            if column.categories is not None
        },
    )


def _from_device(array: Any) -> Features:
    if is_from("cupy", array, "ndarray") and array.dtype == np.float16:
        array = array.astype(np.float32)  # Does not round.
    interface = array.__cuda_array_interface__
    rows, columns = shape = _checked(tuple(interface["shape"]))
    dtype = np.dtype(interface["typestr"])
    require_numeric(dtype, "data")
    if interface.get("mask") is not None or not dtype.isnative or dtype == np.float16:
        raise ValueError("data on a GPU cannot be masked, big-endian or float16; convert it first")
    strides = interface.get("strides") or (columns * dtype.itemsize, dtype.itemsize)
    matrix = DeviceMatrix(interface["data"][0], element_type(dtype), rows, columns, *strides)
    return Features(shape, [], on_device=matrix, owner=array)
