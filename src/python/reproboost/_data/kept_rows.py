"""The rows behind one of our quantile matrices, and each form in which they are asked for."""

import functools
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import xgboost

from reproboost._data.batches import (
    TAKEN,
    Batch,
    Replay,
    batches_of,
    cache_prefix_of,
    table_of_batches,
)
from reproboost._data.containers import (
    features_of,
    missing_value,
    require_categories_enabled,
    rows_of,
)
from reproboost._data.dmatrix import extras_in, features_in
from reproboost._data.exact_bins import matrix_with_exact_cuts
from reproboost._data.model_input import without_mask
from reproboost._data.private_copy import Spool, private_copy
from reproboost._data.row_facts import copy_facts, facts_of, per_row_values
from reproboost._native.rows import Extras, Features
from reproboost._native.table import Table
from reproboost._native.workers import unshared


class KeptRows:
    """``stock`` is XGBoost's class, and ``options`` those of its arguments that are not data."""

    def __init__(self, stock: type, data: Any, facts: Batch, options: dict[str, Any]) -> None:
        self._stock, self._options = stock, options
        self._missing = missing_value(options["missing"])
        self._categories: Any = None  # Another matrix's or a model's, for the codes to follow.
        self.for_stock: dict[str, xgboost.DMatrix] = {}
        self.is_batched = isinstance(data, xgboost.DataIter)
        self._batches: Iterable[Batch]
        if self.is_batched:
            if facts:
                raise ValueError(f"with an iterator, pass {next(iter(facts))} in its batches")
            self._prefix = cache_prefix_of(data)
            self._paging = {
                "on_host": data.on_host,
                "min_cache_page_bytes": data.min_cache_page_bytes,
            }
            self._batches = Spool(map(self._take_categories, batches_of(data)), self._prefix)
        elif stock is xgboost.ExtMemQuantileDMatrix:
            raise TypeError(f"data must be an xgboost.DataIter, not {type(data).__name__}")
        else:
            facts = self._take_categories(facts)
            self._batches = [{"data": private_copy(data)}]

        def as_given() -> Iterator[Batch]:
            for batch in self._batches:
                yield batch | facts | {"data": self._features_of(batch)}

        self.facts, self._qid = facts_of(as_given())
        self._groups_of_qid = np.array(self.facts.get_group())
        # From the numbers as they were given, so that it is the library that rounds them.
        self._table = None if self.extras() else self._table_of(as_given)

    def extras(self) -> Extras:
        found = extras_in(self.facts)
        if self._qid is None or not np.array_equal(self.facts.get_group(), self._groups_of_qid):
            return found
        found.pop("group", None)
        return found | {"qid": self._qid}

    def note_new_facts(self) -> None:
        self._table = None

    def table(self) -> Table:
        if self._table is None:
            self._table = self._table_of(self._with_facts)
        return self._table

    def values(self) -> xgboost.DMatrix:
        """Without another matrix's categories, which XGBoost would take to be the model's."""
        if "values" not in self.for_stock:
            options = {name: self._options[name] for name in ("missing", "nthread")}
            self.for_stock["values"] = self._build(
                xgboost.DMatrix, self.facts.feature_types, options
            )
        return self.for_stock["values"]

    def bins(self, cuts_from: xgboost.DMatrix | None) -> xgboost.DMatrix:
        if "bins" not in self.for_stock:
            if cuts_from is None:
                max_bin = self._options["max_bin"]
                cuts_from = matrix_with_exact_cuts(
                    self.table(),
                    lambda: self._table_of(functools.partial(self._with_facts, weighted=False)),
                    256 if max_bin is None else max_bin,
                    self._options["nthread"],
                )
            types = self.facts.feature_types if self._categories is None else self._categories
            self.for_stock["bins"] = self._build(
                self._stock, types, self._options | {"ref": cuts_from}
            )
        return self.for_stock["bins"]

    def each_in_memory(self) -> Iterator[xgboost.DMatrix]:
        """The features of each batch, in the codes that training sees."""
        return (self._in_memory(batch["data"]) for batch in self._batches)

    def _take_categories(self, batch: Batch) -> Batch:
        if hasattr(batch.get("feature_types"), "to_arrow"):
            self._categories = batch.pop("feature_types")
        return batch

    @unshared
    def _in_memory(self, data: Any) -> xgboost.DMatrix:
        options = {"missing": self._missing, "feature_types": self._categories}
        return xgboost.DMatrix(without_mask(data), enable_categorical=True, **options)

    def _features_of(self, batch: Batch) -> Features:
        data = batch.get("data")
        features = (
            features_of(data) if self._categories is None else features_in(self._in_memory(data))
        )
        require_categories_enabled(features, self._options["enable_categorical"])
        return features

    def _with_facts(self, *, weighted: bool = True) -> Iterator[Batch]:
        """The batches, with what has been set since in place of their own."""
        values, first = per_row_values(self.facts, self.extras()), 0
        if not weighted:
            values.pop("weight")
        names, types = self.facts.feature_names, self.facts.feature_types
        for batch in self._batches:
            own = self._features_of(batch)
            features = replace(
                own,
                names=list(names) if names else None,
                types=list(types) if types else None,
                categories=own.categories if types else {},
            )
            rows = slice(first, first := first + features.shape[0])
            per_row = {name: column[rows] for name, column in values.items()}
            yield {"data": features, "row_id": batch.get("row_id"), **per_row}

    def _table_of(self, start_pass: Callable[[], Iterator[Batch]]) -> Table:
        def taken(batch: Batch) -> Batch:
            return {name: batch[name] for name in TAKEN if batch.get(name) is not None}

        if not self.is_batched:
            return Table.of(rows_of(**taken(next(start_pass())), missing=self._missing))
        is_on_disk = self._prefix is not None or self._stock is xgboost.ExtMemQuantileDMatrix
        prefix = self._new_prefix() if is_on_disk else None
        return table_of_batches(lambda: map(taken, start_pass()), prefix, self._missing)

    def _new_prefix(self) -> str:
        """XGBoost wants another for each matrix."""
        return f"{self._prefix or Path(tempfile.gettempdir(), 'reproboost')}-{uuid.uuid4().hex}"

    def _build(self, kind: Any, types: Any, options: dict[str, Any]) -> xgboost.DMatrix:
        batches = self._batches

        def features() -> Iterator[Batch]:
            return ({"data": without_mask(own["data"]), "feature_types": types} for own in batches)

        options = options | {"enable_categorical": True}
        matrix: xgboost.DMatrix
        if not self.is_batched:
            matrix = kind(**next(features()), **options)
        elif kind is xgboost.QuantileDMatrix:
            matrix = kind(Replay(features), **options)
        else:
            matrix = kind(
                Replay(features, cache_prefix=self._new_prefix(), **self._paging), **options
            )
        copy_facts(self.facts, matrix)
        return matrix
