"""From the arguments of an estimator's ``fit`` to those of ``train``."""

import dataclasses
import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import scipy.sparse
import xgboost

from reproboost._data.categories import safe_to_write
from reproboost._data.containers import features_of, require_categories_enabled
from reproboost._data.dataset import Dataset, rows_in, table_of
from reproboost._data.queries import query_of_each_row
from reproboost._extras import is_from
from reproboost._native.hooks import warn
from reproboost._native.libxgboost import categories_in
from reproboost._native.workers import unshared
from reproboost._train.objectives import takes_the_round

_LIST_NAMES = {
    "weight": "sample_weight_eval_set",
    "base_margin": "base_margin_eval_set",
    "group": "eval_group",
    "qid": "eval_qid",
}


class _FitData(Dataset):
    x: Any

    def get_data(self) -> Any:
        """MLflow asks a matrix for this."""
        return self.x


def dataset_for(estimator: xgboost.XGBModel, x: Any, y: Any, **given: Any) -> Dataset:
    """``given`` are arguments of ``Dataset``."""
    if isinstance(estimator, xgboost.XGBRanker):
        x, given["qid"] = without_qid(x, given.get("qid"))
        if (
            given["qid"] is None
            and given.get("group") is None
            and not isinstance(x, xgboost.DataIter)
        ):
            raise ValueError("Either `group` or `qid` is required for ranking")
    features = x
    if not isinstance(x, xgboost.DataIter):
        features = features_of(x)
        # XGBoost never sees an estimator's frames, so their integer types need not be kept.
        lists = {column: safe_to_write(listed) for column, listed in features.categories.items()}
        features = dataclasses.replace(features, categories=lists)
    dataset = _FitData(
        features, y, missing=estimator.missing, feature_types=estimator.feature_types, **given
    )
    dataset.x = x
    require_categories_enabled(table_of(dataset).features, estimator.enable_categorical)
    return dataset


def without_qid(x: Any, qid: Any) -> tuple[Any, Any]:
    """As in XGBoost, a ranker's frame may hold the queries in a column of that name."""
    is_frame = is_from("pandas", x, "DataFrame") or is_from("cudf", x, "DataFrame")
    if not is_frame or "qid" not in x.columns:
        return x, qid
    if qid is not None:
        raise ValueError("Found both a column `qid` in X and the argument `qid`; remove one")
    return x.drop(columns="qid"), x["qid"]


def feature_weights_for(estimator: xgboost.XGBModel, given: Any) -> Any:
    if given is not None and estimator.feature_weights is not None:
        raise ValueError("feature_weights is given twice. Use the one in the constructor")
    return estimator.feature_weights if given is None else given


def recoded_columns(booster: xgboost.Booster, dataset: Dataset) -> list[str]:
    """Those in which a category has another code in the model than in the data."""
    features = table_of(dataset).features
    if not features.categories or features.names is None:
        return []
    known = unshared(categories_in)(booster)
    return [
        features.names[column]
        for column, listed in features.categories.items()
        if column in known and listed.items() != known[column].items()[: len(listed)]
    ]


def warn_of_bare_codes(estimator: Any, data: Any) -> None:
    """With XGBoost they would be the training frame's codes."""
    columns = getattr(estimator, "_recoded_columns", None)
    is_bare = isinstance(data, np.ndarray | list | tuple) or scipy.sparse.issparse(data)
    if columns and is_bare:
        warn(
            f"the codes of {', '.join(map(repr, columns))} count in the model's sorted categories, "
            "not in the training frame's; predict from a frame, or fit with "
            "category_order='listed', or with 'sorted' to confirm this"
        )


def eval_parts(
    eval_set: Sequence[tuple[Any, Any]] | None, lists: dict[str, Sequence[Any] | None]
) -> list[dict[str, Any]]:
    """The arguments of ``dataset_for`` for each set. ``lists`` are under those names."""
    parts = [{"x": x, "y": y} for x, y in eval_set or []]
    for name, listed in lists.items():
        if listed is not None and len(listed) != len(parts):
            raise ValueError(
                f"{_LIST_NAMES[name]} has {len(listed)} entries, but eval_set has {len(parts)}"
            )
        for i, part in enumerate(parts):
            part[name] = None if listed is None else listed[i]
    return parts


def split_metrics(
    eval_metric: Any, *, by_query: bool
) -> tuple[list[str], Callable[..., Any] | None]:
    """The names among them, and the functions as one custom metric."""
    listed = [eval_metric] if isinstance(eval_metric, str) or callable(eval_metric) else eval_metric
    if not isinstance(listed, Sequence | None) or not all(
        isinstance(metric, str) or callable(metric) for metric in listed or []
    ):
        raise TypeError(f"eval_metric must be a name, a function or a list of them, not {listed!r}")
    functions = [metric for metric in listed or [] if callable(metric)]

    def score(predictions: Any, data: Dataset) -> list[tuple[str, float]]:
        if by_query:
            return [(own.__name__, _mean_over_queries(own, predictions, data)) for own in functions]
        label, extras = data.get_label(), _weight_argument(data)
        return [
            (function.__name__, function(label, predictions, **extras)) for function in functions
        ]

    return [metric for metric in listed or [] if not callable(metric)], score if functions else None


def as_objective(function: Callable[..., Any]) -> Callable[..., Any]:
    if takes_the_round(function):
        return function

    def derivatives(margins: Any, data: Dataset) -> Any:
        extras = _weight_argument(data)
        if extras and "sample_weight" not in inspect.signature(function).parameters:
            raise ValueError("there are weights, but the objective has no sample_weight parameter")
        return function(data.get_label(), margins, **extras)

    return derivatives


def _mean_over_queries(metric: Callable[..., Any], predictions: Any, data: Dataset) -> float:
    """As in XGBoost, each counts by its size, and one of a single row scores 1."""
    rows = rows_in(data)
    if rows is None or (queries := query_of_each_row(rows.extras, data.num_row())) is None:
        raise ValueError("a function in eval_metric needs the ranker's rows in memory")
    label, order = data.get_label(), np.argsort(queries, kind="stable")
    members = [own for own in np.split(order, np.cumsum(np.bincount(queries))) if own.size]
    terms = (
        own.size * metric(label[own], predictions[own]) if own.size > 1 else 1 for own in members
    )
    return math.fsum(terms) / order.size


def _weight_argument(data: Dataset) -> dict[str, Any]:
    weight = data.get_weight()
    return {"sample_weight": weight} if weight.size else {}
