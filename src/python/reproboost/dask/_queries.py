"""Moves rows between partitions, so that no query has rows in two."""

from typing import Any

import dask
import distributed
import numpy as np

from reproboost._data.containers import one_per_row
from reproboost.dask._shares import Part

_SCATTER = np.uint64(0x9E3779B97F4A7C15)  # So that ids with a common factor still spread out.


def by_query(client: distributed.Client, parts: list[Any], workers: list[str]) -> list[Any]:
    """A future list of Parts on each worker. The rows of a query keep their order."""
    count = len(workers)
    divided = [dask.delayed(_divided, nout=count)(part, count) for part in parts]
    pieces = client.compute([own[index] for own in divided for index in range(count)])
    return [
        client.submit(list, pieces[index::count], workers=[worker], allow_other_workers=True)
        for index, worker in enumerate(workers)
    ]


def _divided(part: Part, count: int) -> list[Part]:
    ids = one_per_row(part["qid"], "qid").values
    for name, values in part.items():
        if values.shape[0] != ids.size:
            raise ValueError(
                f"a partition has {ids.size} rows of qid, but {values.shape[0]} of {name}"
            )
    with np.errstate(invalid="ignore"):  # Training refuses one that is no whole number.
        places = (ids.astype(np.int64).view(np.uint64) * _SCATTER >> 32) % count
    rows = [np.flatnonzero(places == index) for index in range(count)]
    return [
        {
            name: (values.iloc if hasattr(values, "iloc") else values)[own]
            for name, values in part.items()
        }
        for own in rows
    ]
