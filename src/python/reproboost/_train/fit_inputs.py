"""From the arguments of an estimator's ``fit`` to those of ``train``."""

import dataclasses
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import xgboost

from reproboost._data.categories import safe_to_write
from reproboost._data.containers import features_of, require_categories_enabled
from reproboost._data.dataset import Dataset, table_of
from reproboost._native.libxgboost import categories_in
from reproboost._native.workers import unshared
from reproboost._train.objectives import takes_the_round


class _FitData(Dataset):
    x: Any

    def get_data(self) -> Any:
        """MLflow asks a matrix for this."""
        return self.x


def dataset_for(
    estimator: xgboost.XGBModel, x: Any, y: Any, weight: Any, margin: Any, row_id: Any = None
) -> Dataset:
    features = x
    if not isinstance(x, xgboost.DataIter):
        features = features_of(x)
        # XGBoost never sees an estimator's frames, so their integer types need not be kept.
        lists = {column: safe_to_write(listed) for column, listed in features.categories.items()}
        features = dataclasses.replace(features, categories=lists)
    dataset = _FitData(
        features,
        y,
        weight=weight,
        base_margin=margin,
        row_id=row_id,
        missing=estimator.missing,
        feature_types=estimator.feature_types,
    )
    dataset.x = x
    require_categories_enabled(table_of(dataset).features, estimator.enable_categorical)
    return dataset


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


def eval_parts(
    eval_set: Sequence[tuple[Any, Any]] | None,
    weights: Sequence[Any] | None,
    margins: Sequence[Any] | None,
) -> list[tuple[str, tuple[Any, Any, Any, Any]]]:
    sets = eval_set or []
    for name, extras in (("sample_weight_eval_set", weights), ("base_margin_eval_set", margins)):
        if extras is not None and len(extras) != len(sets):
            raise ValueError(f"{name} has {len(extras)} entries, but eval_set has {len(sets)}")
    return [
        (
            f"validation_{i}",
            (
                x,
                y,
                None if weights is None else weights[i],
                None if margins is None else margins[i],
            ),
        )
        for i, (x, y) in enumerate(sets)
    ]


def split_metrics(eval_metric: Any) -> tuple[list[str], Callable[..., Any] | None]:
    """The names among them, and the functions as one custom metric."""
    listed = [eval_metric] if isinstance(eval_metric, str) or callable(eval_metric) else eval_metric
    if not isinstance(listed, Sequence | None) or not all(
        isinstance(metric, str) or callable(metric) for metric in listed or []
    ):
        raise TypeError(f"eval_metric must be a name, a function or a list of them, not {listed!r}")
    functions = [metric for metric in listed or [] if callable(metric)]

    def score(predictions: Any, data: Dataset) -> list[tuple[str, float]]:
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


def _weight_argument(data: Dataset) -> dict[str, Any]:
    weight = data.get_weight()
    return {"sample_weight": weight} if weight.size else {}
