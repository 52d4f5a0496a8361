from numpy.typing import ArrayLike

from reproboost._data.columns import numbers_of
from reproboost._native.arithmetic import sum_of
from reproboost._native.rows import Numbers


def exact_sum(array: ArrayLike, *, device: str = "cpu") -> float:
    """The correctly rounded sum of all elements, in any order. Equals ``math.fsum``."""
    return sum_of(_flattened(numbers_of(array, "array")), str(device))


def _flattened(numbers: Numbers) -> Numbers:
    """In any order."""
    if numbers.mask is not None:
        return Numbers(numbers.values.ravel(), numbers.mask.ravel())
    return numbers if numbers.values.ndim == 1 else Numbers(numbers.values.ravel(order="K"))
