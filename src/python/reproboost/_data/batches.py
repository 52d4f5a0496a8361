"""An ``xgboost.DataIter`` as the library's source of batches."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import xgboost

from reproboost._data.containers import described, features_of, missing_value, on_host, rows_of
from reproboost._native.rows import Rows
from reproboost._native.table import Table

_TAKEN = ("data", "feature_names", "feature_types", "label", "weight", "base_margin", "row_id")


def table_of_iterator(
    iterator: xgboost.DataIter,
    missing: float | None,
    names: Sequence[str] | None = None,
    types: Sequence[str] | None = None,
    *,
    select: Callable[[dict[str, Any]], dict[str, Any]] = dict,
) -> Table:
    """``select`` picks, from a batch's arguments, those that the table is to see."""

    def one_pass() -> Iterator[Rows]:
        calls: list[dict[str, Any]] = []
        iterator.reset()
        while iterator.next(lambda **arguments: calls.append(arguments)):
            if len(calls) != 1:
                raise ValueError(
                    f"the iterator's next called input_data {len(calls)} times, not once"
                )
            # Not through a variable, which would keep this batch while the next is made.
            yield _rows_of_batch(select(calls.pop()), names, types)
        if calls:
            raise ValueError(
                "the iterator's next gave a batch but returned false; return true with each batch"
            )
        iterator.reset()

    prefix = None if iterator.cache_prefix is None else os.fsdecode(iterator.cache_prefix)
    return Table.of_batches(one_pass, missing_value(missing), prefix)


def _rows_of_batch(
    given: dict[str, Any], names: Sequence[str] | None, types: Sequence[str] | None
) -> Rows:
    given = {name: value for name, value in given.items() if value is not None}
    if lacking := [name for name in given if name not in _TAKEN]:
        raise ValueError(f"a batch has {lacking[0]}, which reproboost does not support")
    features = on_host(features_of(given.pop("data", None)))
    own = given.pop("feature_names", None), given.pop("feature_types", None)
    return rows_of(described(features, *own), **given, feature_names=names, feature_types=types)
