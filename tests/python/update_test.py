"""process_type="update", with the refresh and prune updaters."""

import json
import warnings

import numpy as np
import pytest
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

FRAME, Y = mixed_frame()
NEW, NEW_Y = mixed_frame(seed=1)
DATA = rb.Dataset(NEW, NEW_Y)
OLD = rb.train({}, rb.Dataset(FRAME, Y), 6)
BOTH = {"process_type": "update", "updater": "refresh,prune", "gamma": 8}


def trees_of(model):
    return json.loads(model.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]


@pytest.mark.parametrize("name", ALL_OBJECTIVES)
def test_a_refresh_on_the_training_rows_changes_no_bit_of_any_tree(name, device):
    params, kind = ALL_OBJECTIVES[name]
    data = rb.Dataset(FRAME, labels_from(Y, kind), weight=np.arange(2000) % 3)
    model = rb.train(params | {"num_parallel_tree": 2, "alpha": 0.5}, data, 3)
    refresh = {"process_type": "update", "updater": "refresh", "device": device}
    assert trees_of(rb.train(refresh, data, 3, xgb_model=model)) == trees_of(model)


def test_that_holds_when_the_trees_carry_part_of_the_intercept():
    data = rb.Dataset(FRAME, 1e-8 * np.exp(Y / 3))
    model = rb.train({"objective": "count:poisson", "min_child_weight": 0, "lambda": 0}, data, 3)
    again = rb.train({"process_type": "update", "updater": "refresh"}, data, 3, xgb_model=model)
    assert trees_of(again) == trees_of(model)


@pytest.mark.parametrize(
    "params",
    [
        {"updater": "refresh"},
        {"updater": "refresh", "refresh_leaf": False},
        {"updater": "refresh", "eta": 0.1, "lambda": 20, "alpha": 2},
        {"updater": "refresh", "max_delta_step": 0.5},  # With alpha, XGBoost 3.1 has another gain.
        {"updater": "prune", "gamma": 10},
        {"updater": "prune", "max_depth": 2},
        {"updater": "refresh,prune", "gamma": 5},
        {"updater": "prune,refresh", "gamma": 5},
    ],
    ids=str,
)
def test_it_does_what_stock_does_to_a_model_of_stocks(params):
    (x, y), new = generate(), xgboost.DMatrix(*generate(seed=1))
    old = xgboost.train({}, xgboost.DMatrix(x, y), 5)
    params = params | {"process_type": "update"}
    ours = rb.train(params, new, 5, xgb_model=old)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        stocks = xgboost.train(params, new, 5, xgb_model=old.copy())
    assert ours.get_score() == stocks.get_score()
    for kind in ("total_gain", "total_cover"):
        expected = stocks.get_score(importance_type=kind)
        # A gain is a difference of float32 scores, which are as large as the largest of them.
        rounding = np.finfo(np.float32).eps * max(expected.values())
        assert ours.get_score(importance_type=kind) == pytest.approx(expected, 1e-4, rounding)
    np.testing.assert_allclose(ours.inplace_predict(x), stocks.inplace_predict(x), atol=1e-5)
    assert ours.get_dump(with_stats=True) != old.get_dump(with_stats=True)


def test_no_order_container_batches_or_threads_change_it(device, tmp_path):
    expected = rb.train(BOTH, DATA, 6, xgb_model=OLD).save_raw()
    order = np.random.default_rng(0).permutation(2000)
    frame, y = with_shuffled_categories(NEW).iloc[order], NEW_Y[order]
    on_disk = InBatches(5, str(tmp_path / "cache"), data=frame, label=y)
    for data in (rb.Dataset(frame, y), dmatrix(frame, y), rb.Dataset(on_disk)):
        params = BOTH | {"device": device, "nthread": 3}
        assert rb.train(params, data, 6, xgb_model=OLD.save_raw()).save_raw() == expected


def test_nor_do_workers():
    def work(rank):
        rows = slice(*[0, 1500, 1500, 2000][rank : rank + 2])
        return rb.train(BOTH, rb.Dataset(NEW[rows], NEW_Y[rows]), 6, xgb_model=old)

    old = bytes(OLD.save_raw())
    expected = rb.digest(rb.train(BOTH, DATA, 6, xgb_model=old))
    assert [rb.digest(model) for model in run_workers(3, work)] == [expected] * 3


def test_it_verifies_from_the_model_that_it_updated_and_from_no_other():
    model = rb.train(BOTH, DATA, 6, xgb_model=OLD)
    recorded = rb.manifest(model)
    assert (recorded["format_version"], recorded["update"]["model"]) == (2, rb.digest(OLD))
    assert rb.verify(model, DATA, xgb_model=OLD)
    assert rb.verify(model, rb.Dataset(FRAME, Y), xgb_model=OLD).verdict == "other data"
    for other in (None, model):
        found = rb.verify(model, DATA, xgb_model=other)
        assert (found.verdict, found.rounds_reproduced) == ("incomplete", 0)
        assert rb.digest(OLD) in found.summary
    pruned = rb.train(BOTH | {"updater": "prune"}, DATA, 6, xgb_model=OLD)
    assert "updater" in rb.diff(model, pruned).names


def test_a_resume_after_it_grows_new_trees():
    longer = rb.train({}, DATA, 2, xgb_model=rb.train(BOTH, DATA, 6, xgb_model=OLD))
    assert longer.num_boosted_rounds() == 8
    assert rb.verify(longer, DATA, xgb_model=OLD).rounds_reproduced == 8


def test_scores_follow_the_updated_rounds_and_fewer_rounds_warn():
    history = {}
    with pytest.warns(UserWarning, match="4 of the model's 6 rounds"):
        model = rb.train(
            BOTH, DATA, 4, xgb_model=OLD, evals=[(DATA, "t")], evals_result=history, verbose_eval=0
        )
    error = np.sqrt(np.mean((model.inplace_predict(NEW) - NEW_Y) ** 2))
    assert (model.num_boosted_rounds(), history["t"]["rmse"][-1]) == (4, pytest.approx(error))


@pytest.mark.parametrize(
    ("params", "options", "message"),
    [
        (BOTH, {"xgb_model": None}, "needs a model to update"),
        (BOTH, {"num_boost_round": 7}, "has only 6 round"),
        ({"process_type": "update"}, {}, "needs the parameter 'updater'"),
        ({"updater": "prune"}, {}, "come with process_type=update"),
        (BOTH | {"monotone_constraints": (1,)}, {}, "cannot keep monotone_constraints"),
    ],
)
def test_bad_input_names_its_cause(params, options, message):
    with pytest.raises(ValueError, match=message):
        rb.train(params, DATA, **{"num_boost_round": 6, "xgb_model": OLD} | options)
