"""What a dataset knows besides its features, on its way to the library."""

import ctypes
import math
import numbers
from dataclasses import dataclass
from typing import Any

from reproboost._arrays import Numbers, views_of
from reproboost._categories import warn_of_old_xgboost
from reproboost._features import Features
from reproboost._library import c_text
from reproboost._per_row import one_per_row, per_row_columns
from reproboost._structs import Categories, DatasetInfo


@dataclass(frozen=True)
class RowInfo:
    """Each is a list of columns, which is empty if it was not given."""

    label: list[Numbers]
    weight: list[Numbers]
    base_margin: list[Numbers]
    row_id: list[Numbers]

    @staticmethod
    def of(
        rows: int,
        label: Any = None,
        weight: Any = None,
        base_margin: Any = None,
        row_id: Any = None,
    ) -> "RowInfo":
        return RowInfo(
            [] if label is None else per_row_columns(label, "label"),
            [] if weight is None else [one_per_row(weight, "weight")],
            [] if base_margin is None else per_row_columns(base_margin, "base_margin", rows),
            [] if row_id is None else [one_per_row(row_id, "row_id")],
        )


def missing_value(missing: float | None) -> float:
    if not isinstance(missing, numbers.Real | None):
        raise TypeError(f"missing must be a number, not {missing!r}")
    return math.nan if missing is None else missing


def dataset_info(features: Features, rows: RowInfo, missing: float | None = None) -> DatasetInfo:
    """Keep the arguments alive for as long as it is used."""
    names, types = (_texts(texts or []) for texts in (features.names, features.types))
    for column, listed in features.categories.items():
        warn_of_old_xgboost(listed, f"column {(features.names or range(column + 1))[column]!r}")
    categories = [listed.view(column) for column, listed in features.categories.items()]
    return DatasetInfo(
        *(views_of(rows.label), len(rows.label)),
        views_of(rows.weight) if rows.weight else None,
        *(views_of(rows.base_margin), len(rows.base_margin)),
        views_of(rows.row_id) if rows.row_id else None,
        ctypes.pointer(ctypes.c_double(missing_value(missing))),
        *(names, len(names), types, len(types)),
        *((Categories * len(categories))(*categories), len(categories)),
    )


def _texts(texts: list[str]) -> "ctypes.Array[ctypes.c_char_p]":
    return (ctypes.c_char_p * len(texts))(*map(c_text, texts))
