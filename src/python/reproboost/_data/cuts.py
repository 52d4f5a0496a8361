from typing import Any

from reproboost._data.dataset import Data, Dataset, share_of
from reproboost._native.cuts import Cuts, find_cuts
from reproboost._native.workers import together


def cuts(data: Any, max_bin: int = 256, *, weight: Any = None, device: str = "cpu") -> Cuts:
    """The exact quantile cuts that training uses.

    ``data`` is a Dataset, a DMatrix, or anything that Dataset takes.
    """
    with together() as workers:
        if not isinstance(data, Data):
            data = Dataset(data, weight=weight)
        elif weight is not None:
            raise ValueError(f"pass weight to the {type(data).__name__}, not to cuts")
        workers.require_same({"max_bin": max_bin})
        return find_cuts(share_of(data, workers), {"max_bin": max_bin, "device": device})[0]
