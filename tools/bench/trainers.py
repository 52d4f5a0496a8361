"""Each library's training from arrays in memory, with parameters for equal trees.

A library is imported only by the function that uses it: their OpenMP runtimes clash.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from workloads import OURS_ALONE, Table

Params = dict[str, Any]
Predict = Callable[[Any], Any]


@dataclass(frozen=True)
class Trainer:
    title: str
    # Its last argument is called between the preparation and the rounds.
    train: Callable[[Params, Table, int, Callable[[], None]], Predict]
    ways: dict[str, Params] = field(default_factory=lambda: {"": {}})  # The fastest is timed.
    packages: tuple[str, ...] = ()  # From PyPI, beside the environment's.
    knows_every_task: bool = False
    suits: Callable[[Params, Table], bool] = lambda _params, _table: True


def _before(round_: int, call: Callable[[], None]) -> Any:
    from xgboost.callback import TrainingCallback

    class Before(TrainingCallback):
        def before_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
            if epoch == round_:
                call()
            return False

    return Before()


def _predictor(booster: Any) -> Predict:
    def predict(x: Any) -> Any:
        booster.set_param({"device": "cpu", "verbosity": 0})
        return booster.inplace_predict(x)

    return predict


def _arguments(table: Table) -> dict[str, Any]:
    data, label, *others = table
    extras = dict(others[0]) if others else {}
    if "batches" in extras:
        return {"data": _iterator(data, label, extras["batches"])}
    return {"data": data, "label": label, **extras}


def _iterator(x: Any, y: Any, count: int) -> Any:
    import xgboost

    batches = list(zip(np.array_split(x, count), np.array_split(y, count), strict=True))

    class Batches(xgboost.DataIter):
        rest = iter(batches)

        def reset(self) -> None:
            self.rest = iter(batches)

        def next(self, input_data: Callable[..., None]) -> bool:
            if batch := next(self.rest, None):
                input_data(data=batch[0], label=batch[1])
            return batch is not None

    return Batches()


def _ours(params: Params, table: Table, rounds: int, prepared: Any) -> Predict:
    import reproboost as rb

    data = rb.Dataset(**_arguments(table))
    return _predictor(rb.train(params, data, rounds, callbacks=[_before(0, prepared)]))


def _updater(params: Params, table: Table, rounds: int, prepared: Any) -> Predict:
    """It prepares in its first round, so that round counts as preparation."""
    import xgboost

    import reproboost as rb

    rb.load_updater()
    name = "grow_reproboost" if params["device"] == "cpu" else "grow_reproboost_cuda"
    matrix = xgboost.DMatrix(
        **_arguments(table), nthread=params["nthread"], enable_categorical=True
    )
    own = {**params, "updater": name, "verbosity": 0}
    return _predictor(xgboost.train(own, matrix, rounds, callbacks=[_before(1, prepared)]))


def _xgboost(params: Params, table: Table, rounds: int, prepared: Any) -> Predict:
    import xgboost

    matrix = xgboost.QuantileDMatrix(
        **_arguments(table), nthread=params["nthread"], enable_categorical=True
    )
    prepared()
    own = {name: value for name, value in params.items() if name not in OURS_ALONE}
    if own["device"] != "cpu" and not xgboost.build_info()["USE_CUDA"]:
        print(f"XGBoost {xgboost.__version__} was built without CUDA, and is timed on the CPU")
        own["device"] = "cpu"
    return _predictor(xgboost.train(own, matrix, rounds))


def _task(params: Params) -> str:
    return str(params["objective"]).partition(":")[0]


def _lightgbm(params: Params, table: Table, rounds: int, prepared: Any) -> Predict:
    import lightgbm

    objectives = {"binary": "binary", "multi": "multiclass", "reg": "regression"}
    others = ("device", "grow_policy", "max_leaves")
    own = {name: value for name, value in params.items() if name not in others} | {
        "objective": objectives[_task(params)],
        "num_leaves": params.get("max_leaves", 2 ** params["max_depth"]),
        "max_bin": 255,
        "learning_rate": 0.3,
        "lambda_l2": 1,
        "min_data_in_leaf": 1,
        "min_sum_hessian_in_leaf": 1,
        "bagging_freq": int("subsample" in params),
        "verbosity": -1,
    }
    dataset = lightgbm.Dataset(table[0], table[1], params=own).construct()
    prepared()
    return lightgbm.train(own, dataset, rounds).predict


def _catboost(params: Params, table: Table, rounds: int, prepared: Any) -> Predict:
    """Its own symmetric trees would be smaller models, so it grows ordinary ones."""
    import catboost

    losses = {"binary": "Logloss", "multi": "MultiClass", "reg": "RMSE"}
    own = {
        "loss_function": losses[_task(params)],
        "iterations": rounds,
        "grow_policy": params.get("grow_policy", "depthwise").title(),
        "depth": params["max_depth"] or 64,
        "rsm": params.get("colsample_bytree", 1),
        "learning_rate": 0.3,
        "l2_leaf_reg": 1,
        "leaf_estimation_iterations": 1,
        "random_strength": 0,
        "bootstrap_type": "Bernoulli" if "subsample" in params else "No",
        "thread_count": params["nthread"],
        "logging_level": "Silent",
        "metric_period": rounds,
        "allow_writing_files": False,
    } | {name: params[name] for name in ("subsample", "max_leaves") if name in params}
    x = table[0]
    categorical = list(x.select_dtypes("category")) if hasattr(x, "columns") else []

    def coded(x: Any) -> Any:
        return x.assign(**{name: x[name].cat.codes for name in categorical}) if categorical else x

    pool = catboost.Pool(coded(x), table[1], cat_features=categorical)
    prepared()
    model = catboost.CatBoost(own).fit(pool)
    kind = "RawFormulaVal" if _task(params) == "reg" else "Probability"
    return lambda x: model.predict(coded(x), prediction_type=kind)


def _onedal(params: Params, table: Table, rounds: int, prepared: Any) -> Predict:
    import daal4py

    daal4py.daalinit(params["nthread"])
    shared = {"nClasses": params.get("num_class", 2), "fptype": "float"}
    prepared()
    model = (
        daal4py.gbt_classification_training(
            **shared,
            maxIterations=rounds,
            maxTreeDepth=params["max_depth"],
            observationsPerTreeFraction=params.get("subsample", 1),
            featuresPerNode=int(params.get("colsample_bytree", 0) * table[0].shape[1]),
            shrinkage=0.3,
            maxBins=256,
            minBinSize=1,
            minObservationsInLeafNode=1,
        )
        .compute(table[0], table[1].reshape(-1, 1))
        .model
    )
    predictor = daal4py.gbt_classification_prediction(
        **shared, resultsToEvaluate="computeClassProbabilities"
    )
    return lambda x: predictor.compute(x, model).probabilities


def _suits_onedal(params: Params, table: Table) -> bool:
    """It has no leaf-wise growth, and trains on no missing values or sparse matrix."""
    x = table[0]
    return "max_leaves" not in params and isinstance(x, np.ndarray) and not np.isnan(x).any()


_BY = {"by row": {"force_row_wise": True}, "by column": {"force_col_wise": True}}
TRAINERS = {
    "reproboost": Trainer("reproboost", _ours, knows_every_task=True),
    "updater": Trainer("The updater", _updater, knows_every_task=True),
    "xgboost": Trainer("XGBoost 3.4", _xgboost, knows_every_task=True),
    "xgboost_3_5": Trainer(
        "XGBoost 3.5",
        _xgboost,
        {"": {"max_cat_to_onehot": 4}},  # As before 3.5, or its trees are of another kind.
        ("xgboost==3.5.0",),
        knows_every_task=True,
    ),
    "lightgbm": Trainer("LightGBM", _lightgbm, _BY),
    "lightgbm_quantized": Trainer(
        "LightGBM, quantized",
        _lightgbm,
        {name: way | {"use_quantized_grad": True} for name, way in _BY.items()},
    ),
    "catboost": Trainer("CatBoost", _catboost, packages=("catboost==1.2.10",)),
    "onedal": Trainer(
        "oneDAL",
        _onedal,
        packages=("scikit-learn-intelex==2026.2.0", "daal==2026.2.0", "tbb==2023.2.0"),
        suits=_suits_onedal,
    ),
}
