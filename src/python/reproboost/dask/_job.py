"""A training on each Dask worker, and the watch over them all."""

import asyncio
import copy
import math
import os
import socket
import time
import uuid
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import distributed
import xgboost
from xgboost.collective import Config
from xgboost.core import XGBoostError

from reproboost._data.dataset import Dataset
from reproboost._native.library import WorkerError
from reproboost._native.params import main_name
from reproboost._train.training import train
from reproboost.dask._queries import by_query
from reproboost.dask._shards import Part, PartIterator, place
from reproboost.dask._tracker import tracker

_POLL_SECONDS = 0.1
# For the worker with the cause to report it, after another has reported its echo.
_GRACE_SECONDS = 5


@dataclass(frozen=True)
class Job:
    """What each worker does."""

    params: list[tuple[str, Any]]
    evals: list[tuple[int, str]]  # By place among the tables, of which the first is for training.
    dataset_arguments: dict[str, Any]
    train_arguments: dict[str, Any]
    config: Config

    def __call__(self, communicator: dict[str, Any], gpu: int, tables: list[list[Part]]) -> Any:
        worker = distributed.get_worker()
        # XGBoost may never return from a call to a dead worker. That must not use up a thread.
        distributed.secede()
        params = [(n, f"cuda:{gpu}" if _is_any_gpu(n, v) else v) for n, v in self.params]
        if "nthread" not in map(main_name, dict(params)):
            params.append(("nthread", worker.state.nthreads))
        if hasattr(self.config, "update_worker_args"):  # From XGBoost 3.2 on.
            communicator = self.config.update_worker_args(dict(communicator))

        # Workers in one process must not share the state of a callback. Copying a Booster inside
        # the communicator would call the other workers.
        arguments = copy.deepcopy(self.train_arguments)
        history: dict[str, Any] = {}
        xgboost.collective.init(**communicator, dmlc_task_id=worker.address)
        try:
            data = [Dataset(PartIterator(parts), **self.dataset_arguments) for parts in tables]
            evals = [(data[index], name) for index, name in self.evals]
            booster = train(params, data[0], evals=evals, evals_result=history, **arguments)
            is_first = xgboost.collective.get_rank() == 0
        finally:
            # After a lost worker it fails too, and would hide the cause.
            with suppress(XGBoostError):
                xgboost.collective.finalize()
        return {"booster": booster, "history": history} if is_first else None


async def run(client: distributed.Client, job: Job, tables: list[tuple[list[Any], bool]]) -> Any:
    """Each table is its parts, and whether it has queries."""
    count = max(len(await client.scheduler.ncores()), 1)
    shards = await place(
        client, [by_query(parts, count) if has_queries else parts for parts, has_queries in tables]
    )
    workers = sorted(shards)
    gpus = _gpu_of_each(await client.run(_gpus_in_view, workers=workers))
    # Two trainings that each got some of the workers would wait for each other for ever.
    async with (
        distributed.MultiLock(workers, client),
        tracker(client, len(workers), job.config) as communicator,
    ):
        futures = {
            worker: client.submit(
                job,
                communicator,
                gpus[worker],
                shards[worker],
                key=f"reproboost-train-{uuid.uuid4().hex}",
                workers=[worker],
                retries=0,
            )
            for worker in workers
        }
        try:
            return await _result(client, futures)
        finally:
            await client.cancel(list(futures.values()))


async def _result(client: distributed.Client, futures: dict[str, Any]) -> Any:
    """Dask would wait for ever for a lost worker to come back, so this watches them."""
    deadline = math.inf
    while time.monotonic() < deadline and not all(future.done() for future in futures.values()):
        await asyncio.sleep(_POLL_SECONDS)
        await _require_alive(client, futures)
        if any(future.status in ("error", "cancelled") for future in futures.values()):
            deadline = min(deadline, time.monotonic() + _GRACE_SECONDS)
    if any(future.status != "finished" for future in futures.values()):
        await _require_alive(client, futures)
    failed = [future for future in futures.values() if future.status == "error"]
    causes = [f for f in failed if not isinstance(await f.exception(), WorkerError)]
    results = [await future for future in (*causes, *failed, *futures.values())]
    return next(result for result in results if result is not None)


async def _require_alive(client: distributed.Client, workers: Iterable[str]) -> None:
    alive = await client.scheduler.ncores()
    if lost := [worker for worker in workers if worker not in alive]:
        raise WorkerError(f"the Dask worker {lost[0]} was lost during the training")


def _is_any_gpu(name: str, value: Any) -> bool:
    return name == "device" and value in ("cuda", "gpu")


def _gpus_in_view() -> tuple[str, str | None]:
    return socket.gethostname(), os.environ.get("CUDA_VISIBLE_DEVICES")


def _gpu_of_each(views: dict[str, tuple[str, str | None]]) -> dict[str, int]:
    """Workers that see the same GPUs take one each. Under Dask-CUDA, each sees its own first."""
    taken: Counter[tuple[str, str | None]] = Counter()
    gpus = {}
    for worker, view in sorted(views.items()):
        gpus[worker] = taken[view]
        taken[view] += 1
    return gpus
