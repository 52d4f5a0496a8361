import os
import signal
import threading

import dask.array as da
import dask.dataframe as dd
import distributed
import numpy as np
import pytest
import xgboost
from tables import generate, mixed_frame
from tasks import task

import reproboost as rb
from reproboost.dask._job import _gpu_of_each

# Dask leaves sockets to the collector when a worker is killed.
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)

PARAMS = {"subsample": 0.7, "colsample_bytree": 0.8, "eta": 0.8}
X, Y = generate()


@pytest.fixture(scope="module")
def client():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=3, **options) as cluster, cluster.get_client() as own:
        yield own


def spread(client, values, sizes):
    """As an array whose blocks lie on one worker after another."""
    workers = list(client.nthreads())
    blocks = [
        da.from_delayed(
            client.scatter(block, workers=workers[i % len(workers)], hash=False),
            block.shape,
            block.dtype,
        )
        for i, block in enumerate(np.split(values, np.cumsum(sizes)))
    ]
    return da.concatenate(blocks)


def test_arrays_with_weights_and_eval_sets_give_the_model_and_history_of_one_process(client):
    weight = np.arange(len(Y)) % 4
    held_out = generate(rows=300, seed=1)
    data, history = rb.Dataset(X, Y, weight=weight), {}
    options = {"early_stopping_rounds": 2, "verbose_eval": False}
    evals = [(data, "train"), (rb.Dataset(*held_out), "test")]
    expected = rb.train(PARAMS, data, 30, evals=evals, evals_result=history, **options)
    assert expected.num_boosted_rounds() < 30

    x, y, w = spread(client, X, [10, 700, 1]), da.from_array(Y, 333), da.from_array(weight)
    evals = [((x, y, w), "train"), (*(da.from_array(a, chunks=200) for a in held_out), "test")]
    result = rb.dask.train(client, PARAMS, x, y, 30, weight=w, evals=evals, **options)
    assert result["booster"].save_raw() == expected.save_raw()
    assert result["history"] == history


def test_frames_whose_partitions_list_their_own_categories_resume_from_a_file(client, tmp_path):
    frame, y = mixed_frame()
    frame = frame.astype({"size": str, "city": str}).assign(y=y).sort_values("city")
    as_categories = {"size": "category", "city": "category"}
    whole = rb.Dataset(frame.drop(columns="y").astype(as_categories), frame["y"])
    rb.train(PARAMS, whole, 4).save_model(tmp_path / "start.ubj")

    parts = dd.from_pandas(frame.reset_index(drop=True), npartitions=6).astype(as_categories)
    assert not parts["city"].cat.known
    x, label = parts.drop(columns="y"), parts["y"]
    result = rb.dask.train(client, PARAMS, x, label, 6, xgb_model=tmp_path / "start.ubj")
    assert result["booster"].save_raw() == rb.train(PARAMS, whole, 10).save_raw()


def test_mistakes_are_named(client):
    x, y = spread(client, X, [600, 600]), da.from_array(Y)
    bad = spread(client, np.where(np.arange(2000) == 1300, np.nan, Y), [600, 600])
    with pytest.raises(ValueError, match=r"^row 100: label is NaN"):
        rb.dask.train(client, {}, x, bad)
    with pytest.raises(ValueError, match=r"^row 100: label is NaN"):
        rb.dask.train(client, {}, x, bad, xgb_model=rb.train({}, rb.Dataset(X, Y), 1))
    with pytest.raises(ZeroDivisionError):
        rb.dask.train(client, {}, x.map_blocks(lambda _: 1 / 0, meta=X), y)
    with pytest.raises(TypeError, match="y must be a Dask array or frame, not ndarray"):
        rb.dask.train(client, {}, x, Y)
    with pytest.raises(ValueError, match="X has 3 partitions, but y has 1"):
        rb.dask.train(client, {}, x, y[1:])
    with pytest.raises(ValueError, match="custom_metric cannot be merged"):
        rb.dask.train(client, {}, x, y, custom_metric=print)
    with pytest.raises(ValueError, match="each worker takes its own GPU"):
        rb.dask.train(client, {"device": "cuda:1"}, x, y)


def test_cuda_is_never_a_quiet_run_on_the_cpu(client, why_no_gpu):
    x, y = da.from_array(X), da.from_array(Y)
    if why_no_gpu:
        with pytest.raises(ValueError, match="no usable GPU"):
            rb.dask.train(client, {"device": "cuda"}, x, y)
    else:
        booster = rb.dask.train(client, {"device": "cuda"}, x, y)["booster"]
        assert rb.digest(booster) == rb.digest(rb.train({}, rb.Dataset(X, Y)))


def test_workers_that_see_the_same_gpus_take_one_each():
    views = {"a": ("x", None), "b": ("x", None), "c": ("y", "0,1"), "d": ("y", "1,0")}
    assert _gpu_of_each(views) == {"a": 0, "b": 1, "c": 0, "d": 0}


def test_a_killed_worker_is_an_error_after_which_the_cluster_trains_again(client):
    class Kill(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            if xgboost.collective.get_rank() == 1:
                os.kill(os.getpid(), signal.SIGKILL)
            threading.Event().wait()  # As the survivors sometimes do in XGBoost's allreduce.

    y = da.from_array(Y)
    with pytest.raises(ValueError, match=r"Dask worker \S+ was lost"):
        rb.dask.train(client, {}, spread(client, X, [600, 600]), y, callbacks=[Kill()])
    client.wait_for_workers(3, timeout=60)
    booster = rb.dask.train(client, {}, spread(client, X, [600, 600]), y)["booster"]
    assert rb.digest(booster) == rb.digest(rb.train({}, rb.Dataset(X, Y)))


@pytest.mark.parametrize("name", ["ndcg", "unbiased", "aft", "cox with ties"])
def test_queries_are_regrouped_and_bounds_reach_the_workers(client, name):
    params, rows = task(name)
    params, of_columns = params | PARAMS, {"feature_weights": [3, 1, 1, 2]}
    data, history = rb.Dataset(**rows, **of_columns), {}
    expected = rb.train(params, data, 3, evals=[(data, "t")], evals_result=history)

    names = {"data": "X", "label": "y"}
    arrays = {"y": None} | {
        names.get(key, key): da.from_array(own, 250) for key, own in rows.items()
    }
    copies = {key: own if own is None else own.copy() for key, own in arrays.items()}
    evals = [(copies, "t")]
    result = rb.dask.train(client, params, num_boost_round=3, evals=evals, **arrays, **of_columns)
    assert (result["booster"].save_raw(), result["history"]) == (expected.save_raw(), history)
