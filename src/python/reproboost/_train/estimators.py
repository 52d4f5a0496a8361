"""XGBoost's scikit-learn estimators, which train through reproboost and read tables as it does.

MLflow sets methods on XGBoost's classes that call XGBoost's originals. So each class here names its
own, even where it would inherit them.
"""

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import xgboost
from xgboost.core import require_keyword_args

from reproboost._data.containers import features_of, require_categories_enabled
from reproboost._data.device_arrays import is_on_device
from reproboost._data.model_input import is_table, plain_input, plain_margins
from reproboost._extras import require_extra
from reproboost._native.workers import reporting_failure
from reproboost._train.autolog import as_logged, logged_like
from reproboost._train.fit_inputs import (
    dataset_for,
    eval_parts,
    feature_weights_for,
    recoded_columns,
    split_metrics,
    warn_of_bare_codes,
    without_qid,
)
from reproboost._train.fit_steps import (
    check_fit,
    params_for_classes,
    take_result,
    train_arguments,
)
from reproboost._train.rounds import last_score
from reproboost._train.training import train

_FORESTS = xgboost.XGBRFClassifier | xgboost.XGBRFRegressor
_RANKER_IS_VERBOSE = inspect.signature(xgboost.XGBRanker.fit).parameters["verbose"].default


@require_keyword_args(False)
@reporting_failure()
def _fit(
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
    training = {"x": X, "y": y, "weight": sample_weight, "base_margin": base_margin}
    sets = eval_parts(
        eval_set, {"weight": sample_weight_eval_set, "base_margin": base_margin_eval_set}
    )
    return _fit_on(self, training, sets, verbose, xgb_model, feature_weights, row_id)


@require_keyword_args(False)
@reporting_failure()
def _fit_ranker(
    self: Any,
    X: Any,  # noqa: N803
    y: Any,
    *,
    group: Any = None,
    qid: Any = None,
    sample_weight: Any = None,
    base_margin: Any = None,
    eval_set: Sequence[tuple[Any, Any]] | None = None,
    eval_group: Sequence[Any] | None = None,
    eval_qid: Sequence[Any] | None = None,
    verbose: bool | int | None = _RANKER_IS_VERBOSE,
    xgb_model: Any = None,
    sample_weight_eval_set: Sequence[Any] | None = None,
    base_margin_eval_set: Sequence[Any] | None = None,
    feature_weights: Any = None,
    row_id: Any = None,
) -> Any:
    """As in XGBoost, but ``qid`` need not be sorted. For ``row_id``, see ``reproboost.Dataset``."""
    training = {
        "x": X,
        "y": y,
        "weight": sample_weight,
        "base_margin": base_margin,
        "group": group,
        "qid": qid,
    }
    lists = {
        "weight": sample_weight_eval_set,
        "base_margin": base_margin_eval_set,
        "group": eval_group,
        "qid": eval_qid,
    }
    return _fit_on(
        self, training, eval_parts(eval_set, lists), verbose, xgb_model, feature_weights, row_id
    )


def _fit_on(
    self: Any,
    training: dict[str, Any],
    sets: list[dict[str, Any]],
    verbose: bool | int | None,
    xgb_model: Any,
    feature_weights: Any,
    row_id: Any,
) -> Any:
    check_fit(self, training["y"], is_forest=isinstance(self, _FORESTS))
    of_columns = feature_weights_for(self, feature_weights)
    dtrain = dataset_for(self, **training, row_id=row_id, feature_weights=of_columns)
    evals = [
        (
            dtrain
            if all(own[name] is training[name] for name in own)
            else dataset_for(self, **own),
            f"validation_{i}",
        )
        for i, own in enumerate(sets)
    ]
    params = self.get_xgb_params()
    if isinstance(self, xgboost.XGBClassifier):
        params |= params_for_classes(self, np.unique(dtrain.get_label()))
    params["eval_metric"], custom_metric = split_metrics(
        self.eval_metric, by_query="qid" in training
    )
    history: dict[str, Any] = {}
    booster = as_logged(train.__wrapped__, xgboost.sklearn.train)(  # type: ignore[attr-defined]
        params,
        dtrain,
        **train_arguments(self),
        evals=evals,
        evals_result=history,
        verbose_eval=verbose,
        xgb_model=xgb_model,
        custom_metric=custom_metric,
    )
    take_result(self, booster, params, {name: {} for _, name in evals} | history)
    self._recoded_columns = [] if "category_order" in params else recoded_columns(booster, dtrain)
    return self


def _fit_like(stock: Any, own: Callable[..., Any] = _fit) -> Any:
    fit = logged_like(lambda: stock.fit)(own)
    fit.__name__ = "fit"
    return fit


def _converting(method: Callable[..., Any], skipping: type | tuple[()] = ()) -> Any:
    """XGBoost's method, on ``X`` and ``base_margin`` as ``fit`` would read them.

    ``skipping`` is a subclass that calls it only from methods that have already converted them.
    """
    signature = inspect.signature(method)

    @require_keyword_args(False)
    @functools.wraps(method)
    def convert_and_call(**keywords: Any) -> Any:
        given = signature.bind(**keywords).arguments
        if isinstance(given["self"], skipping):
            return method(**given)
        booster, data = given["self"].get_booster(), given["X"]
        warn_of_bare_codes(given["self"], data)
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
    warn_of_bare_codes(self, X)
    if is_table(X):
        X = features_of(X)  # noqa: N806
        require_categories_enabled(X, self.enable_categorical)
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


class XGBModel(xgboost.XGBModel):
    """``xgboost.XGBModel``, trained reproducibly."""

    __new__ = _new
    fit = _fit_like(xgboost.XGBRegressor)
    predict = _converting(xgboost.XGBModel.predict, skipping=xgboost.XGBClassifier)
    apply = apply
    _doc_link_module = "reproboost"

    @property
    def _doc_link_template(self) -> str:
        """scikit-learn links to it in a notebook. The parameters are XGBoost's."""
        return super()._doc_link_template.replace("#reproboost.", "#xgboost.")


class XGBRegressor(xgboost.XGBRegressor, XGBModel):
    """``xgboost.XGBRegressor``, trained reproducibly."""

    fit, predict = XGBModel.fit, XGBModel.predict


class XGBClassifier(xgboost.XGBClassifier, XGBModel):
    """``xgboost.XGBClassifier``, trained reproducibly."""

    fit = _fit_like(xgboost.XGBClassifier)
    predict = _converting(xgboost.XGBClassifier.predict)
    predict_proba = _converting(xgboost.XGBClassifier.predict_proba)


class XGBRFRegressor(xgboost.XGBRFRegressor, XGBRegressor):
    """``xgboost.XGBRFRegressor``, trained reproducibly."""

    fit, predict = _fit_like(xgboost.XGBRFRegressor), XGBRegressor.predict


class XGBRFClassifier(xgboost.XGBRFClassifier, XGBClassifier):
    """``xgboost.XGBRFClassifier``, trained reproducibly."""

    fit = _fit_like(xgboost.XGBRFClassifier)
    predict, predict_proba = XGBClassifier.predict, XGBClassifier.predict_proba


class XGBRanker(xgboost.XGBRanker, XGBModel):
    """``xgboost.XGBRanker``, trained reproducibly."""

    fit = _fit_like(xgboost.XGBRanker, _fit_ranker)

    def score(self, X: Any, y: Any) -> float:  # noqa: N803
        """The last metric over the queries in the column ``qid``, as ``fit`` would score them."""
        if without_qid(X, None)[1] is None:
            raise ValueError("The special column `qid` is required in `X` for ranking")
        names, custom_metric = split_metrics(self.eval_metric, by_query=True)
        params = {"eval_metric": names or None, "nthread": self.n_jobs, "verbosity": 0}
        return last_score(self.get_booster(), params, dataset_for(self, X, y), custom_metric)
