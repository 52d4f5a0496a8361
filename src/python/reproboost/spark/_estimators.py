"""XGBoost's Spark estimators, which train through reproboost. Their models are XGBoost's own."""

import inspect
import re
from collections.abc import Callable
from typing import Any

import xgboost.spark
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.sql import DataFrame, functions
from xgboost.spark.summary import XGBoostTrainingSummary
from xgboost.spark.utils import _get_max_num_concurrent_tasks

from reproboost._audit.evidence import Verification
from reproboost._audit.papers import Location, Papers
from reproboost._audit.verify import Inputs
from reproboost._cluster.jobs import Audit, Training
from reproboost._cluster.reports import LostError
from reproboost._cluster.worker import order_for
from reproboost._data.model_file import ModelSource
from reproboost._native.hooks import warn
from reproboost._native.library import WorkerError
from reproboost.spark._rows import IS_VALIDATION, Layout, by_query
from reproboost.spark._stage import Stage

_PER_ROW = {
    "label": "labelCol",
    "weight": "weightCol",
    "base_margin": "base_margin_col",
    "qid": "qid_col",
    "row_id": "row_id_col",
    IS_VALIDATION: "validationIndicatorCol",
}


def _text_param(name: str, meaning: str) -> Any:
    return Param(Params._dummy(), name, meaning, TypeConverters.toString)


class _Reproducible:
    """Goes before one of XGBoost's estimators, of which it uses the parameters."""

    checkpoint_dir = _text_param(
        "checkpoint_dir", "A folder from which a training resumes when its stage is retried."
    )
    row_id_col = _text_param(
        "row_id_col", "A column of unique integers that decide which rows subsample draws."
    )

    def verify(
        self: Any,
        model: Any,
        dataset: DataFrame,
        *,
        certificate: Location | None = None,
        key: Location | bytes | None = None,
        report: Location | None = None,
    ) -> Verification:
        """``reproboost.verify`` on the cluster, with the frame read as ``fit`` would read it.

        The model is a Spark model, a Booster, or the path or bytes of a Booster's file.
        """
        booster: ModelSource = model.get_booster() if isinstance(model, Params) else model
        layout, start = _layout_of(self), _given(self, "xgb_model")
        rows = layout.select(dataset)
        if IS_VALIDATION in layout.per_row and not _given(self, "early_stopping_rounds"):
            layout, rows = layout.without_validation(rows)
        obj = self.getOrDefault("arbitrary_params_dict").get("obj")
        inputs = Inputs([], obj=obj, start=start, placement={"device": _given(self, "device")})
        papers = Papers(certificate, key, report, [booster])
        audit = Audit(booster, inputs, IS_VALIDATION in layout.per_row, papers)
        return audit.conclude(_run(self, audit.job, layout, rows))

    def _fit(self: Any, dataset: DataFrame) -> Any:
        _in_session(self._validate_params, dataset)
        layout = _layout_of(self)
        rows = layout.select(dataset)
        params, arguments, _ = self._get_xgb_parameters(rows)
        del params["nthread"]  # A task knows its own.
        evals = [(0, "training"), *([(1, "validation")] if IS_VALIDATION in layout.per_row else [])]
        job = Training(params, evals, **arguments, checkpoint_dir=_given(self, "checkpoint_dir"))
        result = _run(self, job, layout, rows)
        booster = result["booster"]
        model = self._create_pyspark_model(
            self._convert_to_sklearn_model(booster.save_raw("ubj"), booster.save_config()),
            XGBoostTrainingSummary.from_metrics(result["history"]),
        )
        return self._copyValues(model._resetUid(self.uid))

    def _gen_xgb_params_dict(self, gen_xgb_sklearn_estimator_param: bool = False) -> dict[str, Any]:
        given = super()._gen_xgb_params_dict(gen_xgb_sklearn_estimator_param)  # type: ignore[misc]
        return {name: own for name, own in given.items() if name not in vars(_Reproducible)}


class SparkXGBRegressor(_Reproducible, xgboost.spark.SparkXGBRegressor):
    """XGBoost's, trained reproducibly. It also takes ``checkpoint_dir`` and ``row_id_col``."""


class SparkXGBClassifier(_Reproducible, xgboost.spark.SparkXGBClassifier):
    """XGBoost's, trained reproducibly. It also takes ``checkpoint_dir`` and ``row_id_col``."""


class SparkXGBRanker(_Reproducible, xgboost.spark.SparkXGBRanker):
    """XGBoost's, trained reproducibly. It also takes ``checkpoint_dir`` and ``row_id_col``."""


def _given(estimator: Any, name: str, default: Any = None) -> Any:
    is_defined = estimator.hasParam(name) and estimator.isDefined(name)
    value = estimator.getOrDefault(name) if is_defined else None
    return default if value is None or (isinstance(value, str) and not value) else value


def _layout_of(estimator: Any) -> Layout:
    names = ("missing", "feature_names", "feature_types", "feature_weights")
    return Layout(
        _given(estimator, "features_cols") or _given(estimator, "featuresCol"),
        {role: name for role, param in _PER_ROW.items() if (name := _given(estimator, param))},
        _given(estimator, "enable_sparse_data_optim", default=False),
        {name: _given(estimator, name) for name in names},
    )


def _run(estimator: Any, job: Any, layout: Layout, rows: DataFrame) -> Any:
    """Spark never retries a barrier stage that has a result. We can, as ours is always the same."""
    settings, workers = rows.sparkSession.conf, _given(estimator, "num_workers")
    order = order_for(job, _given(estimator, "coll_cfg"))
    host = settings.get("spark.driver.host", None)
    is_classic = type(rows).__module__.split(".")[2] != "connect"
    if not _given(estimator, "launch_tracker_on_driver", default=is_classic):
        if order.config.tracker_host_ip is not None:
            raise ValueError("coll_cfg has a tracker_host_ip; set launch_tracker_on_driver too")
        host = None
    is_local = re.fullmatch(r"local(\[.*\])?", settings.get("spark.master", ""))
    if workers > (slots := _in_session(_get_max_num_concurrent_tasks, rows)):
        shortage = f"num_workers is {workers}, but Spark can run only {slots} task(s) at once"
        if is_local:
            raise ValueError(shortage)
        warn(f"{shortage}; it will wait for more executors")
    # From XGBoost 3.3 on. It keeps two tasks off one GPU.
    resources = getattr(estimator, "_get_resource_profile_for_stage_level_scheduling", None)
    profile = resources and resources(rows.sparkSession)
    has_gpus = is_local or profile or settings.get("spark.task.resource.gpu.amount", None)
    if _given(estimator, "device") in ("cuda", "gpu") and not has_gpus:
        raise ValueError("Spark would give the tasks no GPU; set spark.task.resource.gpu.amount")

    retries = int(settings.get("spark.stage.maxConsecutiveAttempts", None) or 4) - 1
    while True:
        try:
            stage = Stage(order, layout, workers, host, profile)
            return stage.run(_partitioned(estimator, layout, rows, workers))
        except LostError as loss:
            if retries <= 0:
                raise WorkerError(f"{loss}, in the last attempt") from loss.__cause__
            retries -= 1
            workers = max(min(workers, _in_session(_get_max_num_concurrent_tasks, rows)), 1)
            warn(f"{loss}; it is run again, on {workers} worker(s)")


def _partitioned(estimator: Any, layout: Layout, rows: DataFrame, workers: int) -> DataFrame:
    if "qid" in layout.per_row:
        return by_query(rows, workers)
    if workers == _given(estimator, "num_workers") and not estimator._repartition_needed(rows):
        return rows
    by = [functions.rand(1)] if _given(estimator, "repartition_random_shuffle") else []
    return rows.repartition(workers, *by)


def _in_session(function: Callable[..., Any], frame: DataFrame) -> Any:
    """Calls one of XGBoost's, which by its version takes the session, its context or nothing."""
    session = frame.sparkSession
    names = inspect.signature(function).parameters
    return function(*(session.sparkContext if "context" in name else session for name in names))
