import numpy as np
import pytest
import xgboost
from tables import (
    ALL_OBJECTIVES,
    dmatrix,
    generate,
    labels_from,
    mixed_frame,
    rmse,
    with_shuffled_categories,
)

import reproboost as rb

SAMPLED = {"subsample": 0.7, "colsample_bytree": 0.8, "colsample_bynode": 0.8, "max_depth": 4}


def carried(booster, way, folder):
    if way == "booster":
        return booster
    if way == "bytes":
        return bytes(booster.save_raw())
    booster.save_model(folder / way)
    return folder / way


def stopping(patience):
    evals = [(rb.Dataset(*mixed_frame(500, seed=1)), "test")]
    return {"evals": evals, "early_stopping_rounds": patience, "verbose_eval": False}


@pytest.mark.parametrize("way", ["booster", "bytes", "model.json", "model.ubj"])
@pytest.mark.parametrize(
    ("eta", "patience", "rounds"),
    [(0.03, 20, range(100, 101)), (0.45, 15, range(41, 100)), (0.9, 3, range(40))],
    ids=["never stops", "stops after the break", "stops before it"],
)
def test_forty_rounds_and_sixty_are_a_hundred(eta, patience, rounds, way, device, tmp_path):
    frame, y = mixed_frame()
    params, options = {**SAMPLED, "eta": eta}, stopping(patience)
    whole = rb.train(params, rb.Dataset(frame, y), 100, **options)
    assert whole.num_boosted_rounds() in rounds
    start = carried(rb.train(params, rb.Dataset(frame, y), 40, **options), way, tmp_path)
    shuffled = rb.Dataset(with_shuffled_categories(frame)[::-1], y[::-1])
    resumed = rb.train({**params, "device": device}, shuffled, 60, xgb_model=start, **options)
    assert resumed.save_raw() == whole.save_raw()


@pytest.mark.parametrize("name", ALL_OBJECTIVES)
def test_every_objective_resumes_and_is_remembered_by_the_file(name):
    params, kind = ALL_OBJECTIVES[name]
    x, score = generate(rows=500)
    data = rb.Dataset(x, labels_from(score, kind), weight=np.arange(500) % 3)
    params = {**params, **SAMPLED, "num_parallel_tree": 2}
    start = rb.train(params, data, 2).save_raw()
    assert (
        rb.train(SAMPLED, data, 3, xgb_model=start).save_raw()
        == rb.train(params, data, 5).save_raw()
    )


def test_a_checkpoint_holds_the_state_of_early_stopping(tmp_path):
    data, params = rb.Dataset(*mixed_frame()), {**SAMPLED, "eta": 0.9}
    checkpoints = xgboost.callback.TrainingCheckPoint(tmp_path, interval=1)
    whole = rb.train(params, data, 100, callbacks=[checkpoints], **stopping(5))
    files = list(tmp_path.iterdir())
    assert len(files) == whole.num_boosted_rounds() - 1
    for file in files:
        assert (
            rb.train(params, data, 100, xgb_model=file, **stopping(5)).save_raw()
            == whole.save_raw()
        )


@pytest.mark.filterwarnings("ignore:the model is resumed on other data")
def test_early_stopping_starts_afresh_on_other_data_or_parameters():
    data, params = rb.Dataset(*mixed_frame()), {"eta": 0.9}
    stopped = rb.train(params, data, 100, **stopping(3))
    for more, rows in (({"eta": 0.1}, data), (params, rb.Dataset(*mixed_frame(seed=2)))):
        resumed = rb.train(more, rows, 100, xgb_model=stopped, **stopping(3))
        assert resumed.best_iteration >= stopped.num_boosted_rounds()


def test_a_booster_remembers_its_parameters_as_in_stock():
    data = rb.Dataset(*generate())
    params = {**SAMPLED, "learning_rate": 0.125, "seed": 3, "monotone_constraints": (1, -1)}
    start = rb.train(params, data, 2)
    assert rb.digest(rb.train({}, data, 3, xgb_model=start)) == rb.digest(rb.train(params, data, 5))
    assert start.num_boosted_rounds() == 2


@pytest.mark.parametrize(
    "params", [{}, {"tree_method": "exact", "gamma": 30}], ids=["hist", "pruned"]
)
def test_a_stock_model_goes_on_as_stock_would_take_it(params):
    x, y = generate()
    matrix = xgboost.DMatrix(np.round(x * 2), y)
    start = xgboost.train(params, matrix, 3)
    start.set_attr(owner="risk team")
    ours, stock = (t({}, matrix, 3, xgb_model=start.save_raw()) for t in (rb.train, xgboost.train))
    assert rb.digest(ours[:3]) == rb.digest(start)
    assert ours.attr("owner") == "risk team"
    assert ours[:3].get_score(importance_type="gain") == pytest.approx(
        start.get_score(importance_type="gain")
    )
    np.testing.assert_allclose(ours.predict(matrix), stock.predict(matrix), atol=1e-4)


def test_a_stock_model_takes_on_new_categories():
    frame, y = mixed_frame()
    old = frame[frame["city"] != "city 7"]
    old = old.assign(city=old["city"].cat.remove_unused_categories())
    start = xgboost.train({}, dmatrix(with_shuffled_categories(old), y[old.index]), 5)
    y = y + 9 * (frame["city"] == "city 7")
    data, history = rb.Dataset(frame, y), {}
    booster = rb.train(
        {}, data, 20, xgb_model=start, evals=[(data, "t")], evals_result=history, verbose_eval=False
    )
    np.testing.assert_array_equal(
        booster.inplace_predict(old, iteration_range=(0, 5)), start.inplace_predict(old)
    )
    assert rmse(booster, frame, y) == pytest.approx(history["t"]["rmse"][-1], rel=1e-5)
    assert rmse(booster, frame, y) < 1


def test_under_feature_order_name_a_resume_may_reorder_the_columns():
    frame, y = mixed_frame()
    params, other = {**SAMPLED, "feature_order": "name"}, rb.Dataset(frame[frame.columns[::-1]], y)
    start = rb.train(params, rb.Dataset(frame, y), 3)
    assert (
        rb.train(params, other, 3, xgb_model=start).save_raw()
        == rb.train(params, other, 6).save_raw()
    )
    with pytest.raises(ValueError, match="column 0 is 'zip' in the data, but 'x' in the model"):
        rb.train({"feature_order": "position"}, other, xgb_model=start)


@pytest.mark.parametrize(
    ("first", "then", "text"),
    [
        (
            {},
            {"objective": "count:poisson"},
            "has the objective reg:squarederror, not count:poisson",
        ),
        ({"base_score": 1}, {"base_score": 2}, "has base_score 1, not 2"),
        ({"num_class": 2}, {"num_class": 3}, "has an output count of 2, not 3"),
        ({}, {"num_parallel_tree": 2}, "has num_parallel_tree 1, not 2"),
    ],
)
def test_a_model_that_does_not_fit_is_refused(first, then, text):
    matrix = xgboost.DMatrix(*generate("binary", rows=100))
    start = xgboost.train(first, matrix, 3).save_raw()
    with pytest.raises(ValueError, match=text):
        rb.train(then, matrix, xgb_model=start)


@pytest.mark.parametrize("name", ["model.json", "model.ubj"])
def test_a_truncated_file_is_named(name, tmp_path):
    data = rb.Dataset(*generate(rows=100))
    path = carried(rb.train({}, data), name, tmp_path)
    path.write_bytes(path.read_bytes()[:62])
    with pytest.raises(ValueError, match=f"{name}: not a valid XGBoost model"):
        rb.train({}, data, xgb_model=str(path))


@pytest.mark.parametrize(
    ("metric", "name", "number"), [("mphe", "huber_slope", 3), ("quantile", "quantile_alpha", 0.3)]
)
def test_a_metrics_own_number_is_remembered_and_another_restarts_early_stopping(
    metric, name, number
):
    data, params = rb.Dataset(*mixed_frame()), {"eval_metric": metric, name: number, "eta": 1}
    whole = rb.train(params, data, 200, **stopping(3))
    start = rb.train(params, data, 2, **stopping(3))
    assert rb.train({}, data, 200, xgb_model=start, **stopping(3)).save_raw() == whole.save_raw()

    for factor, added in ((1.0, 0), (2, 1)):
        resumed = rb.train(
            params | {name: number * factor}, data, 1, xgb_model=whole, **stopping(3)
        )
        assert resumed.num_boosted_rounds() == whole.num_boosted_rounds() + added


@pytest.mark.parametrize(
    ("first", "then", "added"),
    [
        ({"eval_metric": "mphe"}, {"huber_slope": "1.0"}, 0),
        ({"eval_metric": "mphe"}, {"huber_slope": 2}, 1),
        ({"eval_metric": ["mphe", "rmse"]}, {"huber_slope": 2}, 0),
    ],
)
def test_only_a_change_to_the_last_metric_restarts_early_stopping(first, then, added):
    data, params = rb.Dataset(*mixed_frame()), {"eta": 1, **first}
    stopped = rb.train(params, data, 200, **stopping(3))
    resumed = rb.train(params | then, data, 1, xgb_model=stopped, **stopping(3))
    assert resumed.num_boosted_rounds() == stopped.num_boosted_rounds() + added


@pytest.mark.parametrize("passed_again", [False, True])
def test_constraints_metrics_and_early_stopping_survive_a_resume_on_other_column_order(
    passed_again,
):
    (frame, y), (held_out, held_out_y) = mixed_frame(), mixed_frame(500, seed=1)
    params = {
        "feature_order": "name",
        "eta": 0.75,
        "base_score": 0.5,
        "eval_metric": ["rmse", "mae"],
        "monotone_constraints": {"x": 1},
        "interaction_constraints": [["x", "city"], ["b", "m", "zip"]],
    }

    def train(params, columns, rounds, model=None):
        evals = [(rb.Dataset(held_out[columns], held_out_y), "t")]
        options = {"evals": evals, "early_stopping_rounds": 6, "verbose_eval": False}
        return rb.train(params, rb.Dataset(frame[columns], y), rounds, xgb_model=model, **options)

    whole = train(params, frame.columns[::-1], 200)
    start = train(params, frame.columns, whole.best_iteration + 3)
    resumed = train(params if passed_again else {}, frame.columns[::-1], 200, start)
    assert resumed.save_raw() == whole.save_raw()
    assert "eval-mae:" in resumed.eval(dmatrix(frame[frame.columns[::-1]], y))
