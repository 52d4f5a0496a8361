import ctypes

from numpy.typing import ArrayLike

from reproboost._arrays import numeric_array, view_of
from reproboost._hooks import hooks
from reproboost._library import c_text, library


def exact_sum(array: ArrayLike, *, device: str = "cpu") -> float:
    """The correctly rounded sum of all elements, in any order. Equals ``math.fsum``."""
    values = numeric_array(array, "array")
    if values.ndim != 1:
        values = values.ravel(order="K")
    total = ctypes.c_double()
    with hooks() as polled:
        library.RbExactSum(view_of(values), c_text(device), polled, total)
    return total.value
