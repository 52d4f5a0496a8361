"""An ``xgboost.DMatrix``, as a copy of its rows."""

import dataclasses
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray
from xgboost.core import XGBoostError

from reproboost._data.categories import category_list
from reproboost._data.containers import described, features_of, rows_of
from reproboost._data.queries import query_of_each_row
from reproboost._extras import require_extra
from reproboost._native.rows import CategoryList, Extras, Features, Numbers, Rows


def rows_of_dmatrix(data: xgboost.DMatrix, fewest_columns: int) -> Rows:
    """One without names is widened to ``fewest_columns``: a libsvm file may end early."""
    rows = data.num_row()
    label, weight, margin = data.get_label(), data.get_weight(), data.get_base_margin()
    extras: dict[str, Any] = dict(extras_in(data))
    return rows_of(
        features_in(data, fewest_columns),
        label.reshape(rows, -1) if label.size else None,
        weight=weight if weight.size else None,
        base_margin=margin if margin.size else None,
        missing=getattr(data, "missing", None),
        **extras,
    )


def extras_in(matrix: xgboost.DMatrix) -> Extras:
    floats = ("label_lower_bound", "label_upper_bound", "feature_weights")
    found = {"group": matrix.get_group()} | {name: matrix.get_float_info(name) for name in floats}
    return {name: Numbers(np.array(values)) for name, values in found.items() if values.size}


def slice_of(matrix: xgboost.DMatrix, extras: Extras, rows: NDArray[np.intp]) -> xgboost.DMatrix:
    """XGBoost's own slice would lose the queries."""
    if (queries := query_of_each_row(extras, matrix.num_row())) is None:
        return matrix.slice(rows)
    rows = rows[np.argsort(queries[rows], kind="stable")]
    part, weight = matrix.slice(rows, allow_groups=True), matrix.get_weight()
    kept, sizes = np.unique(queries[rows], return_counts=True)
    part.set_group(sizes)
    if weight.size:
        part.set_weight(weight[rows] if weight.size == queries.size else weight[kept])
    return part


def features_in(data: xgboost.DMatrix, fewest_columns: int = 0) -> Features:
    entries, names, types = _entries_of(data), data.feature_names, data.feature_types
    if names is None and types is None:
        entries.resize(data.num_row(), max(data.num_col(), fewest_columns))
    features = described(features_of(entries), names, types)
    return dataclasses.replace(features, categories=_categories_of(data))


class RowValues:
    """XGBoost would follow a change to those of a DMatrix, but we hold a copy."""

    def __init__(self, data: xgboost.DMatrix, name: str) -> None:
        self._data, self._name = data, name
        self._before = [np.array(values) for values in self._now()]

    def require_unchanged(self) -> None:
        now = self._now()
        if len(now) != len(self._before) or not all(map(np.array_equal, now, self._before)):
            raise ValueError(
                f"the labels, weights, base margins or groups of {self._name} "
                "cannot change during a training"
            )

    def _now(self) -> list[Any]:
        data, extras = self._data, (own.values for own in extras_in(self._data).values())
        return [data.get_label(), data.get_weight(), data.get_base_margin(), *extras]


def _entries_of(matrix: xgboost.DMatrix) -> Any:
    try:
        return matrix.get_data()
    except XGBoostError as error:
        if "single CSR page" not in str(error):
            raise
        raise ValueError(
            "XGBoost does not give back the rows of a DMatrix that was made from an iterator; "
            "pass the iterator to reproboost.ExtMemQuantileDMatrix instead"
        ) from None


def _categories_of(matrix: xgboost.DMatrix) -> dict[int, CategoryList]:
    if matrix.get_categories().empty():
        return {}
    require_extra("arrow", "a DMatrix with categories", "pyarrow")
    listed = matrix.get_categories(export_to_arrow=True).to_arrow()
    return {
        column: category_list(values, f"column {name!r}")
        for column, (name, values) in enumerate(listed)
        if values is not None
    }
