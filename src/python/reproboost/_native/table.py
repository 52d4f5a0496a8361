"""The library's dataset, and how rows are lent to it."""

import ctypes
import dataclasses
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproboost._native.hooks import Caller
from reproboost._native.library import c_text, keep_for_caller, library
from reproboost._native.rows import (
    CategoryList,
    DeviceArray,
    Extras,
    Features,
    MatrixColumns,
    Numbers,
    Rows,
)
from reproboost._native.structs import (
    LABEL,
    WEIGHT,
    Array,
    Batch,
    Categories,
    DatasetExtras,
    DatasetInfo,
    DatasetView,
    Floats,
    NextBatch,
)
from reproboost._native.workers import Workers

# In the order of RbElementType.
_ELEMENT_TYPES = ("f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f16")


class Table:
    """Checked rows, ready to train on. It keeps alive what the library has borrowed."""

    def __init__(self, handle: ctypes.c_void_p, features: Features, lender: object = None) -> None:
        weakref.finalize(self, library.RbDatasetFree, handle)
        self.handle, self._lender = handle, lender
        self.features = features
        """If it came in batches, the last one with rows, less its numbers."""
        view = DatasetView()
        library.RbDatasetGet(handle, view)
        self.row_count: int = view.row_count
        self.column_count: int = view.column_count
        self.names = [name.decode() for name in view.feature_names[: view.feature_name_count]]

    @staticmethod
    def of(rows: Rows) -> "Table":
        features, handle = rows.features, ctypes.c_void_p()
        (row_count, column_count), views = features.shape, views_of(features.arrays)
        # Leaving raises a warning that is an error, so by then the handle must have its owner.
        with Caller() as hooks:
            rest = (_info_of(rows), hooks, handle)
            if features.on_device is not None:
                columns = views_of(features.on_device)
                library.RbDatasetCreateFromDeviceArrays(columns, column_count, row_count, *rest)
            elif features.is_csr:
                library.RbDatasetCreateCsr(*views, column_count, *rest)
            else:
                library.RbDatasetCreateDense(views, column_count, row_count, *rest)
            return Table(handle, features).extended(rows.extras)

    @staticmethod
    def of_batches(
        start_pass: Callable[[], Iterator[Rows]], missing: float, cache_prefix: str | None
    ) -> "Table":
        lender, handle = _BatchLender(start_pass), ctypes.c_void_p()
        callback = NextBatch(lender)
        prefix = None if cache_prefix is None else c_text(cache_prefix)
        with Caller() as hooks:
            library.RbDatasetCreateFromBatches(callback, None, missing, prefix, hooks, handle)
            return Table(handle, lender.description, callback)

    def extended(self, extras: Extras) -> "Table":
        if not extras:
            return self
        handle = ctypes.c_void_p()
        views = {name: ctypes.pointer(view_of(numbers)) for name, numbers in extras.items()}
        library.RbDatasetExtend(self.handle, DatasetExtras(**views), handle)
        return Table(handle, self.features, self)

    def joined(self, workers: Workers) -> "Table":
        """As this worker's share of the table of all."""
        if workers.handle is None:
            return self
        handle = ctypes.c_void_p()
        with Caller():
            library.RbWorkersJoin(workers.handle, self.handle, handle)
        return Table(handle, self.features, self)

    def mark_as_fold(self, whole: "Table", index: int) -> None:
        """So that ``whole`` keeps its bins, for the next copy of the same rows."""
        library.RbDatasetMarkAsFold(self.handle, whole.handle, index)

    def device(self) -> str:
        """Where the features are, as the parameter names it."""
        ordinal = ctypes.c_int32()
        library.RbDatasetGetDevice(self.handle, ordinal)
        return "cpu" if ordinal.value < 0 else f"cuda:{ordinal.value}"

    def label(self) -> NDArray[np.float32]:
        return self._copy(LABEL)

    def weight(self) -> NDArray[np.float32]:
        return self._copy(WEIGHT)

    def _copy(self, field: int) -> NDArray[np.float32]:
        values = Floats()
        library.RbDatasetGetField(self.handle, field, values)
        return values.by_row(self.row_count)


class _BatchLender:
    """An RbNextBatch. A batch lives until the next is wanted, and no longer."""

    def __init__(self, start_pass: Callable[[], Iterator[Rows]]) -> None:
        self._start_pass = start_pass
        self._batches: Iterator[Rows] = iter(())
        self._lent: tuple[Rows, Batch] | None = None
        self.description = Features((0, 0), [])

    def __call__(self, _: object, index: int, out: Any) -> int:
        try:
            self._lent = None
            if index == 0:
                self._batches = self._start_pass()
            if (rows := next(self._batches, None)) is None:
                return 0
            features, info = rows.features, ctypes.pointer(_info_of(rows))
            if features.shape[0] > 0:
                self.description = dataclasses.replace(features, arrays=[])
            batch = Batch(views_of(features.arrays), *features.shape, features.is_csr, info)
            self._lent = rows, batch
            # An assignment would make `out` keep the batch's arrays alive.
            ctypes.memmove(out, ctypes.byref(batch), ctypes.sizeof(batch))
        except BaseException as error:
            keep_for_caller(error)
            return -1
        return 1


def view_of(numbers: Numbers | DeviceArray) -> Array:
    """Of one dimension. Keep the numbers alive for as long as the view is used."""
    if isinstance(numbers, DeviceArray):
        kind, flags = _element_type(numbers.dtype), numbers.mask and numbers.mask.address
        return Array(numbers.address, numbers.shape[0], numbers.strides[0], kind, flags)
    values, mask = numbers.values, numbers.mask
    return Array(
        values.ctypes.data,
        values.size,
        values.strides[0],
        _element_type(values.dtype),
        None if mask is None else mask.ctypes.data,
    )


def copy_to_host(array: DeviceArray) -> Numbers:
    """In its own type and shape."""
    values = np.empty(array.shape, array.dtype)
    if array.strides == values.strides or values.size <= 1:
        whole = dataclasses.replace(array, shape=(values.size,), strides=(values.itemsize,))
        library.RbArrayCopyToHost(view_of(whole), values.ctypes.data)
    elif values.ndim == 1:
        library.RbArrayCopyToHost(view_of(array), values.ctypes.data)
    else:
        # Each part is a call, so they are taken along the shortest axis.
        axis = int(np.argmin(array.shape))
        shape, strides = (own[:axis] + own[axis + 1 :] for own in (array.shape, array.strides))
        for i, place in enumerate(np.moveaxis(values, axis, 0)):
            address = array.address + i * array.strides[axis]
            place[...] = copy_to_host(
                DeviceArray(array, address, array.dtype, shape, strides)
            ).values
    return Numbers(values, None if array.mask is None else copy_to_host(array.mask).values)


def views_of(columns: Sequence[Numbers | DeviceArray]) -> "ctypes.Array[Array]":
    if not isinstance(columns, MatrixColumns) or not columns:
        return (Array * len(columns))(*map(view_of, columns))
    first = view_of(columns[0])
    views = (Array * len(columns)).from_buffer_copy(bytes(first) * len(columns))
    addresses = np.frombuffer(views, np.intp)[
        :: ctypes.sizeof(Array) // ctypes.sizeof(ctypes.c_void_p)
    ]
    addresses += np.arange(len(columns)) * columns.matrix.strides[1]
    return views


def _element_type(dtype: np.dtype[Any]) -> int:
    return _ELEMENT_TYPES.index("u1" if dtype.kind == "b" else dtype.str[1:])


def _info_of(rows: Rows) -> DatasetInfo:
    features = rows.features
    names, types = _c_texts(features.names or []), _c_texts(features.types or [])
    categories = [_categories_of(*item) for item in features.categories.items()]
    return DatasetInfo(
        *(views_of(rows.label), len(rows.label)),
        views_of(rows.weight) if rows.weight else None,
        *(views_of(rows.base_margin), len(rows.base_margin)),
        views_of(rows.row_id) if rows.row_id else None,
        ctypes.pointer(ctypes.c_double(rows.missing)),
        *(names, len(names), types, len(types)),
        *((Categories * len(categories))(*categories), len(categories)),
    )


def _categories_of(column: int, listed: CategoryList) -> Categories:
    offsets = None if listed.offsets is None else ctypes.pointer(view_of(listed.offsets))
    return Categories(column, view_of(listed.values), offsets)


def _c_texts(texts: list[str]) -> "ctypes.Array[ctypes.c_char_p]":
    return (ctypes.c_char_p * len(texts))(*map(c_text, texts))
