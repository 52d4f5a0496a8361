"""Parameters as people leave them in old scripts."""

import contextlib
import json
import warnings

import pytest
import xgboost
from tables import generate

import reproboost as rb

X, Y = generate(rows=300)
DATA = rb.Dataset(X, Y)
CLEAN = rb.train({}, DATA, 3).save_raw()
UNUSED = {
    "silent": 1,
    "predictor": "cpu_predictor",
    "use_label_encoder": False,
    "n_estimators": 100,
    "missing": -1,
    "enable_categorical": True,
    "huber_slope": 2,
    "lambdarank_pair_method": "mean",
    "max_detph": 2,
}


def test_unused_ones_get_one_warning_at_the_users_line_and_leave_no_trace():
    with pytest.warns(UserWarning, match="not used") as caught:
        assert rb.train(UNUSED, DATA, 3).save_raw() == CLEAN
    (warning,) = caught
    assert warning.filename == __file__
    assert all(f"'{name}'" in str(warning.message) for name in UNUSED)
    assert "did you mean 'max_depth'?" in str(warning.message)


@pytest.mark.parametrize("name", UNUSED)
def test_stock_does_not_use_them_either(name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        models = [xgboost.train(p, xgboost.DMatrix(X, Y), 3) for p in ({}, {name: UNUSED[name]})]
    assert rb.digest(models[0]) == rb.digest(models[1])


def test_cv_and_the_estimators_warn_once_too():
    for call in (lambda: rb.cv(UNUSED, DATA, 1), lambda: rb.XGBRegressor(silent=True).fit(X, Y)):
        with pytest.warns(UserWarning, match="'silent'") as caught:
            call()
        assert len(caught) == 1


def test_the_warning_can_be_turned_off_in_xgboosts_ways():
    for switch in ({"validate_parameters": False}, {"verbosity": 0}):
        assert rb.train(UNUSED | switch, DATA, 3).save_raw() == CLEAN
    with rb.config_context(verbosity=0):
        assert rb.train(UNUSED, DATA, 3).save_raw() == CLEAN


def test_hints_for_stocks_speed_pass_quietly():
    hints = {"max_cached_hist_node": 8, "sparse_threshold": 0.5, "seed_per_iteration": False}
    assert rb.train(hints, DATA, 3).save_raw() == CLEAN


@pytest.mark.parametrize(
    "old", [{"objective": "reg:linear"}, {"updater": "grow_quantile_histmaker"}, {"gpu_id": -1}]
)
def test_an_old_spelling_gives_todays_model(old):
    with pytest.warns(UserWarning, match="is an old"):
        assert rb.train(old, DATA, 3).save_raw() == CLEAN


@pytest.mark.parametrize("old", [{"tree_method": "gpu_hist"}, {"gpu_id": 0}])
def test_an_old_request_for_a_gpu_is_never_a_run_on_the_cpu(old, why_no_gpu):
    outcome = pytest.raises(rb.NoDeviceError) if why_no_gpu else contextlib.nullcontext()
    with pytest.warns(UserWarning, match="taken as device=cuda"), outcome:
        assert rb.train(old, DATA, 3).save_raw() == CLEAN


def test_all_that_would_change_the_model_is_refused_in_one_message():
    lacking = {"booster": "gblinear", "tree_method": "exact"}
    with pytest.raises(ValueError, match="does not support") as caught:
        rb.train(lacking, DATA)
    assert [line.rpartition("; ")[2] for line in str(caught.value).splitlines()] == [
        "use gbtree",
        "use hist",
    ]


def test_an_unknown_name_in_a_manifest_is_damage_and_not_a_leftover():
    model = rb.train({}, DATA, 3)
    recorded = rb.manifest(model)
    recorded["params"]["secret"] = "1"
    model.set_attr(reproboost_manifest=json.dumps(recorded))
    with pytest.raises(ValueError, match=r"manifest is damaged.*'secret'"):
        rb.verify(model, DATA)
