import json

import numpy as np
import pytest
import xgboost
from tables import ALL_OBJECTIVES, generate, labels_from
from versions import LIKE_STOCK, skip_if_gradients_differ, skip_if_intercepts_differ

import reproboost as rb


def learner(booster):
    return json.loads(booster.save_raw("json"))["learner"]


def coarse_task(name, weighted):
    """With few distinct values the cuts are stock's, which leaves only rounding to differ."""
    params, kind = ALL_OBJECTIVES[name]
    x, score = generate(rows=5000)
    weight = np.random.default_rng(0).uniform(0.5, 2, len(x)) if weighted else None
    matrix = xgboost.DMatrix(np.round(x), labels_from(score, kind), weight=weight)
    return {**params, "max_depth": 3}, matrix


def intercept(booster):
    return json.loads(learner(booster)["learner_model_param"]["base_score"])


@pytest.mark.parametrize("name", ALL_OBJECTIVES)
def test_settings_are_stocks(name):
    params, matrix = coarse_task(name, weighted=False)
    own, theirs = (learner(train(params, matrix, 1)) for train in (rb.train, xgboost.train))
    for one in (own, theirs):
        del one["learner_model_param"]["base_score"]
    assert own["learner_model_param"] == theirs["learner_model_param"]
    assert own["objective"] == theirs["objective"]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", ALL_OBJECTIVES)
def test_intercepts_are_stocks(name, weighted):
    params, matrix = coarse_task(name, weighted)
    skip_if_intercepts_differ(params | LIKE_STOCK, weighted=weighted)
    models = rb.train(params | LIKE_STOCK, matrix, 1), xgboost.train(params, matrix, 1)
    np.testing.assert_allclose(*map(intercept, models), atol=1e-5)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", ALL_OBJECTIVES)
def test_gradients_are_stocks(name, weighted, device):
    params, matrix = coarse_task(name, weighted)
    skip_if_gradients_differ(params | LIKE_STOCK)
    stock = xgboost.train(params, matrix, 4)
    ours = rb.train(
        params | LIKE_STOCK | {"base_score": intercept(stock), "device": device}, matrix, 4
    )
    ours.set_param("device", "cpu")
    margins = [booster.predict(matrix, output_margin=True) for booster in (ours, stock)]
    np.testing.assert_allclose(*margins, atol=1e-4)


def test_equal_weights_are_no_weights_for_quantiles():
    x, y = generate(rows=101)
    params = ALL_OBJECTIVES["quantiles"][0]
    digests = {rb.digest(rb.train(params, rb.Dataset(x, y, weight=w))) for w in (None, [1] * 101)}
    assert len(digests) == 1


def test_each_target_gets_the_trees_that_it_would_get_alone(device):
    x, score = generate()
    y = labels_from(score, "two reals")
    both = rb.train({"device": device}, rb.Dataset(x, y))
    both.set_param("device", "cpu")
    alone = [rb.train({}, rb.Dataset(x, column)).inplace_predict(x) for column in y.T]
    np.testing.assert_array_equal(both.inplace_predict(x), np.transpose(alone))
    np.testing.assert_array_equal(rb.Dataset(x, y).get_label(), y)


def squared_error(margins, data):
    weight = data.get_weight()
    return (margins - data.get_label()) * weight, weight


def test_a_custom_objective_gives_the_model_of_its_built_in_twin(device):
    x, y = generate()
    weight = np.random.default_rng(0).integers(0, 3, len(y))
    params = {"base_score": 0.5, "subsample": 0.8}
    expected = rb.digest(rb.train(params, rb.Dataset(x, y, weight=weight)))
    for data in (rb.Dataset(x, y, weight=weight), xgboost.DMatrix(x, y, weight=weight)):
        assert (
            rb.digest(rb.train({**params, "device": device}, data, obj=squared_error)) == expected
        )


@pytest.mark.parametrize("params", [{"num_class": 3}, {"num_target": 3}], ids=str)
def test_a_custom_objective_with_several_outputs_runs_as_in_stock(params):
    x, y = generate("multiclass")
    one_hot = np.eye(3)[y.astype(int)]
    matrix = xgboost.DMatrix(np.round(x), y if "num_class" in params else one_hot)

    def objective(margins, data):
        assert data is matrix
        return margins - one_hot, np.ones_like(margins)

    ours, stock = (train(params, matrix, 3, obj=objective) for train in (rb.train, xgboost.train))
    for margin in (False, True):
        predicted = [booster.predict(matrix, output_margin=margin) for booster in (ours, stock)]
        np.testing.assert_allclose(*predicted, atol=1e-5)


def test_xgboosts_classes_of_objectives_are_told_the_round():
    classes = pytest.importorskip("xgboost.objective")
    rounds = []

    class Recording(classes.Objective):
        def __call__(self, iteration, y_pred, dtrain):
            rounds.append(iteration)
            return y_pred - 1, np.ones_like(y_pred)

    rb.train({}, rb.Dataset([[1], [2]]), 3, obj=Recording())
    assert rounds == [0, 1, 2]


@pytest.mark.parametrize("name", ["poisson", "tweedie"])
def test_counts_that_are_all_zero_predict_zero(name):
    booster = rb.train(ALL_OBJECTIVES[name][0], rb.Dataset([[1], [2]], [0, 0]))
    assert booster.inplace_predict(np.ones((1, 1))).tolist() == [0]
