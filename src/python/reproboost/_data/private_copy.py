"""A matrix does not follow later changes to what it was made from, and programs rely on that."""

import copy
import inspect
import pickle
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from reproboost._data.batches import Batch
from reproboost._data.columns import numbers_of
from reproboost._data.device_arrays import is_on_device
from reproboost._extras import is_from


def private_copy(data: Any) -> Any:
    if isinstance(data, np.memmap) and data.mode == "r":
        return data  # It may be larger than memory.
    data = _collected(data)
    if is_from("polars", data, "DataFrame", "Series"):
        return pickle.loads(pickle.dumps(data))  # Its own copies share NumPy's memory.
    for method in ("copy", "clone"):
        if not isinstance(data, list) and inspect.isroutine(getattr(type(data), method, None)):
            return getattr(data, method)()
    # Copying a bare view of a GPU's memory would copy only the address.
    return data if is_on_device(data) else copy.deepcopy(data)


class Spool:
    """One pass over an iterator, in a file that has no name, to be read any number of times."""

    def __init__(self, batches: Iterable[Batch], cache_prefix: str | None) -> None:
        folder = None if cache_prefix is None else Path(f"{cache_prefix}-").parent
        self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()  # Trainings may share the matrix.
        self._starts: list[int] = []
        for batch in batches:
            self._starts.append(self._file.tell())
            pickle.dump({name: _storable(own, name) for name, own in batch.items()}, self._file, 5)
            del batch  # Before the next is made.
        self._file.flush()

    def __iter__(self) -> Iterator[Batch]:
        return map(self._read, self._starts)

    def _read(self, start: int) -> Batch:
        with self._lock:
            self._file.seek(start)
            batch: Batch = pickle.load(self._file)
        return batch


def _collected(data: Any) -> Any:
    return data.collect() if is_from("polars", data, "LazyFrame") else data


def _storable(values: Any, what: str) -> Any:
    if not is_on_device(values) or is_from("cudf", values, "DataFrame"):
        return _collected(values)
    on_host = numbers_of(values, what)
    if on_host.mask is None:
        return on_host.values
    return np.ma.masked_array(on_host.values, on_host.mask)
