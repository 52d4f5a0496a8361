"""verify repeats early stopping, or says that it has not."""

import json

import numpy as np
import pytest
from tables import generate
from tasks import TYPES, some, task
from workers import run_workers
from xgboost.callback import EarlyStopping

import reproboost as rb

X, Y = generate()
NEW_X, NEW_Y = generate(seed=1, rows=500)
DATA, HELD_OUT = rb.Dataset(X, Y), rb.Dataset(NEW_X, NEW_Y)
SHUFFLED = rb.Dataset(NEW_X[::-1], NEW_Y[::-1])
EVALS = [(DATA, "train"), (HELD_OUT, "test")]


def stopped(params=(), rounds=60, **options):
    options = options if "callbacks" in options else {"early_stopping_rounds": 3} | options
    return rb.train(
        {"eta": 0.7, **dict(params)}, DATA, rounds, evals=EVALS, verbose_eval=False, **options
    )


def with_record(model, change):
    manifest = json.loads(model.attr("reproboost_manifest"))
    change(manifest)
    model.set_attr(reproboost_manifest=json.dumps(manifest))
    return model


def test_with_the_set_nothing_is_left_and_without_it_the_manifest_answers(device):
    history = {}
    model = stopped(evals_result=history)
    record = rb.manifest(model)["early_stopping"]
    assert (
        record["best_iteration"]
        == np.argmin(history["test"]["rmse"])
        < model.num_boosted_rounds() - 1
    )
    for eval_set in (SHUFFLED, EVALS, (NEW_X, NEW_Y), [(X, Y), (NEW_X, NEW_Y)]):
        found = rb.verify(model, DATA, eval_set=eval_set, device=device)
        assert (found.verdict, found.not_checked) == ("reproduced", [])
    found = rb.verify(model, DATA)
    assert found
    assert "early stopping was not repeated" in found.not_checked[0]
    found = rb.verify(model, DATA, eval_set=(NEW_X[1:], NEW_Y[1:]))
    assert (found.verdict, found.names) == ("other data", ["eval_set"])


@pytest.mark.parametrize(
    ("forged", "text"),
    [
        ({"best_iteration": 1}, "best_iteration is 1, but early stopping finds"),
        ({"best_score": "0.01"}, "best_score is 0.01, but that round scores"),
        ({"patience": 2}, "training went on for 3 rounds after a best one"),
    ],
)
def test_a_manifest_that_is_forged_to_match_fails_given_the_set(forged, text):
    model = with_record(stopped(), lambda manifest: manifest["early_stopping"].update(forged))
    model.set_attr(**{name: str(value) for name, value in forged.items() if name != "patience"})
    found = rb.verify(model, DATA, eval_set=HELD_OUT)
    assert found.verdict == "other model"
    assert text in found.summary


@pytest.mark.parametrize(
    "make",
    [
        lambda: with_record(stopped({"eval_metric": "mae"}), lambda own: own.pop("early_stopping")),
        lambda: stopped({"eval_metric": "mae"}, callbacks=[EarlyStopping(rounds=3)]),
    ],
    ids=["as release 0.1.0", "callback"],
)
def test_without_a_record_the_set_and_the_metric_must_give_the_stored_score(make):
    model, watched = make(), {"eval_set": HELD_OUT, "eval_metric": "mae"}
    assert f"not checked: best_iteration {model.best_iteration}" in str(rb.verify(model, DATA))
    found = rb.verify(model, DATA, **watched)
    assert (found.verdict, found.not_checked) == ("reproduced", [])
    assert rb.verify(model, DATA, eval_set=HELD_OUT).verdict == "incomplete"
    model.best_iteration = 1
    assert "best_score is that of round" in rb.verify(model, DATA, **watched).summary
    model.best_score = float(np.abs(model[:2].inplace_predict(NEW_X) - NEW_Y).mean(dtype=float))
    assert "the best round is" in rb.verify(model, DATA, **watched).summary
    model.set_attr(best_iteration=None)
    assert "a best_score but no best_iteration" in rb.verify(model, DATA, **watched).summary
    model.best_iteration = 99
    assert rb.verify(model, DATA).verdict == "other model"


def test_a_callback_that_overrules_early_stopping_is_no_forgery():
    model = stopped(early_stopping_rounds=3, callbacks=[EarlyStopping(rounds=9, min_delta=0.2)])
    assert rb.verify(model, DATA)


@pytest.mark.parametrize(
    "params",
    [
        {"eval_metric": "mphe", "huber_slope": 0.3},
        {"eval_metric": ["mae", "quantile"], "quantile_alpha": 0.123456789},
        {"objective": "reg:quantileerror", "quantile_alpha": [0.2, 0.7]},
        {"rate_drop": 0.3},
    ],
)
def test_the_record_has_all_that_the_metric_needs(params):
    assert rb.verify(stopped(params, 12), DATA, eval_set=SHUFFLED).not_checked == []


@pytest.mark.parametrize(
    "name", ["ndcg", "linear gains", "map", "cox", "logistic aft", "ams", "dart"]
)
def test_so_it_does_for_each_task(name):
    params, rows = task(name)
    data, held_out = (
        rb.Dataset(**some(rows, own), feature_types=TYPES) for own in (slice(800), slice(800, None))
    )
    model = rb.train(
        params, data, 8, evals=[(held_out, "v")], early_stopping_rounds=2, verbose_eval=False
    )
    found = rb.verify(model, data, eval_set=held_out)
    assert (found.verdict, found.not_checked) == ("reproduced", [])


def test_a_custom_metric_is_asked_for_and_an_estimator_knows_its_own():
    def closeness(predictions, data):
        return "closeness", -float(np.abs(predictions - data.get_label()).max())

    model = stopped(custom_metric=closeness, maximize=True)
    assert "and its custom metric" in rb.verify(model, DATA, eval_set=HELD_OUT).summary
    assert rb.verify(model, DATA, eval_set=SHUFFLED, custom_metric=closeness).not_checked == []
    with pytest.raises(ZeroDivisionError):
        rb.verify(model, DATA, eval_set=HELD_OUT, custom_metric=lambda *_: 1 / 0)

    def worst(y, predictions):
        return float(np.abs(y - predictions).max())

    for options in (
        {"eval_metric": worst, "early_stopping_rounds": 2},
        {"eval_metric": "mae", "callbacks": [EarlyStopping(rounds=2)]},
    ):
        fitted = rb.XGBRegressor(**options).fit(X, Y, eval_set=[(NEW_X, NEW_Y)], verbose=False)
        assert rb.verify(fitted, X, Y, eval_set=[(NEW_X, NEW_Y)]).not_checked == []


def test_a_metric_that_would_be_ignored_is_refused():
    with pytest.raises(ValueError, match="pass the evaluation set too"):
        rb.verify(stopped(), DATA, eval_metric="mae")
    with pytest.raises(ValueError, match="early stopping watched rmse"):
        rb.verify(stopped(), DATA, eval_set=HELD_OUT, eval_metric="mae")


def test_a_resume_and_workers_leave_the_same_record():
    whole = stopped().save_raw()
    assert stopped(xgb_model=stopped(rounds=3).save_raw()).save_raw() == whole

    def on_worker(rank):
        data, held_out = (
            rb.Dataset(X[rank::2], Y[rank::2]),
            rb.Dataset(NEW_X[rank::2], NEW_Y[rank::2]),
        )
        model = rb.train(
            {"eta": 0.7},
            data,
            60,
            evals=[(held_out, "v")],
            early_stopping_rounds=3,
            verbose_eval=False,
        )
        return model.attr("reproboost_manifest"), rb.verify(
            whole, data, eval_set=held_out
        ).not_checked

    assert run_workers(2, on_worker) == [(stopped().attr("reproboost_manifest"), [])] * 2


def test_stopping_that_began_later_is_repeated_from_there():
    model = stopped(xgb_model=rb.train({"eta": 0.7}, DATA, 30))
    assert rb.manifest(model)["early_stopping"]["first_round"] == 30
    assert rb.verify(model, DATA, eval_set=HELD_OUT).not_checked == []
    assert "early_stopping" not in rb.manifest(rb.train({}, DATA, 1, xgb_model=model))
    assert rb.verify(model[: model.best_iteration + 1], DATA).not_checked == []
