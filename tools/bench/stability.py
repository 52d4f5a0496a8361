"""Prints the table of docs/guarantee.md: which changes alter each library's model.

Usage: tools/run python tools/bench/stability.py

Each library has the settings that it recommends for reproducibility. Models are compared by their
margins on held-out rows, which asks less of them than equal files would. XGBoost's and
LightGBM's workers connect over 127.0.0.1, but listen on every interface while they do.
"""

import socket
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from numpy.typing import NDArray
from xgboost.tracker import RabitTracker

import reproboost as rb

COLUMNS, ROUNDS = 10, 30
Margins = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Setup:
    """One way to train the table."""

    rows: int = 50_000
    threads: int = 1
    subsample: float = 1
    is_shuffled: bool = False
    is_float64: bool = False
    batches: int = 1
    workers: int = 1
    is_resumed: bool = False
    categories: str = ""  # With some, the table has a column that lists them in this order.
    are_columns_reversed: bool = False

    def features(self, x: NDArray[np.float32]) -> Any:
        if self.is_float64:
            return np.asfortranarray(x, np.float64)
        if self.batches > 1:
            return x
        frame = pd.DataFrame(x).add_prefix("x")
        if self.categories:
            letters = np.array(sorted(self.categories))
            values = letters[((x[:, 3] + 1) / 2 * len(letters)).astype(int)]
            frame["x3"] = pd.Categorical(values, list(self.categories))
        return frame[frame.columns[::-1]] if self.are_columns_reversed else frame

    def rounds(self) -> list[int]:
        return [ROUNDS // 3, ROUNDS - ROUNDS // 3] if self.is_resumed else [ROUNDS]


_PLAIN, _SAMPLED, _LARGE = Setup(), Setup(subsample=0.8), Setup(rows=250_000)
CHANGES = {
    "Another run, with `subsample`": (_SAMPLED, _SAMPLED),
    "4 threads, not 1": (_PLAIN, Setup(threads=4)),
    "4 threads, with `subsample`": (_SAMPLED, replace(_SAMPLED, threads=4)),
    "A float64 array, not a frame": (_PLAIN, Setup(is_float64=True)),
    "7 batches, not 1": (_PLAIN, Setup(batches=7)),
    "Shuffled rows": (_PLAIN, Setup(is_shuffled=True)),
    "Shuffled rows, 250,000 of them": (_LARGE, replace(_LARGE, is_shuffled=True)),
    "Shuffled rows, with `subsample`": (_SAMPLED, replace(_SAMPLED, is_shuffled=True)),
    "2 workers, not 1": (_PLAIN, Setup(workers=2)),
    "A resume from a file": (_PLAIN, Setup(is_resumed=True)),
    "A resume, with `subsample`": (_SAMPLED, replace(_SAMPLED, is_resumed=True)),
    "A reordered category list": (Setup(categories="abcdefgh"), Setup(categories="dhagcfbe")),
    "Reversed columns": (_PLAIN, Setup(are_columns_reversed=True)),
}


def generate(rows: int, seed: int) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    random = np.random.default_rng(seed)
    x = random.random((rows, COLUMNS)) + random.random((rows, COLUMNS)) - 1
    score = x[:, 0] + 2 * x[:, 1] * x[:, 2] + np.abs(x[:, 3]) - 2 * x[:, 4] * x[:, 4]
    return x.astype(np.float32), score > 2 * random.random(rows) - 1


TABLE, HELD_OUT = generate(_LARGE.rows, 0), generate(10_000, 1)[0]


def batches_of(setup: Setup, rank: int) -> list[tuple[Any, Any]]:
    order = np.arange(setup.rows)
    if setup.is_shuffled:
        np.random.default_rng(2).shuffle(order)
    parts = np.array_split(np.array_split(order, setup.workers)[rank], setup.batches)
    return [(setup.features(TABLE[0][rows]), TABLE[1][rows]) for rows in parts]


class _Batches(xgboost.DataIter):
    def __init__(self, batches: list[tuple[Any, Any]]) -> None:
        super().__init__()
        self._batches = batches
        self.reset()

    def reset(self) -> None:
        self._left = self._batches[::-1]

    def next(self, input_data: Callable[..., None]) -> bool:
        if not self._left:
            return False
        data, label = self._left.pop()
        input_data(data=data, label=label)
        return True


def on_each_worker(setup: Setup, work: Callable[[int], Any]) -> Any:
    with ThreadPoolExecutor(setup.workers) as pool:
        return next(iter(list(pool.map(work, range(setup.workers)))))


def in_xgboosts_manner(setup: Setup, train: Callable[[dict[str, Any], Any, int, Any], Any]) -> Any:
    params = {"objective": "binary:logistic", "nthread": setup.threads}
    params |= {"subsample": setup.subsample, "seed_per_iteration": True}
    if setup.workers > 1:
        tracker = RabitTracker(setup.workers, "127.0.0.1", sortby="task")
        tracker.start()

    def work(rank: int) -> bytearray | None:
        with ExitStack() as joined:
            if setup.workers > 1:
                arguments: dict[str, Any] = tracker.worker_args() | {"dmlc_task_id": str(rank)}
                joined.enter_context(xgboost.collective.CommunicatorContext(**arguments))
            saved = None
            for rounds in setup.rounds():
                saved = train(params, _Batches(batches_of(setup, rank)), rounds, saved).save_raw()
            return saved

    booster = xgboost.Booster(model_file=on_each_worker(setup, work))
    if setup.workers > 1:
        tracker.wait_for()
    return booster.inplace_predict(setup.features(HELD_OUT), predict_type="margin")


def by_reproboost(setup: Setup) -> Any:
    order = {"feature_order": "position" if setup.is_float64 or setup.batches > 1 else "name"}

    def train(params: dict[str, Any], batches: Any, rounds: int, saved: Any) -> Any:
        return rb.train(params | order, rb.Dataset(batches), rounds, xgb_model=saved)

    return in_xgboosts_manner(setup, train)


def by_xgboost(setup: Setup) -> Any:
    def train(params: dict[str, Any], batches: Any, rounds: int, saved: Any) -> Any:
        matrix = xgboost.QuantileDMatrix(batches, enable_categorical=True, nthread=setup.threads)
        return xgboost.train(params, matrix, rounds, xgb_model=saved)

    return in_xgboosts_manner(setup, train)


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        servers = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [server.getsockname()[1] for server in servers]


def by_lightgbm(setup: Setup) -> Any:
    params: dict[str, Any] = {"objective": "binary", "num_threads": setup.threads, "verbosity": -1}
    params |= {"max_depth": 6, "num_leaves": 64, "learning_rate": 0.3}
    params |= {"bagging_fraction": setup.subsample, "bagging_freq": 1}
    params |= {"deterministic": True, "force_col_wise": True}
    ports = free_ports(setup.workers)

    def work(rank: int) -> str | None:
        own = dict(params)
        if setup.workers > 1:
            own |= {"tree_learner": "data", "num_machines": setup.workers, "pre_partition": True}
            own |= {"machines": ",".join(f"127.0.0.1:{port}" for port in ports), "time_out": 1}
            own |= {"local_listen_port": ports[rank]}
        parts, labels = zip(*batches_of(setup, rank), strict=True)
        saved = None
        for rounds in setup.rounds():
            data = lightgbm.Dataset(list(parts) if parts[1:] else parts[0], np.concatenate(labels))
            start = None if saved is None else lightgbm.Booster(model_str=saved)
            saved = lightgbm.train(own, data, rounds, init_model=start).model_to_string()
        return saved

    booster = lightgbm.Booster(model_str=on_each_worker(setup, work))
    return booster.predict(setup.features(HELD_OUT), raw_score=True)


def verdict(first: Margins, second: Margins) -> str:
    if np.array_equal(first, second):
        return "Same"
    if np.allclose(first, second, rtol=0, atol=1e-5):
        return "Last bits"
    return f"{np.mean((first > 0) != (second > 0)):.1%} flip"


def table() -> Iterator[str]:
    peers = f"XGBoost {xgboost.__version__} | LightGBM {lightgbm.__version__}"
    yield f"| Change | reproboost | {peers} |"
    yield "| --- | --- | --- | --- |"
    trainers = (by_reproboost, by_xgboost, by_lightgbm)
    starts = {
        usual: [by(usual) for by in trainers] for usual in {own[0] for own in CHANGES.values()}
    }
    for name, (usual, changed) in CHANGES.items():
        cells = map(verdict, starts[usual], (by(changed) for by in trainers))
        yield f"| {name} | {' | '.join(cells)} |"


if __name__ == "__main__":
    print("\n".join(list(table())))
