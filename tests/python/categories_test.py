import numpy as np
import pandas as pd
import pytest
import xgboost
from tables import dmatrix, mixed_frame, rmse, with_shuffled_categories
from versions import ONE_HOT

import reproboost as rb

SAMPLED = {"subsample": 0.7, "colsample_bynode": 0.8}


def own_predictions(frame, y, **keywords):
    """The booster, and the margins that the training itself arrived at."""
    seen = []

    def keep(predictions, _):
        seen.append(predictions)
        return "nothing", 0

    data = rb.Dataset(frame, y, **keywords)
    booster = rb.train({}, data, evals=[(data, "t")], custom_metric=keep, verbose_eval=False)
    return booster, seen[-1]


def test_the_order_of_a_category_list_changes_not_a_byte(device):
    frame, y = mixed_frame()
    expected = rb.train(SAMPLED, rb.Dataset(frame, y)).save_raw()
    data = rb.Dataset(with_shuffled_categories(frame), y)
    assert rb.train({**SAMPLED, "device": device}, data).save_raw() == expected


@pytest.mark.parametrize("name", ["model.json", "model.ubj"])
def test_stock_predicts_from_a_list_in_any_order(name, tmp_path):
    frame, y = mixed_frame()
    booster, margins = own_predictions(with_shuffled_categories(frame, 1), y)
    assert {"size", "city", "zip"} <= set(booster.get_score())
    booster.save_model(tmp_path / name)
    loaded = xgboost.Booster(model_file=tmp_path / name)
    for other in (frame, with_shuffled_categories(frame, 2)):
        np.testing.assert_allclose(loaded.predict(dmatrix(other)), margins, atol=1e-5)
        np.testing.assert_allclose(loaded.inplace_predict(other), margins, atol=1e-5)


def test_unused_categories_change_no_digest_and_stock_can_predict_on_them():
    frame, y = mixed_frame()
    wider = frame.assign(
        size=frame["size"].cat.add_categories(["a", "z"]), zip=frame["zip"].cat.add_categories([1])
    )
    booster = rb.train(SAMPLED, rb.Dataset(wider, y))
    assert rb.digest(booster) == rb.digest(rb.train(SAMPLED, rb.Dataset(frame, y)))
    wider.loc[:1, ["x", "b", "m", "city", "zip"]] = np.nan
    wider.loc[:1, "size"] = ["a", "z"]
    first, second = booster.inplace_predict(wider[:2])
    assert first == second


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
def test_integer_categories_keep_their_type(dtype):
    values = np.array([min(np.iinfo(dtype).max, 2**63 - 1), np.iinfo(dtype).min, 5] * 20, dtype)
    frame = pd.DataFrame({"id": pd.Categorical(values)})
    y = np.array([1, 2, 3] * 20)
    booster = rb.train({"eta": 1, "lambda": 0}, rb.Dataset(frame, y))
    np.testing.assert_allclose(booster.inplace_predict(frame), y, atol=1e-5)


def test_codes_in_an_array_are_their_own_categories():
    random = np.random.default_rng(0)
    codes = random.choice([0, 3, 4, 17, 900, 2**20], (1000, 1))
    y = np.sin(codes[:, 0]) + random.random(1000)
    booster = rb.train(SAMPLED, rb.Dataset(codes, y, feature_types=["c"]), 3)
    frame = pd.DataFrame({"a": pd.Categorical(codes[:, 0])})
    assert rb.digest(booster) == rb.digest(rb.train(SAMPLED, rb.Dataset(frame, y), 3))
    assert rb.cuts(rb.Dataset(codes, feature_types=["c"])).values.tolist() == sorted(
        set(codes.flat)
    )


def test_a_missing_value_that_is_also_a_code_is_refused():
    frame, y = mixed_frame()
    for data in (lambda: rb.Dataset(frame, y, missing=0), lambda: dmatrix(frame, y, missing=0)):
        with pytest.raises(ValueError, match="missing=0 is also the code of a category in column"):
            rb.train({}, data())
    digests = {rb.digest(rb.train({}, rb.Dataset(frame, y, missing=m))) for m in (None, -1, 99)}
    assert len(digests) == 1


def test_the_trees_are_stocks_where_the_cuts_are():
    frame, y = mixed_frame()
    frame = frame[["size", "zip"]].apply(
        lambda c: c.cat.reorder_categories(sorted(c.cat.categories))
    )
    matrix = dmatrix(frame, y)
    ours, stock = rb.train({}, matrix, 3), xgboost.train(ONE_HOT, matrix, 3)
    np.testing.assert_allclose(ours.predict(matrix), stock.predict(matrix), atol=1e-5)


def test_a_hundred_thousand_categories(device):
    random = np.random.default_rng(0)
    codes = random.permutation(np.arange(300_000) % 100_000)
    frame = pd.DataFrame(
        {
            "id": pd.Categorical.from_codes(codes, [f"user {i}" for i in range(100_000)]),
            "x": random.random(len(codes)),
        }
    )
    y = frame["x"] + 100 * (codes % 2500 == 0) - 100 * (codes % 2500 == 1)
    params = {"max_depth": 3, "eta": 1}
    booster = rb.train({**params, "device": device}, rb.Dataset(frame, y), 2)
    assert rmse(booster, frame, y) < 0.05 * y.std()
    other = rb.Dataset(with_shuffled_categories(frame)[::-1], y[::-1])
    assert rb.digest(rb.train(params, other, 2)) == rb.digest(booster)


def test_an_evaluation_set_may_list_other_categories():
    frame, y = mixed_frame()
    data, history = rb.Dataset(frame, y), {}
    part = frame[:20].assign(city=frame["city"][:20].cat.remove_unused_categories())
    evals = [(rb.Dataset(with_shuffled_categories(part), y[:20]), "part")]
    booster = rb.train({}, data, evals=evals, evals_result=history, verbose_eval=False)
    assert history["part"]["rmse"][-1] == pytest.approx(rmse(booster, part, y[:20]), rel=1e-6)

    other = frame.assign(city=frame["city"].cat.add_categories(["Atlantis"]))
    rb.train(
        {}, data, evals=[(rb.Dataset(other, y), "other")], evals_result=history, verbose_eval=False
    )
    assert history["other"]["rmse"][-1] == pytest.approx(rmse(booster, frame, y), rel=1e-6)
    codes = frame.assign(city=frame["city"].cat.codes)
    with pytest.raises(ValueError, match="holds numbers in the data, but text categories in"):
        rb.train({}, data, evals=[(rb.Dataset(codes, y), "codes")])
