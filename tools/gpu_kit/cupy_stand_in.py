"""Goes into the kit as cupy: XGBoost imports that to look at the type of any array on a GPU."""

from card import DeviceArray as ndarray  # noqa: N813
from numpy import bool_, float32

__all__ = ["bool_", "float32", "ndarray"]
