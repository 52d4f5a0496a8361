"""From a Spark frame to Arrow batches, and from those to a worker's Datasets."""

import mmap
import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse
from numpy.typing import NDArray
from pyspark.ml.functions import vector_to_array
from pyspark.ml.linalg import VectorUDT
from pyspark.sql import DataFrame, functions, types

from reproboost._data.batches import Batch, Replay
from reproboost._data.dataset import Dataset

# Columns travel under these names and those of ``input_data``, so that the user's cannot clash.
_FEATURES, IS_VALIDATION, _POSITION = "features", "is_validation", "position"
_DENSE_VECTOR = 1  # Its type, as Spark stores it.


@dataclass(frozen=True)
class Layout:
    """Which columns of a frame mean what."""

    features: str | list[str]  # One of vectors or arrays, or several of numbers.
    per_row: dict[str, str]  # Their names here, and in the frame.
    is_sparse: bool
    arguments: dict[str, Any]  # Of Dataset.

    def select(self, frame: DataFrame) -> DataFrame:
        if IS_VALIDATION in self.per_row:
            _require_type(frame, self.per_row[IS_VALIDATION], "boolean", types.BooleanType)
        others = (functions.col(name).alias(role) for role, name in self.per_row.items())
        return frame.select(self._feature_column(frame).alias(_FEATURES), *others)

    def without_validation(self, rows: DataFrame) -> tuple["Layout", DataFrame]:
        """From the rows that ``select`` gave."""
        others = {role: name for role, name in self.per_row.items() if role != IS_VALIDATION}
        return replace(self, per_row=others), rows.where(~functions.col(IS_VALIDATION))

    def datasets(self, batches: list[pa.RecordBatch]) -> list[Dataset]:
        """That to train on, and that to validate on if there is one."""
        sides = (False, True) if IS_VALIDATION in self.per_row else (None,)
        passes = (partial(self._pass, batches, is_validation) for is_validation in sides)
        return [Dataset(Replay(start_pass), **self.arguments) for start_pass in passes]

    def _feature_column(self, frame: DataFrame) -> Any:
        if isinstance(self.features, list):
            for name in self.features:
                kinds = types.IntegralType, types.FloatType, types.DoubleType
                _require_type(frame, name, "integers, floats or doubles", *kinds)
            return functions.struct(*self.features)
        column = functions.col(self.features)
        if self.is_sparse:
            _require_type(frame, self.features, "vectors, for enable_sparse_data_optim", VectorUDT)
            return functions.unwrap_udt(column)
        kind = _require_type(frame, self.features, "vectors or arrays", VectorUDT, types.ArrayType)
        if isinstance(kind, VectorUDT):
            return vector_to_array(column, "float32")
        if not isinstance(kind.elementType, types.NumericType):
            raise ValueError(f"the column {self.features!r} must hold arrays of numbers")
        return column.cast("array<float>")

    def _pass(self, batches: list[pa.RecordBatch], is_validation: bool | None) -> Iterator[Batch]:
        for batch in batches:
            rows = batch
            if is_validation is not None:
                marks = _without_nulls(batch[IS_VALIDATION], self.per_row[IS_VALIDATION])
                rows = batch.filter(pc.equal(marks, is_validation))
            if rows.num_rows > 0:
                roles = self.per_row.keys() - {IS_VALIDATION}
                own = {role: _per_row(rows[role], self.per_row[role]) for role in roles}
                yield {"data": self._features_in(rows[_FEATURES]), **own}

    def _features_in(self, column: pa.Array) -> Any:
        if isinstance(self.features, list):
            return pa.Table.from_struct_array(column)
        return (_csr_of if self.is_sparse else _matrix_of)(column, self.features)


def by_query(rows: DataFrame, partitions: int) -> DataFrame:
    """Each query in one partition, with its rows in the order that they had."""
    numbered = rows.withColumn(_POSITION, functions.monotonically_increasing_id())
    return numbered.repartition(partitions, "qid").sortWithinPartitions(_POSITION).drop(_POSITION)


def spilled(batches: Iterable[pa.RecordBatch]) -> list[pa.RecordBatch]:
    """Spark gives them once, and training reads them often. They go to its local disk."""
    folder = os.environ.get("SPARK_LOCAL_DIRS", "").partition(",")[0] or None
    with tempfile.TemporaryFile(dir=folder) as file:
        writer = None
        for batch in batches:
            writer = writer or pa.ipc.new_stream(file, batch.schema)
            writer.write_batch(batch)
        if writer is None:
            return []
        writer.close()
        file.flush()
        contents = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return list(pa.ipc.open_stream(pa.py_buffer(contents)))


def _require_type(frame: DataFrame, name: str, wanted: str, *kinds: type) -> Any:
    kind = frame.select(name).schema[0].dataType
    if not isinstance(kind, kinds):
        raise ValueError(f"the column {name!r} is of {kind.simpleString()}, but must be {wanted}")
    return kind


def _without_nulls(column: pa.Array, name: str) -> pa.Array:
    if column.null_count > 0:
        raise ValueError(f"the column {name!r} has a null; fill it, or drop the row")
    return column


def _per_row(column: pa.Array, name: str) -> NDArray[Any]:
    if pa.types.is_list(column.type):
        return _matrix_of(column, name)
    values = column.cast(pa.float64()) if pa.types.is_decimal(column.type) else column
    return np.asarray(_without_nulls(values, name))


def _one_length(lengths: NDArray[Any], name: str) -> int:
    if lengths.min() != lengths.max():
        raise ValueError(
            f"the rows of the column {name!r} have from {lengths.min()} to {lengths.max()} "
            "values, but must all have as many"
        )
    return int(lengths[0])


def _matrix_of(column: pa.Array, name: str) -> NDArray[Any]:
    width = _one_length(np.asarray(_without_nulls(column, name).value_lengths()), name)
    return np.asarray(column.flatten()).reshape(len(column), width)


def _csr_of(vectors: pa.Array, name: str) -> Any:
    _without_nulls(vectors, name)
    is_dense = np.asarray(vectors.field("type")) == _DENSE_VECTOR
    counts = np.asarray(vectors.field("values").value_lengths())
    width = _one_length(np.where(is_dense, counts, vectors.field("size").fill_null(0)), name)
    starts = np.concatenate([[0], np.cumsum(counts)])
    indices = np.arange(starts[-1]) - np.repeat(starts[:-1], counts)
    indices[np.repeat(~is_dense, counts)] = vectors.field("indices").flatten()
    values = np.asarray(vectors.field("values").flatten())
    return scipy.sparse.csr_array((values, indices, starts), shape=(len(vectors), width))
