import ctypes
import weakref
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
import xgboost
from numpy.typing import NDArray

from reproboost._arrays import views_of
from reproboost._batches import Batches
from reproboost._features import features_of
from reproboost._hooks import Caller
from reproboost._library import LABEL, WEIGHT, Floats, library
from reproboost._row_info import RowInfo, dataset_info


class Dataset:
    """Rows to train on, checked once.

    The features are borrowed, not copied: leave them unchanged while the dataset is in use.

    Args:
        data: A NumPy or CuPy array, a pandas, pyarrow or Polars table, a SciPy sparse matrix, or
            an ``xgboost.DataIter`` of those. Numbers become float32.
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
        batches = Batches(data) if isinstance(data, xgboost.DataIter) else data
        if isinstance(batches, Batches):
            if any(given is not None for given in (label, weight, base_margin, row_id)):
                raise ValueError(
                    "with an iterator, pass labels and other per-row values in its batches"
                )
            features, per_row = batches.features, batches.rows
        else:
            features = features_of(data)
            per_row = RowInfo.of(features.shape[0], label, weight, base_margin, row_id)
        self._features = features = features.described(feature_names, feature_types)
        self._names = features.names or []
        self._next_batch = batches.callback() if isinstance(batches, Batches) else None

        self._handle = ctypes.c_void_p()
        weakref.finalize(self, library.RbDatasetFree, self._handle)
        (rows, columns), views = features.shape, views_of(features.arrays)
        with Caller() as hooks:
            rest = (dataset_info(features, per_row, missing), hooks, self._handle)
            if self._next_batch is not None:
                library.RbDatasetCreateFromBatches(self._next_batch, None, columns, *rest)
            elif features.on_device is not None:
                library.RbDatasetCreateOnDevice(features.on_device, *rest)
            elif features.is_csr:
                library.RbDatasetCreateCsr(*views, columns, *rest)
            else:
                library.RbDatasetCreateDense(views, columns, rows, *rest)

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
