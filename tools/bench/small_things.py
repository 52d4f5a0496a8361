"""Times what is done many times over: a search for parameters, `cv`, and a sum.

Usage: tools/run python tools/bench/small_things.py
"""

import itertools
import statistics
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
import xgboost
from workloads import generate

import reproboost as rb

ROWS, ROUNDS = 100_000, 10
GRID = [
    {"objective": "binary:logistic", "max_depth": depth, "eta": eta, "lambda": penalty}
    for depth, eta, penalty in itertools.product((2, 3, 4, 5), (0.1, 0.2, 0.3, 0.5, 1), range(5))
]


def search(library: Any, data: Any) -> None:
    for params in GRID:
        library.train(params, data, ROUNDS)


def search_by_cv(library: Any, data: Any) -> None:
    for params in GRID[::10]:
        library.cv(params, data, ROUNDS)


def compare(title: str, ours: Callable[[], Any], theirs: Callable[[], Any], times: int = 1) -> None:
    pairs = [[timeit.timeit(call, number=1) for call in (ours, theirs)] for _ in range(times)]
    own, peer = map(statistics.median, zip(*pairs, strict=True))
    print(f"{title}: {own:.4f} s against {peer:.4f} s, {peer / own:.2f} times as fast", flush=True)


def main() -> None:
    x, y = generate(ROWS, 32, 0)
    compare(
        f"{len(GRID)} trainings on one table, against XGBoost",
        lambda: search(rb, rb.Dataset(x, y)),
        lambda: search(xgboost, xgboost.QuantileDMatrix(x, y)),
    )
    compare(
        f"{len(GRID[::10])} calls of cv on one table, against XGBoost",
        lambda: search_by_cv(rb, rb.Dataset(x, y)),
        lambda: search_by_cv(xgboost, xgboost.DMatrix(x, y)),
    )
    values = np.random.default_rng(0).standard_normal(10_000_000, np.float32)
    compare("exact_sum of 10M float32, against NumPy", lambda: rb.exact_sum(values), values.sum, 21)


if __name__ == "__main__":
    main()
