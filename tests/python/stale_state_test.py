"""Nothing may leak from one training into the next, and nothing that is given may be lost."""

import dataclasses
import json
import pickle

import numpy as np
import pytest
import xgboost
from tables import generate, mixed_frame, rmse
from versions import skip_if_slices_lose_categories

import reproboost as rb

X, Y = generate()
DATA = rb.Dataset(X[:1500], Y[:1500])
STOPPING = {
    "evals": [(rb.Dataset(X[1500:], Y[1500:]), "test")],
    "early_stopping_rounds": 2,
    "verbose_eval": False,
}


@pytest.mark.parametrize("by_stock", [False, True])
def test_rounds_that_are_added_after_early_stopping_are_used(by_stock):
    first = (xgboost if by_stock else rb).XGBRegressor(n_estimators=200, early_stopping_rounds=2)
    first.fit(X[:1500], Y[:1500], eval_set=[(X[1500:], Y[1500:])], verbose=False)
    first.get_booster().set_attr(owner="risk team")
    more = rb.XGBRegressor(n_estimators=5).fit(X[:1500], Y[:1500], xgb_model=first)
    assert set(more.get_booster().attributes()) == {"owner", "reproboost_manifest"}
    np.testing.assert_array_equal(more.predict(X), more.get_booster().inplace_predict(X))
    assert first.best_iteration == first.get_booster().num_boosted_rounds() - 3


def test_the_best_round_stays_until_one_is_added_and_callbacks_see_the_same():
    stopped, seen = rb.train({}, DATA, 200, **STOPPING), []

    class Looking(xgboost.callback.TrainingCallback):
        def before_iteration(self, model, epoch, evals_log):
            seen.append(model.attr("best_iteration"))

    assert rb.train({}, DATA, 0, xgb_model=stopped).attributes() == stopped.attributes()
    rb.train({}, DATA, 2, xgb_model=stopped, callbacks=[Looking()])
    assert seen == [str(stopped.best_iteration), None]


def test_the_best_rounds_that_a_callback_keeps_know_their_categories():
    (frame, y), held_out = mixed_frame(), mixed_frame(500, seed=1)
    stop = xgboost.callback.EarlyStopping(rounds=3, save_best=True)
    data, evals = rb.Dataset(frame, y), [(rb.Dataset(*held_out), "test")]
    best = rb.train({"eta": 0.9}, data, 100, evals=evals, callbacks=[stop], verbose_eval=False)
    assert best.num_boosted_rounds() == best.best_iteration + 1 < 50
    assert rmse(best, *held_out) == pytest.approx(best.best_score, rel=1e-5)
    assert rb.verify(best, data)


def test_a_second_fit_keeps_nothing_of_the_first():
    classifier = rb.XGBClassifier(n_estimators=2)
    classifier.fit(X, np.digitize(Y, [-1, 1]), eval_set=[(X, np.digitize(Y, [-1, 1]))], verbose=0)
    classifier.fit(X, Y > 0)
    assert not hasattr(classifier, "evals_result_")
    fresh = rb.XGBClassifier(n_estimators=2).fit(X, Y > 0)
    np.testing.assert_array_equal(classifier.predict_proba(X), fresh.predict_proba(X))


def test_early_stopping_sees_all_of_a_custom_metric():
    def small(predictions, data):
        return "small", 1e-9 * np.abs(predictions - data.get_label()).mean()

    options = {**STOPPING, "evals": [(DATA, "train")], "custom_metric": small}
    booster = rb.train({"disable_default_eval_metric": 1}, DATA, 20, **options)
    assert booster.best_iteration == 19
    assert booster.best_score == pytest.approx(small(booster.inplace_predict(X[:1500]), DATA)[1])


@pytest.mark.parametrize(
    "params",
    [
        {"objective": "reg:quantileerror", "quantile_alpha": 0.9, "eval_metric": "quantile"},
        {"objective": "reg:quantileerror", "quantile_alpha": [0.5], "eval_metric": ["quantile"]},
        {"objective": "reg:pseudohubererror", "huber_slope": 3, "eval_metric": "mphe"},
    ],
    ids=str,
)
def test_a_metric_shares_its_number_with_the_objective(params):
    fitted = rb.XGBRegressor(n_estimators=3, **params).fit(X, Y, eval_set=[(X, Y)], verbose=False)
    (scores,) = fitted.evals_result()["validation_0"].values()
    by_stock = fitted.get_booster().eval(xgboost.DMatrix(X, Y)).rpartition(":")[2]
    assert scores[-1] == pytest.approx(float(by_stock), rel=1e-5)
    resumed = rb.train({}, rb.Dataset(X, Y), 1, xgb_model=fitted.get_booster())
    assert resumed.num_boosted_rounds() == 4


def test_callbacks_need_not_be_hashable_and_equal_ones_all_run():
    @dataclasses.dataclass
    class Counting(xgboost.callback.TrainingCallback):
        calls: int = 0

        def after_iteration(self, model, epoch, evals_log):
            self.calls += 1

    first, second = Counting(), Counting()
    rb.train({}, DATA, 3, callbacks=[first, second, first])
    assert (first.calls, second.calls) == (3, 3)


@pytest.mark.parametrize(
    "character", [*map(chr, range(1, 33)), "\x7f", '"', "\\", "\u2028"], ids=ascii
)
def test_a_name_is_read_back_from_json_or_refused_before_training(character):
    names = ["x", f"a{character}b"]
    data = rb.Dataset(X[:50, :2], Y[:50], feature_names=names)
    if character < " " and character not in "\t\n\r":
        with pytest.raises(
            ValueError,
            match=f"name of column 1 has the control character {ord(character)} after 'a'",
        ):
            rb.train({}, data, 1)
        return
    saved = rb.train({}, data, 1).save_raw("json")
    assert json.loads(saved)["learner"]["feature_names"] == names
    assert xgboost.Booster(model_file=saved).feature_names == names
    assert rb.verify(saved, data)


def test_a_custom_objective_that_serves_rows_of_weight_zero_gets_one_warning():
    data = rb.Dataset(X, Y, weight=np.arange(len(Y)) != 7)
    with pytest.warns(match="to row 7, whose weight is zero") as seen:
        careless = rb.train({}, data, 3, obj=lambda m, _: (m - Y, np.ones_like(m)))
    assert len(seen) == 1
    weighted = rb.train({}, data, 3, obj=lambda m, d: ((m - Y) * d.get_weight(), d.get_weight()))
    assert rb.digest(careless) == rb.digest(weighted)


EVERYTHING = {
    "objective": "count:poisson",
    "max_delta_step": 0.05,
    "eta": 0.5,
    "max_bin": 32,
    "subsample": 0.8,
    "seed": 5,
    "grow_policy": "lossguide",
    "max_leaves": 9,
    "feature_order": "name",
    "monotone_constraints": {"x": 1},
    "interaction_constraints": [["x", "city"], ["b", "m", "zip", "size"]],
}
WAYS = {
    "booster": lambda booster: booster,
    "pickle": lambda booster: pickle.loads(pickle.dumps(booster)),
    "slice": lambda booster: booster[:2],
    "json": lambda booster: booster.save_raw("json"),
    "ubj": lambda booster: booster.save_raw("ubj"),
    "loaded": lambda booster: xgboost.Booster(model_file=booster.save_raw()),
    "loaded again": lambda booster: booster.load_model(booster.save_raw()) or booster,
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "params",
    [
        EVERYTHING,
        {"objective": "reg:gamma", "scale_pos_weight": 2, "max_cat_to_onehot": 4},
        {"scale_pos_weight": 3, "max_cat_to_onehot": 2**32 - 1},
    ],
    ids=["everything", "gamma", "one-hot"],
)
def test_a_resume_takes_every_parameter_from_the_manifest(params, way):
    if way == "slice":
        skip_if_slices_lose_categories()
    frame, y = mixed_frame()
    y = np.ceil(np.abs(y))
    start = WAYS[way](rb.train(params, rb.Dataset(frame, y), 2))
    data = rb.Dataset(frame[frame.columns[::-1]] if "feature_order" in params else frame, y)
    assert rb.digest(rb.train({}, data, 2, xgb_model=start)) == rb.digest(rb.train(params, data, 4))


@pytest.mark.parametrize("eta", [0.3, 0.7], ids=["the default", "another"])
@pytest.mark.parametrize("way", ["booster", "pickle", "slice"])
def test_what_was_set_on_a_booster_goes_before_its_manifest(eta, way):
    start = WAYS[way](rb.train({"eta": 0.1, "max_depth": 2}, DATA, 2))
    start.set_param("eta", eta)
    with pytest.warns(match=f"eta is 0.1 in the earlier training, but {eta} in this one$"):
        resumed = rb.train({}, DATA, 1, xgb_model=start)
    assert rb.manifest(resumed)["param_changes"] == [{"round": 2, "params": {"eta": str(eta)}}]


def test_an_objectives_setting_can_be_put_back_to_its_default():
    data = rb.Dataset(X, np.abs(Y))
    start = rb.train({"objective": "reg:tweedie", "tweedie_variance_power": 1.2}, data, 2)
    start.set_param("tweedie_variance_power", 1.5)
    with pytest.warns(match="tweedie_variance_power is 1.2 in the earlier training, but 1.5"):
        rb.train({}, data, 1, xgb_model=start)
