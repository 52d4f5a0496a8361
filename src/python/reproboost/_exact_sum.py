import ctypes

from numpy.typing import ArrayLike

from reproboost._arrays import numbers_of
from reproboost._hooks import Caller
from reproboost._library import c_text, library


def exact_sum(array: ArrayLike, *, device: str = "cpu") -> float:
    """The correctly rounded sum of all elements, in any order. Equals ``math.fsum``."""
    values = numbers_of(array, "array").flattened()
    total = ctypes.c_double()
    with Caller() as polled:
        library.RbExactSum(values.view(), c_text(str(device)), polled, total)
    return total.value
