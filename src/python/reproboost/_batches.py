"""An ``xgboost.DataIter`` as the library's source of batches."""

import ctypes
import dataclasses
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import xgboost

from reproboost._arrays import is_from, views_of
from reproboost._features import Features, features_of
from reproboost._library import c_text, keep_for_caller
from reproboost._row_info import RowInfo, dataset_info
from reproboost._structs import Batch, NextBatch

# From a batch's arguments, those that a Dataset is to see.
Select = Callable[[dict[str, Any]], dict[str, Any]]

_TAKEN = ("data", "feature_names", "feature_types", "label", "weight", "base_margin", "row_id")


class Batches:
    """Lends the library one batch at a time."""

    def __init__(self, iterator: xgboost.DataIter, select: Select = dict) -> None:
        self._iterator, self._select = iterator, select
        prefix = iterator.cache_prefix
        self.cache_prefix = None if prefix is None else c_text(os.fsdecode(prefix))
        self.description = Features((0, 0), [])
        """The latest batch with rows, less its numbers."""

    def callback(self, names: Sequence[str] | None, types: Sequence[str] | None) -> Any:
        """Keep it alive for as long as the library may call it."""
        batches: Iterator[Batch] = iter(())

        def lend(_: object, index: int, out: Any) -> int:
            nonlocal batches
            try:
                if index == 0:
                    batches = self._pass(names, types)
                if (batch := next(batches, None)) is None:
                    return 0
                # An assignment would make `out` keep the batch's arrays alive.
                ctypes.memmove(out, ctypes.byref(batch), ctypes.sizeof(batch))
            except BaseException as error:
                keep_for_caller(error)
                return -1
            return 1

        return NextBatch(lend)

    def _pass(self, names: Sequence[str] | None, types: Sequence[str] | None) -> Iterator[Batch]:
        calls: list[dict[str, Any]] = []
        self._iterator.reset()
        while self._iterator.next(lambda **arguments: calls.append(arguments)):
            if len(calls) != 1:
                raise ValueError(
                    f"the iterator's next called input_data {len(calls)} times, not once"
                )
            yield from self._lend(self._select(calls.pop()), names, types)
        if calls:
            raise ValueError(
                "the iterator's next gave a batch but returned false; return true with each batch"
            )
        self._iterator.reset()

    def _lend(
        self, given: dict[str, Any], names: Sequence[str] | None, types: Sequence[str] | None
    ) -> Iterator[Batch]:
        """A generator, so that the batch lives until the next is wanted and no longer."""
        given = {name: value for name, value in given.items() if value is not None}
        if lacking := [name for name in given if name not in _TAKEN]:
            raise ValueError(f"a batch has {lacking[0]}, which reproboost does not support")
        data = given.pop("data", None)
        features = features_of(data.get() if is_from("cupy", data, "ndarray") else data)
        if features.on_device is not None:
            raise ValueError("a batch on a GPU must be a CuPy array")
        own = given.pop("feature_names", None), given.pop("feature_types", None)
        features = features.described(*own).described(names, types)
        if features.shape[0] > 0:
            self.description = dataclasses.replace(features, arrays=[])
        per_row = RowInfo.of(features.shape[0], **given)
        views, info = views_of(features.arrays), dataset_info(features, per_row)
        yield Batch(views, *features.shape, features.is_csr, ctypes.pointer(info))
