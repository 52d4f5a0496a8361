"""Dask collections as batches on the workers that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import dask
import dask.array
import xgboost
from xgboost.dask import DaskDMatrix

from reproboost._data.batches import Batch, Replay

Part = Batch  # Of one partition.

PER_ROW = ("label", "weight", "base_margin", "qid", "label_lower_bound", "label_upper_bound")


@dataclass(frozen=True)
class Reading:
    """How a worker makes a Dataset of its parts."""

    arguments: dict[str, Any]
    enable_categorical: bool = True


@dataclass(frozen=True)
class Table:
    parts: list[Any]  # Delayed, or futures.
    reading: Reading


def table_of_matrix(matrix: Any) -> Table:
    if not isinstance(matrix, DaskDMatrix):
        raise TypeError(f"expected a DaskDMatrix, not {type(matrix).__name__}")
    if not hasattr(matrix, "partition_order"):
        raise ValueError("with an asynchronous client, await the DaskDMatrix first")
    futures = [future for own in matrix.worker_map.values() for future in own]
    futures.sort(key=lambda future: matrix.partition_order[future.key])
    names = ("missing", "feature_names", "feature_types", "feature_weights")
    arguments = {name: getattr(matrix, name) for name in names}
    return Table(futures, Reading(arguments, matrix.enable_categorical))


def table_of_collections(collections: dict[str, Any], reading: Reading) -> Table:
    """They are named as for ``input_data``."""
    given = {name: values for name, values in collections.items() if values is not None}
    for name, values in {"data": None, **given}.items():
        if not dask.is_dask_collection(values) or not hasattr(values, "to_delayed"):
            raise TypeError(
                f"{_user_name(name)} must be a Dask array or frame, not {type(values).__name__}"
            )
    pieces = {name: _partitions(values, given["data"]) for name, values in given.items()}
    for name, own in pieces.items():
        if len(own) != len(pieces["data"]):
            raise ValueError(
                f"X has {len(pieces['data'])} partitions, but {_user_name(name)} has {len(own)}; "
                "partition them alike"
            )
    parts = [
        dask.delayed(dict)(**dict(zip(pieces, part, strict=True)))
        for part in zip(*pieces.values(), strict=True)
    ]
    return Table(parts, reading)


def with_eval_sets(
    training: dict[str, Any], sets: list[tuple[dict[str, Any], str]], reading: Reading
) -> tuple[list[Table], list[tuple[int, str]]]:
    """All the tables, and each set's place among them. One may be the training table itself."""
    tables, places = [table_of_collections(training, reading)], []
    for own, name in sets:
        is_other = any(own.get(key) is not training.get(key) for key in ("data", *PER_ROW))
        places.append((len(tables) if is_other else 0, name))
        if is_other:
            tables.append(table_of_collections(own, reading))
    return tables, places


def iterator_over(parts: Sequence[Part | list[Part]]) -> xgboost.DataIter:
    flat = [part for own in parts for part in (own if isinstance(own, list) else [own])]
    return Replay(lambda: iter(flat))


def _partitions(values: Any, features: Any) -> list[Any]:
    if not isinstance(values, dask.array.Array):
        return list(values.to_delayed())
    chunks: dict[int, Any] = dict.fromkeys(range(1, values.ndim), -1)
    if isinstance(features, dask.array.Array) and values.shape[0] == features.shape[0]:
        chunks[0] = features.chunks[0]
    return list(values.rechunk(chunks).to_delayed().ravel())


def _user_name(name: str) -> str:
    return {"data": "X", "label": "y"}.get(name, name)
