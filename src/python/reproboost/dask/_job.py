"""The client's side of a job: it starts a task on each worker, and watches over them all."""

import asyncio
import math
import pickle
import threading
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

import distributed
from xgboost.collective import Config

from reproboost._cluster.reports import LostError, Report, result_of
from reproboost._cluster.tracker import start_tracker, stop_tracker
from reproboost._cluster.worker import Order
from reproboost._native.hooks import warn
from reproboost._native.library import WorkerError
from reproboost.dask._placement import POLL_SECONDS, fetched, shares_of
from reproboost.dask._shares import Table
from reproboost.dask._survey import gpu_of_each, survey
from reproboost.dask._task import run_task

# For the others to report, after one has failed.
_GRACE_SECONDS = 5
# A job that runs its workers out of memory would go on for ever.
_MOST_RESUMES = 5


def synced(sync: Callable[..., Any], call: Callable[[], Awaitable[Any]]) -> Any:
    """``sync(call)``, which after Ctrl-C lets the call stop the workers and give up its lock.

    The scheduler would keep that lock for ever if the client closed first.
    """
    has_ended = threading.Event()

    async def noted() -> Any:
        try:
            return await call()
        finally:
            has_ended.set()

    try:
        return sync(noted)
    except KeyboardInterrupt:
        has_ended.wait(_GRACE_SECONDS)
        raise


async def run(client: distributed.Client, order: Order, tables: list[Table], resumes: bool) -> Any:
    """On tables that are persisted."""
    resumes_left = _MOST_RESUMES if resumes else 0
    while True:
        try:
            return await _attempt(client, order, tables)
        except LostError as loss:
            if resumes_left == 0:
                raise WorkerError(str(loss)) from None
            resumes_left -= 1
            warn(f"{loss}; the training resumes on the workers that remain")


async def _attempt(client: distributed.Client, order: Order, tables: list[Table]) -> Any:
    shares = await shares_of(client, tables)
    workers = sorted(shares)
    gpus = gpu_of_each(await _watching(client, workers, survey(client, workers)))
    if silent := [worker for worker in workers if worker not in gpus]:
        raise LostError(f"the Dask worker {silent[0]} cannot be reached")
    readings = [table.reading for table in tables]
    async with _locked(client, workers), _tracker(client, len(workers), order.config) as tracker:
        futures = [
            client.submit(
                run_task,
                *(order, tracker, rank, gpus[worker], readings, shares[worker]),
                key=f"reproboost-{uuid.uuid4().hex}",
                workers=[worker],
                retries=0,
            )
            for rank, worker in enumerate(workers)
        ]
        try:
            reports = await _watching(client, workers, _reports(client, futures))
        finally:
            await client.cancel(futures)
    return result_of(reports, workers)


async def _reports(client: distributed.Client, futures: list[Any]) -> dict[int, Report]:
    """By rank: those of all workers, or soon after an error those that have come."""
    reports: dict[int, Report] = {}
    deadline = math.inf
    while len(reports) < len(futures) and time.monotonic() < deadline:
        await asyncio.sleep(POLL_SECONDS)
        for rank, future in enumerate(futures):
            if rank not in reports and future.done():
                reports[rank] = pickle.loads(await fetched(client, future))
        if any(report.error is not None for report in reports.values()):
            deadline = min(deadline, time.monotonic() + _GRACE_SECONDS)
    return reports


async def _watching(client: distributed.Client, workers: list[str], step: Awaitable[Any]) -> Any:
    """Dask would wait for ever for a lost worker to come back."""
    task = asyncio.ensure_future(step)
    try:
        while True:
            await asyncio.wait([task], timeout=2 * POLL_SECONDS)
            if task.done() and task.exception() is None:
                return task.result()
            alive = await client.scheduler.ncores()
            if lost := [worker for worker in workers if worker not in alive]:
                raise LostError(f"the Dask worker {lost[0]} was lost during the training")
            if task.done():
                return task.result()
    finally:
        task.cancel()


@asynccontextmanager
async def _locked(client: distributed.Client, workers: list[str]) -> AsyncIterator[None]:
    """Two jobs that each got some of the workers would wait for each other for ever."""
    lock = distributed.MultiLock(workers, client)
    try:
        await lock.acquire()
        yield
    finally:
        await lock.release()  # Also a place in the queue for it.


@asynccontextmanager
async def _tracker(
    client: distributed.Client, workers: int, config: Config
) -> AsyncIterator[dict[str, Any]]:
    """On the scheduler, as every worker can reach that."""
    arguments = await client.run_on_scheduler(_start_on_scheduler, workers, config)
    is_cancelled = False
    try:
        yield arguments
    except asyncio.CancelledError:
        is_cancelled = True
        raise
    finally:
        await client.run_on_scheduler(stop_tracker, arguments, awaits_workers=is_cancelled)


async def _start_on_scheduler(workers: int, config: Config, dask_scheduler: Any) -> dict[str, Any]:
    host = distributed.comm.get_address_host(dask_scheduler.address)
    return await asyncio.to_thread(start_tracker, workers, host, config)
