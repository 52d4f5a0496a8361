"""XGBoost's quantile matrices, as subclasses that keep the values and not just bins of them."""

import functools
import inspect
import sys
import weakref
from typing import Any

import scipy.sparse
import xgboost
from xgboost.core import require_keyword_args

from reproboost._data.containers import missing_value
from reproboost._data.kept_rows import KeptRows
from reproboost._data.row_facts import FACTS
from reproboost._native.rows import Extras
from reproboost._native.table import Table
from reproboost._native.workers import reporting_failure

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
_USERS_OF_GROUPS = ("Booster.update", "Booster.eval_set")


def _getter(name: str) -> Any:
    @functools.wraps(getattr(xgboost.DMatrix, name))
    def get(self: "KeptValues", *arguments: Any, **keywords: Any) -> Any:
        return getattr(self._kept_rows.facts, name)(*arguments, **keywords)

    return get


def _setter(method: Any) -> Any:
    @functools.wraps(method)
    def put(self: "KeptValues", *arguments: Any, **keywords: Any) -> None:
        for matrix in (self._kept_rows.facts, *self._kept_rows.for_stock.values()):
            method(matrix, *arguments, **keywords)
        self._kept_rows.note_new_facts()

    return put


def _attribute(name: str) -> Any:
    put = _setter(getattr(xgboost.DMatrix, name).fset)
    return property(lambda self: getattr(self._kept_rows.facts, name), put)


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
    def _keep_rows(self, stock: type, given: dict[str, Any]) -> None:
        data, self._kept_ref = given.pop("data"), given.pop("ref")
        facts = {name: own for name in FACTS if (own := given.pop(name, None)) is not None}
        self._kept_rows = KeptRows(stock, data, facts, given)
        self.max_bin, self.missing = given["max_bin"], missing_value(given["missing"])
        self.nthread = -1 if given["nthread"] is None else given["nthread"]
        if self._kept_ref is not None:
            self.ref: Any = weakref.ref(self._kept_ref)

    @property
    def handle(self) -> Any:  # type: ignore[override]
        user = sys._getframe(1).f_code.co_qualname
        if user.startswith(_USERS_OF_GROUPS):
            require_groups_for_stock(self)
        wants_bins = user.startswith(_USERS_OF_BINS)
        return (self._kept_rows.bins(self._kept_ref) if wants_bins else values_of(self)).handle

    def get_categories(self, export_to_arrow: bool = False) -> Any:
        return next(self._kept_rows.each_in_memory()).get_categories(export_to_arrow)

    def get_data(self) -> Any:
        return scipy.sparse.vstack([own.get_data() for own in self._kept_rows.each_in_memory()])

    def __del__(self) -> None:
        """The handles belong to XGBoost's matrices."""

    def __reduce__(self) -> Any:
        raise ValueError(f"a {type(self).__name__} cannot be pickled or copied; pass its arrays")


def _signed_like(stock: type) -> Any:
    """An ``__init__`` with the signature of XGBoost's, whichever version that is."""
    signature = inspect.signature(stock.__init__)  # type: ignore[misc]

    def __init__(self: KeptValues, **keywords: Any) -> None:  # noqa: N807
        bound = signature.bind(self, **keywords)
        bound.apply_defaults()
        self._keep_rows(
            stock, {name: own for name, own in bound.arguments.items() if name != "self"}
        )

    __init__.__signature__ = signature  # type: ignore[attr-defined]
    return require_keyword_args(False)(__init__)


class QuantileDMatrix(KeptValues, xgboost.QuantileDMatrix):
    """``xgboost.QuantileDMatrix``, which keeps a copy of the values.

    ``reproboost.train`` and predictions read those. ``xgboost.train`` gets bins on exact cuts,
    which no order of rows moves; with ``ref``, on that matrix's.
    """

    __init__ = _signed_like(xgboost.QuantileDMatrix)


class ExtMemQuantileDMatrix(KeptValues, xgboost.ExtMemQuantileDMatrix):
    """As ``QuantileDMatrix``, from an iterator, with the table on disk."""

    __init__ = _signed_like(xgboost.ExtMemQuantileDMatrix)


def table_in(matrix: KeptValues) -> Table:
    return matrix._kept_rows.table().extended(extras_kept_in(matrix))


def extras_kept_in(matrix: KeptValues) -> Extras:
    return matrix._kept_rows.extras()


def require_groups_for_stock(matrix: xgboost.DMatrix) -> None:
    """Without them it would take all rows for one query."""
    if (
        isinstance(matrix, KeptValues)
        and "qid" in extras_kept_in(matrix)
        and not matrix.get_group().size
    ):
        raise ValueError(
            "qid must be sorted in non-decreasing order for XGBoost's own training and metrics; "
            "reproboost.train takes any order"
        )


def is_batched(matrix: xgboost.DMatrix) -> bool:
    return isinstance(matrix, KeptValues) and matrix._kept_rows.is_batched


def values_of(matrix: xgboost.DMatrix) -> xgboost.DMatrix:
    """A plain DMatrix on which predictions are those of the rows themselves."""
    if isinstance(matrix, KeptValues):
        return matrix._kept_rows.values()
    refuse_bins(matrix)
    return matrix


def refuse_bins(matrix: xgboost.DMatrix) -> None:
    for kind in (xgboost.QuantileDMatrix, xgboost.ExtMemQuantileDMatrix):
        if isinstance(matrix, kind):
            raise ValueError(
                f"XGBoost's {kind.__name__} keeps only its own approximate bins, not the values; "
                f"make it with reproboost.{kind.__name__} instead"
            )
