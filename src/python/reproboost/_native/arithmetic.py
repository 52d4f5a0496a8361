import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproboost._native.hooks import Caller
from reproboost._native.library import c_text, library
from reproboost._native.rows import Numbers
from reproboost._native.table import view_of


def sum_of(numbers: Numbers, device: str) -> float:
    total = ctypes.c_double()
    with Caller() as polled:
        library.RbExactSum(view_of(numbers), c_text(device), polled, total)
    return total.value


def logs_of(values: NDArray[Any]) -> NDArray[np.float32]:
    """NumPy's differ in the last bit from one machine to another."""
    logs = np.empty(values.size, np.float32)
    library.RbLog(view_of(Numbers(values)), logs.ctypes.data)
    return logs
