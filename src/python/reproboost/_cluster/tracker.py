"""XGBoost's tracker, through which the workers find each other."""

import time
from contextlib import suppress
from threading import Thread
from typing import Any

from xgboost.collective import Config
from xgboost.core import XGBoostError
from xgboost.tracker import RabitTracker

_SECONDS_TO_LEAVE = 10
# The tracker cannot take a port whose last connections Linux still remembers, for a minute.
_SECONDS_TO_FREE_A_PORT = 60 + 2 * _SECONDS_TO_LEAVE

_running: dict[int, RabitTracker] = {}  # By port.
_free_by: dict[int, float] = {}


def start_tracker(workers: int, default_host: str, config: Config) -> dict[str, Any]:
    """Gives the arguments of a CommunicatorContext."""
    host = (config.tracker_host_ip or default_host).strip("[]")
    port, timeout = config.tracker_port or 0, config.tracker_timeout or 0
    while True:
        try:
            started = RabitTracker(workers, host, port, sortby="task", timeout=timeout)
            break
        except XGBoostError:
            if time.monotonic() > _free_by.get(port, 0):
                raise
            time.sleep(0.5)
    started.start()
    arguments: dict[str, Any] = started.worker_args()
    _running[arguments["dmlc_tracker_port"]] = started
    return arguments


def stop_tracker(arguments: dict[str, Any], *, awaits_workers: bool = False) -> None:
    """In the background: that may take seconds, and never ends if it falls between two calls of
    workers, as XGBoost then waits on the socket that it has closed."""

    def free(stopped: RabitTracker) -> None:
        # After a failure it complains of the workers that it is still waiting for.
        with suppress(XGBoostError):
            if awaits_workers:
                stopped.wait_for(_SECONDS_TO_LEAVE)
        with suppress(XGBoostError):
            stopped.free()

    port = arguments["dmlc_tracker_port"]
    _free_by[port] = time.monotonic() + _SECONDS_TO_FREE_A_PORT
    Thread(target=free, args=(_running.pop(port),), daemon=True).start()
