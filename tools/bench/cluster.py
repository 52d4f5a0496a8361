"""Times training across a slow network against stock XGBoost, and counts the bytes on the wire.

Usage: tools/run python tools/bench/cluster.py speed|traffic [--workers N...] [--gigabits RATE] ...
"""

import argparse
import multiprocessing
import os
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from typing import Any

import xgboost
from slow_network import Link, address_of, become_host, route
from workloads import generate
from xgboost.tracker import RabitTracker

import reproboost as rb

COLUMNS = 32
PARAMS = {"objective": "binary:logistic", "max_depth": 6, "nthread": 1}


def serve(rank: int, count: int, rows: int, pipe: Connection) -> None:
    send_handle(pipe, become_host(rank), os.getppid())
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # XGBoost announces each rank.
    x, y = generate(rows // count, COLUMNS, seed=rank)
    while True:
        if rank == 0:
            pipe.recv()
            tracker = RabitTracker(count, address_of(0), sortby="task")
            tracker.start()
            pipe.send(tracker.worker_args())
        arguments, is_ours, params, rounds = pipe.recv()
        context = rb.CommunicatorContext if is_ours else xgboost.collective.CommunicatorContext
        with xgboost.config_context(verbosity=0), context(**arguments, dmlc_task_id=str(rank)):
            if is_ours:
                data = rb.Dataset(x, y)
                evals = [(data, "train")] if "eval_metric" in params else []
                rb.train(params, data, rounds, evals=evals, verbose_eval=False)
            else:
                xgboost.train(params, xgboost.QuantileDMatrix(x, y, nthread=1), rounds)
        pipe.send(None)


@dataclass(frozen=True)
class Cluster:
    pipes: list[Connection]
    devices: list[int]
    link: Link

    def train(self, rounds: int, *, is_ours: bool = True, **params: Any) -> tuple[float, float]:
        """Seconds from joining to leaving, and the megabytes that a worker sent on average."""
        self.pipes[0].send(None)
        order = self.pipes[0].recv(), is_ours, PARAMS | params, rounds
        start = time.perf_counter()
        for pipe in self.pipes:
            pipe.send(order)
        sent = route(self.devices, self.link, self.pipes)
        seconds = time.perf_counter() - start
        for pipe in self.pipes:
            pipe.recv()
        return seconds, sent / len(self.pipes) / 1e6


@contextmanager
def cluster_of(count: int, rows: int, link: Link) -> Iterator[Cluster]:
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = zip(*(spawn.Pipe() for _ in range(count)), strict=True)
    workers = [spawn.Process(target=serve, args=(i, count, rows, theirs[i])) for i in range(count)]
    for worker, pipe in zip(workers, theirs, strict=True):
        worker.start()
        pipe.close()
    try:
        cluster = Cluster(list(ours), list(map(recv_handle, ours)), link)
        cluster.train(0)  # Waits until they have their rows.
        yield cluster
    finally:
        for worker in workers:
            worker.kill()


def speed(cluster: Cluster, options: argparse.Namespace) -> None:
    """What a round costs is the difference between a whole run and one of a single round."""
    sides, lengths = {"reproboost": True, "XGBoost": False}, (1, options.rounds)
    runs = [
        {(name, n): cluster.train(n, is_ours=own) for name, own in sides.items() for n in lengths}
        for _ in range(options.repeats)
    ]
    totals = []
    for name in sides:
        (first_s, first_mb), (all_s, all_mb) = (
            [statistics.median(run[name, n][field] for run in runs) for field in (0, 1)]
            for n in lengths
        )
        round_s, round_mb = (own / (lengths[1] - 1) for own in (all_s - first_s, all_mb - first_mb))
        times = [run[name, options.rounds][0] for run in runs]
        totals.append(all_s)
        print(
            f"  {name:<11}{all_s:5.1f} s ({min(times):.1f} to {max(times):.1f}); "
            f"the start {first_s - round_s:.2f} s and {first_mb - round_mb:.2f} MB; "
            f"a round {1000 * round_s:.0f} ms and {round_mb:.2f} MB"
        )
    print(f"  speed-up   {totals[1] / totals[0]:5.2f}x", flush=True)


def traffic(cluster: Cluster, _: argparse.Namespace) -> None:
    start, first = (cluster.train(rounds)[1] for rounds in (0, 1))
    auc, sampled = cluster.train(1, eval_metric="auc")[1], cluster.train(1, subsample=0.8)[1]
    print(
        f"  {start:.1f} MB for the cuts and {first - start:.1f} MB for the first round; "
        f"auc adds {auc - first:.1f} MB a round, and subsample {sampled - first:.1f} MB once"
    )


def main() -> None:
    benchmarks = {"speed": speed, "traffic": traffic}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--workers", type=int, nargs="+", default=[2, 4])
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--gigabits", type=float, default=1)
    parser.add_argument("--milliseconds", type=float, default=0.5)
    options = parser.parse_args()
    link = Link(options.gigabits, options.milliseconds)
    for count in options.workers:
        print(f"{options.rows:,} x {COLUMNS} on {count} workers of one thread, {link}", flush=True)
        with cluster_of(count, options.rows, link) as cluster:
            benchmarks[options.benchmark](cluster, options)


if __name__ == "__main__":
    main()
