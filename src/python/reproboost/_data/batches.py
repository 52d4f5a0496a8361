"""An ``xgboost.DataIter`` as the library's source of batches, and the other way round."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import xgboost

from reproboost._data.containers import described, features_of, missing_value, on_host, rows_of
from reproboost._data.queries import concatenated
from reproboost._native.rows import Extras, Rows
from reproboost._native.structs import EXTRAS
from reproboost._native.table import Table

Batch = dict[str, Any]  # The arguments of ``input_data`` that are not None.

TAKEN = ("data", "feature_names", "feature_types", "label", "weight", "base_margin", "row_id")


def batches_of(iterator: xgboost.DataIter) -> Iterator[Batch]:
    """One pass."""
    calls: list[Batch] = []

    def input_data(*positional: Any, **arguments: Any) -> None:
        if positional:
            raise TypeError("Keyword arguments are required by input_data, as in data=X, label=y")
        calls.append(arguments)

    iterator.reset()
    while iterator.next(input_data):
        if len(calls) != 1:
            raise ValueError(f"the iterator's next called input_data {len(calls)} times, not once")
        # Not through a variable, which would keep this batch while the next is made.
        yield {name: value for name, value in calls.pop().items() if value is not None}
    if calls:
        raise ValueError(
            "the iterator's next gave a batch but returned false; return true with each batch"
        )
    iterator.reset()


def cache_prefix_of(iterator: xgboost.DataIter) -> str | None:
    return None if iterator.cache_prefix is None else os.fsdecode(iterator.cache_prefix)


def table_of_batches(
    start_pass: Callable[[], Iterator[Batch]],
    cache_prefix: str | None,
    missing: float | None,
    names: Sequence[str] | None = None,
    types: Sequence[str] | None = None,
) -> Table:
    def rows_of_batch(given: Batch) -> Rows:
        if lacking := [name for name in given if name not in TAKEN + EXTRAS]:
            raise ValueError(f"a batch has {lacking[0]}, which reproboost does not support")
        features = on_host(features_of(given.pop("data", None)))
        own = given.pop("feature_names", None), given.pop("feature_types", None)
        return rows_of(described(features, *own), **given, feature_names=names, feature_types=types)

    def first_pass() -> Iterator[Rows]:
        def keep_extras(rows: Rows) -> Rows:
            own = {name: concatenated([numbers]) for name, numbers in rows.extras.items()}
            seen.append((rows.features.shape[0], own))
            return rows

        return map(keep_extras, later_pass())

    def later_pass() -> Iterator[Rows]:
        return map(rows_of_batch, start_pass())

    seen: list[tuple[int, Extras]] = []
    table = Table.of_batches(
        lambda: later_pass() if seen else first_pass(), missing_value(missing), cache_prefix
    )
    return table.extended(_joined_extras(seen))


def require_same_feature_weights(of_batches: list[Any]) -> None:
    if not all(np.array_equal(own, of_batches[0]) for own in of_batches):
        raise ValueError("the batches differ in their feature_weights")


def _joined_extras(batches: list[tuple[int, Extras]]) -> Extras:
    """From each batch's number of rows, and its own."""
    filled = {index: own for index, own in enumerate(batches) if own[0] > 0}
    joined = {}
    for name in sorted({name for _, extras in filled.values() for name in extras}):
        parts = [extras[name] for _, extras in filled.values() if name in extras]
        if name == "feature_weights":
            require_same_feature_weights([part.values for part in parts])
            joined[name] = parts[0]
            continue
        for index, (rows, extras) in filled.items():
            if name not in extras:
                raise ValueError(f"batch {index} has no {name}, but another has")
            values = extras[name].values
            if (count := values.sum() if name == "group" else values.size) != rows:
                raise ValueError(f"batch {index} has {rows} rows, but its {name} is for {count}")
        joined[name] = concatenated(parts)
    return joined


class Replay(xgboost.DataIter):
    """Hands batches to XGBoost."""

    def __init__(self, start_pass: Callable[[], Iterator[Batch]], **options: Any) -> None:
        super().__init__(**options)
        self._start_pass, self._batches = start_pass, start_pass()

    def reset(self) -> None:
        self._batches = self._start_pass()

    def next(self, input_data: Callable[..., None]) -> bool:
        if (batch := next(self._batches, None)) is not None:
            input_data(**batch)
        return batch is not None
