from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reproboost._native.hooks import Caller
from reproboost._native.library import library, owned_handle
from reproboost._native.params import Params, encode_params
from reproboost._native.structs import CutsView
from reproboost._native.table import Table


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


def find_cuts(table: Table, settings: Params) -> tuple[Cuts, NDArray[np.float32]]:
    """And each column's maximum."""
    params = encode_params(settings)
    with Caller() as polled, owned_handle("Cuts") as handle:
        library.RbCutsCreate(table.handle, params, len(params), polled, handle)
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
