"""XGBoost's Dask estimators, which train through reproboost."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

import dask.array
import numpy as np
import scipy.special
import xgboost.dask
from numpy.typing import NDArray
from xgboost.core import require_keyword_args

from reproboost._cluster.jobs import Training
from reproboost._cluster.worker import order_for
from reproboost._data.containers import per_row_columns
from reproboost._train.fit_inputs import eval_parts, feature_weights_for, split_metrics
from reproboost._train.fit_steps import check_fit, params_for_classes, take_result, train_arguments
from reproboost.dask._calls import reading_of, with_listed_categories
from reproboost.dask._job import run, synced
from reproboost.dask._placement import fetched, persisted
from reproboost.dask._shares import Part, with_eval_sets

_FORESTS = xgboost.dask.DaskXGBRFClassifier | xgboost.dask.DaskXGBRFRegressor


@require_keyword_args(False)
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
    checkpoint_dir: str | PathLike[str] | None = None,
) -> Any:
    """As in XGBoost. For ``row_id`` and ``checkpoint_dir``, see ``reproboost.dask.train``."""
    return _fit_on(
        self,
        {"x": X, "y": y, "weight": sample_weight, "base_margin": base_margin, "row_id": row_id},
        eval_parts(
            eval_set, {"weight": sample_weight_eval_set, "base_margin": base_margin_eval_set}
        ),
        feature_weights,
        {"verbose_eval": verbose, "xgb_model": xgb_model, "checkpoint_dir": checkpoint_dir},
    )


@require_keyword_args(False)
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
    verbose: bool | int | None = False,
    xgb_model: Any = None,
    sample_weight_eval_set: Sequence[Any] | None = None,
    base_margin_eval_set: Sequence[Any] | None = None,
    feature_weights: Any = None,
    row_id: Any = None,
    checkpoint_dir: str | PathLike[str] | None = None,
) -> Any:
    """As in XGBoost, but a query is never split, whatever ``allow_group_split`` says."""
    if group is not None or eval_group is not None:
        raise ValueError("Use the `qid` instead of the `group` with the dask interface.")
    if qid is None or (eval_set and eval_qid is None):
        raise ValueError("`qid` is required for ranking, and with an `eval_set` so is `eval_qid`.")
    per_row = {"weight": sample_weight, "base_margin": base_margin, "qid": qid, "row_id": row_id}
    lists = {"weight": sample_weight_eval_set, "base_margin": base_margin_eval_set, "qid": eval_qid}
    return _fit_on(
        self,
        {"x": X, "y": y, **per_row},
        eval_parts(eval_set, lists),
        feature_weights,
        {"verbose_eval": verbose, "xgb_model": xgb_model, "checkpoint_dir": checkpoint_dir},
    )


def _fit_on(
    self: Any,
    training: dict[str, Any],
    sets: list[dict[str, Any]],
    feature_weights: Any,
    arguments: dict[str, Any],
) -> Any:
    check_fit(self, training["y"], is_forest=isinstance(self, _FORESTS))
    reading = reading_of(
        self.missing,
        None,
        self.feature_types,
        feature_weights_for(self, feature_weights),
        enable_categorical=self.enable_categorical,
    )
    tables, evals = with_eval_sets(
        _as_part(training),
        [(_as_part(own), f"validation_{i}") for i, own in enumerate(sets)],
        reading,
    )
    params = self.get_xgb_params()
    params.pop("coll_cfg", None)
    params["eval_metric"], custom_metric = split_metrics(self.eval_metric, by_query=False)
    arguments = {**arguments, **train_arguments(self), "custom_metric": custom_metric}

    async def fit() -> Any:
        client = self.client
        held = await persisted(client, tables)
        if isinstance(self, DaskXGBClassifier):
            found = await fetched(client, client.map(_labels_in, held[0].parts))
            params.update(params_for_classes(self, np.unique(np.concatenate(found))))
        job = Training(with_listed_categories(params), evals, **arguments)
        resumes = arguments["checkpoint_dir"] is not None
        result = await run(client, order_for(job, self.coll_cfg), held, resumes)
        history = {name: {} for _, name in evals} | result["history"]
        take_result(self, result["booster"], params, history)
        return self

    return synced(self._client_sync, fit)


def _as_part(given: dict[str, Any]) -> dict[str, Any]:
    return {{"x": "data", "y": "label"}.get(name, name): own for name, own in given.items()}


def _labels_in(part: Part) -> NDArray[Any]:
    return np.unique([column.values for column in per_row_columns(part["label"], "label")])


_fit.__name__ = _fit_ranker.__name__ = "fit"


class DaskXGBRegressor(xgboost.dask.DaskXGBRegressor):
    """``xgboost.dask.DaskXGBRegressor``, trained reproducibly."""

    fit = _fit


class DaskXGBClassifier(xgboost.dask.DaskXGBClassifier):
    """``xgboost.dask.DaskXGBClassifier``, trained reproducibly."""

    fit = _fit

    @property
    def classes_(self) -> NDArray[Any]:
        return np.arange(self.n_classes_)

    # Before 3.5, XGBoost's fit replaces the objective multi:softmax, which these two cannot read.
    async def _predict_async(self, data: Any, **options: Any) -> Any:
        if self.objective != "multi:softmax" or options["output_margin"]:
            return await super()._predict_async(data, **options)
        options["output_margin"] = True
        margins = await super()._predict_async(data, **options)
        return dask.array.map_blocks(np.argmax, margins, axis=1, drop_axis=1, dtype=np.intp)

    async def _predict_proba_async(self, X: Any, **options: Any) -> Any:  # type: ignore[override]  # noqa: N803
        if self.objective != "multi:softmax":
            return await super()._predict_proba_async(X, **options)
        margins = await super()._predict_async(X, output_margin=True, **options)
        return dask.array.map_blocks(scipy.special.softmax, margins, axis=1, dtype=margins.dtype)


class DaskXGBRanker(xgboost.dask.DaskXGBRanker):
    """``xgboost.dask.DaskXGBRanker``, trained reproducibly."""

    fit = _fit_ranker


class DaskXGBRFRegressor(xgboost.dask.DaskXGBRFRegressor, DaskXGBRegressor):
    """``xgboost.dask.DaskXGBRFRegressor``, trained reproducibly."""

    fit = _fit


class DaskXGBRFClassifier(xgboost.dask.DaskXGBRFClassifier, DaskXGBClassifier):
    """``xgboost.dask.DaskXGBRFClassifier``, trained reproducibly."""

    fit = _fit
