"""XGBoost's quantile matrices, as subclasses that keep the values and not just bins of them."""

import copy
import functools
import inspect
import operator
import sys
import tempfile
import uuid
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import xgboost
from xgboost.core import require_keyword_args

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
from reproboost._data.dmatrix import features_in, refuse_what_is_lacking
from reproboost._data.exact_bins import matrix_with_exact_cuts
from reproboost._data.model_input import without_mask
from reproboost._data.row_facts import FACTS, copy_facts, facts_of, per_row_values
from reproboost._native.table import Table
from reproboost._native.workers import reporting_failure, unshared

# XGBoost takes nothing from a matrix but its handle, so only who asks tells what it is for. These
# train or take cuts. Any other gets the values, on which every model predicts rightly.
_USERS_OF_BINS = (
    "Booster.__init__",
    "Booster.update",
    "Booster.boost",
    "DMatrix.get_quantile_cut",
    "QuantileDMatrix._init",
    "ExtMemQuantileDMatrix._init",
)


def _getter(name: str) -> Any:
    @functools.wraps(getattr(xgboost.DMatrix, name))
    def get(self: "KeptValues", *arguments: Any, **keywords: Any) -> Any:
        return getattr(self._facts, name)(*arguments, **keywords)

    return get


def _setter(method: Any) -> Any:
    @functools.wraps(method)
    def put(self: "KeptValues", *arguments: Any, **keywords: Any) -> None:
        for matrix in (self._facts, *self._for_stock.values()):
            method(matrix, *arguments, **keywords)
        self._table = None

    return put


def _attribute(name: str) -> Any:
    put = _setter(getattr(xgboost.DMatrix, name).fset)
    return property(operator.attrgetter(f"_facts.{name}"), put)


class KeptValues(xgboost.DMatrix):
    """What the two share. XGBoost gets a matrix of its own only when it asks for one."""

    get_base_margin, get_float_info = _getter("get_base_margin"), _getter("get_float_info")
    get_group, get_label = _getter("get_group"), _getter("get_label")
    get_uint_info, get_weight = _getter("get_uint_info"), _getter("get_weight")
    num_col, num_row = _getter("num_col"), _getter("num_row")
    set_base_margin = _setter(xgboost.DMatrix.set_base_margin)
    set_float_info = _setter(xgboost.DMatrix.set_float_info)
    set_float_info_npy2d = _setter(xgboost.DMatrix.set_float_info_npy2d)
    set_group = _setter(xgboost.DMatrix.set_group)
    set_info = _setter(xgboost.DMatrix.set_info)
    set_label = _setter(xgboost.DMatrix.set_label)
    set_uint_info = _setter(xgboost.DMatrix.set_uint_info)
    set_weight = _setter(xgboost.DMatrix.set_weight)
    feature_names, feature_types = _attribute("feature_names"), _attribute("feature_types")

    @reporting_failure()
    def _keep(self, stock: type, given: dict[str, Any]) -> None:
        data, self._cuts_from = given.pop("data"), given.pop("ref")
        facts = {name: own for name in FACTS if (own := given.pop(name, None)) is not None}
        self._stock, self._options = stock, given
        self.max_bin, self.missing = given["max_bin"], missing_value(given["missing"])
        self.nthread = -1 if given["nthread"] is None else given["nthread"]
        if self._cuts_from is not None:
            self.ref: Any = weakref.ref(self._cuts_from)
        self._for_stock: dict[str, xgboost.DMatrix] = {}
        self._categories: Any = (
            None  # Another matrix's or a model's, which the codes are to follow.
        )
        self._has_iterator = isinstance(data, xgboost.DataIter)
        if self._has_iterator and facts:
            raise ValueError(f"with an iterator, pass {next(iter(facts))} in its batches")
        if stock is xgboost.ExtMemQuantileDMatrix and not self._has_iterator:
            raise TypeError(f"data must be an xgboost.DataIter, not {type(data).__name__}")
        self._data = data if self._has_iterator else _private_copy(data)

        def as_given() -> Iterator[Batch]:
            for batch in self._batches():
                yield self._without_categories(batch | facts)

        self._facts = facts_of(as_given())
        if not given["enable_categorical"] and "c" in (self.feature_types or ()):
            require_categories_enabled(features_of(next(self._batches())["data"]), False)
        # From the numbers as they were given, so that it is the library that rounds them.
        is_plain = self._facts.get_group().size == 0
        self._table: Table | None = self._table_of(as_given) if is_plain else None

    @property
    def handle(self) -> Any:  # type: ignore[override]
        wants_bins = sys._getframe(1).f_code.co_qualname.startswith(_USERS_OF_BINS)
        return (self._bins() if wants_bins else values_of(self)).handle

    def __del__(self) -> None:
        """The handles belong to XGBoost's matrices."""

    def __reduce__(self) -> Any:
        raise ValueError(f"a {type(self).__name__} cannot be pickled or copied; pass its arrays")

    def _batches(self) -> Iterator[Batch]:
        return batches_of(self._data) if self._has_iterator else iter([{"data": self._data}])

    def _without_categories(self, batch: Batch) -> Batch:
        if hasattr(batch.get("feature_types"), "to_arrow"):
            self._categories = batch.pop("feature_types")
        return batch

    def _with_facts(self, *, weighted: bool = True) -> Iterator[Batch]:
        """The batches, with what has been set since in place of their own."""
        values, first = per_row_values(self._facts), 0
        if not weighted:
            values.pop("weight")
        names = {"feature_names": self.feature_names, "feature_types": self.feature_types}
        for batch in self._batches():
            features = features_of(batch["data"])
            rows = slice(first, first := first + features.shape[0])
            own = {name: column[rows] for name, column in values.items()}
            yield {"data": batch["data"], "row_id": batch.get("row_id"), **names, **own}

    def _table_of(self, start_pass: Callable[[], Iterator[Batch]]) -> Table:
        def taken(batch: Batch) -> Batch:
            own = {name: batch[name] for name in TAKEN if batch.get(name) is not None}
            if self._categories is not None:
                own["data"] = features_in(self._recoded(own["data"]))
            return own

        if not self._has_iterator:
            return Table.of(rows_of(**taken(next(start_pass())), missing=self.missing))
        prefix = self._cache_prefix() if self._stock is xgboost.ExtMemQuantileDMatrix else None
        return table_of_batches(
            lambda: map(taken, start_pass()), cache_prefix_of(self._data) or prefix, self.missing
        )

    def _current_table(self) -> Table:
        if self._table is None:
            self._table = self._table_of(self._with_facts)
        return self._table

    def _cache_prefix(self) -> str:
        """XGBoost wants another for each matrix."""
        prefix = cache_prefix_of(self._data) or str(Path(tempfile.gettempdir(), "reproboost"))
        return f"{prefix}-{uuid.uuid4().hex}"

    @unshared
    def _recoded(self, data: Any) -> xgboost.DMatrix:
        return xgboost.DMatrix(
            data, missing=self.missing, feature_types=self._categories, enable_categorical=True
        )

    def _stocks(self, kind: Any, types: Any, **options: Any) -> xgboost.DMatrix:
        def features() -> Iterator[Batch]:
            for batch in self._batches():
                yield {"data": without_mask(batch["data"]), "feature_types": types}

        options |= {"enable_categorical": True}
        if not self._has_iterator:
            matrix = kind(**next(features()), **options)
        elif kind is xgboost.QuantileDMatrix:
            matrix = kind(Replay(features), **options)
        else:
            paging = {name: getattr(self._data, name) for name in _PAGING}
            matrix = kind(Replay(features, cache_prefix=self._cache_prefix(), **paging), **options)
        if matrix.num_row() != self.num_row():
            raise ValueError(
                f"the iterator gave {self.num_row()} rows when the matrix was made, "
                f"and now gives {matrix.num_row()}"
            )
        copy_facts(self._facts, matrix)
        return matrix  # type: ignore[no-any-return]

    def _bins(self) -> xgboost.DMatrix:
        if "bins" not in self._for_stock:
            ref = (
                self._cuts_from._bins()
                if isinstance(self._cuts_from, KeptValues)
                else self._cuts_from
            )
            if ref is None:
                ref = matrix_with_exact_cuts(
                    self._current_table(),
                    lambda: self._table_of(functools.partial(self._with_facts, weighted=False)),
                    256 if self.max_bin is None else self.max_bin,
                    self._options["nthread"],
                )
            types = self.feature_types if self._categories is None else self._categories
            self._for_stock["bins"] = self._stocks(self._stock, types, ref=ref, **self._options)
        return self._for_stock["bins"]

    def get_categories(self, export_to_arrow: bool = False) -> Any:
        if self._categories is None:
            return values_of(self).get_categories(export_to_arrow)
        return self._recoded(next(self._batches())["data"]).get_categories(export_to_arrow)


_PAGING = ("on_host", "min_cache_page_bytes")


def _signed_like(stock: type) -> Any:
    """An ``__init__`` with the signature of XGBoost's, whichever version that is."""
    signature = inspect.signature(stock.__init__)  # type: ignore[misc]

    def __init__(self: KeptValues, **keywords: Any) -> None:  # noqa: N807
        bound = signature.bind(self, **keywords)
        bound.apply_defaults()
        self._keep(stock, {name: own for name, own in bound.arguments.items() if name != "self"})

    __init__.__signature__ = signature  # type: ignore[attr-defined]
    return require_keyword_args(False)(__init__)


class QuantileDMatrix(KeptValues, xgboost.QuantileDMatrix):
    """``xgboost.QuantileDMatrix``, which keeps a copy of the values, or the iterator.

    ``reproboost.train`` and predictions read those. ``xgboost.train`` gets bins on exact cuts,
    which no order of rows moves; with ``ref``, on that matrix's.
    """

    __init__ = _signed_like(xgboost.QuantileDMatrix)


class ExtMemQuantileDMatrix(KeptValues, xgboost.ExtMemQuantileDMatrix):
    """As ``QuantileDMatrix``, from an iterator, with the table on disk."""

    __init__ = _signed_like(xgboost.ExtMemQuantileDMatrix)


def table_in(matrix: KeptValues) -> Table:
    refuse_what_is_lacking(matrix._facts)
    return matrix._current_table()


def values_of(matrix: xgboost.DMatrix) -> xgboost.DMatrix:
    """A plain DMatrix on which predictions are those of the rows themselves."""
    if not isinstance(matrix, KeptValues):
        refuse_bins(matrix)
        return matrix
    if "values" not in matrix._for_stock:
        options = {name: matrix._options[name] for name in ("missing", "nthread")}
        # Without another matrix's categories, which XGBoost would take to be the model's.
        matrix._for_stock["values"] = matrix._stocks(
            xgboost.DMatrix, matrix.feature_types, **options
        )
    return matrix._for_stock["values"]


def refuse_bins(matrix: xgboost.DMatrix) -> None:
    for kind in (xgboost.QuantileDMatrix, xgboost.ExtMemQuantileDMatrix):
        if isinstance(matrix, kind):
            raise ValueError(
                f"XGBoost's {kind.__name__} keeps only its own approximate bins, not the values; "
                f"make it with reproboost.{kind.__name__} instead"
            )


def _private_copy(data: Any) -> Any:
    """XGBoost's matrices do not follow later changes to their data, and programs rely on that."""
    if isinstance(data, list | tuple):
        return copy.deepcopy(data)
    if isinstance(data, np.memmap) and data.mode == "r":
        return data
    # What has none of these cannot change, as an Arrow table cannot, or is only a view.
    for method in ("collect", "copy", "clone"):
        if inspect.isroutine(getattr(type(data), method, None)):
            return getattr(data, method)()
    return data
