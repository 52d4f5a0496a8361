import ctypes
import math
import numbers
import weakref
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from reproboost._arrays import views_of
from reproboost._features import features_of
from reproboost._hooks import Caller
from reproboost._library import LABEL, WEIGHT, Categories, DatasetInfo, Floats, c_text, library
from reproboost._per_row import one_per_row, per_row_columns


class Dataset:
    """Rows to train on, checked once.

    The features are borrowed, not copied: leave them unchanged while the dataset is in use.

    Args:
        data: A NumPy or CuPy array, a pandas, pyarrow or Polars table, or a SciPy sparse matrix.
            Numbers become float32.
        label: One value per row, or a column for each target.
        weight: One value per row, zero or more. Rows of weight zero count as absent.
        base_margin: Where each row's margins start, in place of the intercept.
        row_id: Unique integers that decide which rows ``subsample`` draws. By default a row's
            content decides.
        missing: A value that is missing, as are NaN and absent sparse entries.
        feature_names: By default a frame's column names.
        feature_types: As in XGBoost, where "c" marks category codes. By default from a frame.
    """

    def __init__(
        self,
        data: Any,
        label: Any = None,
        *,
        weight: Any = None,
        base_margin: Any = None,
        row_id: Any = None,
        missing: float | None = None,
        feature_names: Sequence[str] | None = None,
        feature_types: Sequence[str] | None = None,
    ) -> None:
        if not isinstance(missing, numbers.Real | None):
            raise TypeError(f"missing must be a number, not {missing!r}")
        self._features = features = features_of(data)
        rows, columns = features.shape
        labels = [] if label is None else per_row_columns(label, "label")
        weights = [] if weight is None else [one_per_row(weight, "weight")]
        margins = [] if base_margin is None else per_row_columns(base_margin, "base_margin", rows)
        ids = [] if row_id is None else [one_per_row(row_id, "row_id")]
        names = _texts(features.names if feature_names is None else feature_names, "feature_names")
        types = _texts(features.types if feature_types is None else feature_types, "feature_types")
        self._names = [(name or b"").decode() for name in names]
        categories = [listed.view(column) for column, listed in features.categories.items()]
        info = DatasetInfo(
            *(views_of(labels), len(labels)),
            views_of(weights) if weights else None,
            *(views_of(margins), len(margins)),
            views_of(ids) if ids else None,
            math.nan if missing is None else missing,
            *(names, len(names), types, len(types)),
            *((Categories * len(categories))(*categories), len(categories)),
        )

        self._handle = ctypes.c_void_p()
        weakref.finalize(self, library.RbDatasetFree, self._handle)
        views = views_of(features.arrays)
        with Caller() as hooks:
            if features.on_device is not None:
                library.RbDatasetCreateOnDevice(features.on_device, info, hooks, self._handle)
            elif features.is_csr:
                library.RbDatasetCreateCsr(*views, columns, info, hooks, self._handle)
            else:
                library.RbDatasetCreateDense(views, columns, rows, info, hooks, self._handle)

    def num_row(self) -> int:
        return self._features.shape[0]

    def get_label(self) -> NDArray[np.float32]:
        """A copy of the labels, with a column for each target if there are several; or empty."""
        return self._copy(LABEL)

    def get_weight(self) -> NDArray[np.float32]:
        """A copy of the weights; empty if there are none."""
        return self._copy(WEIGHT)

    def _copy(self, field: int) -> NDArray[np.float32]:
        values = Floats()
        library.RbDatasetGetField(self._handle, field, values)
        return values.by_row(self.num_row())

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Dataset cannot be pickled or copied; pass its arrays instead")


def _texts(texts: Sequence[str] | None, what: str) -> "ctypes.Array[ctypes.c_char_p]":
    items = [] if texts is None else list(texts)
    if isinstance(texts, str | set | frozenset) or not all(isinstance(item, str) for item in items):
        raise TypeError(f"{what} must be a list of strings, one per column")
    return (ctypes.c_char_p * len(items))(*map(c_text, items))
