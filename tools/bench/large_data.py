"""Times training from disk and on Dask workers against stock XGBoost, interleaved in one run.

Usage: tools/run python tools/bench/large_data.py disk|dask [--quick]
"""

import argparse
import multiprocessing
import re
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import dask.array
import distributed
import numpy as np
import xgboost
import xgboost.dask
from workloads import generate

import reproboost as rb

PARAMS = {"objective": "binary:logistic", "max_depth": 6}


class Files(xgboost.DataIter):
    def __init__(self, folder: Path) -> None:
        super().__init__(cache_prefix=str(folder / "cache"))
        self._paths = sorted(folder.glob("x*.npy"))
        self._index = 0

    def reset(self) -> None:
        self._index = 0

    def next(self, input_data: Callable[..., None]) -> bool:
        if self._index == len(self._paths):
            return False
        path = self._paths[self._index]
        input_data(data=np.load(path), label=np.load(path.with_name("y" + path.name[1:])))
        self._index += 1
        return True


def anonymous_megabytes() -> float:
    return int(re.findall(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def train_from_disk(name: str, folder: Path, rounds: int) -> tuple[float, float]:
    """Seconds, and how far anonymous memory grew."""
    samples, finished = [anonymous_megabytes()], threading.Event()

    def watch() -> None:
        while not finished.wait(0.01):
            samples.append(anonymous_megabytes())

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    if name == "reproboost":
        rb.train(PARAMS, rb.Dataset(Files(folder)), rounds)
    else:
        xgboost.train(PARAMS, xgboost.ExtMemQuantileDMatrix(Files(folder)), rounds)
    finished.set()
    return time.perf_counter() - start, max(samples) - samples[0]


def compare(runs: dict[str, Callable[[], float]], repeats: int) -> None:
    times = zip(*([run() for run in runs.values()] for _ in range(repeats)), strict=True)
    medians = []
    for name, seconds in zip(runs, times, strict=True):
        medians.append(statistics.median(seconds))
        print(f"{name:<12} {medians[-1]:.1f} s ({min(seconds):.1f} to {max(seconds):.1f})")
    print(f"speed-up     {medians[1] / medians[0]:.1f}x")


def disk(options: argparse.Namespace) -> None:
    batches, rounds = (2, 10) if options.quick else (40, options.rounds)
    print(f"{batches} files of 50,000 x 400, {rounds} rounds", flush=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for batch in range(batches):
            for kind, values in zip("xy", generate(50_000, 400, seed=batch), strict=True):
                np.save(folder / f"{kind}{batch}.npy", values)

        def run(name: str) -> float:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                seconds, megabytes = fresh.submit(train_from_disk, name, folder, rounds).result()
            print(f"{name}: anonymous memory grew by {megabytes:.0f} MB", flush=True)
            return seconds

        runs = {"reproboost": lambda: run("reproboost"), "XGBoost": lambda: run("XGBoost")}
        compare(runs, options.repeats)


def on_dask(options: argparse.Namespace) -> None:
    rows, rounds = (100_000, 20) if options.quick else (1_000_000, options.rounds)
    print(f"{rows:,} x 32 on two workers of one thread, {rounds} rounds", flush=True)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **local) as cluster, cluster.get_client() as client:
        x, y = (
            dask.array.concatenate(
                [
                    dask.array.from_delayed(client.scatter(half, workers=worker), half.shape, "f4")
                    for half, worker in zip(np.split(values, 2), client.nthreads(), strict=True)
                ]
            )
            for values in generate(rows, 32, seed=0)
        )

        def timed(train: Callable[[int], Any]) -> float:
            start = time.perf_counter()
            train(rounds)
            return time.perf_counter() - start

        def ours(count: int) -> Any:
            return rb.dask.train(client, PARAMS, x, y, count)

        def stock(count: int) -> Any:
            matrix = xgboost.dask.DaskQuantileDMatrix(client, x, y)
            config = xgboost.collective.Config(tracker_host_ip="127.0.0.1")
            return xgboost.dask.train(client, PARAMS, matrix, count, coll_cfg=config)

        for train in (ours, stock):
            train(1)  # Makes the workers import it.
        compare(
            {"reproboost": lambda: timed(ours), "XGBoost": lambda: timed(stock)}, options.repeats
        )


def main() -> None:
    benchmarks = {"disk": disk, "dask": on_dask}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    benchmarks[options.benchmark](options)


if __name__ == "__main__":
    main()
