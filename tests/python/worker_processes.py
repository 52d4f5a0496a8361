"""Workers on 127.0.0.1 that are processes, so that a test can kill or freeze one.

Those that survive serve the next run too.
"""

import contextlib
import multiprocessing

from xgboost.collective import Config

from reproboost._cluster.tracker import start_tracker, stop_tracker

_TIME_LIMIT = 120


def _serve(pipe):
    while True:
        function, context, arguments, rank = pipe.recv()
        try:
            with context(**arguments, dmlc_task_id=str(rank)):
                outcome = function(rank, lambda: pipe.send("under way"))
        except Exception as error:
            outcome = error.with_traceback(None)
        pipe.send(outcome)


class WorkerProcesses(contextlib.AbstractContextManager):
    def __init__(self, count):
        self._context = multiprocessing.get_context("forkserver")
        self._context.set_forkserver_preload(["reproboost", "pandas", "pytest"])
        self._workers = [self._new() for _ in range(count)]

    def _new(self):
        ours, theirs = self._context.Pipe()
        process = self._context.Process(target=_serve, args=(theirs,))
        process.start()
        theirs.close()
        return process, ours

    def pid(self, rank):
        return self._workers[rank][0].pid

    def run(self, function, context, meanwhile=None, **arguments):
        """What `function(rank, announce)` returns or raises on each, or None if it was killed.

        `meanwhile` runs once all have announced themselves, and gives the rank of its victim.
        """
        tracker = start_tracker(len(self._workers), "127.0.0.1", Config())
        try:
            for rank, (_, pipe) in enumerate(self._workers):
                pipe.send((function, context, tracker | arguments, rank))
            ranks = range(len(self._workers))
            assert [self._next_from(rank) for rank in ranks] == ["under way"] * len(ranks)
            victim = meanwhile() if meanwhile else None
            outcomes = [None if rank == victim else self._next_from(rank) for rank in ranks]
        finally:
            stop_tracker(tracker)
        if victim is not None:
            self._end(victim)
            self._workers[victim] = self._new()
        return outcomes

    def _next_from(self, rank):
        pipe = self._workers[rank][1]
        assert pipe.poll(_TIME_LIMIT), f"worker {rank} hangs"
        return pipe.recv()

    def _end(self, rank):
        process, pipe = self._workers[rank]
        process.kill()
        process.join()
        pipe.close()

    def __exit__(self, *_):
        for rank in range(len(self._workers)):
            self._end(rank)
