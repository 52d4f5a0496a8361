"""Times reproboost against stock XGBoost `hist`, interleaved in one run.

Usage: tools/run python tools/bench/bench.py [--quick] [--threads N ...] [--device cuda]
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xgboost
from numpy.typing import NDArray

import reproboost as rb

Table = tuple[NDArray[np.float32], NDArray[np.float32]]


@dataclass(frozen=True)
class Timing:
    preparation: float
    total: float
    booster: xgboost.Booster


def generate(rows: int, columns: int, seed: int) -> Table:
    random = np.random.default_rng(seed)
    x = random.standard_normal((rows, columns), dtype=np.float32)
    score = x[:, :8] @ np.linspace(1, 0.2, 8) + x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2])
    return x, (score + random.logistic(size=rows) > 0).astype(np.float32)


def time_reproboost(params: dict[str, Any], table: Table, rounds: int) -> Timing:
    def run(count: int) -> tuple[float, xgboost.Booster]:
        start = time.perf_counter()
        booster = rb.train(params, rb.Dataset(*table), count)
        return time.perf_counter() - start, booster

    # No rounds leaves the checks, the cuts, the binning and the intercept.
    return Timing(run(0)[0], *run(rounds))


def time_updater(params: dict[str, Any], table: Table, rounds: int) -> Timing:
    rb.load_updater()
    name = "grow_reproboost" if params["device"] == "cpu" else "grow_reproboost_cuda"

    def run(count: int) -> tuple[float, xgboost.Booster]:
        start = time.perf_counter()
        matrix = xgboost.DMatrix(*table, nthread=params["nthread"])
        booster = xgboost.train({**params, "updater": name, "verbosity": 0}, matrix, count)
        return time.perf_counter() - start, booster

    # It prepares in its first round, so that round counts as preparation.
    return Timing(run(1)[0], *run(rounds))


def time_xgboost(params: dict[str, Any], table: Table, rounds: int) -> Timing:
    start = time.perf_counter()
    matrix = xgboost.QuantileDMatrix(*table, nthread=params["nthread"])
    prepared = time.perf_counter()
    booster = xgboost.train(params, matrix, rounds)
    return Timing(prepared - start, time.perf_counter() - start, booster)


def log_loss(booster: xgboost.Booster, table: Table) -> float:
    booster.set_param("device", "cpu")
    margins = booster.inplace_predict(table[0], predict_type="margin").astype(np.float64)
    return float(np.mean(np.logaddexp(0, margins) - table[1] * margins))


def report(name: str, ours: list[float], stock: list[float]) -> None:
    def spread(seconds: list[float]) -> str:
        return f"{statistics.median(seconds):.3f} s ({min(seconds):.3f} to {max(seconds):.3f})"

    ratio = statistics.median(stock) / statistics.median(ours)
    print(f"  {name:<18} {spread(ours):<30} {spread(stock):<30} {ratio:.1f}x")


def compare(options: argparse.Namespace, threads: int) -> None:
    rows = 100_000 if options.quick else options.rows
    rounds = 20 if options.quick else 100
    table, held_out = generate(rows, 32, seed=0), generate(100_000, 32, seed=1)
    if options.on_device:
        import cupy

        table = cupy.asarray(table[0]), cupy.asarray(table[1])
    params = {"objective": "binary:logistic", "max_depth": 6, "nthread": threads}
    stock_device = options.device if xgboost.build_info()["USE_CUDA"] else "cpu"
    time_ours = time_updater if options.updater else time_reproboost
    runs: list[Callable[[Table, int], Timing]] = [
        lambda data, count: time_ours({**params, "device": options.device}, data, count),
        lambda data, count: time_xgboost({**params, "device": stock_device}, data, count),
    ]
    for run in runs:
        run(generate(1000, 32, seed=2), 1)  # Starts the threads and the device.
    ours, stock = zip(
        *([run(table, rounds) for run in runs] for _ in range(options.repeats)), strict=True
    )

    print(f"\n{rows:,} x 32, logistic, depth 6, {rounds} rounds, {threads} thread(s)")
    way = "the updater" if options.updater else "train"
    print(f"  through {way}, from {'CuPy' if options.on_device else 'NumPy'} arrays")
    peer = f"XGBoost {xgboost.__version__} on {stock_device}"
    print(f"  {'median (range)':<18} {'reproboost on ' + options.device:<30} {peer:<30} speed-up")
    parts: dict[str, Callable[[Timing], float]] = {
        "cuts and binning": lambda timing: timing.preparation,
        "rounds": lambda timing: timing.total - timing.preparation,
        "end to end": lambda timing: timing.total,
    }
    for name, part in parts.items():
        report(name, list(map(part, ours)), list(map(part, stock)))
    losses = [log_loss(timings[0].booster, held_out) for timings in (ours, stock)]
    print(f"  {'held-out log loss':<18} {losses[0]:<30.4f} {losses[1]:.4f}")


def cpu_name() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next(line.split(":")[1].strip() for line in lines if line.startswith("model name"))


def main() -> int:
    cores = len(os.sched_getaffinity(0))
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--quick", action="store_true", help="100,000 rows and 20 rounds")
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, nargs="+", default=sorted({1, cores}))
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--on-device", action="store_true", help="start from CuPy arrays")
    parser.add_argument("--updater", action="store_true", help="time xgboost.train with ours")
    parser.add_argument("--child", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        compare(options, options.child)
        return 0

    print(f"{cpu_name()}, {cores} cores", flush=True)
    for threads in options.threads:
        # A process each, because a Dataset takes its threads from OpenMP's default.
        command = [sys.executable, *sys.argv, f"--child={threads}"]
        environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
        if status := subprocess.run(command, env=environment, check=False).returncode:
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
