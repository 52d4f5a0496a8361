"""XGBoost's tracker, which runs on the scheduler as every worker can reach that."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from threading import Thread
from typing import Any

import distributed
from xgboost.collective import Config
from xgboost.core import XGBoostError
from xgboost.tracker import RabitTracker

_running: dict[int, RabitTracker] = {}  # By port.


@asynccontextmanager
async def tracker(
    client: distributed.Client, workers: int, config: Config
) -> AsyncIterator[dict[str, Any]]:
    """Gives the arguments of a CommunicatorContext."""
    host = config.tracker_host_ip or distributed.comm.get_address_host(client.scheduler.address)
    arguments = await client.run_on_scheduler(
        _start, workers, host.strip("[]"), config.tracker_port or 0, config.tracker_timeout or 0
    )
    try:
        yield config.get_comm_config(dict(arguments))
    finally:
        await client.run_on_scheduler(_stop, arguments["dmlc_tracker_port"])


def _start(workers: int, host: str, port: int, timeout: int) -> dict[str, Any]:
    started = RabitTracker(workers, host, port, sortby="task", timeout=timeout)
    started.start()
    arguments: dict[str, Any] = started.worker_args()
    _running[arguments["dmlc_tracker_port"]] = started
    return arguments


def _stop(port: int) -> None:
    def free(stopped: RabitTracker) -> None:
        # After a failure it complains of the workers that it is still waiting for.
        with suppress(XGBoostError):
            stopped.free()

    # That may take seconds, for which the scheduler must not stand still.
    Thread(target=free, args=(_running.pop(port),), daemon=True).start()
