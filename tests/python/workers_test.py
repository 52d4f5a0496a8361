import functools
import threading

import numpy as np
import pytest
import real_tables
import xgboost
from tables import (
    ALL_OBJECTIVES,
    InBatches,
    dmatrix,
    generate,
    labels_from,
    mixed_frame,
    with_shuffled_categories,
)
from workers import run_workers

import reproboost as rb
from reproboost._native.library import library

PARAMS = {
    "objective": "multi:softprob",
    "num_class": 3,
    "eval_metric": ["auc", "aucpr", "mlogloss"],
    "subsample": 0.7,
    "colsample_bynode": 0.8,
    "eta": 0.9,
    "max_depth": 4,
    "nthread": 1,
}
CONTEXTS = [xgboost.collective.CommunicatorContext, rb.CommunicatorContext]
SHARES = {1: [1], 2: [5, 1], 3: [1, 0, 2], 5: [0, 1, 6, 1, 3]}


@functools.cache
def table(seed):
    frame, score = mixed_frame(rows=1500, seed=seed)
    # Copies of rows, which will lie on different workers.
    rows = np.arange(2000) % 1500
    return frame.iloc[rows], labels_from(score, "class")[rows], (1 + rows % 3) * (rows % 7 > 0)


def share(seed, count, rank):
    """Sorted by label and size, so that some lack a class or a category, and then shuffled."""
    frame, y, weight = table(seed)
    order = np.lexsort((frame["size"].cat.codes, y))
    ends = np.cumsum([0, *SHARES[count]]) * len(y) // sum(SHARES[count])
    rows = np.random.default_rng(rank).permutation(order[ends[rank] : ends[rank + 1]])
    own = frame.iloc[rows]
    if seed != 0 or count > 1:
        own = own.apply(lambda c: c.cat.remove_unused_categories() if c.dtype == "category" else c)
    return {"data": own, "label": y[rows], "weight": weight[rows]}


def train(count, rank, rounds=40, **options):
    data, held_out = (rb.Dataset(**share(seed, count, rank)) for seed in (0, 1))
    history = {}
    booster = rb.train(
        PARAMS,
        data,
        rounds,
        evals=[(data, "train"), (held_out, "test")],
        early_stopping_rounds=3,
        evals_result=history,
        verbose_eval=False,
        **options,
    )
    return booster, history


def returned(outcomes):
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            raise outcome
    return outcomes


@pytest.mark.parametrize("count", [1, 2, 3, 5])
def test_any_workers_give_the_file_and_the_scores_of_one_process(count):
    expected, scores = train(1, 0)
    assert 5 < expected.num_boosted_rounds() < 40
    assert len(set(share(0, 5, 1)["label"])) == len(share(0, 5, 1)["data"]["size"].unique()) - 1
    for booster, history in returned(run_workers(count, functools.partial(train, count))):
        assert booster.save_raw() == expected.save_raw()
        assert history == scores


@pytest.mark.parametrize("name", ALL_OBJECTIVES)
def test_every_objective_fits_the_intercept_of_all_rows(name):
    params, kind = ALL_OBJECTIVES[name]
    x, score = generate(rows=300)
    order = np.argsort(score)
    x, y = x[order], labels_from(score, kind)[order]
    for weight in (None, np.arange(300.0) ** 2):

        def digest(rows, weight=weight):
            data = rb.Dataset(x[rows], y[rows], weight=None if weight is None else weight[rows])
            return rb.digest(rb.train({**params, "max_depth": 2, "nthread": 1}, data, 2))

        parts = [slice(0, 1), slice(1, 200), slice(200, None)]
        assert run_workers(3, lambda rank, parts=parts: digest(parts[rank])) == [digest(...)] * 3


@pytest.mark.filterwarnings("ignore:.*Empty dataset")
def test_workers_may_differ_in_container_device_and_storage(device, tmp_path):
    frame, y = mixed_frame()
    ids, empty = np.arange(len(y)), dmatrix(np.empty((0, 0)))
    params = {"subsample": 0.6, "monotone_constraints": {"x": 1}}

    def objective(margins, data):
        return margins - data.get_label(), np.ones_like(margins)

    def work(rank):
        own = {"data": frame[rank::3], "label": y[rank::3], "row_id": ids[rank::3]}
        data = [
            lambda: rb.Dataset(**own),
            lambda: rb.Dataset(InBatches(4, cache_prefix=tmp_path / "cache", **own)),
            lambda: rb.Dataset(InBatches(7, **own)),
            lambda: empty,
        ][rank]()
        here = {**params, "device": device if rank == 0 else "cpu"}
        return rb.digest(rb.train(here, data, obj=objective)), rb.cuts(data).values.tolist()

    whole = rb.Dataset(frame, y, row_id=ids)
    expected = rb.digest(rb.train(params, whole, obj=objective)), rb.cuts(whole).values.tolist()
    assert returned(run_workers(4, work)) == [expected] * 4


def test_flights_gives_one_digest_in_memory_on_disk_and_on_workers(tmp_path):
    frame, y = real_tables.load("flights")

    def digest(make):
        held_out = rb.Dataset(make(slice(None, 30_000)))
        params = {"subsample": 0.8, "colsample_bytree": 0.8, "eta": 1, "nthread": 1}
        options = {"evals": [(held_out, "test")], "early_stopping_rounds": 2, "verbose_eval": False}
        return rb.digest(rb.train(params, rb.Dataset(make(slice(30_000, None))), 12, **options))

    def batches(count, step=1, first=0, **options):
        return lambda rows: InBatches(
            count, data=frame[rows][first::step], label=y[rows][first::step], **options
        )

    expected = digest(batches(1))
    assert digest(batches(7, cache_prefix=tmp_path / "flights")) == expected
    assert run_workers(3, lambda rank: digest(batches(2, 3, rank))) == [expected] * 3


class Fail(xgboost.callback.TrainingCallback):
    def before_iteration(self, model, epoch, evals_log):
        if epoch == 5 and xgboost.collective.get_rank() == 2:
            raise OSError("the disk is on fire")


def test_a_run_that_fails_resumes_from_xgboosts_checkpoint_on_fewer_workers(tmp_path):
    def until_the_failure(rank):
        checkpoints = xgboost.callback.TrainingCheckPoint(tmp_path, interval=3)
        return train(3, rank, callbacks=[checkpoints, Fail()])

    assert [type(e) for e in run_workers(3, until_the_failure)] == [rb.WorkerError] * 2 + [OSError]
    [checkpoint] = tmp_path.iterdir()
    done = xgboost.Booster(model_file=checkpoint).num_boosted_rounds()
    assert 0 < done < 5
    resumed = run_workers(2, lambda rank: train(2, rank, 40 - done, xgb_model=checkpoint))
    for booster, _ in returned(resumed):
        assert booster.save_raw() == train(1, 0)[0].save_raw()


@pytest.mark.parametrize("context", CONTEXTS)
def test_a_federation_opens_no_links_and_gives_the_same(monkeypatch, context):
    expected, scores = train(1, 0)
    # Only the name is a federation's, as its server would listen on every interface.
    monkeypatch.setattr(xgboost.collective, "get_processor_name", lambda: "rank:0")
    monkeypatch.setattr(library, "RbWorkersConnect", None)
    for booster, history in returned(run_workers(3, functools.partial(train, 3), context)):
        assert (booster.save_raw(), history) == (expected.save_raw(), scores)


class Stop(xgboost.callback.TrainingCallback):
    def after_iteration(self, model, epoch, evals_log):
        return True


X, Y = generate(rows=90)
INFINITE = np.where(X > 2, np.inf, X)


@pytest.mark.parametrize(
    ("changes", "text"),
    [
        ({"data": INFINITE}, "value is infinite"),
        ({"data": "rows.csv"}, "which is not supported"),
        ({"data": X[:, :4]}, "in its number of columns: 4, not 6"),
        ({"row_id": np.arange(90)}, "both have the row_id 0"),
        ({"params": {"eta": 0.1}}, "differ in eta: it is '0.3' on worker 0, but '0.1' on worker 1"),
        ({"params": {"booster": "gblinear"}}, "'booster' is 'gblinear'"),
        ({"params": {"eval_metric": "mae"}}, "differ in eval_metric"),
        ({"num_boost_round": 3}, "differ in num_boost_round"),
        ({"xgb_model": rb.train({}, rb.Dataset(X, Y), 1)}, "differ in xgb_model"),
        ({"custom_metric": print}, "custom_metric cannot be merged exactly"),
        ({"callbacks": [Stop()]}, "out of step"),
        ({"callbacks": [xgboost.callback.LearningRateScheduler([1] * 10)]}, "differ in eta"),
        ({"callbacks": [xgboost.callback.LearningRateScheduler(lambda _: 1 / 0)]}, "by zero"),
    ],
)
def test_one_workers_fault_fails_all_with_its_cause(changes, text):
    def work(rank):
        given = {"data": X, "row_id": np.arange(90) + 90 * rank, "params": {}}
        given |= changes if rank == 1 else {}
        data = rb.Dataset(given.pop("data"), Y, row_id=given.pop("row_id"))
        return rb.train(given.pop("params"), data, **given)

    for error in run_workers(3, work):
        assert isinstance(error, Exception)
        assert text in str(error)


@pytest.mark.parametrize("context", CONTEXTS)
def test_the_communicator_is_still_of_use_after_a_failure(context):
    def work(rank):
        with pytest.raises(ValueError, match="label is NaN"):
            rb.XGBRegressor().fit(X, Y * (np.nan if rank else 1))
        return rb.digest(rb.XGBRegressor(n_estimators=3).fit(X[rank::2], Y[rank::2]).get_booster())

    assert run_workers(2, work, context) == [rb.digest(rb.train({}, rb.Dataset(X, Y), 3))] * 2


def test_matrices_keep_the_order_of_their_categories_if_all_workers_have_the_same():
    frame, y = mixed_frame()
    first, second = (with_shuffled_categories(frame, seed) for seed in (0, 1))

    def model_from(*frames):
        def work(rank):
            matrix = rb.QuantileDMatrix(frames[rank][rank::2], y[rank::2], enable_categorical=True)
            return rb.train({}, matrix, 3)

        return [model.save_raw() for model in returned(run_workers(2, work))]

    assert model_from(first, first) == [rb.train({}, dmatrix(first, y), 3).save_raw()] * 2
    differing = model_from(first, second)
    assert differing[0] == differing[1]
    assert rb.digest(differing[0]) == rb.digest(rb.train({}, rb.Dataset(frame, y), 3))


def test_a_failure_before_a_callbacks_own_joint_work_reaches_the_others():
    class Cuts(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            rb.cuts(rb.Dataset(X), max_bin=4 // xgboost.collective.get_rank())

    for error in run_workers(2, lambda _: rb.train({}, rb.Dataset(X, Y), callbacks=[Cuts()])):
        assert "by zero" in str(error)


def test_xgboosts_own_context_takes_its_timeout_from_the_environment(monkeypatch):
    monkeypatch.setenv("DMLC_TIMEOUT", "4")
    given_up = threading.Event()

    def objective(margins, _):
        if xgboost.collective.get_rank() == 1:
            given_up.wait()
        return margins - Y, np.ones_like(margins)

    def work(_):
        try:
            return rb.train({}, rb.Dataset(X, Y), obj=objective)
        finally:
            given_up.set()

    for error in run_workers(2, work):
        assert "worker 0 has waited 4 s" in str(error)
