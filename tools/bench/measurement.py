"""One library's training on one table, timed in a process that holds no other library."""

import ctypes
import gc
import pickle
import re
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from trainers import TRAINERS, Trainer
from workloads import Table


@dataclass(frozen=True)
class Measurement:
    preparation: float
    rounds: float
    megabytes: float  # By which the process grew, at its peak.
    error: float
    way: str  # The settings that were fastest, where a library has several.

    @property
    def total(self) -> float:
        return self.preparation + self.rounds


@dataclass(frozen=True)
class Request:
    trainer: str
    params: dict[str, Any]
    rounds: int
    folder: Path  # With the pickled tables.
    on_device: bool
    way: str | None  # If an earlier run has found it.
    limit: int  # The seconds after which the process is to end, or 0.


def serve(request: Request) -> Measurement:
    trainer = TRAINERS[request.trainer]
    tables, small = pickle.loads((request.folder / "tables").read_bytes())
    if request.on_device:
        import cupy

        tables = (*map(cupy.asarray, tables[0][:2]), *tables[0][2:]), tables[1]

    def run(way: str, own: tuple[Table, Table], rounds: int) -> Measurement:
        return _measure(trainer, request.params, way, own, rounds)

    ways = list(trainer.ways) if request.way is None else [request.way]
    run(ways[0], small, 2)  # Loads the library, and starts the threads and the device.
    if len(ways) > 1:
        ways.sort(key=lambda way: run(way, tables, 5).rounds)
    signal.alarm(request.limit)
    return run(ways[0], tables, request.rounds)


def _measure(
    trainer: Trainer, params: dict[str, Any], way: str, tables: tuple[Table, Table], rounds: int
) -> Measurement:
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Starts the peak afresh.
    before, times = _megabytes("VmRSS"), [time.perf_counter()]
    predict = trainer.train(
        params | trainer.ways[way], tables[0], rounds, lambda: times.append(time.perf_counter())
    )
    end, peak = time.perf_counter(), _megabytes("VmHWM")
    error = _error(params["objective"], predict(tables[1][0]).astype(float), *tables[1][1:])
    return Measurement(times[1] - times[0], end - times[1], peak - before, error, way)


def _megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def _error(objective: str, predictions: Any, labels: Any, others: Any = None) -> float:
    """RMSE or log loss, or for the rest what is named below."""
    if objective.startswith("rank"):  # What NDCG at 10 lacks of 1. The queries have one size.
        from sklearn.metrics import ndcg_score

        shape = others["qid"][-1] + 1, -1
        return 1 - float(
            ndcg_score((2**labels - 1).reshape(shape), predictions.reshape(shape), k=10)
        )
    if objective == "survival:cox":  # Breslow's partial likelihood, for each event.
        times, places = np.unique(-np.abs(labels), return_inverse=True)
        at_risk = np.cumsum(np.bincount(places, predictions, len(times)))[places]
        return float(np.mean(np.log(at_risk / predictions)[labels > 0]))
    if objective == "survival:aft":
        return _error("reg", np.log(predictions), np.log(labels))
    if objective == "reg:expectileerror":
        return _error("reg", predictions[:, 1], labels)
    if objective.startswith("reg"):
        return float(np.sqrt(np.mean((predictions - labels) ** 2)))
    chances = predictions if predictions.ndim == 2 else np.stack([1 - predictions, predictions], 1)
    return float(-np.log(chances[np.arange(len(labels)), labels.astype(int)] + 1e-16).mean())


def main() -> None:
    """Replaces the request in the file with its answer. Some libraries print to both streams."""
    path = Path(sys.argv[1])
    path.write_bytes(pickle.dumps(serve(pickle.loads(path.read_bytes()))))
