"""Workers on 127.0.0.1, under XGBoost's tracker."""

import contextlib
import multiprocessing
import queue
import threading

import xgboost
from xgboost.tracker import RabitTracker


def _work(function, arguments, rank, results):
    try:
        xgboost.collective.init(**arguments, dmlc_task_id=str(rank))
        outcome = function(rank)
    except Exception as error:
        outcome = error
    with contextlib.suppress(xgboost.core.XGBoostError):
        xgboost.collective.finalize()
    results.put((rank, outcome))


def run_workers(count, function, *, killed=None, time_limit=120):
    """What `function(rank)` returns or raises on each. They are threads, unless some get killed."""
    tracker = RabitTracker(count, "127.0.0.1", sortby="task")
    tracker.start()
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["reproboost", "pandas", "pytest"])
    make, results = (
        (processes.Process, processes.Queue()) if killed else (threading.Thread, queue.Queue())
    )
    workers = [
        make(target=_work, args=(function, tracker.worker_args(), rank, results), daemon=True)
        for rank in range(count)
    ]
    try:
        for worker in workers:
            worker.start()
        outcomes = dict(results.get(timeout=time_limit) for _ in range(count - (killed or 0)))
    finally:
        for worker in workers if killed else ():
            worker.kill()
        with contextlib.suppress(xgboost.core.XGBoostError):
            tracker.free()
    return [outcomes[rank] for rank in sorted(outcomes)]
