"""Trains one table in several ways that should not matter, with reproboost and with XGBoost."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

from reproboost._audit.digest import digest
from reproboost._data.dataset import Dataset
from reproboost._native.library import NoDeviceError
from reproboost._train.training import train

ROWS, COLUMNS, ROUNDS = 200_000, 20, 100
_Table = tuple[NDArray[np.float32], NDArray[np.float32]]
_LINE = "{:<14}  {:<12} {:>7} {:>8}    {:<12} {:>7} {:>8}"


@dataclass(frozen=True)
class _Run:
    digest: str
    seconds: float
    classes: NDArray[np.bool_]

    def cells(self, first: "_Run") -> tuple[str, str, str]:
        flipped = np.mean(self.classes != first.classes)
        return self.digest[:12], f"{self.seconds:.2f} s", f"{flipped:.1%}"


def _generate(rows: int, random: np.random.Generator) -> _Table:
    # No exp or log, so that the table is the same under any libm.
    x = random.random((rows, COLUMNS)) + random.random((rows, COLUMNS)) - 1
    score = x[:, 0] + 2 * x[:, 1] * x[:, 2] + np.abs(x[:, 3]) - 2 * x[:, 4] * x[:, 4]
    labels = score > 2 * random.random(rows) - 1
    x[random.random(x.shape) < 0.02] = np.nan
    return x.astype(np.float32), labels.astype(np.float32)


def _with_reproboost(params: dict[str, Any], table: _Table) -> xgboost.Booster:
    return train(params, Dataset(*table), ROUNDS)


def _with_xgboost(params: dict[str, Any], table: _Table) -> xgboost.Booster:
    return xgboost.train(
        params, xgboost.QuantileDMatrix(*table, nthread=params.get("nthread")), ROUNDS
    )


def run_demo() -> bool:
    """Prints the comparison, and returns whether reproboost gave one model."""
    random = np.random.default_rng(0)
    table = _generate(ROWS, random)
    held_out, _ = _generate(20_000, random)
    order = random.permutation(ROWS)
    variants: list[tuple[str, _Table, dict[str, Any]]] = [
        ("as given", table, {}),
        ("shuffled rows", (table[0][order], table[1][order]), {}),
        ("1 thread", table, {"nthread": 1}),
        ("3 threads", table, {"nthread": 3}),
        ("GPU", table, {"device": "cuda"}),
    ]

    def measure(trainer: Callable[..., xgboost.Booster], rows: _Table, **params: Any) -> _Run:
        start = time.perf_counter()
        booster = trainer({"objective": "binary:logistic", **params}, rows)
        seconds = time.perf_counter() - start
        booster.set_param({"device": "cpu"})
        return _Run(digest(booster), seconds, booster.inplace_predict(held_out) > 0.5)

    print(f"{ROWS:,} generated rows x {COLUMNS} columns, binary:logistic, {ROUNDS} rounds")
    print("flipped: held-out rows whose predicted class differs from the first run's\n")
    print(_LINE.format("", "reproboost", "", "", f"XGBoost {xgboost.__version__}", "", "").rstrip())
    print(_LINE.format("", *["digest", "time", "flipped"] * 2))
    ours: list[_Run] = []
    stock: list[_Run] = []
    for name, rows, params in variants:
        try:
            ours.append(measure(_with_reproboost, rows, **params))
        except NoDeviceError as error:
            print(f"{name:<14}  skipped ({error})")
            continue
        # A build without CUDA would train on the CPU instead.
        if "device" in params and not xgboost.build_info()["USE_CUDA"]:
            stock_cells = ("no CUDA build", "", "")
        else:
            stock.append(measure(_with_xgboost, rows, **params))
            stock_cells = stock[-1].cells(stock[0])
        print(_LINE.format(name, *ours[-1].cells(ours[0]), *stock_cells), flush=True)

    print()
    for name, runs in (("reproboost", ours), ("XGBoost", stock)):
        print(f"{name}: {len({run.digest for run in runs})} model(s) from {len(runs)} runs")
    return len({run.digest for run in ours}) == 1
