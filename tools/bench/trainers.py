"""Each library's training from arrays in memory, with matched parameters."""

import ctypes
import gc
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xgboost
from sklearn.metrics import ndcg_score
from workloads import OURS_ALONE, Table

import reproboost as rb

Predict = Callable[[Any], Any]
# Its last argument is called between the preparation and the rounds.
Trainer = Callable[[dict[str, Any], Table, int, Callable[[], None]], Predict]


@dataclass(frozen=True)
class Measurement:
    preparation: float
    rounds: float
    megabytes: float  # By which the process grew, at its peak.
    error: float

    @property
    def total(self) -> float:
        return self.preparation + self.rounds


class _Before(xgboost.callback.TrainingCallback):
    def __init__(self, epoch: int, call: Callable[[], None]) -> None:
        super().__init__()
        self._epoch, self._call = epoch, call

    def before_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        if epoch == self._epoch:
            self._call()
        return False


def _predictor(booster: xgboost.Booster) -> Predict:
    def predict(x: Any) -> Any:
        booster.set_param({"device": "cpu", "verbosity": 0})
        return booster.inplace_predict(x)

    return predict


def _arguments(table: Table) -> dict[str, Any]:
    data, label, *others = table
    return {"data": data, "label": label, **(others[0] if others else {})}


def reproboost(params: dict[str, Any], table: Table, rounds: int, prepared: Any) -> Predict:
    return _predictor(
        rb.train(params, rb.Dataset(**_arguments(table)), rounds, callbacks=[_Before(0, prepared)])
    )


def updater(params: dict[str, Any], table: Table, rounds: int, prepared: Any) -> Predict:
    """It prepares in its first round, so that round counts as preparation."""
    rb.load_updater()
    name = "grow_reproboost" if params["device"] == "cpu" else "grow_reproboost_cuda"
    matrix = xgboost.DMatrix(
        **_arguments(table), nthread=params["nthread"], enable_categorical=True
    )
    own = {**params, "updater": name, "verbosity": 0}
    return _predictor(xgboost.train(own, matrix, rounds, callbacks=[_Before(1, prepared)]))


def stock(params: dict[str, Any], table: Table, rounds: int, prepared: Any) -> Predict:
    matrix = xgboost.QuantileDMatrix(
        **_arguments(table), nthread=params["nthread"], enable_categorical=True
    )
    prepared()
    own = {name: value for name, value in params.items() if name not in OURS_ALONE}
    return _predictor(xgboost.train(own, matrix, rounds))


def lightgbm(params: dict[str, Any], table: Table, rounds: int, prepared: Any) -> Predict:
    """Takes force_row_wise or force_col_wise among the parameters."""
    import lightgbm

    objectives = {"binary": "binary", "multi": "multiclass", "reg": "regression"}
    own = {name: value for name, value in params.items() if name != "device"} | {
        "objective": objectives[params["objective"].partition(":")[0]],
        "num_leaves": 2 ** params["max_depth"],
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


def measure(
    trainer: Trainer, params: dict[str, Any], tables: tuple[Table, Table], rounds: int
) -> Measurement:
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Starts the peak afresh.
    before, times = _megabytes("VmRSS"), [time.perf_counter()]
    predict = trainer(params, tables[0], rounds, lambda: times.append(time.perf_counter()))
    end, peak = time.perf_counter(), _megabytes("VmHWM")
    error = _error(params["objective"], predict(tables[1][0]).astype(float), *tables[1][1:])
    return Measurement(times[1] - times[0], end - times[1], peak - before, error)


def _megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def _error(objective: str, predictions: Any, labels: Any, others: Any = None) -> float:
    """RMSE or log loss, or for the rest what is named below."""
    if objective.startswith("rank"):  # What NDCG at 10 lacks of 1. The queries have one size.
        shape = others["qid"][-1] + 1, -1
        return 1 - float(
            ndcg_score((2**labels - 1).reshape(shape), predictions.reshape(shape), k=10)
        )
    if objective == "survival:cox":  # Breslow's partial likelihood, for each event.
        times, places = np.unique(-np.abs(labels), return_inverse=True)
        at_risk = np.cumsum(np.bincount(places, predictions, len(times)))[places]
        return float(np.mean(np.log(at_risk / predictions)[labels > 0]))
    if objective == "survival:aft":
        return _error("reg", np.log(predictions), np.log(labels))
    if objective == "reg:expectileerror":
        return _error("reg", predictions[:, 1], labels)
    if objective.startswith("reg"):
        return float(np.sqrt(np.mean((predictions - labels) ** 2)))
    chances = predictions if predictions.ndim == 2 else np.stack([1 - predictions, predictions], 1)
    return float(-np.log(chances[np.arange(len(labels)), labels.astype(int)] + 1e-16).mean())
