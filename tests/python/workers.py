"""Workers on 127.0.0.1, under XGBoost's tracker."""

import queue
import threading

import xgboost

from reproboost._cluster.tracker import start_tracker, stop_tracker


def _work(function, context, arguments, rank, results):
    try:
        with context(**arguments, dmlc_task_id=str(rank)):
            outcome = function(rank)
    except Exception as error:
        outcome = error
    results.put((rank, outcome))


def run_workers(count, function, context=xgboost.collective.CommunicatorContext, time_limit=120):
    """What `function(rank)` returns or raises on each. Each runs in a thread of this process."""
    tracker = start_tracker(count, "127.0.0.1", xgboost.collective.Config())
    results = queue.Queue()
    threads = [
        threading.Thread(
            target=_work,
            args=(function, context, tracker, rank, results),
            daemon=True,
        )
        for rank in range(count)
    ]
    try:
        for thread in threads:
            thread.start()
        outcomes = dict(results.get(timeout=time_limit) for _ in range(count))
    finally:
        stop_tracker(tracker)
    return [outcomes[rank] for rank in sorted(outcomes)]
