"""Times rb.predict against Booster.inplace_predict, on two threads.

Usage: tools/run python tools/bench/predict.py
"""

import statistics
import timeit
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse

import reproboost as rb

TRAINING_ROWS, ROUNDS, REPEATS = 100_000, 100, 5


def workloads() -> Iterator[tuple[str, dict[str, Any], Any, Any]]:
    random = np.random.default_rng(0)
    x = random.standard_normal((1_000_000, 32), np.float32)
    score = x[:, 0] + x[:, 1] * x[:, 2] + np.sin(3 * x[:, 3:9]).sum(axis=1)
    score += random.standard_normal(len(x))
    x[random.random(x.shape) < 0.05] = np.nan
    binary, leaf_wise = (
        {"objective": "binary:logistic"},
        {"grow_policy": "lossguide", "max_depth": 0},
    )
    yield "1M x 32, depth 6", binary, x, score > 0
    yield "1M x 32, depth 2", binary | {"max_depth": 2}, x, score > 0
    yield "1M x 32, depth 12", binary | {"max_depth": 12}, x, score > 0
    yield "1M x 32, 255 leaves", binary | leaf_wise | {"max_leaves": 255}, x, score > 0
    classes = {"objective": "multi:softprob", "num_class": 5}
    yield "200k x 32, 5 classes", classes, x[:200_000], np.digitize(score, [-2, -1, 1, 2])
    codes = random.integers(0, 200, (len(x), 4))
    frame = pd.DataFrame(x[:, :8]).add_prefix("x").join(pd.DataFrame(codes).astype("category"))
    yield "1M x 12 frame, 4 categorical", {}, frame, score + np.sin(codes).sum(axis=1)
    csr = scipy.sparse.random(200_000, 5000, 0.01, "csr", np.float32, random)
    yield "200k x 5,000 CSR, 1% filled", {}, csr, csr @ random.standard_normal(5000)
    for rows in (10_000, 1000, 1):
        yield f"{rows:,} x 32, depth 6", binary | {"rows": rows}, x, score > 0


def main() -> None:
    print("| Rows and trees | Ours, ms | Stock, ms | Times as fast |\n| --- | --- | --- | --- |")
    for name, params, x, y in workloads():
        rows = x[: params.pop("rows")] if "rows" in params else x
        data = rb.Dataset(x[:TRAINING_ROWS], y[:TRAINING_ROWS])
        model = rb.train(params | {"nthread": 2}, data, ROUNDS)
        calls = partial(rb.predict, model, rows, nthread=2), partial(model.inplace_predict, rows)
        runs = [[timeit.timeit(call, number=1) for call in calls] for _ in range(REPEATS)]
        ours, stocks = (1000 * statistics.median(own) for own in zip(*runs, strict=True))
        print(f"| {name} | {ours:.1f} | {stocks:.1f} | {stocks / ours:.2f} |", flush=True)


if __name__ == "__main__":
    main()
