"""Worker processes that meet over pipes, through the C API's allreduce hook.

XGBoost's own allreduce has a race in which a survivor waits for ever for a peer that has died. A
pipe always ends when its other side does, so here the loss of a worker has one outcome.
"""

import ctypes
import multiprocessing
from types import SimpleNamespace

import numpy as np
import xgboost

from reproboost._native import workers

_ALLREDUCE = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.POINTER(ctypes.c_int64), ctypes.c_size_t, ctypes.c_int, ctypes.c_int
)
_REDUCTIONS = {0: np.maximum, 2: np.add}
CAUSE = "a pipe has closed"
_CAUSE = ctypes.create_string_buffer(CAUSE.encode())


def _allreduce_over(pipes, rank):
    """Worker 0 has a pipe to each of the others, and reduces for them."""

    def allreduce(buffer, count, _, operation):
        words = np.ctypeslib.as_array(buffer, (count,))
        try:
            if rank == 0:
                words[:] = _REDUCTIONS[operation].reduce([words, *(pipe.recv() for pipe in pipes)])
            for pipe in pipes:
                pipe.send(words)
            if rank != 0:
                words[:] = pipes[0].recv()
        except (EOFError, OSError):
            for pipe in pipes:
                pipe.close()
            return -1
        return 0

    return _ALLREDUCE(allreduce)


def _work(function, rank, count, pipes, result):
    xgboost.collective.get_rank = lambda: rank
    xgboost.collective.get_world_size = lambda: count
    workers.LIBXGBOOST = SimpleNamespace(
        XGCommunicatorAllreduce=_allreduce_over(pipes, rank),
        XGBGetLastError=ctypes.CFUNCTYPE(ctypes.c_void_p)(lambda: ctypes.addressof(_CAUSE)),
    )
    try:
        outcome = function(rank)
    except Exception as error:
        outcome = error
    result.send(outcome)


def run_piped_workers(count, function, time_limit=120):
    """What `function(rank)` returns or raises on each, or the exit code of one that died."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["reproboost", "pandas", "pytest"])
    hub, spokes = zip(*(context.Pipe() for _ in range(1, count)), strict=True)
    readers, writers = zip(*(context.Pipe(duplex=False) for _ in range(count)), strict=True)
    processes = [
        context.Process(target=_work, args=(function, rank, count, pipes, writers[rank]))
        for rank, pipes in enumerate([hub, *([spoke] for spoke in spokes)])
    ]
    for process in processes:
        process.start()
    # Or a pipe would stay open after its worker has gone.
    for pipe in (*hub, *spokes, *writers):
        pipe.close()
    try:
        return [_outcome(*own, time_limit) for own in zip(processes, readers, strict=True)]
    finally:
        for process in processes:
            process.kill()


def _outcome(process, reader, time_limit):
    with reader:
        assert reader.poll(time_limit), "a worker hangs"
        try:
            return reader.recv()
        except EOFError:
            process.join()
            return process.exitcode
