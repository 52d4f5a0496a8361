"""An ``xgboost.DMatrix``, as a copy of its rows."""

import dataclasses

import numpy as np
import xgboost

from reproboost._data.categories import category_list
from reproboost._data.containers import features_of, rows_of
from reproboost._extras import require_extra
from reproboost._native.rows import CategoryList, Rows
from reproboost._native.table import Table


def rows_of_dmatrix(data: xgboost.DMatrix, fewest_columns: int) -> Rows:
    """One without names is widened to ``fewest_columns``: a libsvm file may end early."""
    _refuse_what_is_lacking(data)
    rows, entries = data.num_row(), data.get_data()
    if data.feature_names is None and data.feature_types is None:
        entries.resize(rows, max(data.num_col(), fewest_columns))
    label, weight, margin = data.get_label(), data.get_weight(), data.get_base_margin()
    return rows_of(
        dataclasses.replace(features_of(entries), categories=_categories_of(data)),
        label.reshape(rows, -1) if label.size else None,
        weight=weight if weight.size else None,
        base_margin=margin if margin.size else None,
        missing=getattr(data, "missing", None),
        feature_names=data.feature_names,
        feature_types=data.feature_types,
    )


def require_unchanged(data: xgboost.DMatrix, table: Table) -> None:
    """XGBoost would follow a change to a DMatrix, of which we hold a copy."""
    for now, before in ((data.get_label(), table.label()), (data.get_weight(), table.weight())):
        if not np.array_equal(now.ravel(), before.ravel()):
            raise ValueError("the labels or weights of dtrain cannot change during a training")


def _refuse_what_is_lacking(matrix: xgboost.DMatrix) -> None:
    if isinstance(matrix, xgboost.QuantileDMatrix | xgboost.ExtMemQuantileDMatrix):
        raise ValueError(
            "a QuantileDMatrix keeps only XGBoost's approximate bins, not the values; "
            "pass the data to reproboost.Dataset instead"
        )
    for field in ("feature_weights", "label_lower_bound", "label_upper_bound"):
        if matrix.get_float_info(field).size:
            raise ValueError(f"the DMatrix has {field}, which reproboost does not support")
    if matrix.get_uint_info("group_ptr").size:
        raise ValueError("the DMatrix has query groups, which reproboost does not support")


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
