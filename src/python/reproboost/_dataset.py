import ctypes
import weakref
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np
import xgboost
from numpy.typing import NDArray

from reproboost._arrays import views_of
from reproboost._batches import Batches
from reproboost._features import features_of
from reproboost._hooks import Caller
from reproboost._library import library
from reproboost._row_info import RowInfo, dataset_info, missing_value
from reproboost._structs import LABEL, WEIGHT, DatasetView, Floats
from reproboost._workers import Workers, reporting_failure


class Dataset:
    """Rows to train on, checked once.

    The features are borrowed, not copied: leave them unchanged while the dataset is in use.

    Args:
        data: A NumPy or CuPy array, a pandas, pyarrow or Polars table, a SciPy sparse matrix, or
            an ``xgboost.DataIter`` of those, whose ``cache_prefix`` puts the table on disk.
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
        with reporting_failure():
            self._own_handle()
            if isinstance(data, xgboost.DataIter | Batches):
                if any(given is not None for given in (label, weight, base_margin, row_id)):
                    raise ValueError(
                        "with an iterator, pass labels and other per-row values in its batches"
                    )
                batches = data if isinstance(data, Batches) else Batches(data)
                self._read_batches(batches, missing, feature_names, feature_types)
            else:
                self._features = features_of(data).described(feature_names, feature_types)
                rows = self._features.shape[0]
                self._read_table(RowInfo.of(rows, label, weight, base_margin, row_id), missing)
            self._describe()
        self._given: dict[str, Any] = {"data": data, "base_margin": base_margin, "missing": missing}
        if self._features.former_names:
            self._given |= {"label": label, "weight": weight, "row_id": row_id}
            self._given["feature_types"] = feature_types

    def _named_as_in(self, model_names: Callable[[], Sequence[str] | None]) -> "Dataset":
        """Under the names that release 0.1.0 gave its columns, if the model has those."""
        former = self._features.former_names
        if former and set(former) == set(model_names() or ()):
            return Dataset(**self._given, feature_names=former)
        return self

    def _own_handle(self) -> None:
        self._handle = ctypes.c_void_p()
        weakref.finalize(self, library.RbDatasetFree, self._handle)

    def _read_table(self, per_row: RowInfo, missing: float | None) -> None:
        features = self._features
        (rows, columns), views = features.shape, views_of(features.arrays)
        with Caller() as hooks:
            rest = (dataset_info(features, per_row, missing), hooks, self._handle)
            if features.on_device is not None:
                library.RbDatasetCreateOnDevice(features.on_device, *rest)
            elif features.is_csr:
                library.RbDatasetCreateCsr(*views, columns, *rest)
            else:
                library.RbDatasetCreateDense(views, columns, rows, *rest)

    def _read_batches(
        self,
        batches: Batches,
        missing: float | None,
        names: Sequence[str] | None,
        types: Sequence[str] | None,
    ) -> None:
        self._next_batch = batches.callback(names, types)
        with Caller() as hooks:
            library.RbDatasetCreateFromBatches(
                self._next_batch,
                None,
                missing_value(missing),
                batches.cache_prefix,
                hooks,
                self._handle,
            )
        self._features = batches.description

    def _describe(self) -> None:
        view = DatasetView()
        library.RbDatasetGet(self._handle, view)
        self._shape: tuple[int, int] = view.row_count, view.column_count
        self._names = [name.decode() for name in view.feature_names[: view.feature_name_count]]

    def _joined(self, workers: Workers) -> "Dataset":
        """As this worker's share of the table."""
        if workers.handle is None:
            return self
        joined = object.__new__(Dataset)
        vars(joined).update(vars(self))  # Keeps alive what the library has borrowed.
        joined._own_handle()
        library.RbWorkersJoin(workers.handle, self._handle, joined._handle)
        joined._describe()
        return joined

    def num_row(self) -> int:
        return self._shape[0]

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
