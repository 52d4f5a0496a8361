import dataclasses

import numpy as np
import xgboost

from reproboost._categories import CategoryList, category_list
from reproboost._dataset import Dataset
from reproboost._extras import require_extra
from reproboost._features import features_of

Data = Dataset | xgboost.DMatrix


def as_dataset(data: Data, fewest_columns: int = 0) -> Dataset:
    """A DMatrix without names is widened to ``fewest_columns``: a libsvm file may end early."""
    if isinstance(data, Dataset):
        return data
    if not isinstance(data, xgboost.DMatrix):
        raise TypeError(f"expected a reproboost.Dataset or a DMatrix, not {type(data).__name__}")
    _refuse_what_is_lacking(data)
    rows, entries = data.num_row(), data.get_data()
    if data.feature_names is None and data.feature_types is None:
        entries.resize(rows, max(data.num_col(), fewest_columns))
    label, weight, margin = data.get_label(), data.get_weight(), data.get_base_margin()
    return Dataset(
        dataclasses.replace(features_of(entries), categories=_categories_of(data)),
        label.reshape(rows, -1) if label.size else None,
        weight=weight if weight.size else None,
        base_margin=margin if margin.size else None,
        missing=getattr(data, "missing", None),
        feature_names=data.feature_names,
        feature_types=data.feature_types,
    )


def require_unchanged(data: Data, dataset: Dataset) -> None:
    """XGBoost would follow a change to a DMatrix, of which we hold a copy."""
    if isinstance(data, Dataset):
        return
    for now, before in (
        (data.get_label(), dataset.get_label()),
        (data.get_weight(), dataset.get_weight()),
    ):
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
