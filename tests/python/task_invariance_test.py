"""Each task on every axis of the guarantee."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost
from tables import InBatches
from tasks import TASKS, TYPES, some, task
from workers import run_workers

import reproboost as rb

SAMPLED = {"subsample": 0.8, "colsample_bynode": 0.7}
COLUMNS = {"feature_types": TYPES, "feature_weights": [3, 1, 0.5, 2]}


def outcome(params, data, rounds=5, **options):
    history = {}
    options |= {"evals": [(data, "t")], "evals_result": history, "verbose_eval": False}
    return bytes(rb.train(params, data, rounds, **options).save_raw()), history


@pytest.fixture(params=TASKS, scope="module")
def case(request):
    params, rows = task(request.param)
    params = SAMPLED | params
    return params, rows, outcome(params, rb.Dataset(**rows, **COLUMNS))


def shuffled(params, rows):
    """Under position debiasing, only the queries are mixed."""
    order = np.random.default_rng(1).permutation(len(rows["data"]))
    if params.get("lambdarank_unbiased"):
        order[np.argsort(rows["qid"][order], kind="stable")] = np.arange(len(order))
    return some(rows, order)


def test_row_order_threads_and_device(case, device):
    params, rows, expected = case
    mixed = shuffled(params, rows)
    if "qid" in mixed:
        mixed["qid"] = 10**12 - mixed["qid"]
    own = params | {"nthread": 5, "device": device}
    assert outcome(own, rb.Dataset(**mixed, **COLUMNS)) == expected


def test_containers(case):
    params, rows, expected = case
    x = rows["data"]
    present = np.nonzero(~np.isnan(x))
    for data in (
        rb.Dataset(**rows | {"data": scipy.sparse.csr_matrix((x[present], present))}, **COLUMNS),
        xgboost.DMatrix(**rows, **COLUMNS, enable_categorical=True),
        rb.QuantileDMatrix(**shuffled(params, rows), **COLUMNS, enable_categorical=True),
    ):
        assert outcome(params, data) == expected


def test_batches_that_share_queries(case, tmp_path):
    params, rows, expected = case
    for prefix in (None, str(tmp_path / "cache")):
        batches = InBatches(7, prefix, **shuffled(params, rows))
        assert outcome(params, rb.Dataset(batches, **COLUMNS)) == expected


def test_rows_of_weight_zero(case):
    params, rows, expected = case
    count = len(rows["data"])
    padded = some(rows, np.r_[100:400, :count])
    weight = np.r_[np.zeros(300), np.ones(count)]
    assert outcome(params, rb.Dataset(**padded, weight=weight, **COLUMNS)) == expected


def test_workers_of_which_one_is_empty(case):
    params, rows, expected = case
    holders = rows.get("qid", np.arange(len(rows["data"]))) % 3 // 2 * 2

    def work(rank):
        return outcome(
            params | {"nthread": 1}, rb.Dataset(**some(rows, holders == rank), **COLUMNS)
        )

    assert run_workers(3, work) == [expected] * 3


@pytest.mark.parametrize("file", [None, "model.json", "model.ubj"])
def test_a_resume_needs_no_parameters(case, file, tmp_path):
    params, rows, (expected, _) = case
    data = rb.Dataset(**rows, **COLUMNS)
    start = rb.train(params, data, 3)
    if file:
        start.save_model(tmp_path / file)
    resumed = rb.train({}, data, 2, xgb_model=tmp_path / file if file else start)
    assert resumed.save_raw() == expected


def test_column_order_by_name(case):
    params, rows, _ = case
    params = params | {"feature_order": "name", "monotone_constraints": None}
    frame, weights = pd.DataFrame(rows["data"], columns=list("dbca")), np.array([3, 1, 0.5, 2])
    first, second = (
        rb.train(params, rb.Dataset(**rows | {"data": x}, feature_weights=own), 3)
        for x, own in ((frame, weights), (frame.iloc[:, ::-1], weights[::-1]))
    )
    assert rb.digest(first) == rb.digest(second)


def test_verify_repeats_it_and_names_each_field_that_has_changed(case):
    params, rows, (model, _) = case
    assert rb.verify(model, rb.Dataset(**shuffled(params, rows), **COLUMNS))
    for name in rows.keys() - {"data"} | {"feature_weights"}:
        given = rows | COLUMNS
        changed = given[name] = np.array(given[name], float)
        changed[0] = {"qid": 7, "label_upper_bound": 1e6}.get(name, changed.flat[0] == 0)
        result = rb.verify(model, rb.Dataset(**given))
        assert (result.verdict, result.names) == ("other data", [name])
