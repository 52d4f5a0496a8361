"""The barrier stage in which a job runs."""

import json
import pickle
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

import cloudpickle
import pyarrow as pa
from pyspark import BarrierTaskContext
from pyspark.sql import DataFrame

from reproboost._cluster.jobs import Seat
from reproboost._cluster.reports import (
    LostError,
    Report,
    require_package,
    result_of,
)
from reproboost._cluster.tracker import start_tracker, stop_tracker
from reproboost._cluster.worker import Order, work
from reproboost._native.library import BUILD_INFO, WorkerError
from reproboost.spark._rows import Layout, spilled

# Spark passes on only the text of a task's error.
_STRANDED = re.compile(r"reproboost task (\d+) gave up: (.*)")
_LOSS = re.compile(r"ExecutorLostFailure|FetchFailed|Python worker exited unexpectedly")


@dataclass(frozen=True)
class Stage:
    order: Order
    layout: Layout
    workers: int
    # The tracker runs on the driver if that has this address, and else with the first task.
    driver_host: str | None
    profile: Any  # The resources for each task, or None.

    def run(self, rows: DataFrame) -> Any:
        """On rows in one partition for each worker."""
        with ExitStack() as lifetime:
            tracker = None
            if self.driver_host is not None:
                tracker = start_tracker(self.workers, self.driver_host, self.order.config)
                lifetime.callback(stop_tracker, tracker)
            task = cloudpickle.dumps(partial(_task, self.order, self.layout, self.workers, tracker))
            options = {} if self.profile is None else {"profile": self.profile}
            schema = "rank int, host string, version string, report binary"
            try:
                ends = rows.mapInArrow(_launcher(task), schema, barrier=True, **options).collect()
            except Exception as error:
                if stranded := _STRANDED.search(str(error)):
                    report = Report(None, WorkerError(stranded[2]), [], has_joined=False)
                    tasks = [f"Spark task {rank}" for rank in range(self.workers)]
                    return result_of({int(stranded[1]): report}, tasks)
                if loss := _LOSS.search(str(error)):
                    raise LostError(f"a task of the Spark stage was lost ({loss[0]})") from error
                raise
        ends.sort(key=lambda end: end.rank)
        names = [f"Spark task {end.rank} on {end.host}" for end in ends]
        require_package({name: end.version for name, end in zip(names, ends, strict=True)})
        if not ends:
            raise ValueError("the frame has no rows")
        return result_of({end.rank: pickle.loads(end.report) for end in ends}, names)


def _launcher(task: bytes) -> Callable[[Iterator[pa.RecordBatch]], Iterator[pa.RecordBatch]]:
    """An inner function is pickled whole, so it runs where this module is missing."""
    wanted = BUILD_INFO["version"]

    def launch(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        import importlib
        import pickle
        import socket

        context = BarrierTaskContext.get()
        try:
            importlib.import_module("reproboost.spark")
            version = importlib.import_module("reproboost").__version__
        except Exception as error:
            version = repr(error)
        can_run = set(context.allGather(version)) == {wanted}
        yield pa.record_batch(
            {
                "rank": pa.array([context.partitionId()], pa.int32()),
                "host": [socket.gethostname()],
                "version": [version],
                "report": [pickle.loads(task)(batches) if can_run else b""],
            }
        )

    return launch


def _task(
    order: Order,
    layout: Layout,
    workers: int,
    tracker: dict[str, Any] | None,
    batches: Iterator[pa.RecordBatch],
) -> bytes:
    """Spark ends all tasks when one is lost or raises an error, so none needs its own watch."""
    context = BarrierTaskContext.get()
    rank, places = context.partitionId(), context.getTaskInfos()
    if len(places) != workers:
        raise WorkerError(f"Spark made {len(places)} partitions for {workers} workers")
    own = spilled(batches)
    with ExitStack() as lifetime:
        if tracker is None and rank == 0:
            tracker = start_tracker(workers, places[0].address.rpartition(":")[0], order.config)
            lifetime.callback(stop_tracker, tracker, awaits_workers=True)
        # The time limits start only once all have their rows.
        arguments = json.loads(context.allGather(json.dumps(tracker))[0])
        # In local mode, Spark hands out no GPUs.
        gpus = context.resources().get("gpu")
        seat = Seat(context.cpus(), int(gpus.addresses[0]) if gpus else rank)
        report = work(order, arguments, rank, seat, partial(layout.datasets, own))
    if report.may_strand_others():
        cause = report.error if report.has_joined else f"worker {rank} cannot join: {report.error}"
        raise WorkerError(f"reproboost task {rank} gave up: {' '.join(str(cause).split())}")
    return bytes(cloudpickle.dumps(report))
