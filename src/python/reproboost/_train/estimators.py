"""XGBoost's scikit-learn estimators, which train through reproboost and read tables as it does."""

import dataclasses
import functools
import inspect
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import xgboost

from reproboost._data.categories import safe_to_write
from reproboost._data.containers import features_of
from reproboost._data.dataset import Dataset, table_of
from reproboost._data.device_arrays import is_on_device
from reproboost._data.model_input import is_table, plain_input, plain_margins
from reproboost._extras import require_extra
from reproboost._native.workers import reporting_failure
from reproboost._train.objectives import takes_the_round
from reproboost._train.training import train


@reporting_failure()
def fit(
    self: Any,
    X: Any,  # noqa: N803
    y: Any,
    *,
    sample_weight: Any = None,
    base_margin: Any = None,
    eval_set: Sequence[tuple[Any, Any]] | None = None,
    verbose: bool | int | None = True,
    xgb_model: Any = None,
    sample_weight_eval_set: Sequence[Any] | None = None,
    base_margin_eval_set: Sequence[Any] | None = None,
    feature_weights: Any = None,
    row_id: Any = None,
) -> Any:
    """As in XGBoost. For ``row_id``, see ``reproboost.Dataset``."""
    if feature_weights is not None or self.feature_weights is not None:
        raise ValueError("reproboost does not support feature_weights")
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")
    training = (X, y, sample_weight, base_margin)
    dtrain = _dataset(self, *training, row_id)
    evals = [
        (dtrain if all(map(operator.is_, parts, training)) else _dataset(self, *parts), name)
        for name, parts in _eval_parts(eval_set, sample_weight_eval_set, base_margin_eval_set)
    ]
    params = self.get_xgb_params() | self._objective_params(dtrain)
    params["eval_metric"], custom_metric = _metrics(self.eval_metric)
    history: dict[str, Any] = {}
    self._Booster = train(
        params,
        dtrain,
        self.get_num_boosting_rounds(),
        evals=evals,
        obj=_as_objective(self.objective) if callable(self.objective) else None,
        early_stopping_rounds=self.early_stopping_rounds,
        evals_result=history,
        verbose_eval=verbose,
        xgb_model=xgb_model.get_booster() if isinstance(xgb_model, xgboost.XGBModel) else xgb_model,
        callbacks=self.callbacks,
        custom_metric=custom_metric,
    )
    if not callable(self.objective):
        self.objective = params["objective"]  # XGBoost's predictions go by it.
    vars(self).pop("evals_result_", None)
    if evals:
        self.evals_result_ = {name: {} for _, name in evals} | history
    return self


def _converting(method: Callable[..., Any]) -> Any:
    """XGBoost's method, on ``X`` and ``base_margin`` as ``fit`` would read them."""
    signature = inspect.signature(method)

    @functools.wraps(method)
    def convert_and_call(*arguments: Any, **keywords: Any) -> Any:
        given = signature.bind(*arguments, **keywords).arguments
        booster, data = given["self"].get_booster(), given["X"]
        given["X"] = plain_input(booster, data, checks_names=given.get("validate_features", True))
        if is_table(data):
            given["validate_features"] = False  # It has been, while it had names.
        # Beside features on a GPU, XGBoost wants them there.
        stays = is_on_device(given["X"])
        if given.get("base_margin") is not None and hasattr(given["X"], "shape") and not stays:
            given["base_margin"] = plain_margins(given["base_margin"], given["X"].shape[0])
        return method(**given)

    return convert_and_call


def apply(self: Any, X: Any, iteration_range: Any = None) -> Any:  # noqa: N803
    """As in XGBoost: the leaf that each row reaches in each tree."""
    booster = self.get_booster()
    with xgboost.config_context(verbosity=self.verbosity):
        matrix = xgboost.DMatrix(
            plain_input(booster, X),
            missing=self.missing,
            nthread=self.n_jobs,
            enable_categorical=self.enable_categorical,
        )
        if matrix.feature_names is None:
            matrix.feature_names = booster.feature_names
        rounds = self._get_iteration_range(iteration_range)
        return booster.predict(matrix, pred_leaf=True, iteration_range=rounds)


def _new(cls: type, *_: Any, **__: Any) -> Any:
    """Not ``__init__``, whose signature scikit-learn reads."""
    require_extra("sklearn", cls.__name__, "sklearn")
    return object.__new__(cls)


class XGBRegressor(xgboost.XGBRegressor):
    """``xgboost.XGBRegressor``, trained reproducibly."""

    __new__ = _new
    fit = fit
    predict = _converting(xgboost.XGBRegressor.predict)
    apply = apply

    def _objective_params(self, dtrain: Dataset) -> dict[str, Any]:
        return {}


class XGBClassifier(xgboost.XGBClassifier):
    """``xgboost.XGBClassifier``, trained reproducibly."""

    __new__ = _new
    fit = fit
    predict = _converting(xgboost.XGBClassifier.predict)
    predict_proba = _converting(xgboost.XGBClassifier.predict_proba)
    apply = apply

    def _objective_params(self, dtrain: Dataset) -> dict[str, Any]:
        classes = np.unique(dtrain.get_label())
        if not np.array_equal(classes, np.arange(classes.size)):
            raise ValueError(
                f"Invalid classes in y: they must be 0 to {classes.size - 1}, but are {classes}"
            )
        # A fit of more classes has left its objective behind.
        was_multi = getattr(self, "n_classes_", 0) > 2 and str(self.objective).startswith("multi:")
        self.n_classes_ = classes.size
        if classes.size <= 2:
            is_stale = was_multi and "num_class" not in self.get_xgb_params()
            return {"objective": "binary:logistic"} if callable(self.objective) or is_stale else {}
        objective = "multi:softmax" if self.objective == "multi:softmax" else "multi:softprob"
        return {"objective": objective, "num_class": classes.size}


def _dataset(
    estimator: xgboost.XGBModel, x: Any, y: Any, weight: Any, margin: Any, row_id: Any = None
) -> Dataset:
    if not isinstance(x, xgboost.DataIter):
        x = features_of(x)
        # XGBoost never sees an estimator's frames, so their integer types need not be kept.
        lists = {column: safe_to_write(listed) for column, listed in x.categories.items()}
        x = dataclasses.replace(x, categories=lists)
    dataset = Dataset(
        x,
        y,
        weight=weight,
        base_margin=margin,
        row_id=row_id,
        missing=estimator.missing,
        feature_types=estimator.feature_types,
    )
    if table_of(dataset).features.categories and not estimator.enable_categorical:
        raise ValueError("the data has categorical columns; set enable_categorical=True")
    return dataset


def _eval_parts(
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


def _metrics(eval_metric: Any) -> tuple[list[str], Callable[..., Any] | None]:
    """The names among them, and the functions as one custom metric."""
    listed = [eval_metric] if isinstance(eval_metric, str) or callable(eval_metric) else eval_metric
    functions = [metric for metric in listed or [] if callable(metric)]

    def score(predictions: Any, data: Dataset) -> list[tuple[str, float]]:
        label, extras = data.get_label(), _weight_argument(data)
        return [
            (function.__name__, function(label, predictions, **extras)) for function in functions
        ]

    return [metric for metric in listed or [] if not callable(metric)], score if functions else None


def _as_objective(function: Callable[..., Any]) -> Callable[..., Any]:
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
