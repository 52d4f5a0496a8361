"""An ``xgboost.DataIter`` as the library's source of batches, and the other way round."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import xgboost

from reproboost._data.containers import described, features_of, missing_value, on_host, rows_of
from reproboost._native.rows import Rows
from reproboost._native.table import Table

Batch = dict[str, Any]  # The arguments of ``input_data`` that are not None.

TAKEN = ("data", "feature_names", "feature_types", "label", "weight", "base_margin", "row_id")


def batches_of(iterator: xgboost.DataIter) -> Iterator[Batch]:
    """One pass."""
    calls: list[Batch] = []
    iterator.reset()
    while iterator.next(lambda **arguments: calls.append(arguments)):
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
        if lacking := [name for name in given if name not in TAKEN]:
            raise ValueError(f"a batch has {lacking[0]}, which reproboost does not support")
        features = on_host(features_of(given.pop("data", None)))
        own = given.pop("feature_names", None), given.pop("feature_types", None)
        return rows_of(described(features, *own), **given, feature_names=names, feature_types=types)

    return Table.of_batches(
        lambda: map(rows_of_batch, start_pass()), missing_value(missing), cache_prefix
    )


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
