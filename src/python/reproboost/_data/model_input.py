"""A table as a model reads it: converted as for training, with the model's own category codes.

XGBoost's own conversion takes fewer containers, and misreads some of those that it takes.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse
import xgboost
from numpy.typing import NDArray

from reproboost._data.containers import csr_of, features_of, on_host, per_row_columns
from reproboost._data.device_arrays import is_on_device
from reproboost._extras import is_from
from reproboost._native.hooks import warn
from reproboost._native.libxgboost import categories_in
from reproboost._native.rows import CategoryList, Features, Numbers


def plain_input(booster: xgboost.Booster, data: Any, *, checks_names: bool = True) -> Any:
    """An array or a CSR matrix, unless it is CuPy's or of a kind that only XGBoost takes."""
    if scipy.sparse.issparse(data):
        return data.tocsr()
    if not is_table(data):
        return data
    features = on_host(features_of(data))
    if features.is_csr:
        return csr_of(features)

    _require_columns(booster, features, checks_names=checks_names)
    lists = categories_in(booster) if features.names is not None else {}
    matrix = _as_floats(features.arrays, features.shape[0])
    types = booster.feature_types
    unseen = []
    for column in sorted(lists.keys() | features.categories.keys()):
        what = f"column {(features.names or range(column + 1))[column]!r}"
        if types and types[column] != "c" and len(features.categories[column]) > 0:
            raise ValueError(f"{what} holds categories in the data, but numbers in the model")
        if column in lists:
            unseen += _recode(
                matrix[:, column], features.categories.get(column), lists[column], what
            )
    if unseen:
        lead = "categories that the model does not list are treated as unseen in training"
        more = [f"and {len(unseen) - 5} more column(s)"] * (len(unseen) > 5)
        warn(f"{lead}: {'; '.join(unseen[:5] + more)}")
    return matrix


def plain_margins(margins: Any, rows: int) -> Any:
    return (
        None if margins is None else _as_matrix(per_row_columns(margins, "base_margin", rows), rows)
    )


def plain_numbers(values: Any, what: str, flattened_rows: int = 0) -> NDArray[np.float32]:
    """As ``per_row_columns`` reads them, in a new matrix."""
    columns = per_row_columns(values, what, flattened_rows)
    return _as_matrix(columns, columns[0].values.size)


def without_mask(data: Any) -> Any:
    """A masked or big-endian array as a plain one, which XGBoost reads rightly. Else as it is."""
    if isinstance(data, np.ndarray) and (np.ma.isMaskedArray(data) or not data.dtype.isnative):
        features = features_of(data)
        return _as_floats(features.arrays, features.shape[0])
    return data


def is_table(data: Any) -> bool:
    """Whether it needs converting. XGBoost predicts from a CuPy array where it is."""
    if type(data) is np.ndarray:
        return not data.dtype.isnative
    return (
        isinstance(data, Features | np.ndarray | list | tuple)
        or is_from("pandas", data, "DataFrame", "Series")
        or is_from("polars", data, "DataFrame", "LazyFrame", "Series")
        or is_from("pyarrow", data, "Table", "RecordBatch")
        or is_from("cudf", data, "DataFrame")
        or (is_on_device(data) and not is_from("cupy", data, "ndarray"))
    )


def _require_columns(booster: xgboost.Booster, features: Features, *, checks_names: bool) -> None:
    own, names = booster.feature_names, features.names
    if checks_names and own and names and list(own) not in (names, features.former_names):
        lacking = [f"; the data lacks {name!r}" for name in own if name not in names]
        extra = [f"; the model lacks {name!r}" for name in names if name not in own]
        reason = "".join([*lacking[:5], *extra[:5]]) or "; they are in another order"
        raise ValueError(f"feature_names mismatch{reason}")
    if features.shape[1] != (columns := booster.num_features()):
        raise ValueError(f"the data has {features.shape[1]} columns, but the model has {columns}")


def _as_floats(columns: Sequence[Numbers], rows: int) -> NDArray[np.float32]:
    matrix = np.empty((rows, len(columns)), np.float32, order="F")
    for out, column in zip(matrix.T, columns, strict=True):
        if column.values.size != rows:
            raise ValueError(f"there are {column.values.size} values for {rows} rows")
        with np.errstate(over="ignore"):
            out[:] = column.values
        if column.mask is not None:
            out[column.mask] = np.nan
    return matrix


def _as_matrix(columns: list[Numbers], rows: int) -> NDArray[np.float32]:
    return np.ascontiguousarray(_as_floats(columns, rows))


def _recode(
    codes: NDArray[np.float32], given: CategoryList | None, known: CategoryList, what: str
) -> list[str]:
    """In place. An unknown category gets a code that no split lists, and is reported."""
    is_present = ~np.isnan(codes)
    if given is None:
        if is_present.any():
            raise ValueError(
                f"{what} holds numbers in the data, but categories in the model; "
                "make it categorical"
            )
        return []
    items, places = given.items(), {item: code for code, item in enumerate(known.items())}
    if (given.offsets is None) != (known.offsets is None):
        items = [_as_whole_number(item) for item in items]
        places = {_as_whole_number(item): code for item, code in places.items()}
    own = codes[is_present].astype(np.intp)
    recoded = np.array([places.get(item, len(known)) for item in items], np.float32)[own]
    codes[is_present] = recoded
    if not (unknown := own[recoded == len(known)]).size:
        return []
    item = items[unknown.min()]
    shown = item.decode(errors="replace") if isinstance(item, bytes) else item
    return [f"{unknown.size} cell(s) of {what}, such as {shown!r}"]


def _as_whole_number(item: int | bytes) -> int | bytes:
    """One gap makes pandas turn a column's integers into floats, which are stored as texts."""
    found = isinstance(item, bytes) and re.fullmatch(rb"(0|-?[1-9]\d*)(\.0)?", item)
    return int(found[1]) if found else item
