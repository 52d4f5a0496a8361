"""Times 1,000 rounds under a callback that uses the model in each, against stock XGBoost.

Usage: tools/run python tools/bench/callbacks.py [ROUNDS]
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import xgboost

import reproboost as rb

X = np.random.default_rng(0).random((3000, 20), np.float32)
Y = X[:, 0] + X[:, 1] * X[:, 2] + np.random.default_rng(1).normal(0, 0.3, 3000)
HELD_OUT, FEW = xgboost.DMatrix(X[2000:], Y[2000:]), xgboost.DMatrix(X[:100])
USES: dict[str, Callable[[xgboost.Booster], object]] = {
    "nothing": lambda _: None,
    "attributes, names, config": lambda m: (m.attributes(), m.feature_names, m.save_config()),
    "predict": lambda model: model.predict(HELD_OUT),
    "eval": lambda model: model.eval(HELD_OUT),
    "inplace_predict, 100 rows": lambda model: model.inplace_predict(X[:100]),
    "get_score": lambda model: model.get_score(importance_type="gain"),
    "pred_leaf, 100 rows": lambda model: model.predict(FEW, pred_leaf=True),
    "save_raw": lambda model: model.save_raw(),
}


class Using(xgboost.callback.TrainingCallback):
    def __init__(self, use: Callable[[xgboost.Booster], object]) -> None:
        self._use = use

    def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
        self._use(model)
        return False


def seconds(library: Any, use: Callable[[xgboost.Booster], object], rounds: int) -> float:
    began = time.perf_counter()
    data = xgboost.DMatrix(X[:2000], Y[:2000])
    library.train({"eta": 0.02, "nthread": 2}, data, rounds, callbacks=[Using(use)])
    return time.perf_counter() - began


def main(rounds: int) -> None:
    print("| In each round | Ours, s | Stock, s | Ratio |\n| --- | --- | --- | --- |")
    for name, use in USES.items():
        runs = [[seconds(library, use, rounds) for library in (rb, xgboost)] for _ in range(3)]
        ours, stocks = map(statistics.median, zip(*runs, strict=True))
        print(f"| {name} | {ours:.1f} | {stocks:.1f} | {ours / stocks:.2f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
