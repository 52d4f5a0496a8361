import ctypes
import math
import numbers
import weakref
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
import xgboost
from numpy.typing import NDArray

from reproboost._arrays import one_per_row
from reproboost._features import features_of
from reproboost._hooks import hooks
from reproboost._library import Array, DatasetInfo, c_text, library


class Dataset:
    """Rows to train on, checked once.

    The features are borrowed, not copied: leave them unchanged while the dataset is in use.

    Args:
        data: A NumPy array, a pandas DataFrame or a SciPy sparse matrix. Values become float32.
        label: One value per row.
        weight: One value per row, zero or more. Rows of weight zero count as absent.
        missing: A value that is missing, as are NaN and absent sparse entries.
        feature_names: By default a frame's column names.
        feature_types: As in XGBoost; by default from a frame's column types.
    """

    def __init__(
        self,
        data: Any,
        label: Any = None,
        *,
        weight: Any = None,
        missing: float | None = None,
        feature_names: Sequence[str] | None = None,
        feature_types: Sequence[str] | None = None,
    ) -> None:
        if not isinstance(missing, numbers.Real | None):
            raise TypeError(f"missing must be a number, not {missing!r}")
        self._features = features = features_of(data)
        labels = None if label is None else one_per_row(label, "label")
        weights = None if weight is None else one_per_row(weight, "weight")
        names = _texts(features.names if feature_names is None else feature_names, "feature_names")
        types = _texts(features.types if feature_types is None else feature_types, "feature_types")
        info = DatasetInfo(
            None if labels is None else ctypes.pointer(labels.view()),
            None if weights is None else ctypes.pointer(weights.view()),
            math.nan if missing is None else missing,
            names,
            len(names),
            types,
            len(types),
        )

        self._handle = ctypes.c_void_p()
        weakref.finalize(self, library.RbDatasetFree, self._handle)
        rows, columns = features.shape
        views = (Array * len(features.arrays))(*(array.view() for array in features.arrays))
        with hooks() as callbacks:
            if features.is_csr:
                library.RbDatasetCreateCsr(*views, columns, info, callbacks, self._handle)
            else:
                library.RbDatasetCreateDense(views, columns, rows, info, callbacks, self._handle)

    def num_row(self) -> int:
        return self._features.shape[0]

    def get_label(self) -> NDArray[np.float32]:
        """A copy of the labels; empty if there are none."""
        return self._copy(library.RbDatasetCopyLabel)

    def get_weight(self) -> NDArray[np.float32]:
        """A copy of the weights; empty if there are none."""
        return self._copy(library.RbDatasetCopyWeight)

    def _copy(self, function: Any) -> NDArray[np.float32]:
        values = np.empty(self.num_row(), np.float32)
        size = ctypes.c_size_t()
        function(self._handle, values.ctypes.data, values.size, size)
        return values[: size.value]

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Dataset cannot be pickled or copied; pass its arrays instead")


def as_dataset(data: Dataset | xgboost.DMatrix) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if not isinstance(data, xgboost.DMatrix):
        raise TypeError(f"expected a reproboost.Dataset or a DMatrix, not {type(data).__name__}")
    if isinstance(data, xgboost.QuantileDMatrix | xgboost.ExtMemQuantileDMatrix):
        raise ValueError(
            "a QuantileDMatrix keeps only XGBoost's approximate bins, not the values; "
            "pass the data to reproboost.Dataset instead"
        )
    for field in ("base_margin", "feature_weights", "label_lower_bound", "label_upper_bound"):
        if data.get_float_info(field).size:
            raise ValueError(f"the DMatrix has {field}, which reproboost does not support")
    if data.get_uint_info("group_ptr").size:
        raise ValueError("the DMatrix has query groups, which reproboost does not support")
    label, weight = data.get_label(), data.get_weight()
    return Dataset(
        data.get_data(),
        label if label.size else None,
        weight=weight if weight.size else None,
        feature_names=data.feature_names,
        feature_types=data.feature_types,
    )


def _texts(texts: Sequence[str] | None, what: str) -> "ctypes.Array[ctypes.c_char_p]":
    items = [] if texts is None else list(texts)
    if isinstance(texts, str | set | frozenset) or not all(isinstance(item, str) for item in items):
        raise TypeError(f"{what} must be a list of strings, one per column")
    return (ctypes.c_char_p * len(items))(*map(c_text, items))
