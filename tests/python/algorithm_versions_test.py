"""What version 2 corrects, and that each model keeps its own version."""

import json

import numpy as np
import pandas as pd
import pytest
import xgboost
from tables import ALL_OBJECTIVES, InBatches, dmatrix, generate, labels_from, mixed_frame
from versions import ONE_HOT, XGBOOST

import reproboost as rb

V1, V2 = {"algorithm_version": 1}, {"algorithm_version": 2}
STUMP = {"eta": 1, "lambda": 0, "max_depth": 1}
SAMPLED = {"subsample": 0.7, "colsample_bynode": 0.7}


def trees_of(booster):
    return json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]


def column(values, categories):
    return pd.DataFrame({"c": pd.Categorical(values, categories=categories)})


@pytest.mark.parametrize("categories", [3, 104], ids=["one-hot", "sorted"])
@pytest.mark.parametrize("extreme", [10, -10])
def test_a_category_or_a_gap_that_training_never_saw_goes_with_the_bulk(
    extreme, categories, device
):
    codes = np.arange(1, categories + 1).repeat(10)
    listed = range(categories + 2)
    data = rb.Dataset(column(codes, listed), np.where(codes == 1, extreme, 0))
    booster = rb.train({**STUMP, "device": device}, data, 1)
    booster.set_param("device", "cpu")
    new = column([0, categories + 1, None, 1, 2], listed)
    assert booster.inplace_predict(new) == pytest.approx([0, 0, 0, extreme, 0], abs=1e-5)


def test_version_1_still_sends_them_left():
    codes = np.arange(1, 105).repeat(10)
    data = rb.Dataset(column(codes, range(105)), np.where(codes == 1, 10, 0))
    predicted = rb.train(STUMP | V1, data, 1).inplace_predict(column([0], range(105)))
    assert predicted == pytest.approx([10])


@pytest.mark.parametrize("extreme", [10, -10])
def test_gaps_that_training_saw_keep_what_was_learnt(extreme):
    values = [*"abcdef" * 50, "z", "z", None, None]
    y = [0] * 300 + [extreme] * 4
    booster = rb.train(STUMP, rb.Dataset(column(values, list("abcdefnz")), y), 1)
    predicted = booster.inplace_predict(column([None, "z", "n"], list("abcdefnz")))
    assert predicted == pytest.approx([extreme, extreme, 0], abs=1e-5)


def test_the_bulk_is_measured_in_hessian_and_rows_of_weight_zero_are_not_seen():
    frame = column([*"a" * 20, "b", "n", None], list("abn"))
    data = rb.Dataset(frame, [0] * 20 + [1, 5, 5], weight=[1] * 20 + [30, 0, 0])
    predicted = rb.train(STUMP, data, 1).inplace_predict(frame[-2:])
    assert predicted == pytest.approx([1, 1])


@pytest.mark.parametrize(
    "values", [list("ab") * 9, ["a"] * 17 + [None]], ids=["a tie", "a lone category"]
)
def test_a_split_that_cannot_be_bettered_stays_as_it_was(values):
    frame = column(values, list("abn"))
    first, second = (rb.train(STUMP | v, rb.Dataset(frame, frame["c"] == "a"), 1) for v in (V1, V2))
    assert len(trees_of(second)[0]["parents"]) == 3
    assert rb.digest(first) == rb.digest(second)


@pytest.mark.parametrize(
    "params",
    [SAMPLED, {**SAMPLED, "grow_policy": "lossguide", "max_leaves": 20, "num_parallel_tree": 2}],
    ids=["depthwise", "lossguide"],
)
def test_only_the_written_form_of_the_trees_differs(params):
    frame, y = mixed_frame()
    first, second = (rb.train(params | version, rb.Dataset(frame, y), 20) for version in (V1, V2))
    assert rb.digest(first) != rb.digest(second)
    matrix = dmatrix(frame)
    np.testing.assert_array_equal(first.predict(matrix), second.predict(matrix))
    shap = [
        booster.predict(matrix.slice(range(50)), pred_contribs=True) for booster in (first, second)
    ]
    np.testing.assert_allclose(*shap, atol=1e-4)
    assert any(tree["categories_nodes"] for tree in trees_of(second))
    for tree in trees_of(second):
        for node in tree["categories_nodes"]:
            left, right = tree["left_children"][node], tree["right_children"][node]
            assert right == left + 1
            assert tree["sum_hessian"][left] >= tree["sum_hessian"][right]


def test_ids_that_training_never_saw_cost_no_more_than_in_stock():
    random = np.random.default_rng(0)
    ids = random.zipf(1.3, 6000) % 3000
    y = random.normal(0, 1.5, 3000)[ids] + random.normal(0, 0.5, 6000)
    frame = pd.DataFrame({"id": pd.Categorical(ids)})
    training, held_out = dmatrix(frame[:4000], y[:4000]), dmatrix(frame[4000:])
    ours, old, stock = (
        np.sqrt(np.mean((train(params, training, 100).predict(held_out) - y[4000:]) ** 2))
        for train, params in ((rb.train, {}), (rb.train, V1), (xgboost.train, ONE_HOT))
    )
    assert ours < 1.03 * stock < old


@pytest.mark.parametrize("name", ALL_OBJECTIVES)
def test_any_other_model_is_the_same_under_both(name):
    params, kind = ALL_OBJECTIVES[name]
    x, score = generate(rows=300)
    data = rb.Dataset(x, labels_from(score, kind))
    assert rb.digest(rb.train(params | V1, data, 3)) == rb.digest(rb.train(params, data, 3))


def tiny_rates():
    x, _ = generate(missing=0)
    return x, np.where(x[:, 0] > 0, 3e-8, 1e-8)


@pytest.mark.parametrize("rounds", [1, 30])
@pytest.mark.parametrize("more", [{}, {"num_parallel_tree": 3}, {"base_score": 2e-8}], ids=str)
@pytest.mark.parametrize("objective", ["count:poisson", "reg:tweedie", "reg:gamma"])
def test_tiny_rates_are_right_from_the_first_round(objective, more, rounds, device):
    x, y = tiny_rates()
    booster = rb.train({"objective": objective, "device": device, **more}, rb.Dataset(x, y), rounds)
    booster.set_param("device", "cpu")
    assert booster.inplace_predict(x).mean() == pytest.approx(y.mean(), rel=0.1)
    assert rb.verify(booster, rb.Dataset(x[::-1], y[::-1]))


def test_each_target_carries_its_own_intercept():
    x, y = tiny_rates()
    labels = np.column_stack([y * 1e8, y, 0 * y])
    booster = rb.train({"objective": "count:poisson"}, rb.Dataset(x, labels), 3)
    assert booster.inplace_predict(x).mean(axis=0) == pytest.approx(labels.mean(axis=0), 0.1, 0)


def test_with_base_margins_the_trees_carry_nothing():
    x, y = tiny_rates()
    margin = np.log(y)
    booster = rb.train({"objective": "count:poisson"}, rb.Dataset(x, y, base_margin=margin), 3)
    np.testing.assert_allclose(booster.inplace_predict(x, base_margin=margin), y, rtol=1e-4)


@pytest.mark.parametrize("first", [0, 1, 2])
@pytest.mark.parametrize("more", [{}, {"base_score": 2e-8}], ids=str)
def test_tiny_rates_resume_as_if_never_stopped(more, first):
    x, y = tiny_rates()
    params, weight = {"objective": "reg:tweedie", **more}, np.arange(len(y)) % 3
    data = rb.Dataset(x, y, weight=weight)
    whole = rb.train(params, rb.Dataset(InBatches(3, data=x, label=y, weight=weight)), 4).save_raw()
    start = rb.train(params, data, first).save_raw("json")
    for given in ({}, params):
        assert rb.train(given, data, 4 - first, xgb_model=start).save_raw() == whole


@pytest.mark.parametrize("label", [0, 1])
def test_a_classifier_of_one_class_loads_in_every_xgboost(label):
    x, _ = generate(rows=50)
    booster = rb.train({"objective": "binary:logistic"}, rb.Dataset(x, [label] * 50), 2)
    assert booster.inplace_predict(x) == pytest.approx(label, abs=2e-6)
    if XGBOOST >= (3, 2):
        old = rb.train({"objective": "binary:logistic", **V1}, rb.Dataset(x, [label] * 50), 2)
        np.testing.assert_array_equal(old.inplace_predict(x), booster.inplace_predict(x))


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("form", ["booster", "json", "ubj"])
def test_a_model_verifies_and_resumes_under_its_own_version(version, form):
    data, params = rb.Dataset(*mixed_frame()), {"algorithm_version": version}
    start = rb.train(params, data, 2)
    start = start if form == "booster" else start.save_raw(form)
    assert rb.manifest(start)["algorithm_version"] == version
    assert rb.verify(start, data)
    assert rb.train({}, data, 2, xgb_model=start).save_raw() == rb.train(params, data, 4).save_raw()


def test_a_resume_under_another_version_warns_and_is_recorded():
    data = rb.Dataset(*mixed_frame())
    with pytest.warns(match="the algorithm version was 1, and is 2"):
        booster = rb.train(V2, data, 2, xgb_model=rb.train(V1, data, 2))
    recorded = rb.manifest(booster)
    assert [run["algorithm_version"] for run in (recorded, *recorded["resumes"])] == [1, 2]
    assert rb.verify(booster, data).rounds_reproduced == 4


def test_a_model_of_a_newer_version_is_not_resumed():
    data = rb.Dataset(*generate(rows=50))
    booster = rb.train({}, data, 1)
    booster.set_attr(
        reproboost_manifest=json.dumps(rb.manifest(booster) | {"algorithm_version": 99})
    )
    with pytest.raises(ValueError, match=r"algorithm version 99.*upgrade reproboost"):
        rb.train({}, data, 1, xgb_model=booster)


def test_diff_names_the_version_and_what_it_changes():
    data = rb.Dataset(*mixed_frame())
    found = rb.diff(rb.train(V1, data), rb.train({}, data))
    assert (bool(found), found.cause, found.names) == (True, "parameters", ["algorithm_version"])
    assert found.findings[0] == "algorithm_version is 1 in A, but 2 in B"
    assert "categories that training never saw" in found.findings[1]


def test_an_estimator_takes_the_version():
    frame, y = mixed_frame()
    fitted = rb.XGBRegressor(n_estimators=3, enable_categorical=True, **V1).fit(frame, y)
    assert rb.digest(fitted.get_booster()) == rb.digest(rb.train(V1, rb.Dataset(frame, y), 3))
