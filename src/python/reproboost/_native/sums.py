import ctypes

from reproboost._native.hooks import Caller
from reproboost._native.library import c_text, library
from reproboost._native.rows import Numbers
from reproboost._native.table import view_of


def sum_of(numbers: Numbers, device: str) -> float:
    total = ctypes.c_double()
    with Caller() as polled:
        library.RbExactSum(view_of(numbers), c_text(device), polled, total)
    return total.value
