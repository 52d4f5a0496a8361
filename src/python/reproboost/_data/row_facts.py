"""All that a matrix knows but its features, kept in an ``xgboost.DMatrix`` that has no entries.

XGBoost's own getters, setters and checks then serve.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import scipy.sparse
import xgboost

from reproboost._data.batches import Batch, require_same_feature_weights
from reproboost._data.containers import described, features_of, one_per_row
from reproboost._data.model_input import plain_numbers
from reproboost._data.queries import concatenated, weights_by_row
from reproboost._native.rows import Extras, Numbers
from reproboost._native.workers import unshared

_BY_OUTPUT = ("label", "base_margin")
_FLOATS = (*_BY_OUTPUT, "weight", "label_lower_bound", "label_upper_bound", "feature_weights")
FACTS = (*_FLOATS, "group", "qid", "feature_names", "feature_types")


def facts_of(batches: Iterable[Batch]) -> tuple[xgboost.DMatrix, Numbers | None]:
    """And the ``qid``, of which a matrix keeps only the groups, and only if it ascends."""
    parts: dict[str, list[Any]] = {}
    info: dict[str, Any] = {}
    rows = columns = 0
    is_weighted_by_query = False
    for batch in batches:
        own = batch.get("feature_names"), batch.get("feature_types")
        features = described(features_of(batch.get("data")), *own)
        if features.shape[0] == 0 and rows > 0:
            continue
        rows, columns = rows + features.shape[0], features.shape[1]
        info = {"feature_names": features.names, "feature_types": features.types}
        for name in batch.keys() & {*_FLOATS, "group", "qid"}:
            parts.setdefault(name, []).append(_plain(name, batch[name], features.shape[0]))
        if {"weight", "qid"} <= batch.keys() and parts["weight"][-1].size != features.shape[0]:
            # They go by this batch's own ids.
            weight, ids = Numbers(parts["weight"].pop()), {"qid": parts["qid"][-1]}
            parts["weight"].append(weights_by_row(weight, ids, features.shape[0]).values)
            is_weighted_by_query = True
    require_same_feature_weights(parts.get("feature_weights", []))
    for name, arrays in parts.items():
        join = np.concatenate if name in _FLOATS else concatenated
        info[name] = arrays[-1] if name == "feature_weights" else join(arrays)
    if "group" in info and "qid" in info:
        raise ValueError("pass either group or qid, not both")
    if "group" in info:
        info["group"] = info["group"].values
    if (qid := info.pop("qid", None)) is not None:
        if qid.values.size != rows:
            raise ValueError(f"qid has {qid.values.size} values, but the data has {rows} rows")
        if np.all(qid.values[:-1] <= qid.values[1:]):
            _, firsts, info["group"] = np.unique(qid.values, return_index=True, return_counts=True)
            by_row: Any = info.get("weight")
            if (
                is_weighted_by_query
                and len(by_row) == rows
                and np.array_equal(by_row, by_row[firsts].repeat(info["group"]))
            ):
                info["weight"] = by_row[firsts]  # As XGBoost's own training wants them.
    return _matrix_without_entries((rows, columns), info), qid


def copy_facts(facts: xgboost.DMatrix, matrix: xgboost.DMatrix) -> None:
    info = {name: _held(facts, name) for name in _FLOATS}
    matrix.set_info(**info, group=facts.get_group() if facts.get_group().size else None)
    matrix.feature_names, matrix.feature_types = facts.feature_names, facts.feature_types


def per_row_values(facts: xgboost.DMatrix, extras: Extras) -> dict[str, Any]:
    """Those that every training reads, as far as the matrix has them."""
    values = {name: _held(facts, name) for name in (*_BY_OUTPUT, "weight")}
    if (weight := values["weight"]) is not None:
        values["weight"] = weights_by_row(Numbers(weight), extras, facts.num_row()).values
    return {name: own for name, own in values.items() if own is not None}


def _plain(name: str, values: Any, rows: int) -> Any:
    if name not in _FLOATS:
        return concatenated([one_per_row(values, name)])
    numbers = plain_numbers(values, name, rows if name == "base_margin" else 0)
    return numbers if name in _BY_OUTPUT else numbers.ravel()


def _held(facts: xgboost.DMatrix, name: str) -> Any:
    values = facts.get_float_info(name)
    if values.size == 0:
        return None
    return values.reshape(facts.num_row(), -1) if name in _BY_OUTPUT else values


@unshared
def _matrix_without_entries(shape: tuple[int, int], info: dict[str, Any]) -> xgboost.DMatrix:
    return xgboost.DMatrix(
        scipy.sparse.csr_matrix(shape, dtype=np.float32), enable_categorical=True, **info
    )
