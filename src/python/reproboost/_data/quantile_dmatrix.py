"""Exact cuts for stock ``hist``."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse
import xgboost
from numpy.typing import NDArray

from reproboost._data.batches import table_of_iterator
from reproboost._data.containers import one_per_row, rows_of
from reproboost._data.model_input import without_mask
from reproboost._native.cuts import Cuts, find_cuts
from reproboost._native.table import Table


def QuantileDMatrix(data: Any, label: Any = None, **arguments: Any) -> xgboost.QuantileDMatrix:  # noqa: N802
    """An ``xgboost.QuantileDMatrix`` whose cuts are exact, so that no order of rows moves them.

    The arguments are XGBoost's. With ``ref``, the cuts are that matrix's.
    """
    data = without_mask(data)
    if arguments.get("ref") is not None:
        return xgboost.QuantileDMatrix(data, label, **arguments)
    if xgboost.collective.is_distributed():
        raise ValueError("reproboost.QuantileDMatrix does not run across workers")
    max_bin = 256 if arguments.get("max_bin") is None else arguments["max_bin"]
    table = _table(data, arguments, _row_weights)
    params = {"nthread": arguments.get("nthread"), "device": table.device()}
    cuts, maxima = find_cuts(table, {**params, "max_bin": max_bin})
    minima = cuts.min_values
    if not table.weight().all():
        # XGBoost bins rows of weight zero too, so the outer bins must reach them.
        of_all, maxima = find_cuts(
            _table(data, arguments, lambda _: None), {**params, "max_bin": 2, "verbosity": 0}
        )
        minima = of_all.min_values

    reference = _reference(table, cuts, minima, maxima, max_bin)
    return xgboost.QuantileDMatrix(data, label, **{**arguments, "ref": reference})


def _table(
    data: Any, arguments: dict[str, Any], weights_of: Callable[[dict[str, Any]], Any]
) -> Table:
    def select(given: dict[str, Any]) -> dict[str, Any]:
        kept = {name: given.get(name) for name in ("data", "feature_types")}
        return kept | {"weight": weights_of(given)}

    missing = arguments.get("missing")
    if isinstance(data, xgboost.DataIter):
        return table_of_iterator(data, missing, select=select)
    return Table.of(rows_of(**select({**arguments, "data": data}), missing=missing))


def _row_weights(given: dict[str, Any]) -> Any:
    """In ranking, a weight belongs to a group."""
    weight, sizes = given.get("weight"), given.get("group")
    if weight is None or (sizes is None and given.get("qid") is None):
        return weight
    if sizes is None:
        counts = np.unique(one_per_row(given["qid"], "qid").values, return_counts=True)[1]
    else:
        counts = one_per_row(sizes, "group").values
    weights = one_per_row(weight, "weight").values
    return np.repeat(weights, counts.astype(np.int64)) if len(weights) == len(counts) else weight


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
