"""One worker's part in a job, from joining the others to its report."""

import pickle
import threading
import traceback
from dataclasses import dataclass
from typing import Any

import cloudpickle
import xgboost
from xgboost.collective import Config

from reproboost._cluster.jobs import Seat, Shares
from reproboost._cluster.reports import Report
from reproboost._native.hooks import for_remote_caller
from reproboost._native.library import WorkerError
from reproboost._native.workers import CommunicatorContext, reporting_failure, together, unshared


@dataclass(frozen=True)
class Order:
    """The same for all workers."""

    # Each unpickles it by itself. So it can say what it lacks for that, and workers in one process
    # do not share the state of a callback.
    job: bytes
    config: Config
    verbosity: int


def order_for(job: Any, config: Config | None) -> Order:
    return Order(cloudpickle.dumps(job), config or Config(), xgboost.get_config()["verbosity"])


def work(
    order: Order,
    tracker: dict[str, Any],
    rank: int,
    seat: Seat,
    shares: Shares,
    stop: threading.Event | None = None,
) -> Report:
    """It raises nothing."""
    result, failure, has_joined = None, None, False
    with for_remote_caller(stop) as warnings, xgboost.config_context(verbosity=order.verbosity):
        try:
            with CommunicatorContext(**_arguments(order.config, tracker, rank)):
                has_joined = True
                with together():
                    job = unshared(cloudpickle.loads)(order.job)
                result = job(seat, reporting_failure()(shares))
        except BaseException as error:
            failure = _portable(error)
    return Report(result if rank == 0 else None, failure, warnings, has_joined)


def _arguments(config: Config, tracker: dict[str, Any], rank: int) -> dict[str, Any]:
    # The tracker sorts these as text.
    arguments = config.get_comm_config({**tracker, "dmlc_task_id": f"{rank:09}"})
    has_ports = hasattr(config, "update_worker_args")  # From XGBoost 3.2 on.
    return config.update_worker_args(arguments) if has_ports else arguments


def _portable(error: BaseException) -> Exception:
    """A copy that the client can unpickle. It holds no frames, and so none of the run's memory."""
    text = "".join(traceback.format_exception(error))
    error.__traceback__ = error.__context__ = error.__cause__ = None
    copy: object
    try:
        copy = pickle.loads(cloudpickle.dumps(error))
    except Exception:
        copy = None
    if not isinstance(copy, Exception):  # Such as SystemExit, which would end the client.
        copy = WorkerError("".join(traceback.format_exception_only(error)).strip())
    copy.add_note(f"On the worker:\n{text}")
    return copy
