"""Times reproboost, stock XGBoost `hist` and LightGBM, interleaved in one run.

Usage: tools/run python tools/bench/bench.py [WORKLOAD...] [--quick] [--threads N...]
"""

import argparse
import os
import statistics
import subprocess
import sys
import timeit
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import trainers
import xgboost
from trainers import Measurement, measure
from workloads import WORKLOADS, Table

import reproboost as rb

TRAINERS: dict[str, trainers.Trainer] = {
    "reproboost": trainers.reproboost,
    "updater": trainers.updater,
    "xgboost": trainers.stock,
    "lightgbm": trainers.lightgbm,
}
PARTS = ("preparation", "rounds", "total")
LINE = "  {:<20} {:<24} {:<24} {:<24} {:>8} {:>10}"


def params_for(name: str, shared: dict[str, Any], tables: tuple[Table, Table]) -> dict[str, Any]:
    if name == "xgboost" and not xgboost.build_info()["USE_CUDA"]:
        return {**shared, "device": "cpu"}
    if name != "lightgbm":
        return shared
    ways = [{**shared, "device": "cpu", way: True} for way in ("force_row_wise", "force_col_wise")]
    return min(ways, key=lambda own: measure(trainers.lightgbm, own, tables, 5).rounds)


def median(runs: Sequence[Measurement], part: str) -> float:
    return float(statistics.median(getattr(run, part) for run in runs))


def spread(runs: Sequence[Measurement], part: str) -> str:
    seconds = [getattr(run, part) for run in runs]
    return f"{median(runs, part):.3f} ({min(seconds):.3f}-{max(seconds):.3f})"


def compare(options: argparse.Namespace, workload_name: str, threads: int) -> None:
    workload = WORKLOADS[workload_name]
    scale, rounds = (options.scale / 10, 20) if options.quick else (options.scale, options.rounds)
    try:
        tables, small = workload.make(scale), workload.make(0.01)
    except FileNotFoundError as error:
        print(f"\n{workload.title}: skipped, as REPROBOOST_TABLES lacks {error.filename}")
        return
    shared = {**workload.params, "nthread": threads, "device": options.device}
    names = [name for name in options.trainers if name != "lightgbm" or workload.suits_lightgbm]
    params = {name: params_for(name, shared, tables) for name in names}
    if options.on_device:
        import cupy

        tables = (*map(cupy.asarray, tables[0][:2]), *tables[0][2:]), tables[1]
    runs: dict[str, list[Measurement]] = {name: [] for name in params}
    for name in params:
        measure(TRAINERS[name], params[name], small, 2)  # Starts the threads and the device.
    for _ in range(options.repeats):
        for name in params:
            runs[name].append(measure(TRAINERS[name], params[name], tables, rounds))

    print(f"\n{workload.title}: {len(tables[0][1]):,} rows, {rounds} rounds, {threads} thread(s)")
    print(LINE.format("seconds (range)", *PARTS, "peak MB", "error"))
    for name, own in runs.items():
        way = "by row" if "force_row_wise" in params[name] else "by column"
        label = f"{name}, {way if name == 'lightgbm' else params[name]['device']}"
        figures = f"{median(own, 'megabytes'):.0f}", f"{own[0].error:.5g}"
        print(LINE.format(label, *(spread(own, part) for part in PARTS), *figures))
    first, *peers = runs
    for name in peers:
        ratios = (f"{median(runs[name], part) / median(runs[first], part):.2f}x" for part in PARTS)
        print(LINE.format(f"against {name}", *ratios, "", "").rstrip())


def compare_sums(threads: int) -> None:
    values = np.random.default_rng(0).standard_normal(10_000_000, np.float32)
    pairs = [
        (timeit.timeit(lambda: rb.exact_sum(values), number=1), timeit.timeit(values.sum, number=1))
        for _ in range(21)
    ]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    print(
        f"\nexact_sum of 10M float32, {threads} thread(s): {ours * 1000:.1f} ms, "
        f"{ours / theirs:.2f} times NumPy's sum"
    )


def cpu_name() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next(line.split(":")[1].strip() for line in lines if line.startswith("model name"))


def main() -> int:
    cores, names = len(os.sched_getaffinity(0)), [*WORKLOADS, "sum"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(names))
    parser.add_argument("--quick", action="store_true", help="a tenth of the rows, and 20 rounds")
    parser.add_argument("--scale", type=float, default=1, help="a factor on the rows")
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--threads", type=int, nargs="+", default=sorted({1, cores}))
    parser.add_argument(
        "--trainers", nargs="+", choices=TRAINERS, default=["reproboost", "xgboost", "lightgbm"]
    )
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--on-device", action="store_true", help="start from CuPy arrays")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(names):
        parser.error(f"there is no workload {unknown.pop()}")
    if options.child:
        name, threads = options.child[0], int(options.child[1])
        compare_sums(threads) if name == "sum" else compare(options, name, threads)
        return 0

    print(f"{cpu_name()}, {cores} cores, XGBoost {xgboost.__version__}", flush=True)
    for name in options.workloads or names:
        for threads in options.threads:
            # A process each, because a Dataset takes its threads from OpenMP's default.
            command = [sys.executable, *sys.argv, "--child", name, str(threads)]
            environment = {**os.environ, "OMP_NUM_THREADS": str(threads)}
            if status := subprocess.run(command, env=environment, check=False).returncode:
                return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
