"""The kit's measurements. Each adds its table to a Markdown file, a row as soon as it is known."""

import argparse
import dataclasses
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import xgboost
from card import Card, DeviceArray, Memory
from gpu_workloads import FLIGHTS, TRAINERS, WORKLOADS, Table, table_of, train_ours, train_stock

import reproboost as rb

_SAMPLED = {"objective": "binary:logistic", "subsample": 0.8, "colsample_bynode": 0.8}
_MILLION = (1_000_000, 32)


class Trials:
    def __init__(self, options: argparse.Namespace) -> None:
        self._options, self._is_rehearsal = options, options.emulator is not None
        self._card = Card(options.emulator or "libcuda.so.1")
        self._rounds, self._most_rows = (1, 600) if self._is_rehearsal else (100, 10**9)
        # The emulator runs only our kernels.
        self._stock_device = "cpu" if self._is_rehearsal else "cuda"

    def machine(self) -> None:
        if not xgboost.build_info()["USE_CUDA"]:
            raise RuntimeError("the kit's XGBoost has no CUDA code")
        commit = Path(__file__).with_name("commit.txt").read_text().strip()
        self._write(f"# {self._card.name()}, commit {commit}, XGBoost {xgboost.__version__}")
        if self._is_rehearsal:
            self._write("\n**A rehearsal: nothing ran on a GPU, and these figures mean nothing.**")

    def speed(self) -> None:
        """End to end, from arrays to a model, each trainer in a process of its own."""
        self._start(
            f"Seconds for {self._rounds} rounds, as the median of three, and peak device memory",
            *(
                "Workload",
                "Arrays on",
                "reproboost",
                "XGBoost",
                "Speed-up",
                "Target",
                "Our MB",
                "Its MB",
            ),
        )
        for name, workload in WORKLOADS.items():
            if workload.shape is None and not FLIGHTS.exists():
                self._row(workload.title, "not run: the kit was packed without this table")
                continue
            for place in ("device", "host"):
                ours, stock = (self._in_child(name, trainer, place) for trainer in TRAINERS)
                ratio = statistics.median(stock["seconds"]) / statistics.median(ours["seconds"])
                self._row(
                    *(workload.title, place, _spread(ours["seconds"]), _spread(stock["seconds"])),
                    *(
                        f"{ratio:.2f}x",
                        f"{workload.target}x",
                        ours["megabytes"],
                        stock["megabytes"],
                    ),
                )

    def timed(self) -> None:
        """For `speed`. Watching the memory slows a training, so the one that warms up does it."""
        name, trainer, place = self._options.which
        device = "cuda" if trainer == "reproboost" else self._stock_device
        table = self._table(WORKLOADS[name].shape, on_device=place == "device" and device == "cuda")
        params, seconds = WORKLOADS[name].params | {"device": device}, []
        with self._card.watching() as free:
            TRAINERS[trainer](params, table, min(self._rounds, 10))
        for _ in range(3):
            start = time.perf_counter()
            TRAINERS[trainer](params, table, self._rounds)
            seconds.append(time.perf_counter() - start)
        print(json.dumps({"seconds": seconds, "megabytes": round((free[0] - min(free)) / 1e6)}))

    def repeats(self) -> None:
        self._start(
            "Ten trainings on the GPU, with sampling", "Table", "Digests", "Equal to the CPU's"
        )
        for shape in ((10_000_000, 32), (800_000, 100)):
            tables = [self._table(shape, on_device=moved) for moved in (False, True)]
            on_cpu = self._digest("cpu", tables[0])
            digests = {self._digest("cuda", tables[repeat % 2]) for repeat in range(10)}
            self._row(f"{shape[0]:,} x {shape[1]}", len(digests), digests == {on_cpu})
            if digests != {on_cpu}:
                raise RuntimeError(f"the CPU gave {on_cpu}, and the GPU {sorted(digests)}")

    def cuts(self) -> None:
        self._start("Cuts of 1M x 32, on the CPU and on the GPU", "Trainer", "Cuts", "That differ")
        host, moved = (self._table(_MILLION, on_device=own).x for own in (False, True))
        ours = rb.cuts(host).values, rb.cuts(moved, device="cuda").values
        self._row("reproboost", len(ours[0]), _count_different(*ours))
        if not np.array_equal(*ours):
            raise RuntimeError("our cuts differ between the CPU and the GPU")
        for_gpu = host if self._is_rehearsal else moved
        stock = [xgboost.QuantileDMatrix(x).get_quantile_cut()[1] for x in (host, for_gpu)]
        self._row("XGBoost", len(stock[0]), _count_different(*stock))

    def stock(self) -> None:
        self._start(
            "XGBoost's own models of 1M x 32, on the GPU against the CPU",
            *(
                "Arrays on",
                "Same digest",
                "Predictions that differ",
                "Mean difference",
                "Largest",
                "Decisions flipped",
            ),
        )
        params, host = WORKLOADS["dense"].params, self._table(_MILLION, on_device=False)
        on_cpu = train_stock(params | {"device": "cpu"}, host, self._rounds)
        for place in ("host", "device"):
            table = self._table(_MILLION, on_device=place == "device" and not self._is_rehearsal)
            on_gpu = train_stock(params | {"device": self._stock_device}, table, self._rounds)
            on_gpu.set_param({"device": "cpu"})
            a, b = (model.inplace_predict(host.x[:100_000]) for model in (on_cpu, on_gpu))
            self._row(
                *(place, rb.digest(on_cpu) == rb.digest(on_gpu), f"{np.mean(a != b):.1%}"),
                *(f"{np.abs(a - b).mean():.2g}", f"{np.abs(a - b).max():.2g}"),
                f"{np.mean((a > 0.5) != (b > 0.5)):.2%}",
            )

    def exhaustion(self) -> None:
        self._start("Training with the device's memory taken", "Error", "Same model afterwards")
        table = self._table(_MILLION, on_device=False)
        expected, taken = self._digest("cuda", table), self._take_all_memory()
        try:
            self._digest("cuda", table)
        except MemoryError as error:
            message = str(error)
        else:
            raise RuntimeError("it trained without memory")
        taken.clear()
        has_recovered = self._digest("cuda", table) == expected
        self._row(message, has_recovered)
        if not has_recovered:
            raise RuntimeError("the model changed after the device ran out of memory")

    def _take_all_memory(self) -> list[Memory]:
        taken, size = [], 1 << self._card.free_bytes().bit_length()
        while size >= 1024:
            try:
                taken.append(Memory(self._card, size))
            except RuntimeError:
                size //= 2
        return taken

    def _digest(self, device: str, table: Table) -> str:
        return rb.digest(train_ours(_SAMPLED | {"device": device}, table, self._rounds))

    def _table(self, shape: tuple[int, int] | None, *, on_device: bool) -> Table:
        table = table_of(shape, self._most_rows, self._options.scratch)
        if not on_device:
            return table
        x, y = (DeviceArray(self._card, values) for values in (table.x, table.y))
        return dataclasses.replace(table, x=x, y=y)

    def _in_child(self, *which: str) -> Any:
        command = [*sys.orig_argv[:-1], "timed", "--which", *which]
        return json.loads(subprocess.check_output(command, text=True).splitlines()[-1])

    def _start(self, title: str, *heads: str) -> None:
        self._write(f"\n## {title}\n")
        self._row(*heads)
        self._row(*["---"] * len(heads))

    def _row(self, *cells: object) -> None:
        self._write("| " + " | ".join(map(str, cells)) + " |")

    def _write(self, line: str) -> None:
        print(line, flush=True)
        with self._options.tables.open("a") as tables:
            print(line, file=tables)


def _spread(seconds: list[float]) -> str:
    return f"{statistics.median(seconds):.3f} ({min(seconds):.3f} to {max(seconds):.3f})"


def _count_different(a: Any, b: Any) -> int:
    shared = min(len(a), len(b))
    return int(np.sum(a[:shared] != b[:shared])) + abs(len(a) - len(b))


def main() -> None:
    steps: dict[str, Callable[[Trials], None]] = {
        name: step for name, step in vars(Trials).items() if not name.startswith("_")
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, required=True, help="the Markdown file")
    parser.add_argument("--scratch", type=Path, required=True, help="a folder for generated tables")
    parser.add_argument("--emulator", help="a library in the driver's place, for a rehearsal")
    parser.add_argument("--which", nargs=3, help=argparse.SUPPRESS)
    parser.add_argument("step", choices=steps, help="give it last")
    options = parser.parse_args()
    steps[options.step](Trials(options))


if __name__ == "__main__":
    main()
