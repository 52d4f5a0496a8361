"""Dask collections as batches on the workers that hold them."""

from collections.abc import Callable, Sequence
from typing import Any

import dask
import dask.array
import distributed
import xgboost

# The arguments of one call to input_data.
Part = dict[str, Any]


def parts_of(collections: dict[str, Any]) -> list[Any]:
    """A delayed Part for each partition. The features are under "data"."""
    given = {name: values for name, values in collections.items() if values is not None}
    for name, values in given.items():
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
    return [
        dask.delayed(dict)(**dict(zip(pieces, part, strict=True)))
        for part in zip(*pieces.values(), strict=True)
    ]


async def place(client: distributed.Client, tables: Sequence[list[Any]]) -> dict[str, list[Any]]:
    """Computes the parts. For each worker that holds any: its futures of each table."""
    futures = iter(client.compute([part for parts in tables for part in parts]))
    by_table = [[next(futures) for _ in parts] for parts in tables]
    everything = [future for own in by_table for future in own]
    await distributed.wait(everything)
    for future in everything:
        if future.status != "finished":
            await future  # Raises the cause.
    holders = await client.scheduler.who_has(keys=[future.key for future in everything])
    shards: dict[str, list[Any]] = {}
    for index, own in enumerate(by_table):
        for future in own:
            if not holders[future.key]:
                raise RuntimeError("a Dask worker was lost while the data was loading")
            worker = min(holders[future.key])
            shards.setdefault(worker, [[] for _ in tables])[index].append(future)
    return shards


class PartIterator(xgboost.DataIter):
    def __init__(self, parts: Sequence[Part | list[Part]]) -> None:
        super().__init__()
        self._parts = [part for own in parts for part in (own if isinstance(own, list) else [own])]
        self._index = 0

    def reset(self) -> None:
        self._index = 0

    def next(self, input_data: Callable[..., None]) -> bool:
        if self._index == len(self._parts):
            return False
        input_data(**self._parts[self._index])
        self._index += 1
        return True


def _partitions(values: Any, features: Any) -> list[Any]:
    if not isinstance(values, dask.array.Array):
        return list(values.to_delayed())
    chunks: dict[int, Any] = dict.fromkeys(range(1, values.ndim), -1)
    if isinstance(features, dask.array.Array) and values.shape[0] == features.shape[0]:
        chunks[0] = features.chunks[0]
    return list(values.rechunk(chunks).to_delayed().ravel())


def _user_name(name: str) -> str:
    return {"data": "X", "label": "y"}.get(name, name)
