import collections
import ctypes
import functools
import os
import random
import re
import signal
import time
from pathlib import Path

import pytest
import xgboost
from tables import generate
from worker_processes import WorkerProcesses

import reproboost as rb

COUNT = 5  # Four at the corners of the cube, of which some are not neighbours, and one guest.
PARAMS = {"subsample": 0.8, "max_depth": 4, "nthread": 1}
X, Y = generate(rows=3000)
PLAIN = xgboost.collective.CommunicatorContext


@pytest.fixture(scope="module")
def workers():
    with WorkerProcesses(COUNT) as started:
        yield started


class Announce(xgboost.callback.TrainingCallback):
    def __init__(self, announce):
        super().__init__()
        self.announce = announce

    def before_training(self, model):
        self.announce()
        return model


def digest_and_scores(rows, rounds=6, callbacks=None):
    data, history = rb.Dataset(X[rows], Y[rows]), {}
    options = {"evals": [(data, "train")], "evals_result": history, "verbose_eval": False}
    return rb.digest(rb.train(PARAMS, data, rounds, callbacks=callbacks, **options)), history


def from_the_start(rank, announce, rounds=6):
    announce()
    return digest_and_scores(slice(rank, None, COUNT), rounds)


def from_the_first_round(rank, announce):
    return digest_and_scores(slice(rank, None, COUNT), callbacks=[Announce(announce)])


def signal_after(workers, seconds, victim, number=signal.SIGKILL):
    time.sleep(seconds)
    os.kill(workers.pid(victim), number)
    return victim


@pytest.mark.parametrize(
    ("context", "work", "kills"),
    [(rb.CommunicatorContext, from_the_start, 200), (PLAIN, from_the_first_round, 40)],
)
def test_kills_at_random_moments_leave_no_hang_and_no_wrong_model(workers, context, work, kills):
    expected, draws = digest_and_scores(...), random.Random(1)
    started = []
    assert (
        workers.run(work, context, lambda: started.append(time.monotonic())) == [expected] * COUNT
    )
    span = time.monotonic() - started[0]

    ends = collections.Counter()
    for _ in range(kills):
        kill = functools.partial(
            signal_after, workers, draws.random() * span, draws.randrange(COUNT)
        )
        for outcome in filter(None, workers.run(work, context, kill)):
            if outcome != expected:
                assert isinstance(outcome, rb.WorkerError), outcome
                assert "lost contact with worker" in str(outcome)
            ends[type(outcome).__name__] += 1
    print(ends)
    assert ends.total() == kills * (COUNT - 1)
    assert ends["WorkerError"] > 0
    assert workers.run(work, context) == [expected] * COUNT


def test_a_frozen_worker_is_given_up_after_half_the_timeout(workers):
    endless = functools.partial(from_the_start, rounds=10**6)
    freeze = functools.partial(signal_after, workers, 0.2, 3, signal.SIGSTOP)
    outcomes = workers.run(endless, rb.CommunicatorContext, freeze, dmlc_timeout=10)
    assert outcomes.pop(3) is None
    for error in outcomes:
        assert re.search(r"lost contact with worker 3: it has been silent for 5 s", str(error))


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def holdings():
    """Megabytes, threads and open files."""
    ctypes.CDLL(None).malloc_trim(0)
    counts = (len(list(Path("/proc/self", kind).iterdir())) for kind in ("task", "fd"))
    return megabytes("RssAnon"), *counts


def holdings_around_a_loss(rank, announce):
    x, y = generate(rows=400_000, columns=40, seed=rank)
    rb.Dataset(x, y)  # Starts the threads that OpenMP keeps.
    seen = [holdings()]

    def note():
        seen.append(holdings())
        announce()

    with pytest.raises(rb.WorkerError):
        rb.train(PARAMS, rb.Dataset(x, y), 10**6, callbacks=[Announce(note)])
    return *seen, holdings()


def test_the_survivors_let_go_of_the_runs_memory_threads_and_sockets(workers):
    kill = functools.partial(signal_after, workers, 0, 0)
    for before, during, after in workers.run(holdings_around_a_loss, PLAIN, kill)[1:]:
        assert during[0] - before[0] > 20
        assert after[0] - before[0] < 5
        assert after[1:] == before[1:]
        assert during[2] > before[2]


def growth_of_the_peak(rows, rank, announce):
    """In megabytes. Worker 0 has a thousand rows, and each other one that many."""
    announce()
    x, y = generate("binary", rows=rows if rank else 1000, columns=4, seed=rank)
    Path("/proc/self/clear_refs").write_text("5")  # Lowers the peak to the present.
    before, data = megabytes("VmHWM"), rb.Dataset(x, y)
    params = PARAMS | {"objective": "binary:logistic", "eval_metric": "auc"}
    rb.train(params, data, 1, evals=[(data, "train")], verbose_eval=False)
    return megabytes("VmHWM") - before


def test_a_workers_memory_follows_its_own_share(workers):
    # The first run loads the code, and has enough rows to fill the buffers of the exchanges.
    _, (small, *large) = (
        workers.run(functools.partial(growth_of_the_peak, rows), rb.CommunicatorContext)
        for rows in (50_000, 2_000_000)
    )
    assert small < 25  # Even one float for each row of the table would take 32.
    assert min(large) > 50


def interrupted_while_waiting(rank, announce):
    announce()
    if rank == 1:
        signal.sigwait([signal.SIGUSR1])
    try:
        return digest_and_scores(slice(rank, None, COUNT))
    except KeyboardInterrupt:
        return "interrupted"


def test_ctrl_c_ends_a_wait_for_another_worker(workers):
    def interrupt():
        signal_after(workers, 2, 0, signal.SIGINT)
        return 1

    first, _, *others = workers.run(interrupted_while_waiting, rb.CommunicatorContext, interrupt)
    assert first == "interrupted"
    assert [str(error) for error in others] == ["worker 0 was interrupted"] * 3
