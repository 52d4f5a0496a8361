import asyncio
import json
import re
import traceback

import dask.array as da
import dask.dataframe as dd
import distributed
import numpy as np
import pytest
import scipy.stats
import xgboost
from clusters import dask_warnings, local_client, spread
from tables import dmatrix, generate, mixed_frame
from tasks import task

import reproboost as rb
from reproboost.dask._survey import gpu_of_each

pytestmark = dask_warnings

PARAMS = {"subsample": 0.7, "colsample_bytree": 0.8, "eta": 0.8}
X, Y = generate()


@pytest.fixture(scope="module")
def client():
    with local_client(3) as own:
        yield own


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
    assert gpu_of_each(views) == {"a": 0, "b": 1, "c": 0, "d": 0}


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


@pytest.mark.parametrize("kind", ["DaskDMatrix", "DaskQuantileDMatrix"])
def test_a_program_for_xgboost_gives_the_model_of_one_process(client, kind):
    frame, y = mixed_frame()
    options = {"enable_categorical": True} | ({"max_bin": 17} if "Quantile" in kind else {})
    parts = dd.from_pandas(frame.assign(y=y), npartitions=5)
    x, label = parts.drop(columns="y"), parts["y"]
    dtrain = getattr(rb.dask, kind)(client, x, label, weight=label.abs(), **options)
    dvalid = rb.dask.DaskDMatrix(
        client, x.partitions[0], label.partitions[0], enable_categorical=True
    )
    evals = [(dtrain, "train"), (dvalid, "valid")]
    result = rb.dask.train(client, PARAMS, dtrain, num_boost_round=6, evals=evals)

    whole, history = dmatrix(frame, y, weight=np.abs(y)), {}
    evals = [(whole, "train"), (dmatrix(frame[:400], y[:400]), "valid")]
    params = PARAMS | {"max_bin": options.get("max_bin")}
    expected = rb.train(params, whole, 6, evals=evals, evals_result=history)
    assert (result["booster"].save_raw(), result["history"]) == (expected.save_raw(), history)
    by_name = rb.dask.train(client=client, params=PARAMS, dtrain=dtrain, xgb_model=expected)
    assert rb.digest(by_name["booster"]) == rb.digest(rb.train(params, whole, 16))

    for predict, data in [
        (rb.dask.predict, dtrain),
        (rb.dask.predict, x),
        (rb.dask.inplace_predict, x),
    ]:
        assert np.array_equal(predict(client, result, data).compute(), expected.predict(whole))
    shares = rb.dask.predict(client, result, dtrain, pred_contribs=True).compute()
    assert np.array_equal(shares, expected.predict(whole, pred_contribs=True))
    assert rb.dask.verify(client, result, dtrain)


def test_a_matrix_is_held_to_its_arguments(client):
    frame, y = mixed_frame()
    x, label = dd.from_pandas(frame, npartitions=1), da.from_array(y)
    with pytest.raises(ValueError, match="set `enable_categorical`"):
        rb.dask.train(client, {}, rb.dask.DaskDMatrix(client, x, label, enable_categorical=False))
    matrix = rb.dask.DaskQuantileDMatrix(client, da.from_array(X), da.from_array(Y), max_bin=9)
    with pytest.raises(ValueError, match="max_bin is 8 in the parameters, but 9 in the matrix"):
        rb.dask.train(client, {"max_bin": 8}, matrix)
    with pytest.raises(TypeError, match="expected a DaskDMatrix, not tuple"):
        rb.dask.train(client, {}, matrix, evals=[((x, label), "valid")])


def test_an_error_names_its_worker_and_a_warning_reaches_the_client(client):
    first, second, _ = sorted(client.nthreads())
    blocks = client.scatter(X[:1000], workers=first), client.scatter(X[1000:, :5], workers=second)
    x = da.concatenate([da.from_delayed(block, (1000, 6), X.dtype) for block in blocks])
    text = f"worker 1 ({second}) differs from that of worker 0 ({first}) in its number of columns"
    with pytest.raises(ValueError, match=re.escape(text)):
        rb.dask.train(client, {}, x, da.from_array(Y))

    def objective(margins, data):
        return 1 / xgboost.collective.get_rank() + margins, margins * 0 + 1

    x, y = spread(client, X, [600, 600]), da.from_array(Y)
    with pytest.raises(ZeroDivisionError, match=re.escape(f"on worker 0 ({first})")):
        rb.dask.train(client, {}, x, y, obj=objective)
    with pytest.warns(UserWarning, match="max_dpeth") as given:
        rb.dask.train(client, {"max_dpeth": 3}, x, y)
    assert len([own for own in given if "max_dpeth" in str(own.message)]) == 1


def test_a_package_that_one_worker_lacks_is_named(client):
    x, y, last = spread(client, X, [600, 600]), da.from_array(Y), max(client.nthreads())

    def hide(name, is_hidden):
        import sys

        names = [name, f"hidden {name}"] if is_hidden else [f"hidden {name}", name]
        sys.modules[names[1]], sys.modules[names[0]] = sys.modules.get(names[0]), None

    def objective(margins, data, _needs=scipy.stats.rankdata):
        return margins, margins * 0 + 1

    for name, options in [
        ("reproboost.dask", {}),
        (scipy.stats.rankdata.__module__, {"obj": objective}),
    ]:
        client.run(lambda name: bool(__import__(name)), name)
        client.run(hide, name, True, workers=[last])
        try:
            with pytest.raises((ImportError, rb.WorkerError), match=name) as raised:
                rb.dask.train(client, {}, x, y, **options)
        finally:
            client.run(hide, name, False, workers=[last])
        assert last in "".join(traceback.format_exception_only(raised.value))


def test_verify_gives_the_verdict_and_the_certificate_of_one_process(client, tmp_path):
    held_out, path = generate(rows=300, seed=1), tmp_path / "model.json"
    data, watched = rb.Dataset(X, Y), rb.Dataset(*held_out)
    options = {"evals": [(watched, "test")], "early_stopping_rounds": 2, "verbose_eval": False}
    rb.train(PARAMS, data, 30, **options).save_model(path)
    x, y, eval_set = (
        spread(client, X, [10, 700]),
        da.from_array(Y),
        tuple(map(da.from_array, held_out)),
    )

    papers = {"certificate": tmp_path / "cluster.json", "report": tmp_path / "report.html"}
    result = rb.dask.verify(client, path, x, y, eval_set=eval_set, **papers)
    assert result
    assert result == rb.verify(path, data, eval_set=watched, certificate=tmp_path / "alone.json")
    ours, alone = (json.loads((tmp_path / f"{n}.json").read_text()) for n in ("cluster", "alone"))
    assert (ours["subject"], ours["predicate"]["data"]) == (
        alone["subject"],
        alone["predicate"]["data"],
    )
    assert result.digest in papers["report"].read_text()
    assert rb.dask.verify(client, path, x, y + 1).verdict == "other data"


def test_an_asynchronous_client_awaits_each_call(client):
    async def program():
        async with distributed.Client(client.scheduler.address, asynchronous=True) as own:
            matrix = await rb.dask.DaskDMatrix(own, da.from_array(X, 700), da.from_array(Y, 700))
            result = await rb.dask.train(own, PARAMS, matrix)
            predictions = await own.compute(await rb.dask.predict(own, result, matrix))
            return result["booster"], predictions, await rb.dask.verify(own, result, matrix)

    booster, predictions, verification = asyncio.run(program())
    assert (
        rb.digest(booster) == rb.digest(rb.train(PARAMS, rb.Dataset(X, Y))) == verification.digest
    )
    assert np.array_equal(predictions, booster.inplace_predict(X))


def test_in_dasks_own_context_the_workers_miss_one_that_leaves_before_it_trains(client):
    def work(arguments, absent):
        with rb.dask.CommunicatorContext(**arguments):
            rank = rb.collective.get_rank()
            if rank == absent:
                return "left"
            try:
                return rb.digest(rb.train(PARAMS, rb.Dataset(X[rank::3], Y[rank::3])))
            except rb.WorkerError as error:
                return str(error)

    def outcomes(absent):
        tracker = rb.RabitTracker(3, "127.0.0.1")
        tracker.start()
        calls = [
            client.submit(work, tracker.worker_args(), absent, workers=[worker], pure=False)
            for worker in client.nthreads()
        ]
        gathered = sorted(client.gather(calls))
        tracker.wait_for()
        return gathered

    assert outcomes(None) == [rb.digest(rb.train(PARAMS, rb.Dataset(X, Y)))] * 3
    left, *others = outcomes(1)
    assert left == "left"
    assert all("lost contact with worker 1" in other for other in others), others
