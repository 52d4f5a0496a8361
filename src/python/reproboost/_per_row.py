"""Labels, weights, margins and gradients."""

from typing import Any

import numpy as np

from reproboost._arrays import Numbers, is_from, numbers_of
from reproboost._frames import columns_of


def per_row_columns(values: Any, what: str, flattened_rows: int = 0) -> list[Numbers]:
    """The columns of a frame or a matrix, or the one column.

    With ``flattened_rows``, a longer vector may hold that many rows, one after another.
    """
    if (columns := columns_of(values, what)) is not None:
        for column in columns:
            if column.categories is not None:
                raise ValueError(f"{what} {column.name!r} is categorical; encode it as numbers")
        return [column.numbers for column in columns]
    if is_from("pandas", values, "Series") and values.dtype.name in ("category", "object"):
        values = np.asarray(values)  # The values, not their codes.
    numbers = numbers_of(values, what)
    shape = numbers.values.shape
    if len(shape) not in (1, 2):
        raise ValueError(f"{what} must have one value per row, but has the shape {shape}")
    if len(shape) == 2:
        return numbers.columns()
    if flattened_rows and shape[0] > flattened_rows and shape[0] % flattened_rows == 0:
        mask = None if numbers.mask is None else numbers.mask.reshape(flattened_rows, -1)
        return Numbers(numbers.values.reshape(flattened_rows, -1), mask).columns()
    return [numbers]


def one_per_row(values: Any, what: str) -> Numbers:
    columns = per_row_columns(values, what)
    if len(columns) != 1:
        raise ValueError(f"{what} must have one value per row, but has {len(columns)} columns")
    return columns[0]
