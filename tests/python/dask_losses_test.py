"""Workers that die, and clients that give up."""

import asyncio
import itertools
import os
import signal
import threading
import time

import dask.array as da
import distributed
import numpy as np
import pytest
import xgboost
from clusters import dask_warnings, local_client, spread
from tables import generate
from xgboost.callback import EarlyStopping, LearningRateScheduler

import reproboost as rb
from reproboost._cluster.tracker import start_tracker, stop_tracker

pytestmark = dask_warnings

PARAMS = {"subsample": 0.7, "colsample_bytree": 0.8}
X, Y = generate()


@pytest.fixture(scope="module")
def cluster():
    with local_client(3) as own:
        yield own


@pytest.fixture
def client(cluster):
    cluster.wait_for_workers(3, timeout=120)  # One that was killed starts again.
    return cluster


def computed_on_each(client, make):
    """Dask can compute these blocks again elsewhere."""
    futures = [
        client.submit(make, i, workers=[worker], allow_other_workers=True, pure=False)
        for i, worker in enumerate(sorted(client.nthreads()))
    ]
    return da.concatenate([da.from_delayed(own, (600, 6), X.dtype) for own in futures])


def rows_on_each(client):
    x = X
    return computed_on_each(client, lambda i: x[600 * i : 600 * (i + 1)]), da.from_array(Y[:1800])


def killing(folder, victims):
    """A callback that kills, once, the worker of each rank in its epoch. It logs the epochs."""

    class Kill(xgboost.callback.TrainingCallback):
        def before_iteration(self, model, epoch, evals_log):
            rank, mark = xgboost.collective.get_rank(), folder / f"killed in {epoch}"
            if rank == 0:
                with (folder / "epochs").open("a") as log:
                    print(epoch, file=log)
            if victims.get(epoch) == rank and not mark.exists():
                mark.touch()
                os.kill(os.getpid(), signal.SIGKILL)

    return Kill()


def wait_until_idle(client):
    def threads():
        return [own.name for own in threading.enumerate() if own.name == "reproboost"]

    deadline = time.monotonic() + 60
    while any(client.run(threads).values()):
        assert time.monotonic() < deadline, "the workers train on"
        time.sleep(0.1)


def test_a_killed_worker_is_an_error_after_which_the_cluster_trains_again(client, tmp_path):
    x, y = rows_on_each(client)
    matrix = rb.dask.DaskDMatrix(client, x, y.rechunk(600))
    with pytest.raises(rb.WorkerError, match=r"Dask worker \S+ was lost"):
        rb.dask.train(client, PARAMS, matrix, callbacks=[killing(tmp_path, {3: 1})])
    wait_until_idle(client)
    expected = rb.train(PARAMS, rb.Dataset(X[:1800], Y[:1800]))
    predictions = rb.dask.predict(client, expected, matrix).compute()
    assert np.array_equal(predictions, expected.inplace_predict(X[:1800]))
    assert rb.digest(rb.dask.train(client, PARAMS, matrix)["booster"]) == rb.digest(expected)


@pytest.mark.parametrize("stopping", ["argument", "callback"])
def test_with_a_folder_it_resumes_as_if_nothing_had_happened(client, tmp_path, stopping):
    def arguments(*more):
        schedule = LearningRateScheduler(lambda epoch: 0.2 + epoch / 20)
        if stopping == "argument":
            return {"callbacks": [schedule, *more], "early_stopping_rounds": 3}
        return {"callbacks": [schedule, EarlyStopping(rounds=3, save_best=True), *more]}

    held_out, history = generate(rows=300, seed=1), {}
    evals = [(rb.Dataset(*held_out), "test")]
    whole = rb.Dataset(X[:1800], Y[:1800])
    expected = rb.train(PARAMS, whole, 50, evals=evals, evals_result=history, **arguments())
    assert 6 < len(history["test"]["rmse"]) < 50

    folder, evals = tmp_path / "checkpoints", [(tuple(map(da.from_array, held_out)), "test")]
    options = arguments(killing(tmp_path, {3: 0, 6: 1})) | {
        "evals": evals,
        "checkpoint_dir": folder,
    }
    with pytest.warns(UserWarning, match="resumes on the workers that remain|from the checkpoint"):
        result = rb.dask.train(client, PARAMS, *rows_on_each(client), 50, **options)
    assert (result["booster"].save_raw(), result["history"]) == (expected.save_raw(), history)
    assert len(list(tmp_path.glob("killed*"))) == 2
    assert (tmp_path / "epochs").read_text().split().count("0") == 1
    assert list(folder.iterdir()) == []


@pytest.mark.filterwarnings("ignore:.*resumes on the workers that remain")
@pytest.mark.filterwarnings("ignore:.*(from the checkpoint|resumed on other data)")
def test_rows_that_cannot_be_had_again_are_an_error(client, tmp_path):
    options = {"callbacks": [killing(tmp_path, {2: 1})], "checkpoint_dir": tmp_path}
    fresh = computed_on_each(client, lambda _: np.random.default_rng().random((600, 6), "f"))
    with pytest.raises(ValueError, match="are not the same as before"):
        rb.dask.train(client, PARAMS, fresh, da.from_array(Y[:1800]), **options)
    assert xgboost.Booster(model_file=next(tmp_path.glob("*.ubj"))).num_boosted_rounds() > 0

    client.wait_for_workers(3, timeout=120)
    options["callbacks"] = [killing(tmp_path, {1: 1})]
    with pytest.raises(rb.WorkerError, match="Dask cannot compute it again"):
        rb.dask.train(client, PARAMS, spread(client, X, [600, 600]), da.from_array(Y), **options)


@pytest.mark.filterwarnings("ignore:.*resumes on the workers that remain")
def test_a_worker_that_dies_before_it_joins_leaves_no_one_waiting(client, tmp_path):
    def die_once():
        try:
            (tmp_path / "died").touch(exist_ok=False)
        except FileExistsError:
            return 0
        return os.kill(os.getpid(), signal.SIGKILL)

    if not hasattr(xgboost.collective.Config, "update_worker_args"):
        pytest.skip("XGBoost has no hook there")
    options = {
        "coll_cfg": xgboost.collective.Config(worker_port=die_once),
        "checkpoint_dir": tmp_path,
    }
    booster = rb.dask.train(client, PARAMS, *rows_on_each(client), **options)["booster"]
    assert (tmp_path / "died").exists()
    assert rb.digest(booster) == rb.digest(rb.train(PARAMS, rb.Dataset(X[:1800], Y[:1800])))


@pytest.mark.parametrize("partitions", [1, 3])
def test_ctrl_c_in_the_client_stops_the_workers(client, tmp_path, partitions):
    def interrupt():
        while not (tmp_path / "epochs").exists():
            time.sleep(0.05)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    x, y = spread(client, X, [600] * (partitions - 1)), da.from_array(Y)
    threading.Thread(target=interrupt, daemon=True).start()
    address = client.scheduler.address
    with (
        pytest.raises(KeyboardInterrupt),
        distributed.Client(address, set_as_default=False) as brief,
    ):
        rb.dask.train(brief, PARAMS, x, y, 10**7, callbacks=[killing(tmp_path, {})])
    wait_until_idle(client)
    booster = rb.dask.train(client, PARAMS, x, y)["booster"]
    assert rb.digest(booster) == rb.digest(rb.train(PARAMS, rb.Dataset(X, Y)))


@pytest.mark.parametrize("fetch", [0, 1], ids=["first look at the data", "reports"])
def test_a_job_that_is_stopped_as_it_starts_a_fetch_leaves_the_client_whole(
    client, monkeypatch, fetch
):
    start_fetch, fetches = client._gather_remote, itertools.count()

    def stop_the_job(*arguments):
        if next(fetches) == fetch:
            for task in asyncio.all_tasks():
                if task.get_coro().cr_code.co_filename.endswith("reproboost/dask/_job.py"):
                    task.cancel()
        return start_fetch(*arguments)

    async def train():
        job = asyncio.ensure_future(rb.dask.train(client, PARAMS, *map(da.from_array, (X, Y))))
        await asyncio.wait([job])
        return job.cancelled()

    monkeypatch.setattr(client, "_gather_remote", stop_the_job)
    assert client.sync(train)
    assert client.submit(sum, [1, 2]).result() == 3


def test_the_next_attempt_waits_for_the_trackers_port():
    first = start_tracker(1, "127.0.0.1", xgboost.collective.Config())
    config = xgboost.collective.Config(tracker_port=first["dmlc_tracker_port"])
    with pytest.raises(ValueError, match="Address already in use"):
        start_tracker(1, "127.0.0.1", config)
    # It keeps the port for ten seconds, as its worker never comes.
    stop_tracker(first, awaits_workers=True)
    second = start_tracker(1, "127.0.0.1", config)
    assert second == first
    stop_tracker(second)
