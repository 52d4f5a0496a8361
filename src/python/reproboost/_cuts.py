from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from reproboost._dataset import Dataset
from reproboost._dmatrix import as_dataset
from reproboost._hooks import Caller
from reproboost._library import library, owned_handle
from reproboost._params import Params, encode_params
from reproboost._structs import CutsView
from reproboost._workers import together


@dataclass(frozen=True, eq=False)
class Cuts:
    """Column ``j`` has the cuts ``values[ptrs[j]:ptrs[j + 1]]``; the last is above its maximum.

    A categorical column has instead the codes that occur, counted in its sorted categories.
    """

    ptrs: NDArray[np.int64]
    values: NDArray[np.float32]
    min_values: NDArray[np.float32]
    """Each column's true minimum, or 0 if it has no values."""
    row_stride: int
    """The most values that any row has."""


def cuts(data: Any, max_bin: int = 256, *, weight: Any = None, device: str = "cpu") -> Cuts:
    """The exact quantile cuts that training uses.

    ``data`` is a Dataset, a DMatrix, or anything that Dataset takes.
    """
    with together() as workers:
        if not isinstance(data, Dataset | xgboost.DMatrix):
            dataset = Dataset(data, weight=weight)
        elif weight is None:
            dataset = as_dataset(data)
        else:
            raise ValueError(f"pass weight to the {type(data).__name__}, not to cuts")
        workers.require_same({"max_bin": max_bin})
        return find_cuts(dataset._joined(workers), {"max_bin": max_bin, "device": device})[0]


def find_cuts(dataset: Dataset, settings: Params) -> tuple[Cuts, NDArray[np.float32]]:
    """And each column's maximum."""
    params = encode_params(settings)
    with Caller() as polled, owned_handle("Cuts") as handle:
        library.RbCutsCreate(dataset._handle, params, len(params), polled, handle)
        view = CutsView()
        library.RbCutsGet(handle, view)
        ptrs = np.ctypeslib.as_array(view.ptrs, (view.column_count + 1,)).astype(np.int64)
        found = Cuts(
            ptrs,
            np.ctypeslib.as_array(view.values, (ptrs[-1],)).copy(),
            np.ctypeslib.as_array(view.min_values, (view.column_count,)).copy(),
            view.row_stride,
        )
        return found, np.ctypeslib.as_array(view.max_values, (view.column_count,)).copy()
