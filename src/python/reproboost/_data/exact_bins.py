"""Exact cuts for stock ``hist``."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse
import xgboost
from numpy.typing import NDArray

from reproboost._native.cuts import Cuts, find_cuts
from reproboost._native.table import Table


def matrix_with_exact_cuts(
    table: Table, unweighted: Callable[[], Table], max_bin: int, nthread: int | None
) -> xgboost.QuantileDMatrix:
    """A small one, to pass as ``ref``."""
    if xgboost.collective.is_distributed():
        raise ValueError(
            "across workers, reproboost.QuantileDMatrix has no bins for xgboost.train; "
            "use reproboost.train"
        )
    params = {"nthread": nthread, "device": table.device()}
    cuts, maxima = find_cuts(table, {**params, "max_bin": max_bin})
    minima = cuts.min_values
    if not table.weight().all():
        # XGBoost bins rows of weight zero too, so the outer bins must reach them.
        of_all, maxima = find_cuts(unweighted(), {**params, "max_bin": 2, "verbosity": 0})
        minima = of_all.min_values
    return _reference(table, cuts, minima, maxima, max_bin)


def _reference(
    table: Table, cuts: Cuts, minima: NDArray[Any], maxima: NDArray[Any], max_bin: int
) -> xgboost.QuantileDMatrix:
    """XGBoost takes cuts only from another matrix. One of ours and the extremes makes it find them.

    Without the true maximum the last cut could fall too low, and binned rows be routed wrongly.
    """
    features = table.features
    types = features.types or ["q"] * table.column_count
    inner = [own[:-1] for own in np.split(cuts.values, cuts.ptrs[1:-1])]
    columns = []
    for column, kind in enumerate(types):
        if kind != "c":
            columns.append(np.unique([minima[column], *inner[column], maxima[column]]))
        elif (listed := features.categories.get(column)) is not None:
            columns.append(np.array([max(len(listed) - 1, 0)], np.float32))
        else:
            columns.append(maxima[column : column + 1])  # XGBoost adds every lower code.

    rows = np.concatenate([np.arange(len(values)) for values in columns])
    starts = np.cumsum([0, *map(len, columns)])
    sparse = scipy.sparse.csc_matrix((np.concatenate(columns), rows, starts)).tocsr()
    reference = xgboost.QuantileDMatrix(
        sparse, feature_types=types, enable_categorical=True, max_bin=max_bin
    )

    ptrs, values = reference.get_quantile_cut()
    for column, found in enumerate(np.split(values, ptrs[1:-1].astype(np.int64))):
        if types[column] != "c" and not np.array_equal(
            found[1 : 1 + len(inner[column])], inner[column]
        ):
            raise RuntimeError(
                f"XGBoost {xgboost.__version__} did not take the cuts of column {column}"
            )
    return reference
