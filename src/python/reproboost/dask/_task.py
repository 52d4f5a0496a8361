"""The Dask task that runs on each worker."""

import contextvars
import threading
import time
from typing import Any

import cloudpickle
import distributed

from reproboost._cluster.jobs import Seat
from reproboost._cluster.worker import Order, work
from reproboost._data.containers import require_categories_enabled
from reproboost._data.dataset import Dataset, table_of
from reproboost._native.library import WorkerError
from reproboost.dask._shares import Part, Reading, iterator_over

_POLL_SECONDS = 0.1
_SECONDS_TO_STOP = 5


def run_task(
    order: Order,
    tracker: dict[str, Any],
    rank: int,
    gpu: int,
    readings: list[Reading],
    parts: list[list[Part | list[Part]]],
) -> bytes:
    """Watches a thread that does the work, and stops that when the client cancels the task.

    XGBoost may never return if a worker dies while they meet. That thread is then left behind, but
    without the rows.
    """
    worker = distributed.get_worker()
    key, seat = worker.get_current_task(), Seat(worker.state.nthreads, gpu)
    stop, reports = threading.Event(), list[bytes]()

    def shares() -> list[Dataset]:
        return [_dataset(*table) for table in zip(readings, parts, strict=True)]

    def run() -> None:
        reports.append(cloudpickle.dumps(work(order, tracker, rank, seat, shares, stop)))

    distributed.secede()  # So that a callback's own tasks can run.
    thread = threading.Thread(
        None, contextvars.copy_context().run, "reproboost", [run], daemon=True
    )
    thread.start()
    deadline = float("inf")
    while thread.is_alive() and time.monotonic() < deadline:
        thread.join(_POLL_SECONDS)
        if not stop.is_set() and _is_cancelled(worker, key):
            stop.set()
            deadline = time.monotonic() + _SECONDS_TO_STOP
    parts.clear()
    if not reports:
        raise WorkerError(f"the Dask worker {worker.address} has no report of the job")
    return reports[0]


def _is_cancelled(worker: Any, key: Any) -> bool:
    task = worker.state.tasks.get(key)
    return task is None or task.state == "cancelled" or worker.status.name in ("closing", "closed")


def _dataset(reading: Reading, parts: list[Part | list[Part]]) -> Dataset:
    dataset = Dataset(iterator_over(parts), **reading.arguments)
    require_categories_enabled(table_of(dataset).features, reading.enable_categorical)
    return dataset
