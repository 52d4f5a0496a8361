"""Cases that users of gradient-boosting libraries have reported."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import xgboost
from tables import generate, rmse
from versions import XGBOOST

import reproboost as rb

SAMPLED = {"subsample": 0.7, "colsample_bynode": 0.7}


def train_both_ways(params, x, y, weight=None, **keywords):
    """The model, which the rows in reverse must give too."""
    backwards = rb.Dataset(x[::-1], y[::-1], weight=None if weight is None else weight[::-1])
    booster = rb.train({**params, "device": "cpu"}, rb.Dataset(x, y, weight=weight), **keywords)
    assert rb.digest(rb.train(params, backwards, **keywords)) == rb.digest(booster)
    return booster


def test_interleaved_and_concurrent_trainings_do_not_meet(device):
    data = rb.Dataset(*generate())

    def digest(seed, **keywords):
        return rb.digest(rb.train({**SAMPLED, "seed": seed, "device": device}, data, **keywords))

    expected = [digest(seed) for seed in range(4)]

    class Interleaving(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, evals_log):
            assert digest(1) == expected[1]
            return False

    assert digest(0, callbacks=[Interleaving()]) == expected[0]
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(digest, range(4))) == expected


def test_tiny_hessians_among_ordinary_ones(device):
    x, y = generate()
    x = np.round(x * 4)  # So that the cuts are stock's.

    def objective(margins, data):
        hessian = np.where(np.abs(data.get_label()) > 1, 1e-16, 0.25)
        return hessian * (margins - data.get_label()), hessian

    params = {"min_child_weight": 0, "lambda": 0, "base_score": 0, "device": device}
    booster = train_both_ways(params, x, y, obj=objective)
    assert np.abs(booster.inplace_predict(x)).max() < 2
    counted = np.abs(y) <= 1
    stock = xgboost.train({**params, "device": "cpu"}, xgboost.DMatrix(x, y), obj=objective)
    assert rmse(booster, x[counted], y[counted]) < 1.02 * rmse(stock, x[counted], y[counted])


def test_a_feature_present_only_in_rows_of_weight_zero(device):
    x, y = generate()
    weight = np.arange(len(y)) % 2
    x[:, 5] = np.where(weight == 0, y, np.nan)
    booster = train_both_ways({**SAMPLED, "device": device}, x, y, weight)
    assert "f5" not in booster.get_score()
    assert rb.digest(booster) == rb.digest(rb.train(SAMPLED, rb.Dataset(x[1::2], y[1::2])))


@pytest.mark.parametrize(("order", "winner"), [("position", "z"), ("name", "a")])
def test_of_twin_columns_the_first_in_rank_is_always_used(order, winner, device):
    x, y = generate()
    twins = pd.DataFrame(dict.fromkeys("zam", x[:, 0]))
    booster = train_both_ways({"feature_order": order, "device": device}, twins, y)
    assert list(booster.get_score()) == [winner]


def test_a_column_that_is_mostly_one_value_keeps_its_bins_for_the_rest(device):
    random = np.random.default_rng(0)
    x = np.where(random.random((50_000, 1)) < 0.99, 0, -random.random((50_000, 1)))
    y = np.sin(x[:, 0] * 20)
    assert len(rb.cuts(x).values) == 256
    booster = train_both_ways({"device": device}, x, y, num_boost_round=30)
    most = 1 if XGBOOST >= (3, 3) else 1.02  # Earlier ones have a finer sketch.
    assert rmse(booster, x, y) <= most * rmse(xgboost.train({}, xgboost.DMatrix(x, y), 30), x, y)


def test_weights_near_ten_million_with_zeros_among_them(device):
    x, y = generate("binary")
    random = np.random.default_rng(0)
    weight = random.uniform(0.9e7, 1.1e7, len(y)) * (random.random(len(y)) < 0.7)
    params = {**SAMPLED, "objective": "binary:logistic", "device": device}
    booster = train_both_ways(params, x, y, weight)
    kept = weight > 0
    without = rb.train(params, rb.Dataset(x[kept], y[kept], weight=weight[kept]))
    assert rb.digest(booster) == rb.digest(without)
    assert np.mean((booster.inplace_predict(x[kept]) > 0.5) == y[kept]) > 0.85


@pytest.mark.parametrize(("side", "name"), [(0, "gradient"), (1, "hessian")])
def test_a_nan_from_a_custom_objective_is_an_error(side, name, device):
    def objective(margins, _):
        derivatives = np.ones((2, len(margins)))
        derivatives[side, 17] = np.nan
        return derivatives

    with pytest.raises(
        ValueError, match=f"row 17, output 0: the custom objective gave the {name} NaN"
    ):
        rb.train({"device": device}, rb.Dataset(*generate()), obj=objective)


@pytest.mark.parametrize("direction", [0, 1, -1])
def test_a_huge_value_with_missing_ones_leaves_no_infinity(direction, device):
    x = np.array([[3e38], [1], [np.nan]] * 10, np.float32)
    y = np.array([5, 5, 0] * 10)
    params = {"monotone_constraints": (direction,), "eta": 1, "lambda": 0, "device": device}
    booster = train_both_ways(params, x, y)
    json.loads(booster.save_raw("json"), parse_constant=pytest.fail)
    np.testing.assert_allclose(booster.inplace_predict(x), y, atol=1e-5)
