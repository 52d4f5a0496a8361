"""The containers that features may come in."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse

from reproboost._arrays import Numbers, is_pandas, numbers_of


@dataclass(frozen=True)
class Features:
    shape: tuple[int, int]
    # Each column, or else CSR's offsets, indices and values.
    arrays: list[Numbers]
    is_csr: bool = False
    names: list[str] | None = None
    types: list[str] | None = None


def features_of(data: Any) -> Features:
    if scipy.sparse.issparse(data):
        return _from_sparse(data)
    if is_pandas(data, "DataFrame"):
        return _from_frame(data)
    if is_pandas(data, "Series"):
        return _from_frame(data.to_frame())
    if isinstance(data, np.ndarray | list | tuple):
        matrix = numbers_of(data, "data")
        return Features(_shape_of(matrix.values), matrix.columns())
    raise TypeError(
        f"data is a {type(data).__module__}.{type(data).__qualname__}, which is not supported; "
        "pass a NumPy array, a pandas DataFrame or a SciPy sparse matrix"
    )


def _shape_of(matrix: Any) -> tuple[int, int]:
    if matrix.ndim != 2:
        raise ValueError(
            f"data must have rows and columns, but has the shape {matrix.shape}; "
            "for one column, use reshape(-1, 1)"
        )
    return matrix.shape[0], matrix.shape[1]


def _from_sparse(matrix: Any) -> Features:
    shape = _shape_of(matrix)
    csr = matrix.tocsr()
    if matrix.format == "coo" and csr.nnz != matrix.nnz:
        # Converting has added them up, in an order that depends on how they were listed.
        raise ValueError("data has two entries for one cell; merge them with sum_duplicates()")
    arrays = [numbers_of(array, "data") for array in (csr.indptr, csr.indices, csr.data)]
    return Features(shape, arrays, is_csr=True)


def _from_frame(frame: Any) -> Features:
    # The names and types that XGBoost gives, so that it accepts the same frame to predict on.
    names = [
        " ".join(map(str, name)) if frame.columns.nlevels > 1 else str(name)
        for name in frame.columns
    ]
    columns = [
        numbers_of(column, f"column {name!r}")
        for name, (_, column) in zip(names, frame.items(), strict=True)
    ]
    types = [{"b": "i", "f": "float"}.get(dtype.kind, "int") for dtype in frame.dtypes]
    return Features(_shape_of(frame), columns, names=names, types=types)
