import json
import threading

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
import xgboost
from command import edited
from tables import (
    ALL_OBJECTIVES,
    InBatches,
    dmatrix,
    generate,
    labels_from,
    mixed_frame,
    with_shuffled_categories,
)
from tasks import TASKS, TYPES, task
from versions import XGBOOST, skip_if_quantiles_may_cross

import reproboost as rb

X, Y = generate()
NEW = generate(seed=1, rows=777)[0]
MODEL = rb.train({}, rb.Dataset(X, Y), 8)


def assert_same_bits(found, expected):
    assert (found.dtype, found.shape) == (np.float32, expected.shape)
    np.testing.assert_array_equal(found.view(np.uint32), expected.view(np.uint32))


def margins_of(booster, data, **options):
    return booster.inplace_predict(data, predict_type="margin", **options)


@pytest.mark.parametrize("name", ALL_OBJECTIVES)
@pytest.mark.parametrize("trainer", [rb, xgboost])
def test_margins_are_stocks_and_predictions_differ_only_by_its_libm(name, trainer, device):
    params, kind = ALL_OBJECTIVES[name]
    model = trainer.train(params, dmatrix(X, labels_from(Y, kind)), 6)
    assert_same_bits(
        rb.predict(model, NEW, output_margin=True, device=device), margins_of(model, NEW)
    )
    skip_if_quantiles_may_cross(params)
    np.testing.assert_allclose(
        rb.predict(model, NEW, device=device), model.inplace_predict(NEW), 5e-7
    )


@pytest.mark.parametrize("name", TASKS)
def test_every_task_and_kind_of_tree(name):
    params, rows = task(name)
    model = rb.train(params, rb.Dataset(**rows, feature_types=TYPES), 5)
    found, stocks = (
        rb.predict(model, rows["data"], output_margin=True),
        margins_of(model, rows["data"]),
    )
    if XGBOOST < (3, 4) and "rate_drop" in rb.manifest(model)["params"]:
        np.testing.assert_allclose(found, stocks, atol=1e-6)  # It adds the intercept to each leaf.
    else:
        assert_same_bits(found, stocks)
    np.testing.assert_allclose(
        rb.predict(model, rows["data"]), model.inplace_predict(rows["data"]), 1e-6, 1e-6
    )


@pytest.mark.parametrize("objective", ["reg:logistic", "reg:gamma"])
def test_margins_start_from_xgboosts_logarithm_of_any_intercept(objective):
    """Some of these are not correctly rounded."""
    scores = np.random.default_rng(0).uniform(0.01, 0.99, (1, 3000))
    model = rb.train(
        {"objective": objective, "base_score": scores[0]}, rb.Dataset(X[:1], scores), 1
    )
    assert_same_bits(rb.predict(model, X[:2], output_margin=True), margins_of(model, X[:2]))


def test_the_links_round_the_true_functions():
    model = rb.train({"objective": "count:poisson"}, rb.Dataset(X, np.abs(Y)), 0)
    margins = np.linspace(-20, 20, 40_000, dtype=np.float32)
    found = rb.predict(model, np.zeros((margins.size, 6)), base_margin=margins)
    true = np.exp(margins.astype(np.longdouble))
    assert (np.abs(found - true) <= 0.5001 * np.spacing(found)).all()


@pytest.mark.parametrize(
    "params",
    [
        {"max_depth": 0, "max_leaves": 300, "grow_policy": "lossguide", "min_child_weight": 0},
        {"max_depth": 10},
        {"max_depth": 11},
        {"gamma": 1e9},
        {"monotone_constraints": "(1,-1,1)", "num_parallel_tree": 2, "subsample": 0.5},
        {"tree_method": "exact", "gamma": 2},
    ],
)
def test_deep_pruned_and_empty_trees_of_stock(params):
    model = xgboost.train(params, dmatrix(X, Y), 4)
    extremes = np.repeat([[-3.4028235e38], [3.4028235e38], [np.nan], [-0.0]], 6, 1)
    for rows in (NEW, NEW[:1], extremes.astype(np.float32)):
        assert_same_bits(rb.predict(model, rows), model.inplace_predict(rows))


@pytest.mark.parametrize("threshold", [-np.inf, np.inf, -3.4028235e38, 0.0])
@pytest.mark.parametrize("missing_left", [0, 1])
def test_thresholds_at_the_edges(threshold, missing_left, tmp_path):
    def change(learner):
        tree = learner["gradient_booster"]["model"]["trees"][0]
        tree["split_conditions"][0], tree["default_left"][0] = threshold, missing_left

    MODEL.save_model(tmp_path / "m.json")
    model = xgboost.Booster(model_file=edited(tmp_path / "m.json", tmp_path / "m.json", change))
    rows = np.repeat(np.float32([[-3.4028235e38], [3.4028235e38], [np.nan], [0]]), 6, 1)
    assert_same_bits(rb.predict(model, rows), model.inplace_predict(rows))


def test_every_container_and_form_of_a_model(tmp_path):
    expected, present = MODEL.inplace_predict(NEW), ~np.isnan(NEW)
    csr = scipy.sparse.csr_matrix((NEW[present], np.nonzero(present)), NEW.shape)
    frame = pd.DataFrame(NEW, columns=list("abcdef"))
    for data in (
        np.asfortranarray(NEW, float),
        np.ma.masked_array(np.nan_to_num(NEW, nan=5), ~present),
        NEW.tolist(),
        csr,
        csr.tocsc(),
        frame,
        pl.from_pandas(frame),
        pa.table(frame),
        dmatrix(NEW),
        rb.QuantileDMatrix(NEW),
        rb.Dataset(np.nan_to_num(NEW, nan=-7), missing=-7, weight=np.arange(len(NEW)) % 2),
        InBatches(5, data=NEW),
        InBatches(4, str(tmp_path / "cache"), data=csr),
    ):
        assert_same_bits(rb.predict(MODEL, data, nthread=3), expected)
    MODEL.save_model(tmp_path / "m.json")
    for model in (tmp_path / "m.json", MODEL.save_raw()):
        assert_same_bits(rb.predict(model, NEW), expected)
    assert rb.predict(MODEL, NEW[:0]).shape == (0,)


def test_wide_sparse_rows():
    x = scipy.sparse.random_array((900, 3000), density=0.01, rng=0, format="csr", dtype=np.float32)
    model = rb.train({"min_child_weight": 0}, rb.Dataset(x, x @ np.arange(3000)), 20)
    assert_same_bits(rb.predict(model, x), model.inplace_predict(scipy.sparse.csr_matrix(x)))


def test_rounds_and_base_margins():
    x, y = generate("multiclass")
    model = rb.train({"objective": "multi:softprob", "num_class": 3}, rb.Dataset(x, y), 6)
    for options in (
        {"iteration_range": (2, 5)},
        {"iteration_range": (0, 1), "base_margin": x[:, :3] > 0},
    ):
        stocks = (
            options | {"base_margin": np.float32(options["base_margin"])}
            if "base_margin" in options
            else options
        )
        assert_same_bits(
            rb.predict(model, x, output_margin=True, **options), margins_of(model, x, **stocks)
        )


def test_an_estimator_brings_its_best_round_and_its_missing_value():
    x = np.nan_to_num(X, nan=-9)
    model = rb.XGBRegressor(early_stopping_rounds=3, missing=-9, learning_rate=0.9)
    model.fit(x[:1500], Y[:1500], eval_set=[(x[1500:], Y[1500:])], verbose=False)
    assert_same_bits(rb.predict(model, x), model.predict(x))
    assert not np.array_equal(rb.predict(model.get_booster(), X), model.predict(x))


def test_a_booster_that_has_changed_is_read_again():
    model = MODEL.copy()
    rb.predict(model, NEW)
    model.load_model(rb.train({"eta": 0.1}, rb.Dataset(X, Y), 8).save_raw())
    assert_same_bits(rb.predict(model, NEW), model.inplace_predict(NEW))


def test_columns_go_by_name_and_categories_by_value():
    frame, y = mixed_frame()
    for trainer in (rb, xgboost):
        model = trainer.train({}, dmatrix(frame, y), 6)
        expected = model.inplace_predict(frame)
        assert_same_bits(rb.predict(model, with_shuffled_categories(frame).iloc[:, ::-1]), expected)
        floats = frame.assign(zip=frame.zip.astype(float).astype("category"))
        assert_same_bits(rb.predict(model, floats), expected)
        codes = frame.apply(
            lambda own: own.cat.codes.replace(-1, np.nan) if own.dtype == "category" else own
        )
        assert_same_bits(rb.predict(model, codes.to_numpy(float)), expected)


def test_an_unknown_category_goes_where_a_declared_but_unused_one_does():
    frame, y = mixed_frame()
    declared = frame.assign(
        city=frame.city.cat.add_categories("new"), zip=frame.zip.cat.add_categories(3)
    )
    new = declared.copy()
    new.loc[:9, "city"], new.loc[5:24, "zip"] = "new", 3
    expected = rb.train({}, rb.Dataset(declared, y), 20).inplace_predict(new)
    model = rb.XGBRegressor(n_estimators=20, enable_categorical=True).fit(frame, y)
    for predict in (model.predict, lambda rows: rb.predict(model, rows)):
        with pytest.warns(UserWarning, match="unseen") as caught:
            assert_same_bits(predict(new), expected)
        assert [str(own.message).partition(": ")[2] for own in caught] == [
            "10 cell(s) of column 'city', such as 'new'; 20 cell(s) of column 'zip', such as 3"
        ]
        assert caught[0].filename == __file__
        assert_same_bits(predict(declared), model.predict(frame))  # No cell has one, so no warning.

    with pytest.warns(UserWarning, match="10 cell.s. of column 'city'"):
        model.fit(frame, y, eval_set=[(new, y)], verbose=False)
    rmse = np.sqrt(np.mean((expected - y.astype(float)) ** 2))
    assert model.evals_result()["validation_0"]["rmse"][-1] == pytest.approx(rmse, 1e-6)


@pytest.mark.parametrize(
    ("change", "options", "text"),
    [
        (lambda f: f.drop(columns="m"), {}, "the data lacks column 'm'"),
        (lambda f: f.assign(n=1), {}, "the model lacks column 'n'"),
        (lambda f: np.zeros((2, 5)), {}, "has 5 columns, but the model has 6"),
        (lambda f: f.assign(zip=1), {}, "'zip' holds numbers in the data, but categories"),
        (lambda f: f.assign(x=f.city), {}, "'x' holds categories in the data, but numbers"),
        (lambda f: np.full((2, 6), 1.5), {}, "column 3, row 0: 1.5 is not a category code"),
        (lambda f: f.assign(x=np.inf), {}, "column 'x', row 0: value is infinite"),
        (lambda f: f, {"iteration_range": (0, 3)}, "up to 3, but the model has 2 rounds"),
        (lambda f: f, {"iteration_range": (-1, 1)}, "rounds are counted from 0"),
        (lambda f: f, {"base_margin": np.ones((2000, 2))}, "base_margin has 2 column"),
        (rb.Dataset, {"base_margin": np.ones(2000)}, "give base_margin to the Dataset"),
    ],
)
def test_what_does_not_fit_is_named(change, options, text):
    frame, y = mixed_frame()
    with pytest.raises(ValueError, match=text):
        rb.predict(rb.train({}, rb.Dataset(frame, y), 2), change(frame), **options)


def test_a_gpu_that_is_not_there_is_an_error():
    with pytest.raises(rb.NoDeviceError):
        rb.predict(MODEL, NEW, device="cuda:99")


def test_classes_of_a_custom_objective_under_any_name():
    def objective(margins, _):
        return margins - np.outer(Y, [1, 2, 3]), np.ones_like(margins)

    model = xgboost.train(
        {"num_class": 3, "objective": "multi:softmax"}, dmatrix(X, Y > 0), 2, obj=objective
    )
    document = json.loads(model.save_raw("json"))
    document["learner"]["objective"] = json.loads(MODEL.save_raw("json"))["learner"]["objective"]
    found = rb.predict(json.dumps(document).encode(), NEW)
    assert_same_bits(found, margins_of(model, NEW))


def test_settings_that_only_stock_would_train_with():
    model = xgboost.train(
        {"objective": "reg:pseudohubererror", "huber_slope": -1}, dmatrix(X, Y), 2
    )
    assert_same_bits(rb.predict(model, NEW), model.inplace_predict(NEW))


def test_threads_share_a_model():
    contents, found = MODEL.save_raw(), []
    threads = [
        threading.Thread(target=lambda: found.append(rb.predict(contents, NEW))) for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert_same_bits(np.stack(found), np.stack([MODEL.inplace_predict(NEW)] * 4))
