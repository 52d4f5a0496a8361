import json

import numpy as np
import pandas as pd
import pytest
import xgboost
from tables import OBJECTIVES, generate
from versions import skip_if_gradients_differ, skip_if_intercepts_differ

import reproboost as rb


def base_score(booster):
    return json.loads(
        json.loads(booster.save_config())["learner"]["learner_model_param"]["base_score"]
    )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("task", OBJECTIVES)
def test_defaults_intercepts_and_gradients_are_stocks(task, weighted):
    skip_if_gradients_differ(OBJECTIVES[task])
    skip_if_intercepts_differ(OBJECTIVES[task], weighted=weighted)
    # With few distinct values the cuts agree too, which leaves only rounding to differ.
    x, y = generate(task, rows=5000)
    x = np.round(x * 2)
    weight = np.random.default_rng(0).uniform(0.5, 2, len(y)) if weighted else None
    matrix = xgboost.DMatrix(x, y, weight=weight)
    ours, stock = rb.train(OBJECTIVES[task], matrix), xgboost.train(OBJECTIVES[task], matrix)
    assert type(ours) is xgboost.Booster
    assert ours.num_boosted_rounds() == stock.num_boosted_rounds()
    np.testing.assert_allclose(base_score(ours), base_score(stock), atol=1e-5)
    np.testing.assert_allclose(ours.predict(matrix), stock.predict(matrix), atol=1e-4)


@pytest.mark.parametrize(
    ("task", "score"), [("regression", -3.5), ("binary", 0.2), ("multiclass", [0.1, 0.5, -1.0])]
)
def test_base_score_is_used_as_stock_uses_it(task, score):
    matrix = xgboost.DMatrix(*(np.round(values) for values in generate(task)))
    params = {**OBJECTIVES[task], "base_score": score, "max_depth": 2}
    ours, stock = rb.train(params, matrix, 2), xgboost.train(params, matrix, 2)
    assert base_score(ours) == base_score(stock)
    skip_if_gradients_differ(params)
    np.testing.assert_allclose(ours.predict(matrix), stock.predict(matrix), atol=1e-5)


def test_no_rounds_leave_the_intercept():
    booster = rb.train({}, rb.Dataset([[1], [2]], [1, 4], weight=[1, 2]), 0)
    assert booster.inplace_predict(np.ones((1, 1))).tolist() == [3]


@pytest.mark.parametrize("task", OBJECTIVES)
@pytest.mark.parametrize(
    "x", [[[1.0, 2.0]], [[5.0]] * 4, [[np.nan]] * 4], ids=["one row", "constant", "empty"]
)
def test_degenerate_tables_train_and_predict_their_label(x, task, device):
    booster = rb.train({**OBJECTIVES[task], "device": device}, rb.Dataset(x, [1] * len(x)))
    expected = [0, 1, 0] if task == "multiclass" else 1
    np.testing.assert_allclose(booster.inplace_predict(np.array(x))[0], expected, atol=1e-4)


def test_the_booster_serves_stocks_other_tools():
    x, y = generate("multiclass")
    frame = pd.DataFrame(x, columns=["größe", "b", "c", "d", "e", "f"]).assign(n=1, flag=True)
    matrix = xgboost.DMatrix(frame, y)
    booster = rb.train(OBJECTIVES["multiclass"], rb.Dataset(frame, y), 5)
    assert booster.feature_names == matrix.feature_names
    assert booster.feature_types == matrix.feature_types
    importance = booster.get_score(importance_type="total_gain")
    assert max(importance, key=importance.get) == "größe"
    np.testing.assert_allclose(
        booster.predict(matrix, pred_contribs=True).sum(axis=-1),
        booster.predict(matrix, output_margin=True),
        atol=1e-4,
    )
    assert rb.digest(booster[:2]) == rb.digest(rb.train(OBJECTIVES["multiclass"], matrix, 2))
    continued = xgboost.train(OBJECTIVES["multiclass"], matrix, 2, xgb_model=booster)
    assert continued.num_boosted_rounds() == 7


def test_dataset_returns_its_labels_and_weights():
    data = rb.Dataset([[1], [2]], [0.1, 7])
    assert data.num_row() == 2
    assert data.get_label().tolist() == [np.float32(0.1), 7]
    assert data.get_weight().size == 0
    assert rb.Dataset([[1], [2]], weight=[3, 0]).get_weight().tolist() == [3, 0]


@pytest.mark.parametrize("params", [{}, {"base_score": 0}], ids=["fitted intercept", "none"])
@pytest.mark.parametrize("outlier", ["label", "weight"])
def test_one_outlier_leaves_the_other_rows_as_accurate_as_stock(outlier, params):
    ratios = []
    for seed in range(3):
        x, y = generate(rows=20_000, missing=0, seed=seed)
        labels, weight = y.copy(), np.ones(len(y))
        if outlier == "label":
            labels[0] = 1e12
        else:
            weight[0] = 1e10
        matrix = xgboost.DMatrix(x, labels, weight=weight)
        ours, stock = (
            np.median(np.abs(train(params, matrix, 100).predict(matrix) - y)[1:])
            for train in (rb.train, xgboost.train)
        )
        ratios.append(ours / stock)
        print(f"{outlier}, {params}: median error {ours:.4f}, stock {stock:.4f}")
    assert np.mean(ratios) <= 1.1


def test_gradients_beyond_three_limbs_warn_once_at_the_callers_line():
    data = rb.Dataset([[1], [2], [3]], [1e-15, 1e-15, 1e15])
    with pytest.warns(UserWarning, match="more than 90 bits") as caught:
        rb.train({"base_score": 0}, data)
    assert [warning.filename for warning in caught] == [__file__]
    rb.train({"base_score": 0, "verbosity": 0}, data)
