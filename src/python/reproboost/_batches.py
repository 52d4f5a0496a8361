"""An ``xgboost.DataIter`` as the library's source of batches."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import Any

import xgboost

from reproboost._arrays import is_from, views_of
from reproboost._features import Features, features_of
from reproboost._library import Batch, NextBatch, keep_for_caller
from reproboost._row_info import RowInfo

# From a batch's arguments, those that a Dataset is to see.
Select = Callable[[dict[str, Any]], dict[str, Any]]

_TAKEN = ("data", "feature_names", "feature_types", "label", "weight", "base_margin", "row_id")


class Batches:
    """Holds one batch of features at a time. A first pass gathers all else."""

    def __init__(self, iterator: xgboost.DataIter, select: Select = dict) -> None:
        if iterator.cache_prefix is not None:
            raise ValueError(
                "reproboost keeps no cache on disk; remove the iterator's cache_prefix"
            )
        self._iterator, self._select = iterator, select
        self._layout: tuple[Any, ...] | None = None
        self._pass: Iterator[tuple[Features, dict[str, Any]]] = iter(())
        self._lent: object = None

        parts, count, columns = [], 0, None
        for features, per_row in self._batches():
            rows = features.shape[0]
            parts.append(RowInfo.of(rows, **per_row).copy(rows))
            count += rows
            columns = dataclasses.replace(features, arrays=[], shape=(count, features.shape[1]))
        if columns is None:
            raise ValueError("the iterator gave no batch")
        self.features, self.rows = columns, RowInfo.joined(parts)

    def callback(self) -> Any:
        """Keep it alive for as long as the library may call it."""
        return NextBatch(self._next)

    def _next(self, _: object, index: int, out: Any) -> int:
        try:
            self._lent = None
            if index == 0:
                self._pass = self._batches()
            if (batch := next(self._pass, None)) is None:
                return 0
            views = views_of(batch[0].arrays)
            self._lent = batch, views
            out[0] = Batch(views, batch[0].shape[0], batch[0].is_csr)
        except BaseException as error:
            keep_for_caller(error)
            return -1
        return 1

    def _batches(self) -> Iterator[tuple[Features, dict[str, Any]]]:
        given: list[dict[str, Any]] = []
        self._iterator.reset()
        while self._iterator.next(lambda **arguments: given.append(arguments)):
            if len(given) != 1:
                raise ValueError(
                    f"the iterator's next called input_data {len(given)} times, not once"
                )
            yield self._checked(self._select(given.pop()))
        self._iterator.reset()

    def _checked(self, given: dict[str, Any]) -> tuple[Features, dict[str, Any]]:
        given = {name: value for name, value in given.items() if value is not None}
        if lacking := [name for name in given if name not in _TAKEN]:
            raise ValueError(f"a batch has {lacking[0]}, which reproboost does not support")
        data = given.pop("data", None)
        features = features_of(data.get() if is_from("cupy", data, "ndarray") else data)
        if features.on_device is not None:
            raise ValueError("a batch on a GPU must be a CuPy array")
        features = features.described(
            given.pop("feature_names", None), given.pop("feature_types", None)
        )
        lists = {column: listed.contents() for column, listed in features.categories.items()}
        layout = (features.shape[1], features.names, features.types, lists)
        self._layout = self._layout or layout
        kinds = ("number of columns", "feature names", "feature types", "lists of categories")
        for kind, first, own in zip(kinds, self._layout, layout, strict=True):
            if own != first:
                raise ValueError(f"a batch differs from the first in its {kind}")
        return features, given
