import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproboost._native.hooks import Caller
from reproboost._native.library import library
from reproboost._native.params import Params, encode_params
from reproboost._native.structs import FoldRule
from reproboost._native.table import Table


def make_folds(
    table: Table, settings: Params, count: int, *, stratified: bool, shuffle: bool, seed: int
) -> list[NDArray[Any]]:
    """Each fold's rows."""
    if not 2 <= operator.index(count) <= table.row_count:  # Before it sizes an array.
        raise ValueError(
            f"nfold is {count}, but must be from 2 to the number of rows, {table.row_count}"
        )
    params = encode_params(settings)
    rule = FoldRule(count, bool(stratified), bool(shuffle), operator.index(seed) % 2**64)
    rows, starts = np.empty(table.row_count, np.uint32), np.empty(count + 1, np.uintp)
    with Caller() as hooks:
        library.RbDatasetMakeFolds(
            table.handle, params, len(params), rule, hooks, rows.ctypes.data, starts.ctypes.data
        )
    return np.split(rows[: starts[-1]].astype(np.intp), starts[1:-1].astype(np.intp))
